#include "sim/cpu/check/incident_log.h"

#include "sim/record/wording.h"

#include <algorithm>

namespace gridlens::cpu {
namespace {

/// `allocation` is null for shared memory.
std::string why_unset(const Allocation* allocation, std::uint32_t element_size) {
    if (allocation == nullptr) {
        return tr("Shared memory starts with leftovers in every block: write it before it is read, also in threads "
                  "that a guard stops, with __syncthreads() in between.");
    }
    if (!allocation->kernel_written.empty()) {
        return tr("Kernels wrote only part of this buffer, and on a GPU the rest may hold anything. Read no further "
                  "than they wrote, or clear it first with cudaMemset.");
    }
    const std::vector<Range> set = allocation->initialized.ranges(2);
    if (set.size() == 1 && set.front().begin == 0 && set.front().end < allocation->size) {
        if (set.front().end * element_size != allocation->size) {
            // TRANSLATORS: "Only the first 80 of its 84 bytes"
            return tr("Only the first {} of its {} were set before the launch.", grouped(set.front().end),
                      record::bytes_text(allocation->size));
        }
        // TRANSLATORS: "Only the first 21 of its 84 bytes"
        return tr("Only the first {} of its {} were set before the launch: check the size given to cudaMemcpy or "
                  "cudaMemset, which counts bytes.",
                  grouped(set.front().end), record::bytes_text(allocation->size));
    }
    const std::uint32_t line = allocation->where.line;
    return sentences(
        {line == 0 ? tr("The allocation does not clear memory, so on a GPU it may hold anything.")
                   : tr("The allocation on line {} does not clear memory, so on a GPU it may hold anything.", line),
         allocation->kind == MemoryKind::DeviceHeap ? tr("Set it first, in the kernel.")
                                                    : tr("Set it first, with cudaMemset or cudaMemcpy.")});
}

} // namespace

std::size_t IncidentLog::add(const Incident& incident) {
    const std::vector<Site>& sites = setting_.program.sites;
    auto entry = std::ranges::find_if(entries_, [&](const Entry& known) {
        if (known.first.kind != incident.kind) return false;
        // One early return, or one missing copy, is one cause however many lines feel it.
        if (incident.kind == IncidentKind::BarrierAfterExit) return true;
        if (incident.kind == IncidentKind::UnsetRead && known.first.region == incident.region) return true;
        return on_same_line(sites[known.first.site].where, sites[incident.site].where);
    });
    if (entry == entries_.end()) entry = entries_.insert(entry, {incident, {}});
    if (incident.thread < entry->first.thread && incident.site == entry->first.site) entry->first = incident;
    return static_cast<std::size_t>(entry - entries_.begin());
}

Finding IncidentLog::explain_unset_read(const Launch& launch, const Entry& entry) const {
    const Incident& read = entry.first;
    const Site& site = setting_.program.sites[read.site];
    const Buffer buffer = record::buffer_of(launch, *read.region);
    const std::int64_t element = read.region->element_at(read.offset);
    Finding finding =
        record::finding_about(setting_, FindingKind::UninitializedRead, Severity::Warning, site.where, entry.threads);
    const std::string access =
        record::access_clause(launch, read.thread, site, record::place_name(buffer, *read.region, element));
    const std::uint64_t count = entry.threads.count;
    const std::string what = count <= 1
                                 // TRANSLATORS: Opens with "Block 0, thread 3 reads a[4]".
                                 ? tr("{}, which nothing has set.", access)
                                 // TRANSLATORS: Opens with "Block 0, thread 3 reads a[4]".
                                 : trn("{}, which nothing has set ({} thread does so).",
                                       "{}, which nothing has set ({} threads do so).", count, access, grouped(count));
    const Allocation* allocation = read.region->allocation;
    finding.message = sentences({what, why_unset(allocation, read.region->element_size)});
    if (allocation != nullptr && allocation->where.line != 0) finding.related = {allocated_here(allocation->where)};
    if (read.region->buffer != no_buffer && element >= 0) {
        const auto first = static_cast<std::uint64_t>(element);
        finding.elements = {{read.region->buffer, {first, first + 1}}};
    }
    return finding;
}

std::vector<Location> IncidentLog::lines_with_absent_lanes() const {
    std::vector<Location> lines;
    for (const Entry& entry : entries_) {
        if (entry.first.kind == IncidentKind::OutsideOwnMask || entry.first.kind == IncidentKind::Assert) return {};
        if (entry.first.kind == IncidentKind::AbsentLane)
            lines.push_back(setting_.program.sites[entry.first.site].where);
    }
    return lines;
}

Finding IncidentLog::explain_lane(const Launch& launch, const Entry& entry) const {
    const Incident& call = entry.first;
    const bool is_own = call.kind == IncidentKind::OutsideOwnMask;
    Finding finding =
        record::finding_about(setting_, FindingKind::WarpMask, is_own ? Severity::Error : Severity::Warning,
                              setting_.program.sites[call.site].where, entry.threads);
    const std::string who = record::subject_thread_name(launch, call.thread),
                      mask = fmt::format("{:#010x}", call.arrived);
    if (is_own) {
        // TRANSLATORS: "Block 0, thread 3"; a number; a number, such as 0x0000ffff.
        finding.message =
            tr("{} is lane {}, and makes this call with the mask {}, which leaves that lane out. On a GPU "
               "the result is undefined. Let only the lanes in the mask make the call, or add the others "
               "to it.",
               who, call.lane, mask);
        return finding;
    }
    const bool exists = call.thread.thread / warp_size * warp_size + call.lane < launch.block.count();
    // TRANSLATORS: "Block 0, thread 3"; a number; a number, such as 0x0000ffff.
    const char* pattern = (call.arrived >> call.lane & 1) == 0
                              ? tr_later("{} takes a value from lane {}, which is not in the mask {}.")
                          // TRANSLATORS: "Block 0, thread 3"; a number.
                          : exists ? tr_later("{} takes a value from lane {}, which has exited.")
                                   // TRANSLATORS: "Block 0, thread 3"; a number.
                                   : tr_later("{} takes a value from lane {}, which lies past the end of the block.");
    finding.message = sentences(
        {tr(pattern, who, call.lane, mask),
         // TRANSLATORS: An element, such as a[4], or "what is printed".
         tr("Such a value is 0 here and undefined on a GPU, and {} depends on it. Use it only where that lane takes "
            "part, or let all 32 lanes take part, the spare ones with a value that changes nothing.",
            confirmed_ ? confirmed_->second : "")});
    return finding;
}

Finding IncidentLog::explain_divergence(const Launch& launch, const Entry& entry) const {
    const Incident& incident = entry.first;
    const bool others_exited = incident.kind == IncidentKind::BarrierAfterExit;
    Finding finding = record::finding_about(setting_, FindingKind::BarrierDivergence,
                                            others_exited ? Severity::Warning : Severity::Error,
                                            setting_.program.sites[incident.site].where, entry.threads);
    if (incident.kind == IncidentKind::MissingLanes) {
        const std::string mask = fmt::format("{:#010x}", incident.arrived);
        // TRANSLATORS: "Block 0, thread 3"; a number, such as 0xffffffff.
        finding.message = tr("{} waits here for the lanes in mask {}, but some of them are waiting somewhere else. "
                             "A GPU may hang, or exchange wrong values. Let every lane in the mask reach this call, or "
                             "get the mask from __ballot_sync before the branch.",
                             record::subject_thread_name(launch, incident.thread), mask);
        return finding;
    }
    const std::string few =
        // TRANSLATORS: The third placeholder is the block's number. More of the sentence follows.
        trn("Only {} of the {} threads of block {} reaches this __syncthreads()",
            "Only {} of the {} threads of block {} reach this __syncthreads()", incident.arrived, incident.arrived,
            launch.block.count(), position_text(launch.grid, incident.thread.block));
    std::string what;
    if (others_exited) {
        what =
            // TRANSLATORS: Opens with "Only 4 of the 8 threads of block 0 reach this __syncthreads()".
            tr("{}; the others have already exited. Today's GPUs go on without them, but older ones could hang.", few);
    } else {
        const Location other = setting_.program.sites[incident.other_site].where;
        finding.related = {{other, tr("the other barrier")}};
        // TRANSLATORS: Opens with "Only 4 of the 8 threads of block 0 reach this __syncthreads()".
        what = tr("{}; others wait at the one on line {}. A GPU may hang, or go on too early.", few, other.line);
    }
    finding.message = sentences(
        {what, tr("Put the barrier where every thread of the block reaches it, and guard only the reads and writes.")});
    return finding;
}

std::vector<Finding> IncidentLog::findings(const Launch& launch, const RaceLog& races) const {
    const bool assert_failed =
        std::ranges::any_of(entries_, [](const Entry& entry) { return entry.first.kind == IncidentKind::Assert; });
    std::vector<Finding> found;
    for (const Entry& entry : entries_) {
        const Incident& first = entry.first;
        if (first.kind == IncidentKind::Assert) {
            found.push_back(record::failed_assert(setting_, launch, first.site, first.condition, entry.threads));
        } else if (assert_failed) {
            continue; // Threads that an assert ended miss their barriers and writes; that is no second mistake.
        } else if (first.kind == IncidentKind::OutsideOwnMask) {
            found.push_back(explain_lane(launch, entry));
        } else if (first.kind == IncidentKind::AbsentLane) {
            if (confirmed_ && on_same_line(confirmed_->first, setting_.program.sites[first.site].where))
                found.push_back(explain_lane(launch, entry));
        } else if (first.kind != IncidentKind::UnsetRead) {
            found.push_back(explain_divergence(launch, entry));
        } else if (!races.has_error_in(*first.region)) {
            found.push_back(explain_unset_read(launch, entry));
        }
    }
    return found;
}

} // namespace gridlens::cpu
