#include "app/scene/detail_words.h"

#include "app/scene/buffer_pane.h"
#include "sim/describe/summary.h"
#include "sim/text/words.h"
#include "sim/trace/thread_role.h"

#include <filesystem>

namespace gridlens::view {
namespace {

std::string severity_name(Severity severity) {
    return severity == Severity::Error ? tr("Error") : severity == Severity::Warning ? tr("Warning") : tr("Note");
}

} // namespace

Ink ink_of(Tone tone) {
    return tone == Tone::Fault                          ? &Theme::fault
           : tone == Tone::Source || tone == Tone::Note ? &Theme::muted
                                                        : &Theme::text;
}

Ink ink_of(Severity severity) {
    return severity == Severity::Error     ? &Theme::fault
           : severity == Severity::Warning ? &Theme::warning
                                           : &Theme::muted;
}

Ink ink_of(Grade grade) {
    return grade == Grade::Solved ? &Theme::good : grade == Grade::Unmarked ? &Theme::muted : &Theme::warning;
}

std::string grade_title(Grade grade) {
    if (grade == Grade::Solved) return "✓ " + tr("Solved");
    if (grade == Grade::Unsure) return tr("Cannot tell");
    const bool is_marked = grade == Grade::Differs || grade == Grade::HasErrors || grade == Grade::Unfinished;
    return is_marked ? tr("Not solved yet") : tr("Not marked");
}

std::string state_text(const ThreadCell& cell) {
    switch (cell.state) {
    case ThreadState::Worked:
        return cell.guarded ? tr("It worked, and a guard skipped a part.") : tr("It worked.");
    case ThreadState::Stopped:
        return tr("The guard stopped it, so it has no element.");
    case ThreadState::Faulted:
        return tr("It made an invalid access.");
    case ThreadState::Idle:
        return tr("It had no element to handle.");
    default:
        return tr("What it did was not recorded.");
    }
}

std::string element_text(const Scene& scene, const Selection& selection) {
    const Launch& launch = scene.view(selection.side).launch();
    const std::uint16_t number = buffer_named(launch, selection.buffer);
    if (number == no_buffer) return {};
    const Buffer& buffer = launch.buffers[number];
    const std::string name = element_name(buffer, selection.element, true);
    if (static_cast<std::uint64_t>(selection.element) >= buffer.length) return tr("{} is outside the buffer", name);
    if (buffer.space == Space::Shared)
        return tr("{} in block {}", name, position_text(launch.grid, selection.thread.block));
    return joined({name, BufferRow(scene, selection.side, number).value(selection.element)}, " = ");
}

std::string short_count(std::uint64_t count) {
    if (count < 10000) return std::to_string(count);
    const auto number = static_cast<double>(count);
    if (count < 999500) return fmt::format("{:.0f}k", number / 1e3);
    return count < 999500000 ? fmt::format("{:.3g}M", number / 1e6) : fmt::format("{:.3g}G", number / 1e9);
}

std::pair<std::string, std::string> guard_note(const Program& program, const Launch& launch, Location line) {
    std::uint64_t stopped = 0, guarded = 0;
    bool found = false, is_off = false;
    for (const Guard& guard : launch.guards) {
        const Location where = program.sites.at(guard.site).where;
        if (!guard.is_guard || where.file != line.file || where.line != line.line) continue;
        found = true;
        is_off = is_off || guard.switched_off;
        stopped += guard.stopped;
        guarded += guard.guarded;
    }
    if (!found) return {};
    if (is_off) return {tr("guard: switched off"), tr("off")};
    if (stopped == 0 && guarded > 0) return {tr("guard: skips for {}", short_count(guarded)), tr("guard")};
    return {tr("guard: stops {}", short_count(stopped)), tr("guard")};
}

std::string line_name(const Trace& trace, Location where) {
    if (where.line == 0) return {};
    if (where.file == 0 || where.file >= trace.program.files.size()) return tr("line {}", where.line);
    return tr("{}, line {}", std::filesystem::path(trace.program.files[where.file].path).filename().string(),
              where.line);
}

std::size_t finding_count(const Trace& trace) {
    return trace.findings.size() +
           std::ranges::count(trace.program.diagnostics, Severity::Error, &Diagnostic::severity);
}

std::string thread_place(const Scene& scene, const Selection& thread) {
    const Launch& launch = scene.view(thread.side).launch();
    const ThreadId id = thread.thread;
    const std::int32_t sm = id.block < launch.blocks.size() ? launch.blocks[id.block].sm : -1;
    return joined({tr("warp {}, lane {}", id.thread / warp_size, id.thread % warp_size), sm < 0 ? "" : tr("SM {}", sm),
                   scene.side_count() == 2 ? scene.side_name(thread.side) : ""},
                  ", ");
}

std::vector<InkedText> thread_remarks(const Launch& launch, ThreadId id) {
    const ThreadCell cell = launch.cell_of(id);
    std::vector<InkedText> remarks;
    if (cell.state == ThreadState::Worked && launch.colour_buffer != no_buffer &&
        role_of(launch, cell) == ThreadRole::Helper)
        remarks.push_back({tr("It has no element of {}.", launch.buffers[launch.colour_buffer].name)});
    if (cell.state != ThreadState::Worked || cell.guarded)
        remarks.push_back({state_text(cell), cell.state == ThreadState::Faulted ? &Theme::fault : &Theme::text});
    return remarks;
}

std::vector<InkedText> element_remarks(const Scene& scene, const Selection& element, const Accesses& accesses) {
    const LaunchView& view = scene.view(element.side);
    const std::uint16_t buffer = buffer_named(view.launch(), element.buffer);
    const auto flat = static_cast<std::uint64_t>(element.element);
    std::vector<InkedText> remarks;
    if (overlaps(view.elements().never_written(buffer), {flat, flat + 1}))
        remarks.push_back({tr("No thread writes it."), &Theme::warning});
    if (overlaps(view.launch().buffers[buffer].contested, {flat, flat + 1}))
        remarks.push_back({tr("Several threads write it."), &Theme::fault});
    remarks.push_back(
        {!accesses.complete
             ? tr("Only each thread's first read and first write were recorded, so others may touch it too.")
         : accesses.count == 0
             ? tr("No thread touches it in this launch.")
             : trn("It is touched {} time.", "It is touched {} times.", accesses.count, grouped(accesses.count)),
         &Theme::muted});
    return remarks;
}

std::string access_heading(const Launch& launch, const Access& access) {
    const std::string name = thread_name(launch, access.thread);
    return access.where.line == 0 ? name : tr("{}, line {}", name, access.where.line);
}

std::vector<InkedText> line_remarks(const Launch& launch, Location line) {
    const std::optional<std::size_t> entry = line_entry(launch, line);
    if (!entry) {
        return {{launch.lines.empty() ? tr("The threads on each line were not recorded.")
                                      : tr("No step of this launch's threads is on this line."),
                 &Theme::muted}};
    }
    const std::uint64_t count = launch.lines[*entry].threads, total = thread_total(launch);
    std::vector<InkedText> remarks{
        {count == total ? tr("Every thread ran it.") : tr("{} of {} threads ran it.", grouped(count), grouped(total))}};
    if (count < total && count > 0) {
        remarks.push_back({has_all_stories(launch) ? tr("The others are dimmed in the grid.")
                                                   : tr("Which ones was not recorded for every block."),
                           &Theme::muted});
    }
    return remarks;
}

std::string guard_remark(const Guard& guard) {
    return !guard.is_guard ? tr("This is not taken for a guard.")
                           : tr("A guard. It stopped {}, and skipped a part of the work of {}.", grouped(guard.stopped),
                                grouped(guard.guarded));
}

std::vector<Related> lines_of(const Finding& finding) {
    std::vector<Related> lines;
    if (finding.where.line > 0) lines.push_back({finding.where, tr("Line {}", finding.where.line)});
    for (const auto& [where, label] : finding.related) {
        if (where.line == 0 || on_same_line(where, finding.where)) continue;
        // TRANSLATORS: "Line 9: allocated here"
        lines.push_back({where, tr("Line {}: {}", where.line, label)});
    }
    return lines;
}

ListedProblem listed(const Trace& trace, const Finding& finding) {
    return {finding.severity,
            joined({tr("{}: {}", severity_name(finding.severity), kind_name(finding)), line_name(trace, finding.where),
                    finding.from_simulator ? tr("checked on the simulator") : ""},
                   "  ·  "),
            finding.message, finding.where};
}

ListedProblem listed(const Trace& trace, const Diagnostic& diagnostic) {
    return {diagnostic.severity,
            joined({severity_name(diagnostic.severity), line_name(trace, diagnostic.where)}, "  ·  "),
            joined({diagnostic.message, diagnostic.explanation}, "\n"), diagnostic.where};
}

std::optional<ListedProblem> listed_ending(const Trace& trace) {
    const Ending& ending = trace.ending;
    if (ending.kind == EndKind::Finished || ending.message.empty() || finding_count(trace) > trace.findings.size())
        return {};
    return ListedProblem{ending.kind == EndKind::Stopped ? Severity::Note : Severity::Error,
                         joined({tr("The run did not finish"), line_name(trace, ending.where)}, "  ·  "),
                         ending.message, ending.where};
}

std::string playback_progress(const Scene& scene, std::uint64_t steps_done) {
    const std::uint64_t all = scene.step_count();
    return scene.moment().by_warp
               ? trn("{} of {} warp step", "{} of {} warp steps", all, grouped(steps_done), grouped(all))
               : trn("{} of {} block", "{} of {} blocks", all, grouped(steps_done), grouped(all));
}

} // namespace gridlens::view
