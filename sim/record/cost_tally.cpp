#include "sim/record/cost_tally.h"

#include <algorithm>

namespace gridlens::record {
namespace {

constexpr std::size_t most_read_runs = 1 << 16;
/// Readers of a trace may subtract two offsets.
constexpr std::int64_t wildest_offset = std::int64_t{1} << 56;

CostKind cost_kind_of(PointRole role, Space space) {
    using enum CostKind;
    if (space == Space::Constant && role == PointRole::Read) return ConstantRead;
    constexpr std::array global{GlobalRead, GlobalWrite, GlobalAtomic}, shared{SharedRead, SharedWrite, SharedAtomic};
    return (space == Space::Shared ? shared : global).at(static_cast<std::size_t>(role));
}

LaneAddresses spread_out(RegularLanes shape, std::uint64_t first) {
    LaneAddresses places;
    for (std::uint64_t lane = 0; lane < warp_size; ++lane)
        places[lane] = first + lane % half_warp * shape.stride + lane / half_warp * shape.jump;
    return places;
}

/// Empty unless every lane is active, since only that is common enough to look for.
std::optional<RegularLanes> regular_shape(std::uint32_t lanes, const LaneAddresses& places) {
    if (lanes != every_lane) return {};
    const std::uint64_t stride = places[1] - places[0], jump = places[half_warp] - places[0];
    std::uint64_t differences = 0;
    for (std::uint32_t lane = 1; lane < half_warp; ++lane) differences |= (places[lane] - places[lane - 1]) ^ stride;
    for (std::uint32_t lane = 0; lane < half_warp; ++lane)
        differences |= (places[lane + half_warp] - places[lane]) ^ jump;
    const bool has_one_origin = ((places[0] ^ places[half_warp]) | (places[0] ^ places[1])) >> place_origin_shift == 0;
    if (differences != 0 || !has_one_origin) return {};
    return RegularLanes{lanes, static_cast<std::int64_t>(stride), static_cast<std::int64_t>(jump)};
}

std::vector<std::uint32_t> iteration_in(std::uint64_t key, const CostPoint& point) {
    std::vector<std::uint32_t> iteration(point.depth);
    for (auto loop = iteration.rbegin(); loop != iteration.rend(); ++loop, key >>= point.key_bits())
        *loop = static_cast<std::uint32_t>(key & ((std::uint64_t{1} << point.key_bits()) - 1));
    return iteration;
}

} // namespace

CostTally::CostTally(const std::vector<CostPoint>& points, const LaunchMemory& memory)
    : plan_(points), memory_(memory), points_(points.size()) {}

void CostTally::add_sources() {
    for (auto origin = static_cast<std::uint32_t>(sources_.size()); origin < memory_.size(); ++origin) {
        const Region& region = memory_[origin];
        const std::uint64_t start = region.size != 0 ? region.address - region.begin : 0;
        const bool has_elements = !region.is_based && region.buffer != no_buffer && start < region.size;
        sources_.push_back({region.space, region.buffer, first_place_of(origin) + start,
                            has_elements ? (region.size - start) / region.element_size * region.element_size : 0,
                            region.element_size});
    }
}

inline void CostTally::Source::count(ElementCounter& counter, std::uint64_t place, std::uint64_t size,
                                     std::uint32_t times) const {
    const std::uint64_t offset = place - zero;
    if (offset >= bytes) return;
    const std::uint64_t last = std::min(offset + size, bytes) - 1;
    if ((element_size & (element_size - 1)) != 0)
        return counter.add(offset / element_size, last / element_size + 1, times);
    const int bits = std::countr_zero(element_size);
    counter.add(offset >> bits, (last >> bits) + 1, times);
}

inline CostTally::Account& CostTally::account_of(std::uint32_t point, Space space) {
    std::unique_ptr<Account>& account = points_[point].accounts[static_cast<std::size_t>(space)];
    if (account == nullptr) [[unlikely]] {
        account = std::make_unique<Account>();
        account->site.worst.kind = cost_kind_of(plan_[point].role, space);
    }
    return *account;
}

inline bool CostTally::charge(Account& account, const WarpStep& step, std::uint32_t lanes, RequestCost cost) {
    account.site.totals += {1, lane_count(lanes), cost.cost, cost.ideal};
    return step.is_kept || account.is_outdone_by(cost.cost - cost.ideal, step.block, step.warp, step.key);
}

void CostTally::write_down(Account& account, const WarpStep& step, std::uint32_t lanes, const LaneAddresses& places,
                           RequestCost cost) {
    const CostPoint& point = plan_[step.point];
    const Source& source = sources_[step.origin];
    WarpRequest request{.site = point.site,
                        .kind = account.site.worst.kind,
                        .buffer = source.buffer,
                        .block = step.block,
                        .warp = step.warp,
                        .iteration = iteration_in(step.key, point),
                        .lanes = lanes,
                        .size = point.size,
                        .start = static_cast<std::uint32_t>(source.zero % 128),
                        .cost = cost.cost,
                        .ideal = cost.ideal,
                        .lanes_together = cost.lanes_together};
    request.offsets.reserve(lane_count(lanes));
    for (; lanes != 0; lanes &= lanes - 1)
        request.offsets.push_back(std::clamp(static_cast<std::int64_t>(places[std::countr_zero(lanes)] - source.zero),
                                             -wildest_offset, wildest_offset));
    if (account.is_outdone_by(cost.cost - cost.ideal, step.block, step.warp, step.key)) {
        account.worst_excess = cost.cost - cost.ideal;
        account.worst_key = step.key;
        account.site.worst = request;
    }
    if (step.is_kept) kept_.push_back(std::move(request));
}

void CostTally::add_regular(const WarpStep& step, RegularLanes shape, std::uint64_t first) {
    Source& source = source_of(step.origin);
    if (source.space > Space::Shared) return;
    const CostPoint& point = plan_[step.point];
    Account& account = account_of(step.point, source.space);
    if (account.shape != shape) {
        account.shape = shape;
        account.known = {};
    }
    for (std::uint64_t piece = 0, place = first; piece < point.pieces; ++piece, place += point.size) {
        RequestCost& cost = account.known[place % account.known.size()];
        if (cost.cost == 0) [[unlikely]]
            cost = cost_of_request(account.site.worst.kind, shape.lanes, spread_out(shape, place), point.size);
        if (charge(account, step, shape.lanes, cost)) [[unlikely]]
            write_down(account, step, shape.lanes, spread_out(shape, place), cost);
    }

    if (point.role == PointRole::Write || source.bytes == 0) return;
    ElementCounter& counter = point.role == PointRole::Read ? source.reads : source.atomics;
    const std::uint64_t size = std::uint64_t{point.size} * point.pieces;
    const bool is_dense = shape.stride == static_cast<std::int64_t>(size) && size == source.element_size;
    for (std::uint32_t left = shape.lanes; left != 0; left >>= half_warp, first += shape.jump) {
        std::uint32_t half = left & 0xffff;
        if (half == 0xffff && shape.stride == 0) {
            source.count(counter, first, size, half_warp);
        } else if (half == 0xffff && is_dense && first >= source.zero) {
            source.count(counter, first, half_warp * size, 1);
        } else {
            for (; half != 0; half &= half - 1)
                source.count(counter, first + static_cast<std::uint64_t>(std::countr_zero(half)) * shape.stride, size,
                             1);
        }
    }
}

/// A wild address may lie among no origin's places.
std::uint32_t CostTally::origin_at(std::uint64_t place, std::uint32_t otherwise) const {
    const std::uint64_t origin = place >> place_origin_shift;
    return origin < sources_.size() ? static_cast<std::uint32_t>(origin) : otherwise;
}

void CostTally::add_scattered(const WarpStep& step, std::uint32_t lanes, const LaneAddresses& places) {
    if (const std::optional<RegularLanes> shape = regular_shape(lanes, places))
        return add_regular(step, *shape, places[0]);
    add_sources();
    // A pointer that differs between lanes may lead into several spaces, and each is a request of its own.
    while (lanes != 0) {
        WarpStep part = step;
        part.origin = origin_at(places[std::countr_zero(lanes)], step.origin);
        const Space space = sources_[part.origin].space;
        std::uint32_t same = 0;
        for (std::uint32_t left = lanes; left != 0; left &= left - 1) {
            if (sources_[origin_at(places[std::countr_zero(left)], step.origin)].space == space) same |= left & -left;
        }
        if (space <= Space::Shared) add_to_one_space(part, same, places);
        lanes &= ~same;
    }
}

void CostTally::add_to_one_space(const WarpStep& step, std::uint32_t lanes, LaneAddresses places) {
    const CostPoint& point = plan_[step.point];
    const Space space = sources_[step.origin].space;
    const bool counts_elements = point.role != PointRole::Write && space != Space::Shared;
    for (std::uint32_t left = counts_elements ? lanes : 0; left != 0; left &= left - 1) {
        const std::uint64_t place = places[std::countr_zero(left)];
        Source& source = sources_[origin_at(place, step.origin)];
        source.count(point.role == PointRole::Read ? source.reads : source.atomics, place,
                     std::uint64_t{point.size} * point.pieces, 1);
    }
    Account& account = account_of(step.point, space);
    for (std::uint32_t piece = 0; piece < point.pieces; ++piece) {
        for (std::uint32_t left = piece != 0 ? lanes : 0; left != 0; left &= left - 1)
            places[std::countr_zero(left)] += point.size;
        const RequestCost cost = cost_of_request(account.site.worst.kind, lanes, places, point.size);
        if (charge(account, step, lanes, cost)) write_down(account, step, lanes, places, cost);
    }
}

void CostTally::merge(CostTally& other) {
    for (std::uint32_t point = 0; point < points_.size(); ++point) {
        PointTotals &own = points_[point], &theirs = other.points_[point];
        own.runs += theirs.runs;
        own.lanes += theirs.lanes;
        own.lanes_present += theirs.lanes_present;
        for (std::size_t space = 0; space < own.accounts.size(); ++space) {
            std::unique_ptr<Account>&to = own.accounts[space], &from = theirs.accounts[space];
            if (from == nullptr) continue;
            const WarpRequest& worst = from->site.worst;
            if (to == nullptr || to->is_outdone_by(from->worst_excess, worst.block, worst.warp, from->worst_key))
                std::swap(to, from);
            if (from != nullptr) to->site.totals += from->site.totals;
        }
    }
    for (std::uint32_t origin = 0; origin < other.sources_.size(); ++origin) {
        source_of(origin).reads.add(other.sources_[origin].reads);
        source_of(origin).atomics.add(other.sources_[origin].atomics);
    }
    std::ranges::move(other.kept_, std::back_inserter(kept_));
}

void CostTally::finish(LaunchCost& cost) {
    for (PointTotals& point : points_) {
        for (std::unique_ptr<Account>& account : point.accounts) {
            if (account != nullptr) cost.sites.push_back(std::move(account->site));
        }
    }
    for (Source& source : sources_) {
        BufferCost buffer{source.buffer};
        source.reads.for_each_run([&](ReadRun run) {
            buffer.reads += (run.end - run.begin) * run.times;
            buffer.elements_read += run.end - run.begin;
            buffer.most_reads = std::max<std::uint64_t>(buffer.most_reads, run.times);
            buffer.has_every_run = buffer.runs.size() < most_read_runs;
            if (buffer.has_every_run) buffer.runs.push_back(run);
        });
        source.atomics.for_each_run([&](ReadRun run) {
            buffer.atomics += (run.end - run.begin) * run.times;
            buffer.elements_updated += run.end - run.begin;
            buffer.most_atomics = std::max<std::uint64_t>(buffer.most_atomics, run.times);
        });
        if (buffer.reads + buffer.atomics != 0) cost.buffers.push_back(std::move(buffer));
    }
    std::ranges::sort(cost.buffers, {}, &BufferCost::buffer);
    std::ranges::sort(kept_, {}, [](const WarpRequest& request) {
        return std::tie(request.site, request.block, request.warp, request.iteration, request.kind, request.offsets);
    });
    cost.requests = std::move(kept_);
}

} // namespace gridlens::record
