#include "app/scene/selection.h"

#include "sim/describe/story.h"
#include "sim/describe/summary.h"

#include <algorithm>

namespace gridlens::view {
namespace {

template <typename Item>
void make_distinct(std::vector<Item>& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

void add_element(Highlight& highlight, std::uint16_t buffer, std::int64_t element,
                 std::optional<std::uint32_t> phase = {}) {
    const auto is_it = [&](const Highlight::Elements& known) {
        return known.buffer == buffer && known.begin == element && known.phase == phase;
    };
    if (buffer == no_buffer || element == INT64_MAX || std::ranges::any_of(highlight.elements, is_it)) return;
    highlight.elements.push_back({buffer, element, element + 1, phase});
}

void add_finding(Highlight& highlight, const Finding& finding, std::uint32_t launch) {
    for (const Related& related : finding.related) highlight.lines.push_back(related.where);
    highlight.lines.push_back(finding.where);
    if (finding.launch != launch) return;
    highlight.threads = finding.threads;
    for (const ElementRange& range : finding.elements) {
        highlight.elements.push_back({range.buffer, static_cast<std::int64_t>(range.elements.begin),
                                      static_cast<std::int64_t>(range.elements.end)});
    }
}

} // namespace

bool Highlight::has_line(std::uint32_t file, std::uint32_t line) const {
    return std::ranges::any_of(lines, [&](Location where) { return where.file == file && where.line == line; });
}

std::uint16_t buffer_named(const Launch& launch, const std::string& name) {
    const auto found = std::ranges::find(launch.buffers, name, &Buffer::name);
    return found == launch.buffers.end() ? no_buffer : static_cast<std::uint16_t>(found - launch.buffers.begin());
}

std::optional<std::size_t> line_entry(const Launch& launch, Location where) {
    for (std::size_t entry = 0; entry < launch.lines.size(); ++entry) {
        if (launch.lines[entry].file == where.file && launch.lines[entry].line == where.line) return entry;
    }
    return {};
}

std::optional<bool> ran_line(const Launch& launch, ThreadId id, std::size_t entry) {
    if (launch.lines[entry].threads == 0) return false;
    if (launch.lines[entry].threads == thread_total(launch)) return true;
    const BlockStory* story = launch.story_of(id.block);
    const std::size_t byte = id.thread * ((launch.lines.size() + 7) / 8) + entry / 8;
    if (story == nullptr || byte >= story->lines_run.size()) return {};
    return (story->lines_run[byte] >> entry % 8 & 1) != 0;
}

Highlight highlight_of(const Trace& trace, std::uint32_t number, const Selection& selection) {
    Highlight highlight;
    if (selection.kind == Selection::Kind::Line) highlight.lines = {selection.line};
    if (selection.kind == Selection::Kind::Finding && selection.finding < trace.findings.size()) {
        add_finding(highlight, trace.findings[selection.finding], number);
    }
    if (number >= trace.launches.size()) return highlight;
    const Launch& launch = trace.launches[number];
    if (selection.kind == Selection::Kind::Line) highlight.line_entry = line_entry(launch, selection.line);
    if (selection.kind == Selection::Kind::Finding && highlight.elements.empty()) {
        for (std::size_t at = 0; at < std::min<std::size_t>(highlight.threads.size(), 16); ++at) {
            for (const Access& access : accesses_by(trace.program, launch, highlight.threads[at]).first) {
                if (access.faulted) add_element(highlight, access.buffer, access.element);
            }
        }
    }
    if (selection.kind == Selection::Kind::Thread) {
        highlight.threads = {selection.thread};
        for (const Access& access : accesses_by(trace.program, launch, selection.thread).first) {
            const bool is_shared = access.buffer != no_buffer && launch.buffers[access.buffer].space == Space::Shared;
            add_element(highlight, access.buffer, access.element,
                        is_shared ? std::optional(access.phase) : std::nullopt);
            highlight.lines.push_back(access.where);
        }
    }
    if (selection.kind == Selection::Kind::Element) {
        const std::uint16_t buffer = buffer_named(launch, selection.buffer);
        add_element(highlight, buffer, selection.element);
        for (const Access& access :
             accesses_to(trace.program, launch, buffer, selection.element, selection.thread.block).first) {
            highlight.threads.push_back(access.thread);
            highlight.lines.push_back(access.where);
        }
    }
    std::erase_if(highlight.threads,
                  [&](ThreadId id) { return id.block >= launch.grid.count() || id.thread >= launch.block.count(); });
    make_distinct(highlight.threads);
    make_distinct(highlight.lines);
    return highlight;
}

} // namespace gridlens::view
