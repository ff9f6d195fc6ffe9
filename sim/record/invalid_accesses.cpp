#include "sim/record/invalid_accesses.h"

#include "sim/record/wording.h"

#include <algorithm>

namespace gridlens {
namespace {

using Entry = InvalidAccessLog::Entry;

std::string cause_in_shared_memory(const LaunchSetting& setting, const Launch& launch, const Entry& entry,
                                   const Buffer& buffer, Finding& finding) {
    const bool is_dynamic = std::ranges::any_of(setting.kernel().origins, [&](const OriginUse& use) {
        const Origin& origin = setting.plan().origins[use.origin];
        return origin.kind == OriginKind::DynamicShared && origin.name == buffer.name;
    });
    if (!is_dynamic) {
        if (buffer.length >= launch.block.count()) return "Check the index against the array's size.";
        return fmt::format("A block has {} threads: make {} that large, or launch smaller blocks.",
                           grouped(launch.block.count()), buffer.name);
    }
    finding.related.push_back(launch.where);
    const std::string fix = fmt::format("{} * sizeof({})", entry.highest + 1, buffer.type.name);
    if (launch.shared_bytes == 0) {
        return fmt::format(
            "An extern __shared__ array gets its size from the third value in <<<...>>>, and the launch{} "
            "gives none. Pass {} there.",
            on_line(launch.where), fix);
    }
    return fmt::format(
        "The launch{} gives it {}: the third value in <<<...>>> counts bytes, not elements. Pass {} there.",
        on_line(launch.where), counted(launch.shared_bytes, "byte"), fix);
}

std::string cause_in_global_memory(const LaunchSetting& setting, const Launch& launch, const Entry& entry,
                                   const Buffer& buffer, Finding& finding) {
    const Allocation* allocation = entry.first.region.allocation;
    const auto bytes = static_cast<std::int64_t>(allocation->size);
    const std::string count = setting.parameter_equal_to(bytes);
    if (allocation->kind != MemoryKind::Variable && buffer.type.size > 1 &&
        (entry.highest + 1 == bytes || !count.empty()) &&
        setting.parameter_equal_to(static_cast<std::int64_t>(buffer.length)).empty()) {
        finding.related.push_back(allocation->where);
        return fmt::format(
            "The allocation{} asked for {}: its size counts bytes, not elements. Allocate {} * sizeof({}).",
            on_line(allocation->where), counted(allocation->size, "byte"),
            count.empty() ? std::to_string(bytes) : count, buffer.type.name);
    }

    const std::string wanted = setting.parameter_equal_to(entry.highest + 1);
    if (allocation->kind != MemoryKind::Variable && !wanted.empty() &&
        setting.parameter_equal_to(static_cast<std::int64_t>(buffer.length)).empty() &&
        entry.lowest == static_cast<std::int64_t>(buffer.length)) {
        finding.related.push_back(allocation->where);
        return fmt::format(
            "The kernel works on {} = {} elements, but the allocation{} has only {}. Allocate {} * sizeof({}).", wanted,
            entry.highest + 1, on_line(allocation->where), counted(allocation->size, "byte"), wanted, buffer.type.name);
    }

    const Site* guard = nullptr;
    for (const Guard& candidate : launch.guards) {
        const Site& site = setting.program.sites[candidate.site];
        if (candidate.switched_off)
            return fmt::format("The guard {} is switched off; it is there to prevent this.", site.text);
        if (!candidate.is_guard) continue;
        guard = &site;
        if (site.name == "<=" && entry.lowest == static_cast<std::int64_t>(buffer.length)) {
            finding.related.push_back(site.where);
            return fmt::format("The guard {} lets one index too many through: the last element is {}. Use < there.",
                               site.text, static_cast<std::int64_t>(buffer.length) - 1);
        }
    }
    if (guard == nullptr && thread_total(launch) > buffer.length) {
        const std::string limit = setting.parameter_equal_to(static_cast<std::int64_t>(buffer.length));
        return fmt::format("The launch has {} for {}, and no guard stops the extra ones. Test the index first, as in "
                           "if (i < {}).",
                           counted(thread_total(launch), "thread"), counted(buffer.length, "element"),
                           limit.empty() ? std::to_string(buffer.length) : limit);
    }
    finding.related.push_back(allocation->where);
    if (guard == nullptr)
        return fmt::format("Check the index, and the size of the allocation{}.", on_line(allocation->where));
    return fmt::format(
        "The guard {} does not prevent this. Guard the very index that is used here, and check the size of "
        "the allocation{}.",
        guard->text, on_line(allocation->where));
}

std::string explain_overrun(const LaunchSetting& setting, const Launch& launch, const Entry& entry, Finding& finding) {
    const InvalidAccess& first = entry.first;
    const Buffer buffer = buffer_of(launch, first.region);
    std::string text = fmt::format(
        "{} {} {}, but {} has {}.", thread_name(launch, first.thread), verb_of(setting.program.sites[first.site]),
        element_name(buffer, first.region.element_at(first.offset)), buffer.name, counted(buffer.length, "element"));
    if (entry.threads.count > 1) {
        std::vector<std::string> names;
        names.reserve(entry.buffers.size());
        for (const std::uint16_t number : entry.buffers) names.push_back(launch.buffers[number].name);
        text += fmt::format(
            " {} go outside {} on this line, as far as index {}.", counted(entry.threads.count, "thread"),
            names.empty() ? buffer.name : joined(names, " and "), entry.highest >= 0 ? entry.highest : entry.lowest);
    }
    text += ' ';
    if (entry.highest < 0) {
        return text + "An index must not be negative: test it first, as in if (i > 0) before a read of element i - 1.";
    }
    if (entry.lowest >= std::int64_t{1} << 31 && entry.highest < std::int64_t{1} << 32) {
        return text +
               "An unsigned index went below zero and wrapped round. Test it before subtracting, or make it an int.";
    }
    if (buffer.space == Space::Shared) return text + cause_in_shared_memory(setting, launch, entry, buffer, finding);
    if (first.region.allocation == nullptr) return text + "Check the index against the array's size.";
    return text + cause_in_global_memory(setting, launch, entry, buffer, finding);
}

std::string explain_pointer(const LaunchSetting& setting, const Launch& launch, const Entry& entry, Finding& finding) {
    const Region& region = entry.first.region;
    const std::string name = region.buffer == no_buffer ? "a pointer" : launch.buffers[region.buffer].name;
    const std::string start = fmt::format("{} {} through {}", thread_name(launch, entry.first.thread),
                                          verb_of(setting.program.sites[entry.first.site]), name);
    if (region.problem == PointerProblem::Freed) {
        const bool by_host = region.allocation->kind != MemoryKind::DeviceHeap;
        finding.related.push_back(region.allocation->freed_at);
        return fmt::format("{}, whose memory was freed{}. Free it only after {}.", start,
                           on_line(region.allocation->freed_at),
                           by_host ? "the last launch that uses it" : "its last use");
    }
    if (region.problem == PointerProblem::None) {
        const std::uint32_t size = setting.program.sites[entry.first.site].size;
        return fmt::format(
            "{} at byte {}, which is not aligned for this access{}. A GPU can reach a value only at a multiple "
            "of its size: check the pointer casts and byte offsets.",
            start, entry.first.offset, size == 0 ? "" : fmt::format(" of {} bytes", size));
    }
    finding.related.push_back(launch.where);
    if (region.problem == PointerProblem::Null) {
        return fmt::format(
            "{}, which is null. Give it memory with cudaMalloc before the launch{}, and check that the call "
            "succeeded.",
            start, on_line(launch.where));
    }
    if (region.is_resolved) {
        return start +
               " that holds no device address. If it came inside a struct or an array of pointers, what it points to "
               "needs its own cudaMalloc and cudaMemcpy: copying a pointer does not copy its data.";
    }
    return fmt::format("{}, which is not device memory: the launch{} passes a host array or variable, or a pointer "
                       "that was never set. "
                       "Allocate with cudaMalloc, copy the data with cudaMemcpy, and pass that pointer.",
                       start, on_line(launch.where));
}

} // namespace

std::size_t InvalidAccessLog::add(const InvalidAccess& access) {
    const bool bad_pointer = access.misaligned || access.region.problem != PointerProblem::None;
    const FindingKind kind = bad_pointer ? FindingKind::InvalidPointer : FindingKind::OutOfBounds;
    const Location where = setting_.program.sites[access.site].where;
    const std::int64_t element = access.region.element_at(access.offset);
    auto entry = std::ranges::find_if(entries_, [&](const Entry& known) {
        return known.kind == kind && known.where.line == where.line && known.where.file == where.file;
    });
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
        std::erase_if(finding.related, [](Location where) { return where.line == 0; });
        found.push_back(std::move(finding));
    }
    std::ranges::sort(found, {}, &Finding::where);
    return found;
}

} // namespace gridlens
