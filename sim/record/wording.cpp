#include "sim/record/wording.h"

#include <algorithm>

namespace gridlens {

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string on_line(Location where) {
    return where.line == 0 ? "" : fmt::format(" on line {}", where.line);
}

std::string_view verb_of(const Site& site) {
    if (site.kind == SiteKind::Atomic) return "updates";
    return site.kind == SiteKind::Read ? "reads" : "writes";
}

std::string lower_thread_name(const Launch& launch, ThreadId thread) {
    return fmt::format("block {}, thread {}", position_text(launch.grid, thread.block),
                       position_text(launch.block, thread.thread));
}

Buffer buffer_of(const Launch& launch, const Region& region) {
    if (region.buffer == no_buffer) {
        return {.name = "memory", .space = region.space, .length = region.size / region.element_size};
    }
    const Buffer& buffer = launch.buffers[region.buffer];
    return {buffer.name, buffer.space, buffer.type, buffer.length, buffer.row_length, buffer.allocation};
}

std::string place_name(const Buffer& buffer, const Region& region, std::int64_t element) {
    const bool is_variable = region.allocation == nullptr || region.allocation->kind == MemoryKind::Variable;
    return is_variable && buffer.length == 1 && element == 0 ? buffer.name : element_name(buffer, element);
}

Finding finding_about(const LaunchSetting& setting, FindingKind kind, Severity severity, Location where,
                      const Culprits& threads) {
    Finding finding{.kind = kind,
                    .severity = severity,
                    .where = where,
                    .launch = setting.request.number,
                    .count = threads.count,
                    .threads = threads.first};
    std::ranges::sort(finding.threads);
    return finding;
}

Finding failed_assert(const LaunchSetting& setting, const Launch& launch, std::uint32_t site,
                      std::string_view condition, const Culprits& threads) {
    Finding finding =
        finding_about(setting, FindingKind::Assert, Severity::Error, setting.program.sites[site].where, threads);
    const std::string first =
        finding.threads.empty() ? "" : ", first " + lower_thread_name(launch, finding.threads.front());
    finding.message =
        fmt::format("{} in {}{}. On a GPU this ends the kernel, and every later CUDA call fails. Look at those "
                    "threads' values to see why.",
                    condition.empty() ? "__trap() is reached" : fmt::format("assert({}) fails", condition),
                    counted(threads.count, "thread"), first);
    return finding;
}

std::vector<Range> elements_in(const std::vector<Range>& bytes, const Region& region) {
    const auto start = static_cast<std::int64_t>(region.address - region.begin);
    const std::int64_t length = region.element_at(static_cast<std::int64_t>(region.size) - start);
    std::vector<Range> elements;
    for (const Range range : bytes) {
        const std::int64_t begin =
            std::max<std::int64_t>(0, region.element_at(static_cast<std::int64_t>(range.begin) - start));
        const std::int64_t end =
            std::min(length, region.element_at(static_cast<std::int64_t>(range.end) - 1 - start) + 1);
        if (begin >= end) continue;
        if (elements.empty() || elements.back().end < static_cast<std::uint64_t>(begin)) {
            elements.push_back({static_cast<std::uint64_t>(begin), 0});
        }
        elements.back().end = static_cast<std::uint64_t>(end);
    }
    return elements;
}

} // namespace gridlens
