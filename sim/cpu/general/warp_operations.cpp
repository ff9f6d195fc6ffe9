// Shuffles, votes and __syncwarp: the lanes in a mask meet, and each gets its result.
#include "sim/cpu/engine/warp_rules.h"
#include "sim/cpu/general/block_run.h"

#include <algorithm>
#include <bit>

namespace gridlens::cpu {
namespace {

std::uint32_t lanes_where(std::uint32_t lanes, auto test) {
    std::uint32_t found = 0;
    for (; lanes != 0; lanes &= lanes - 1) found |= test(std::countr_zero(lanes)) ? lanes & -lanes : 0;
    return found;
}

/// The lane that a shuffle takes its value from, if that is not among `lanes`.
std::optional<std::uint32_t> absent_source(const Thread::Call& call, std::uint32_t own, std::uint32_t lanes) {
    const auto operation = static_cast<WarpOperation>(call.operation);
    if (!is_shuffle(operation)) return {};
    const std::uint32_t source = shuffle_source(operation, own, call.lane, call.clamp);
    return (lanes >> source & 1) == 0 ? std::optional(source) : std::nullopt;
}

/// Far from zero as an int and as a float, and of either sign, so that a sum, a least and a greatest all change.
std::uint32_t leftover(std::uint32_t source) {
    return std::popcount(source) % 2 == 0 ? 0xdf5f5f5f : 0x5e5f5f5f;
}

std::uint64_t result_for(const Thread* warp, std::uint32_t own, std::uint32_t lanes, std::uint32_t ballot) {
    const Thread::Call& call = warp[own].call;
    const auto operation = static_cast<WarpOperation>(call.operation);
    const auto matching = [&] {
        return lanes_where(lanes, [&](int lane) { return warp[lane].call.value == call.value; });
    };
    if (operation == WarpOperation::MatchAny) return matching();
    if (operation == WarpOperation::MatchAll) return matching() == lanes ? lanes : 0;
    if (!is_shuffle(operation)) return vote_result(operation, lanes, ballot);
    const std::uint32_t source = shuffle_source(operation, own, call.lane, call.clamp);
    return (lanes >> source & 1) != 0 ? warp[source].call.value : 0;
}

} // namespace

void BlockRun::note_lane_mistake(Thread& thread, IncidentKind kind, std::uint32_t lane) {
    if (run_.options.checks != Checks::All) return;
    const std::size_t entry = run_.incidents.add(
        {.kind = kind, .site = thread.call.site, .thread = id_of(thread), .arrived = thread.call.mask, .lane = lane});
    thread.count_once(thread.in_incidents, run_.incidents, entry, id_of(thread));
}

void BlockRun::wait_for_warp(Thread& thread) {
    if (const std::uint32_t own = thread.flat % warp_size;
        (thread.call.mask >> own & 1) == 0 &&
        static_cast<WarpOperation>(thread.call.operation) != WarpOperation::ActiveMask) {
        note_lane_mistake(thread, IncidentKind::OutsideOwnMask, own);
    }
    const std::uint32_t warp = thread.flat / warp_size;
    ++waiting_for_warps_;
    waiting_lanes_[warp] |= 1U << thread.flat % warp_size;
    if (waiting_lanes_[warp] == live_lanes_[warp]) try_warp_operation(thread, false);
    suspend(thread, Waiting::ForWarp);
}

bool BlockRun::try_warp_operation(const Thread& thread, bool force) {
    const std::uint32_t number = thread.flat / warp_size, own = thread.flat % warp_size;
    Thread* warp = &threads_[number * warp_size];
    const auto operation = static_cast<WarpOperation>(thread.call.operation);
    const std::uint32_t lanes = lanes_where(waiting_lanes_[number], [&](int lane) {
        const Thread::Call& other = warp[lane].call;
        if (operation == WarpOperation::ActiveMask) return other.site == thread.call.site;
        return other.operation == thread.call.operation && other.mask == thread.call.mask;
    });
    const std::uint32_t missing =
        operation == WarpOperation::ActiveMask ? 0 : thread.call.mask & live_lanes_[number] & ~lanes;
    if (missing != 0 && !force) return false;
    if (missing != 0 && run_.options.checks == Checks::All) {
        const std::size_t entry = run_.incidents.add({.kind = IncidentKind::MissingLanes,
                                                      .site = thread.call.site,
                                                      .thread = id_of(thread),
                                                      .arrived = thread.call.mask});
        for (std::uint32_t left = lanes; left != 0; left &= left - 1) {
            Thread& waiter = warp[std::countr_zero(left)];
            waiter.count_once(waiter.in_incidents, run_.incidents, entry, id_of(waiter));
        }
    }

    const std::uint32_t ballot = lanes_where(lanes, [&](int lane) { return warp[lane].call.value != 0; });
    const std::size_t first = next_.size();
    for (std::uint32_t left = lanes | 1U << own; left != 0; left &= left - 1) {
        const auto lane = static_cast<std::uint32_t>(std::countr_zero(left));
        warp[lane].call.result = result_for(warp, lane, lanes, ballot);
        if (const auto source = absent_source(warp[lane].call, lane, lanes)) {
            if (missing == 0) note_lane_mistake(warp[lane], IncidentKind::AbsentLane, *source);
            const std::optional<Location>& scrambled = run_.incidents.scrambled_line;
            if (scrambled && (scrambled->line == 0 ||
                              on_same_line(*scrambled, run_.setting.program.sites[warp[lane].call.site].where))) {
                warp[lane].call.result = leftover(*source);
            }
        }
        next_.push_back(&warp[lane]);
    }
    if (run_.options.thread_order.kind != OrderKind::Forward) {
        std::ranges::sort(next_.begin() + static_cast<std::ptrdiff_t>(first), next_.end(), {}, &Thread::place);
    }
    waiting_lanes_[number] &= ~lanes;
    waiting_for_warps_ -= std::popcount(lanes);
    if (operation == WarpOperation::Sync && run_.tracks_races)
        clocks_.sync_warp(number, lanes, lanes == live_lanes_[number]);
    return true;
}

bool BlockRun::settle_warps(bool force) {
    for (const Thread* thread : in_order_) {
        const bool waits = (waiting_lanes_[thread->flat / warp_size] >> thread->flat % warp_size & 1) != 0;
        if (waits && try_warp_operation(*thread, force) && force) break;
    }
    return !next_.empty();
}

} // namespace gridlens::cpu
