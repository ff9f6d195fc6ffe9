#include "sim/record/wording.h"

#include <algorithm>

namespace gridlens::record {

std::string threads_text(std::uint64_t count) {
    return trn("{} thread", "{} threads", count, grouped(count));
}

std::string blocks_text(std::uint64_t count) {
    return trn("{} block", "{} blocks", count, grouped(count));
}

std::string elements_text(std::uint64_t count) {
    return trn("{} element", "{} elements", count, grouped(count));
}

std::string bytes_text(std::uint64_t count) {
    return trn("{} byte", "{} bytes", count, grouped(count));
}

const char* by_access(const Site& site, const char* read, const char* write, const char* atomic) {
    if (site.kind == SiteKind::Atomic) return atomic;
    return site.kind == SiteKind::Read || site.kind == SiteKind::Print ? read : write;
}

std::string access_clause(const Launch& launch, ThreadId thread, const Site& site, const std::string& place) {
    // TRANSLATORS: Opens a finding, as in "Block 2, thread 3 reads a[4]". To update is to use an atomic.
    const char* pattern = by_access(site, tr_later("{} reads {}"), tr_later("{} writes {}"), tr_later("{} updates {}"));
    return tr(pattern, subject_thread_name(launch, thread), place);
}

std::string subject_thread_name(const Launch& launch, ThreadId thread) {
    return tr_in("the subject of a sentence", "Block {}, thread {}", position_text(launch.grid, thread.block),
                 position_text(launch.block, thread.thread));
}

std::string lower_thread_name(const Launch& launch, ThreadId thread) {
    return tr("block {}, thread {}", position_text(launch.grid, thread.block),
              position_text(launch.block, thread.thread));
}

Buffer buffer_of(const Launch& launch, const Region& region) {
    if (region.buffer == no_buffer) {
        return {.name = tr("memory"), .space = region.space, .length = region.size / region.element_size};
    }
    const Buffer& buffer = launch.buffers[region.buffer];
    return {.name = buffer.name,
            .space = buffer.space,
            .type = buffer.type,
            .length = buffer.length,
            .row_length = buffer.row_length,
            .allocation = buffer.allocation,
            .sides = buffer.sides,
            .has_channels = buffer.has_channels,
            .is_subscripted = buffer.is_subscripted};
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
                    .launch = setting.launch.number,
                    .count = threads.count,
                    .threads = threads.first};
    std::ranges::sort(finding.threads);
    return finding;
}

Finding failed_assert(const LaunchSetting& setting, const Launch& launch, std::uint32_t site,
                      std::string_view condition, const Culprits& threads) {
    Finding finding =
        finding_about(setting, FindingKind::Assert, Severity::Error, setting.program.sites[site].where, threads);
    std::string who = threads_text(threads.count);
    // TRANSLATORS: "3 threads, first block 0, thread 5"
    if (!finding.threads.empty()) who = tr("{}, first {}", who, lower_thread_name(launch, finding.threads.front()));
    // TRANSLATORS: The last placeholder says in how many threads, and in which first.
    const std::string what = condition.empty() ? tr("__trap() is reached in {}.", who)
                                               // TRANSLATORS: The condition; how many threads, and which first.
                                               : tr("assert({}) fails in {}.", condition, who);
    finding.message = sentences({what, tr("On a GPU this ends the kernel, and every later CUDA call fails. Look at "
                                          "those threads' values to see why.")});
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

} // namespace gridlens::record
