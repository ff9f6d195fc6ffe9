#include "sim/record/invalid_accesses.h"

#include "sim/record/causes.h"
#include "sim/record/overrun_causes.h"
#include "sim/record/wording.h"

#include <algorithm>

namespace gridlens::record {
namespace {

using Entry = InvalidAccessLog::Entry;

std::string the_launch(const LaunchRequest& request) {
    return request.is_bare ? tr("the launch") : tr("the launch on line {}", request.where.line);
}

std::string extent_of_overrun(const Launch& launch, const Entry& entry, const Buffer& buffer) {
    const std::uint64_t count = entry.threads.count;
    if (count <= 1) return "";
    std::string names;
    for (const std::uint16_t number : entry.buffers) {
        const std::string& name = launch.buffers[number].name;
        names = names.empty() ? name : tr("{} and {}", names, name);
    }
    // TRANSLATORS: "3 threads go outside out on this line, as far as index 23."
    return trn("{} thread goes outside {} on this line, as far as index {}.",
               "{} threads go outside {} on this line, as far as index {}.", count, grouped(count),
               names.empty() ? buffer.name : names, entry.highest >= 0 ? entry.highest : entry.lowest);
}

std::string explain_overrun(const LaunchSetting& setting, const Launch& launch, const Entry& entry, Finding& finding) {
    const InvalidAccess& first = entry.first;
    const Buffer buffer = buffer_of(launch, first.region);
    const std::string access = access_clause(launch, first.thread, setting.program.sites[first.site],
                                             element_name(buffer, first.region.element_at(first.offset)));
    const std::int64_t lowest =
        -first.region.element_at(static_cast<std::int64_t>(first.region.address - first.region.begin));
    if (lowest > 0) {
        // TRANSLATORS: "Block 2, thread 5 writes a[0], but a points before its buffer, which runs from a[1] to a[21]."
        return sentences(
            {tr("{}, but {} points before its buffer, which runs from {} to {}.", access, buffer.name,
                element_name(buffer, lowest), element_name(buffer, static_cast<std::int64_t>(buffer.length) - 1)),
             extent_of_overrun(launch, entry, buffer),
             tr("Check the index against what was subtracted from the pointer.")});
    }
    // TRANSLATORS: "Block 2, thread 5 writes out[21], but out has 21 elements."
    const std::string what = tr("{}, but {} has {}.", access, buffer.name, elements_text(buffer.length));
    return sentences(
        {what, extent_of_overrun(launch, entry, buffer), cause_of_overrun(setting, launch, entry, buffer, finding)});
}

std::string explain_freed(const std::string& access, const Allocation& allocation) {
    const std::uint32_t line = allocation.freed_at.line;
    // TRANSLATORS: Opens with "Block 0, thread 0 reads through a".
    const std::string what = line == 0 ? tr("{}, whose memory was freed.", access)
                                       // TRANSLATORS: Opens with "Block 0, thread 0 reads through a".
                                       : tr("{}, whose memory was freed on line {}.", access, line);
    return sentences({what, allocation.kind == MemoryKind::DeviceHeap
                                ? tr("Free it only after its last use.")
                                : tr("Free it only after the last launch that uses it.")});
}

std::string explain_misalignment(const std::string& access, std::int64_t offset, std::uint32_t size) {
    const std::string what =
        // TRANSLATORS: Opens with "Block 0, thread 0 reads through a".
        size == 0 ? tr("{} at byte {}, which is not aligned for this access.", access, offset)
                  // TRANSLATORS: Opens likewise, and ends with "4 bytes".
                  : tr("{} at byte {}, which is not aligned for this access of {}.", access, offset, bytes_text(size));
    return sentences(
        {what,
         tr("A GPU can reach a value only at a multiple of its size: check the pointer casts and byte offsets.")});
}

bool uses_textures(const LaunchSetting& setting) {
    return std::ranges::any_of(setting.kernel().origins, [&](const OriginUse& use) {
        const Origin& origin = setting.plan().origins[use.origin];
        return origin.is_internal && origin.type.name.starts_with("texture");
    });
}

std::string explain_pointer(const LaunchSetting& setting, const Launch& launch, const Entry& entry, Finding& finding) {
    const Region& region = entry.first.region;
    const Site& site = setting.program.sites[entry.first.site];
    // TRANSLATORS: "Block 0, thread 0 reads through a", where a is a pointer. To update is to use an atomic.
    const char* pattern = by_access(site, tr_later("{} reads through {}"), tr_later("{} writes through {}"),
                                    tr_later("{} updates through {}"));
    const std::string access = tr(pattern, subject_thread_name(launch, entry.first.thread),
                                  region.buffer == no_buffer ? tr("a pointer") : launch.buffers[region.buffer].name);
    if (region.problem == PointerProblem::Freed) {
        finding.related.push_back(freed_here(region.allocation->freed_at));
        return explain_freed(access, *region.allocation);
    }
    if (region.problem == PointerProblem::None) return explain_misalignment(access, entry.first.offset, site.size);
    finding.related.push_back(launched_here(launch.where));
    if (const Allocation* lost = region.is_resolved ? nullptr : allocation_lost_in_parameter(setting);
        lost != nullptr && region.problem == PointerProblem::Null) {
        finding.related.push_back(allocated_here(lost->where));
        // TRANSLATORS: "Block 0, thread 0 reads through a"; a line; a parameter's name.
        return tr("{}, which is null. The allocation on line {} sets only {}, a parameter that is passed by value, so "
                  "the caller's pointer stays as it was. Pass it by reference, with *& in place of *.",
                  access, lost->where.line, lost->name);
    }
    if (region.problem == PointerProblem::Null && region.is_resolved && uses_textures(setting)) {
        // TRANSLATORS: Opens with "Block 0, thread 0 reads through a pointer".
        return tr(
            "{}, which is null. If this line uses a texture or a surface, that was never created or bound, or has "
            "been destroyed: check that the call which makes it succeeded.",
            access);
    }
    if (region.problem == PointerProblem::Null && region.is_resolved)
        // TRANSLATORS: Opens with "Block 0, thread 0 reads through a pointer".
        return tr("{}, which is null. The kernel loaded or computed it; it is none of the launch's arguments.", access);
    if (region.problem == PointerProblem::Null) {
        // TRANSLATORS: "Block 0, thread 0 reads through a"; "the launch on line 9".
        return tr("{}, which is null. Give it memory with cudaMalloc before {}, and check that the call succeeded.",
                  access, the_launch(setting.launch));
    }
    if (region.is_resolved) {
        // TRANSLATORS: Opens with "Block 0, thread 0 reads through a pointer".
        return tr("{} that holds no device address. If it came inside a struct or an array of pointers, what it points "
                  "to needs its own cudaMalloc and cudaMemcpy: copying a pointer does not copy its data.",
                  access);
    }
    // TRANSLATORS: "Block 0, thread 0 reads through a"; "the launch on line 9".
    return tr("{}, which is not device memory: {} passes a host array or variable, or a pointer that was never set. "
              "Allocate with cudaMalloc, copy the data with cudaMemcpy, and pass that pointer.",
              access, the_launch(setting.launch));
}

} // namespace

std::size_t InvalidAccessLog::add(const InvalidAccess& access) {
    const bool bad_pointer = access.misaligned || access.region.problem != PointerProblem::None;
    const FindingKind kind = bad_pointer ? FindingKind::InvalidPointer : FindingKind::OutOfBounds;
    const Location where = setting_.program.sites[access.site].where;
    const std::int64_t element = access.region.element_at(access.offset);
    auto entry = std::ranges::find_if(
        entries_, [&](const Entry& known) { return known.kind == kind && on_same_line(known.where, where); });
    if (entry == entries_.end()) entry = entries_.insert(entry, {kind, where, access, element, element, {}, {}});

    const bool same_buffer = access.region.buffer == entry->first.region.buffer;
    if (std::pair(access.thread, access.site) < std::pair(entry->first.thread, entry->first.site)) {
        entry->first = access;
        entry->where = where;
        if (!same_buffer) entry->lowest = entry->highest = element;
    }
    if (same_buffer) {
        entry->lowest = std::min(entry->lowest, element);
        entry->highest = std::max(entry->highest, element);
    }
    const auto place = std::ranges::lower_bound(entry->buffers, access.region.buffer);
    if (access.region.buffer != no_buffer && (place == entry->buffers.end() || *place != access.region.buffer)) {
        entry->buffers.insert(place, access.region.buffer);
    }
    return static_cast<std::size_t>(entry - entries_.begin());
}

DeviceError InvalidAccessLog::error() const {
    for (const Entry& entry : entries_) {
        if (entry.kind != FindingKind::InvalidPointer) continue;
        return entry.first.misaligned ? DeviceError::MisalignedAddress : DeviceError::IllegalAddress;
    }
    return DeviceError::None;
}

std::vector<Finding> InvalidAccessLog::findings(const Launch& launch) const {
    std::vector<Finding> found;
    for (const Entry& entry : entries_) {
        // A refused read gives zero. If that was a pointer, following it is no second mistake.
        const bool follows_refusal = entry.first.region.problem == PointerProblem::Null &&
                                     entry.first.region.is_resolved &&
                                     std::ranges::any_of(entries_, [&](const Entry& other) {
                                         return &other < &entry && other.first.thread == entry.first.thread;
                                     });
        if (follows_refusal) continue;
        Finding finding = finding_about(setting_, entry.kind, Severity::Error, entry.where, entry.threads);
        finding.message = entry.kind == FindingKind::OutOfBounds ? explain_overrun(setting_, launch, entry, finding)
                                                                 : explain_pointer(setting_, launch, entry, finding);
        std::erase_if(finding.related, [](const Related& related) { return related.where.line == 0; });
        found.push_back(std::move(finding));
    }
    std::ranges::sort(found, {}, &Finding::where);
    return found;
}

} // namespace gridlens::record
