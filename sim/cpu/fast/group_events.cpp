// What shows the order of a block's threads: prints, atomics and mistakes. Lanes in step keep no such order, so each
// event gets the Moment at which the general engine would come to it.
#include "sim/cpu/fast/block_worker.h"
#include "sim/cpu/general/device_printf.h"

#include <cstring>

namespace gridlens::cpu {
namespace {

constexpr const char* reordered_atomic = tr_later("an atomic whose order matters");

} // namespace

void BlockWorker::note_order_shows(const Group& group, std::uint32_t site, LaneMask lanes) {
    const std::uint32_t thread = group.first.flat + std::countr_zero(lanes);
    if (!order_.first_thread) order_.first_thread = thread;
    if (!order_.second_site && (order_.first_thread != thread || !is_one_lane(lanes))) order_.second_site = site;
}

void BlockWorker::note_fault(Group& group, Fault fault) {
    auto known = std::ranges::find(group.faulted, fault.key, &std::pair<FaultKey, LaneMask>::first);
    fault.lanes &= known != group.faulted.end() ? ~known->second : ~LaneMask{0};
    if (fault.lanes == 0) return;
    if (known == group.faulted.end()) known = group.faulted.emplace(known, fault.key, 0);
    known->second |= fault.lanes;

    fault.first = group.first.flat;
    if (fault.key.kind == FaultKind::MissedBarrier) {
        fault.moments.fill(moment_at(barriers_, most_rounds));
    } else {
        fault.moments = {round_of(fault.first), round_of(fault.first + group.threads - 1)};
        // The witness of an invalid access is the lowest thread, in any order.
        if (!fault.key.is_invalid_access()) note_order_shows(group, fault.key.site, fault.lanes);
    }
    batch_.faults.push_back(fault);
}

void BlockWorker::note_access_fault(Group& group, const OwnTarget& target, const LaneAccess& access, FaultKind kind) {
    const FaultKey key{kind, access_site_, target.origin};
    const auto from_element_zero = [&](std::uint64_t offset) {
        return static_cast<std::int64_t>(offset + target.begin - target.address);
    };
    note_fault(
        group,
        {.key = key, .lanes = access.lanes, .offset = from_element_zero(access.offset), .stride = access.stride});
    if (!key.is_invalid_access()) return;
    const std::int64_t lowest = from_element_zero(access.begin()),
                       highest = from_element_zero(access.end() - access.size);
    auto reach = std::ranges::find(batch_.reaches, key, &FaultReach::key);
    if (reach == batch_.reaches.end()) reach = batch_.reaches.insert(reach, {key, lowest, highest});
    *reach = {key, std::min(reach->lowest, lowest), std::max(reach->highest, highest)};
}

void BlockWorker::follow_atomic_order(const Group& group, OwnMemory& memory, LaneMask lanes, bool found_unset) {
    OwnMemory::AtomicOrder& order = memory.order;
    if (order.interval != intervals_) order = {intervals_};
    const bool lanes_are_in_order = launch_.is_forward && !order_.has_rounds;
    const LaneMask ends = (lanes & -lanes) | LaneMask{1} << last_lane(lanes);
    for_each_lane(lanes_are_in_order ? ends : lanes, [&](int lane) {
        const Moment moment = moment_of(group.first.flat + lane);
        order.is_lost |= moment < std::exchange(order.latest, moment);
    });
    // Of atomics that commute, the order still says which one found its memory unset.
    order.matters |= !memory.plan.use.commutes || found_unset;
    if (!order.matters) return;
    note_order_shows(group, access_site_, lanes);
    if (order.is_lost) doubt_order(reordered_atomic, access_site_);
}

void BlockWorker::defer_atomics(const Group& group, const OwnTarget& target, std::uint32_t flags, LaneMask lanes) {
    const auto size = static_cast<std::uint8_t>(hooks::access::size(flags));
    const auto operation = static_cast<LaneAtomic>(flags >> group_hooks::operation_shift);
    const bool order_matters = launch_.keeps_order() && (!target.memory->plan.use.commutes || target.may_be_unset);
    const DeferredAtomic like{.site = access_site_, .origin = target.origin, .operation = operation, .size = size};
    if (target.memory->plan.use.commutes && !target.may_be_unset) {
        lanes = size == 4 ? atomic_totals_.add<std::uint32_t>(start_.rank, like, target.begin, scratch_, lanes)
                          : atomic_totals_.add<std::uint64_t>(start_.rank, like, target.begin, scratch_, lanes);
        if (lanes == 0) return;
    }
    std::size_t serial = batch_.atomics.size();
    batch_.atomics.insert(batch_.atomics.end(), std::popcount(lanes), like);
    for_each_lane(lanes, [&](int lane) {
        DeferredAtomic& atomic = batch_.atomics[serial];
        atomic.serial = static_cast<std::uint32_t>(serial++);
        atomic.thread = static_cast<std::uint16_t>(group.first.flat + lane);
        atomic.offset = scratch_.addresses[lane] - target.begin;
        atomic.value = size == 4 ? scratch_.value_of<std::uint32_t>(lane) : scratch_.value_of<std::uint64_t>(lane);
        if (order_matters) atomic.moment = moment_of(atomic.thread);
    });
    if (order_matters) note_order_shows(group, access_site_, lanes);
    sorts_atomics_ |= order_matters;

    constexpr std::size_t most_unordered = 1 << 14, most_ordered = 1 << 20;
    const std::size_t first = first_atomic_of_block();
    if (batch_.atomics.size() - first < (sorts_atomics_ ? most_ordered : most_unordered)) return;
    if (sorts_atomics_) {
        doubt_order(reordered_atomic, access_site_);
    } else {
        const std::scoped_lock lock(launch_.mutex);
        launch_.log.perform(start_, std::span(batch_.atomics).subspan(first));
    }
    batch_.atomics.resize(first);
}

void BlockWorker::print(const Group& group, std::uint32_t site, LaneMask lanes, std::uint64_t argument_bytes) {
    depart_from_model();
    group.record->worked |= lanes;
    note_order_shows(group, site, lanes);
    const StringReader read_string = [&](std::uint64_t address, std::size_t most) -> std::string {
        if (address == 0) return "(null)";
        const std::uint64_t room = run_.machine.code.static_bytes_at(address);
        if (room == 0) {
            doubt(tr_later("printf of a string that is no literal"), site);
            return "";
        }
        const char* text = reinterpret_cast<const char*>(address);
        return {text, strnlen(text, std::min<std::uint64_t>(room, most))};
    };
    for_each_lane(lanes, [&](int lane) {
        const std::uint64_t format = scratch_.addresses[lane];
        const std::size_t begin = batch_.text.size();
        scratch_.words[lane] = ~std::uint32_t{0};
        if (format == 0 || doubt_) return;
        scratch_.words[lane] = format_device_printf(read_string(format, std::string::npos),
                                                    reinterpret_cast<const std::uint8_t*>(scratch_.bases[lane]),
                                                    argument_bytes, read_string, batch_.text);
        const std::uint32_t thread = group.first.flat + lane;
        if (batch_.text.size() > begin)
            batch_.prints.push_back({moment_of(thread), thread, site, begin, batch_.text.size()});
    });
    if (batch_.text.size() > most_printed_bytes) doubt(too_much_output, site);
}

void BlockWorker::fail(Group& group, std::uint32_t site, LaneMask lanes, const FailedAssert& failed) {
    note_fault(group, {.key = {FaultKind::Assert, site}, .lanes = lanes, .failed = failed});
}

} // namespace gridlens::cpu
