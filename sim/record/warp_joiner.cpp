#include "sim/record/warp_joiner.h"

#include "sim/record/cost_log.h"

#include <algorithm>
#include <utility>

namespace gridlens::record {
namespace {

constexpr std::uint64_t most_waiting_bytes = 256 << 20;

std::uint64_t index_key(PointVisit visit) {
    return visit.key * 0x9e3779b97f4a7c15 + visit.point;
}

} // namespace

WarpJoiner::WarpJoiner(CostLog& log, CostTally& tally, const void* shared, std::uint32_t group)
    : log_(log), tally_(tally), shared_(reinterpret_cast<std::uint64_t>(shared)), group_(group),
      warps_(log.warps_a_block_) {
    for (std::size_t point = 0; point < log.points_.size(); ++point) {
        points_.push_back({log.points_[point].role, log.points_[point].by_visit,
                           static_cast<std::uint32_t>(log.lines_of_point_[point].size())});
    }
    const auto threads = static_cast<std::uint32_t>(log.setting_.launch.block.count());
    for (std::uint32_t number = 0; number < warps_.size(); ++number) {
        Warp& warp = warps_[number];
        warp.number = number;
        warp.present_count = std::min(warp_size, threads - number * warp_size);
        warp.present = every_lane >> (warp_size - warp.present_count);
    }
}

void WarpJoiner::add_origins() {
    for (auto origin = static_cast<std::uint32_t>(to_place_.size()); origin < log_.memory_.size(); ++origin) {
        const Region& region = log_.memory_[origin];
        const std::uint64_t start = region.space == Space::Shared
                                        ? shared_ + log_.setting_.plan().origins[origin].offset
                                    : region.size != 0 ? region.begin
                                                       : region.address;
        to_place_.push_back(first_place_of(origin) - start);
    }
}

void WarpJoiner::start_block(std::uint64_t block) {
    block_ = block;
    to_keep_ = tally_.weight.is_replay ? 0 : log_.requests_to_keep(block);
    has_kept_all_ = to_keep_ != 0;
    for (Warp& warp : warps_) {
        warp.exited = warp.waiting = 0;
        warp.busy = warp.issued = 0;
        if (to_keep_ != 0) warp.kept.assign(points_.size(), 0);
    }
}

void WarpJoiner::end_block() {
    for (Warp& warp : warps_) {
        flush(warp);
        if (log_.idle_share_.empty() || warp.busy == warp.issued) continue;
        // Rounded up, so that any divergence at all shows.
        log_.idle_share_[block_ * warps_.size() + warp.number] =
            static_cast<std::uint8_t>(((warp.issued - warp.busy) * 100 + warp.issued - 1) / warp.issued);
    }
    if (has_kept_all_) log_.note_whole_block(block_);
}

inline void WarpJoiner::count_steps(Warp& warp, std::uint32_t point, std::uint32_t lanes, std::uint64_t passes) {
    const std::uint64_t weight = points_[point].weight * passes;
    if (weight == 0) return;
    const std::uint32_t active = lane_count(lanes);
    warp.busy += weight * active;
    warp.issued += weight * warp.present_count;
    tally_.add_steps(point, active, warp.present_count, passes);
}

inline WarpStep WarpJoiner::step_of(Warp& warp, PointVisit visit) {
    const bool is_kept = to_keep_ != 0 && warp.kept[visit.point] < to_keep_;
    if (is_kept) ++warp.kept[visit.point];
    has_kept_all_ &= is_kept;
    return {block_, warp.number, visit.key, visit.point, visit.origin, is_kept};
}

inline WarpJoiner::Partial& WarpJoiner::join(Warp& warp, PointVisit visit, std::uint32_t lane, std::uint32_t lanes) {
    std::uint32_t at = warp.expected[lane];
    if (at >= warp.partials.size() || warp.partials[at].visit.point != visit.point ||
        warp.partials[at].visit.key != visit.key || (warp.partials[at].lanes & lanes) != 0) {
        at = find_or_add(warp, visit, lane, lanes);
    }
    warp.reporters |= 1U << lane;
    warp.expected[lane] = at + 1;
    warp.partials[at].lanes |= lanes;
    return warp.partials[at];
}

std::uint32_t WarpJoiner::find_or_add(Warp& warp, PointVisit visit, std::uint32_t lane, std::uint32_t lanes) {
    const auto is_it = [&](std::uint32_t at) {
        const Partial& partial = warp.partials[at];
        return partial.visit.point == visit.point && partial.visit.key == visit.key && (partial.lanes & lanes) == 0;
    };
    if ((warp.reporters & ~(1U << lane)) != 0) {
        // Most often the lane has only skipped a short branch.
        constexpr std::size_t short_branch = 8;
        const std::size_t end = std::min(warp.partials.size(), warp.expected[lane] + short_branch);
        for (std::uint32_t at = warp.expected[lane]; at < end; ++at) {
            if (is_it(at)) return at;
        }
        for (; warp.indexed < warp.partials.size(); ++warp.indexed)
            warp.index[index_key(warp.partials[warp.indexed].visit)] = warp.indexed;
        const auto found = warp.index.find(index_key(visit));
        if (found != warp.index.end() && is_it(found->second)) return found->second;
        warp.is_in_order = false;
    }
    if (waiting_bytes_ > most_waiting_bytes) {
        log_.has_given_up_ = true;
        for (Warp& each : warps_) forget(each);
    }
    waiting_bytes_ += sizeof(Partial);
    warp.partials.push_back({visit});
    return static_cast<std::uint32_t>(warp.partials.size() - 1);
}

inline LaneAddresses& WarpJoiner::places_of(Warp& warp, Partial& partial) {
    if (partial.places == is_regular) {
        partial.places = static_cast<std::uint32_t>(warp.places.size());
        warp.places.emplace_back();
        waiting_bytes_ += sizeof(LaneAddresses);
    }
    return warp.places[partial.places];
}

void WarpJoiner::pause(Warp& warp, PointRole role, std::uint32_t lanes) {
    (role == PointRole::Exit ? warp.exited : warp.waiting) |= lanes;
    if ((warp.exited | warp.waiting) != warp.present) return;
    warp.waiting = 0;
    flush(warp);
}

void WarpJoiner::add_thread(PointVisit visit, std::uint32_t thread, std::uint64_t address) {
    Warp& warp = warps_[thread / warp_size];
    const std::uint32_t lane = thread % warp_size;
    const Point point = points_[visit.point];
    if (point.role > PointRole::Steps) return pause(warp, point.role, 1U << lane);
    if (point.by_visit) [[unlikely]] {
        warp.visits.resize(points_.size() * warp_size);
        visit.key = warp.visits[visit.point * warp_size + lane]++;
    }
    if (warp.present == 1) return add_strided(visit, thread, 1, address, 0);
    Partial& partial = join(warp, visit, lane, 1U << lane);
    if (point.role != PointRole::Steps) places_of(warp, partial)[lane] = address + to_place(visit.origin);
}

void WarpJoiner::add_strided(PointVisit visit, std::uint32_t first, std::uint64_t lanes, std::uint64_t address,
                             std::int64_t stride, Passes passes) {
    Warp* warp = &warps_[first / warp_size];
    if (group_ < warp->present_count)
        return add_half_warp(visit, first, static_cast<std::uint32_t>(lanes), address, stride);
    const bool is_access = points_[visit.point].role < PointRole::Steps;
    std::uint64_t place = is_access ? address + to_place(visit.origin) : 0;
    for (; lanes != 0; lanes >>= warp_size, ++warp, place += warp_size * static_cast<std::uint64_t>(stride)) {
        const auto own = static_cast<std::uint32_t>(lanes << first % warp_size);
        if (own == 0) continue;
        count_steps(*warp, visit.point, own, passes.count);
        // Those that go into the trace are counted singly.
        for (std::uint64_t done = 0; is_access && done < passes.count;) {
            const WarpStep step = step_of(*warp, {visit.point, visit.origin, visit.key + done});
            const Passes some{step.is_kept ? 1 : passes.count - done, passes.advance};
            tally_.add_regular(step, {own, stride, half_warp * stride}, place + done * passes.advance, some);
            done += some.count;
        }
    }
}

void WarpJoiner::add_half_warp(PointVisit visit, std::uint32_t first, std::uint32_t lanes, std::uint64_t address,
                               std::int64_t stride) {
    const PointRole role = points_[visit.point].role;
    const std::uint32_t lane = first % warp_size, own = lanes << lane;
    if (own == 0) return;
    Warp& warp = warps_[first / warp_size];
    if (role > PointRole::Steps) return pause(warp, role, own);
    const std::uint64_t place = role < PointRole::Steps ? address + to_place(visit.origin) : 0;
    Partial& partial = join(warp, visit, lane, own);
    const std::uint32_t half = lane / half_warp;
    partial.stride = stride;
    partial.firsts[half] = place;
    if (partial.lanes == own) partial.firsts[1 - half] = place;
    // The halves of a warp may have been given different buffers.
    if (partial.visit.origin != visit.origin) [[unlikely]] {
        LaneAddresses& places = places_of(warp, partial);
        for (std::uint32_t each = 0; each < warp_size; ++each)
            places[each] = partial.firsts[each / half_warp] + each % half_warp * static_cast<std::uint64_t>(stride);
    }
}

void WarpJoiner::add_scattered(PointVisit visit, std::uint32_t first, std::uint64_t lanes,
                               const std::uint64_t* addresses, std::uint64_t shift) {
    const std::uint32_t lane = first % warp_size, width = std::min(group_, warp_size);
    shift += to_place(visit.origin);
    for (Warp* warp = &warps_[first / warp_size]; lanes != 0; lanes >>= warp_size, ++warp, addresses += width) {
        const auto own = static_cast<std::uint32_t>(lanes << lane);
        if (own == 0) continue;
        const auto fill = [&](LaneAddresses& places) {
            for (std::uint32_t each = 0; each < width; ++each) places[lane + each] = addresses[each] + shift;
        };
        if (group_ >= warp->present_count) {
            LaneAddresses places;
            fill(places);
            count_steps(*warp, visit.point, own);
            tally_.add_scattered(step_of(*warp, visit), own, places);
        } else {
            fill(places_of(*warp, join(*warp, visit, lane, own)));
        }
    }
}

void WarpJoiner::flush(Warp& warp) {
    if (warp.partials.empty()) return;
    // The requests that are kept must be a warp's first, whichever lanes made them.
    if (to_keep_ != 0 && !warp.is_in_order)
        std::ranges::sort(warp.partials, {}, [](const Partial& partial) { return partial.visit.key; });
    for (const Partial& partial : warp.partials) {
        count_steps(warp, partial.visit.point, partial.lanes);
        if (points_[partial.visit.point].role == PointRole::Steps) continue;
        const WarpStep step = step_of(warp, partial.visit);
        if (partial.places != is_regular) {
            tally_.add_scattered(step, partial.lanes, warp.places[partial.places]);
        } else {
            const auto jump = static_cast<std::int64_t>(partial.firsts[1] - partial.firsts[0]);
            tally_.add_regular(step, {partial.lanes, partial.stride, jump}, partial.firsts[0]);
        }
    }
    forget(warp);
}

void WarpJoiner::forget(Warp& warp) {
    waiting_bytes_ -= warp.partials.size() * sizeof(Partial) + warp.places.size() * sizeof(LaneAddresses);
    warp.partials.clear();
    warp.places.clear();
    warp.expected = {};
    warp.reporters = 0;
    warp.is_in_order = true;
    if (std::exchange(warp.indexed, 0) != 0) warp.index.clear();
    warp.visits.clear();
}

} // namespace gridlens::record
