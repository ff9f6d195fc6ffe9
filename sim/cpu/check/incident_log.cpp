#include "sim/cpu/check/incident_log.h"

#include "sim/record/wording.h"

#include <algorithm>

namespace gridlens {

std::size_t IncidentLog::add(const Incident& incident) {
    const std::vector<Site>& sites = setting_.program.sites;
    auto entry = std::ranges::find_if(entries_, [&](const Entry& known) {
        if (known.first.kind != incident.kind) return false;
        // One early return, or one missing copy, is one cause however many lines feel it.
        if (incident.kind == IncidentKind::BarrierAfterExit) return true;
        if (incident.kind == IncidentKind::UnsetRead && known.first.region == incident.region) return true;
        return sites[known.first.site].where.line == sites[incident.site].where.line;
    });
    if (entry == entries_.end()) entry = entries_.insert(entry, {incident, {}});
    if (incident.thread < entry->first.thread && incident.site == entry->first.site) entry->first = incident;
    return static_cast<std::size_t>(entry - entries_.begin());
}

Finding IncidentLog::explain_unset_read(const Launch& launch, const Entry& entry) const {
    const Incident& read = entry.first;
    const Site& site = setting_.program.sites[read.site];
    const Buffer buffer = buffer_of(launch, *read.region);
    const std::int64_t element = read.region->element_at(read.offset);
    Finding finding =
        finding_about(setting_, FindingKind::UninitializedRead, Severity::Warning, site.where, entry.threads);
    finding.message = fmt::format("{} {} {}, which nothing has set", thread_name(launch, read.thread), verb_of(site),
                                  place_name(buffer, *read.region, element));
    finding.message +=
        entry.threads.count > 1 ? fmt::format(" ({} do so). ", counted(entry.threads.count, "thread")) : ". ";
    if (read.region->buffer != no_buffer && element >= 0) {
        const auto first = static_cast<std::uint64_t>(element);
        finding.elements = {{read.region->buffer, {first, first + 1}}};
    }

    const Allocation* allocation = read.region->allocation;
    if (allocation == nullptr) {
        finding.message += "Shared memory starts with leftovers in every block: write it before it is read, also in "
                           "threads that a guard stops, with __syncthreads() in between.";
        return finding;
    }
    if (allocation->where.line != 0) finding.related = {allocation->where};
    const std::vector<Range> set = allocation->initialized.ranges(2);
    if (!allocation->kernel_written.empty()) {
        finding.message += "Kernels wrote only part of this buffer, and on a GPU the rest may hold anything. Read no "
                           "further than they wrote, or clear it first with cudaMemset.";
    } else if (set.size() == 1 && set.front().begin == 0 && set.front().end < allocation->size) {
        finding.message +=
            fmt::format("Only the first {} of its {} were set before the launch: check the size given to "
                        "cudaMemcpy or cudaMemset, which counts bytes.",
                        grouped(set.front().end), counted(allocation->size, "byte"));
    } else {
        finding.message +=
            fmt::format("The allocation{} does not clear memory, so on a GPU it may hold anything. Set it first, "
                        "{}.",
                        on_line(allocation->where),
                        allocation->kind == MemoryKind::DeviceHeap ? "in the kernel" : "with cudaMemset or cudaMemcpy");
    }
    return finding;
}

Finding IncidentLog::explain_divergence(const Launch& launch, const Entry& entry) const {
    const Incident& incident = entry.first;
    const bool others_exited = incident.kind == IncidentKind::BarrierAfterExit;
    Finding finding =
        finding_about(setting_, FindingKind::BarrierDivergence, others_exited ? Severity::Warning : Severity::Error,
                      setting_.program.sites[incident.site].where, entry.threads);
    if (incident.kind == IncidentKind::MissingLanes) {
        finding.message =
            fmt::format("{} waits here for the lanes in mask {:#010x}, but some of them are waiting somewhere else. "
                        "A GPU may hang, or exchange wrong values. Let every lane in the mask reach this call, or "
                        "get the mask from __ballot_sync before the branch.",
                        thread_name(launch, incident.thread), incident.arrived);
        return finding;
    }
    finding.message = fmt::format("Only {} of the {} threads of block {} reach{} this __syncthreads(); ",
                                  incident.arrived, launch.block.count(),
                                  position_text(launch.grid, incident.thread.block), incident.arrived == 1 ? "es" : "");
    if (others_exited) {
        finding.message +=
            "the others have already exited. Today's GPUs go on without them, but older ones could hang. ";
    } else {
        const Location other = setting_.program.sites[incident.other_site].where;
        finding.related = {other};
        finding.message +=
            fmt::format("others wait at the one{}. A GPU may hang, or go on too early. ", on_line(other));
    }
    finding.message +=
        "Put the barrier where every thread of the block reaches it, and guard only the reads and writes.";
    return finding;
}

std::vector<Finding> IncidentLog::findings(const Launch& launch, const RaceLog& races) const {
    const bool assert_failed =
        std::ranges::any_of(entries_, [](const Entry& entry) { return entry.first.kind == IncidentKind::Assert; });
    std::vector<Finding> found;
    for (const Entry& entry : entries_) {
        const Incident& first = entry.first;
        if (first.kind == IncidentKind::Assert) {
            found.push_back(failed_assert(setting_, launch, first.site, first.condition, entry.threads));
        } else if (assert_failed) {
            continue; // Threads that an assert ended miss their barriers and writes; that is no second mistake.
        } else if (first.kind != IncidentKind::UnsetRead) {
            found.push_back(explain_divergence(launch, entry));
        } else if (!races.has_error_in(*first.region)) {
            found.push_back(explain_unset_read(launch, entry));
        }
    }
    return found;
}

} // namespace gridlens
