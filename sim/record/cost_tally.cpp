#include "sim/record/cost_tally.h"

#include <algorithm>
#include <numeric>
#include <utility>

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
        // A texture is read through a unit of its own, which these rules do not describe.
        const bool is_texture = region.is_resolved && region.allocation != nullptr && region.allocation->texel;
        sources_.push_back({is_texture ? Space::Other : region.space, region.buffer, first_place_of(origin) + start,
                            has_elements ? (region.size - start) / region.element_size * region.element_size : 0,
                            region.element_size});
    }
}

inline ElementCounter& CostTally::counter_of(std::uint32_t point, std::uint32_t origin) {
    return plan_[point].role == PointRole::Read ? sources_[origin].reads : sources_[origin].atomics;
}

inline void CostTally::count_elements(std::uint32_t point, std::uint32_t origin, std::uint64_t place,
                                      std::uint64_t size, std::uint32_t times) {
    const Source& source = sources_[origin];
    const std::uint64_t offset = place - source.zero;
    if (weight.notes != nullptr) weight.notes->strays |= offset >= source.bytes || size > source.bytes - offset;
    if (offset >= source.bytes) return;
    const std::uint64_t begin = source.element_in(offset),
                        end = source.element_in(std::min(offset + size, source.bytes) - 1) + 1;
    if (weight.notes != nullptr) return weight.notes->uses.push_back({point, origin, {begin, end, times}});
    counter_of(point, origin).add(begin, end, times);
}

bool CostTally::add_shifted(const ElementUses& elements, const std::vector<std::uint64_t>& shifts) {
    const auto moved = [&](const ElementUses::Use& use) -> std::optional<std::uint64_t> {
        const Source& source = sources_[use.origin];
        const std::uint64_t offset = use.run.begin * source.element_size + shifts[use.point];
        if (offset >= source.bytes || (use.run.end - use.run.begin) * source.element_size > source.bytes - offset)
            return {};
        const std::uint64_t begin = source.element_in(offset);
        return begin * source.element_size == offset ? std::optional(begin) : std::nullopt;
    };
    if (elements.strays || !std::ranges::all_of(elements.uses, [&](const auto& use) { return moved(use).has_value(); }))
        return false;
    for (const ElementUses::Use& use : elements.uses) {
        const std::uint64_t begin = moved(use).value_or(0);
        counter_of(use.point, use.origin).add(begin, begin + use.run.end - use.run.begin, use.run.times);
    }
    return true;
}

void ElementUses::merge() {
    // A run raises the count where it begins, and lowers it where it ends.
    std::vector<std::tuple<std::uint32_t, std::uint32_t, std::uint64_t, std::uint32_t>> edges;
    for (const auto& [point, origin, run] : std::exchange(uses, {})) {
        edges.emplace_back(point, origin, run.begin, run.times);
        edges.emplace_back(point, origin, run.end, -run.times);
    }
    std::ranges::sort(edges);
    ReadRun open;
    for (const auto& [point, origin, element, rise] : edges) {
        if (open.times != 0 && open.begin < element) {
            Use* last = uses.empty() ? nullptr : &uses.back();
            if (last != nullptr && last->point == point && last->origin == origin && last->run.end == open.begin &&
                last->run.times == open.times) {
                last->run.end = element;
            } else {
                uses.push_back({point, origin, {open.begin, element, open.times}});
            }
        }
        open = {element, 0, open.times + rise};
    }
}

inline CostTally::Account& CostTally::account_of(std::uint32_t point, Space space) {
    std::unique_ptr<Account>& account = points_[point].accounts[static_cast<std::size_t>(space)];
    if (account == nullptr) [[unlikely]] {
        account = std::make_unique<Account>();
        account->site.worst.kind = cost_kind_of(plan_[point].role, space);
    }
    return *account;
}

inline bool CostTally::charge(Account& account, const WarpStep& step, std::uint32_t lanes, RequestCost cost,
                              std::uint64_t passes) const {
    const std::uint64_t times = weight.times * passes;
    account.site.totals += {times, times * lane_count(lanes), times * cost.cost, times * cost.ideal};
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

void CostTally::add_regular(const WarpStep& step, RegularLanes shape, std::uint64_t first, Passes passes) {
    Source& source = source_of(step.origin);
    if (source.space > Space::Shared) return;
    const CostPoint& point = plan_[step.point];
    Account& account = account_of(step.point, source.space);
    if (account.shape != shape) {
        account.shape = shape;
        account.known = {};
    }
    // Costs come round again once the addresses have moved by whole sectors.
    const std::uint64_t sector = account.known.size(), period = sector / std::gcd(passes.advance % sector, sector);
    WarpStep pass = step;
    for (std::uint64_t number = 0; number < std::min(passes.count, period); ++number, ++pass.key) {
        const std::uint64_t alike = passes.count <= period ? 1 : (passes.count - number + period - 1) / period;
        std::uint64_t place = first + number * passes.advance;
        for (std::uint64_t piece = 0; piece < point.pieces; ++piece, place += point.size) {
            RequestCost& cost = account.known[place % sector];
            if (cost.cost == 0) [[unlikely]]
                cost = cost_of_request(account.site.worst.kind, shape.lanes, spread_out(shape, place), point.size);
            if (charge(account, pass, shape.lanes, cost, alike)) [[unlikely]]
                write_down(account, pass, shape.lanes, spread_out(shape, place), cost);
        }
    }

    if (point.role == PointRole::Write || source.bytes == 0 || (weight.is_replay && weight.notes == nullptr)) return;
    const std::uint64_t size = std::uint64_t{point.size} * point.pieces;
    const bool walks_elements = passes.count > 1 && shape.stride == 0 && shape.jump == 0 &&
                                passes.advance == source.element_size && first >= source.zero &&
                                (first - source.zero) % passes.advance + size <= passes.advance;
    if (walks_elements) {
        return count_elements(step.point, step.origin, first, (passes.count - 1) * passes.advance + size,
                              lane_count(shape.lanes));
    }
    for (std::uint64_t number = 0; number < passes.count; ++number)
        count_regular_elements(step, shape, first + number * passes.advance);
}

void CostTally::count_regular_elements(const WarpStep& step, RegularLanes shape, std::uint64_t first) {
    const Source& source = sources_[step.origin];
    const std::uint64_t size = std::uint64_t{plan_[step.point].size} * plan_[step.point].pieces;
    const bool is_dense = shape.stride == static_cast<std::int64_t>(size) && size == source.element_size;
    for (std::uint32_t left = shape.lanes; left != 0; left >>= half_warp, first += shape.jump) {
        std::uint32_t half = left & 0xffff;
        if (half == 0xffff && shape.stride == 0) {
            count_elements(step.point, step.origin, first, size, half_warp);
        } else if (half == 0xffff && is_dense && first >= source.zero) {
            count_elements(step.point, step.origin, first, half_warp * size, 1);
        } else {
            for (; half != 0; half &= half - 1)
                count_elements(step.point, step.origin,
                               first + static_cast<std::uint64_t>(std::countr_zero(half)) * shape.stride, size, 1);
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
    const bool counts_elements =
        point.role != PointRole::Write && space != Space::Shared && (!weight.is_replay || weight.notes != nullptr);
    for (std::uint32_t left = counts_elements ? lanes : 0; left != 0; left &= left - 1) {
        const std::uint64_t place = places[std::countr_zero(left)];
        count_elements(step.point, origin_at(place, step.origin), place, std::uint64_t{point.size} * point.pieces, 1);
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
