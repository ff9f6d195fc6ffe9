// Puts what a block's threads report together into the steps of its warps.
//
// A group of 32 or 64 lanes reports whole steps, which are counted at once. Single threads and half warps report parts,
// which wait in a list, matched by point and key, until all of the warp has reached a barrier or its end.
#pragma once

#include "sim/record/cost_tally.h"
#include "sim/record/gatherer_forward.h"

#include <unordered_map>

namespace gridlens::record {

/// The arguments that every hook of cost_plan.h has.
struct PointVisit {
    std::uint32_t point = 0, origin = 0;
    std::uint64_t key = 0;
    bool operator==(const PointVisit&) const = default;
};

class WarpJoiner {
public:
    WarpJoiner(CostLog& log, CostTally& tally, const void* shared, std::uint32_t group);

    void start_block(std::uint64_t block);
    void end_block();

    void add_thread(PointVisit visit, std::uint32_t thread, std::uint64_t address);
    /// Bit N of `lanes` is thread `first + N`. Only a group of whole warps may report several passes at once.
    void add_strided(PointVisit visit, std::uint32_t first, std::uint64_t lanes, std::uint64_t address,
                     std::int64_t stride, Passes passes = {});
    /// `shift` is added to each address.
    void add_scattered(PointVisit visit, std::uint32_t first, std::uint64_t lanes, const std::uint64_t* addresses,
                       std::uint64_t shift);

private:
    static constexpr std::uint32_t is_regular = ~0U;
    struct Partial {
        PointVisit visit;
        std::uint32_t lanes = 0;
        std::uint32_t places = is_regular; ///< In Warp::places.
        std::int64_t stride = 0;
        std::array<std::uint64_t, 2> firsts{}; ///< The places of lanes 0 and 16.
    };
    struct Warp {
        std::uint32_t number = 0, present = 0, present_count = 0;
        std::uint32_t reporters = 0, waiting = 0, exited = 0;
        std::uint64_t busy = 0, issued = 0; ///< Lanes times lines.
        std::vector<Partial> partials;
        std::vector<LaneAddresses> places;
        std::array<std::uint32_t, warp_size> expected{}; ///< The partial that each reporter most likely joins next.
        std::unordered_map<std::uint64_t, std::uint32_t> index; ///< Of the first `indexed` partials, once lanes part.
        std::uint32_t indexed = 0;
        bool is_in_order = true;                 ///< One reporter began all the partials.
        std::vector<std::uint32_t> visits, kept; ///< By point and lane; by point.
    };
    struct Point {
        PointRole role;
        bool by_visit;
        std::uint32_t weight;
    };

    std::uint64_t to_place(std::uint32_t origin) {
        if (origin >= to_place_.size()) [[unlikely]]
            add_origins();
        return to_place_[origin];
    }
    void add_origins();
    /// `lane` is the reporter's first.
    Partial& join(Warp& warp, PointVisit visit, std::uint32_t lane, std::uint32_t lanes);
    std::uint32_t find_or_add(Warp& warp, PointVisit visit, std::uint32_t lane, std::uint32_t lanes);
    LaneAddresses& places_of(Warp& warp, Partial& partial);
    void pause(Warp& warp, PointRole role, std::uint32_t lanes);
    void count_steps(Warp& warp, std::uint32_t point, std::uint32_t lanes, std::uint64_t passes = 1);
    void add_half_warp(PointVisit visit, std::uint32_t first, std::uint32_t lanes, std::uint64_t address,
                       std::int64_t stride);
    WarpStep step_of(Warp& warp, PointVisit visit);
    void flush(Warp& warp);
    void forget(Warp& warp);

    CostLog& log_;
    CostTally& tally_;
    std::uint64_t shared_, block_ = 0;
    std::uint32_t group_, to_keep_ = 0;
    bool has_kept_all_ = false;
    std::uint64_t waiting_bytes_ = 0;
    std::vector<Point> points_;
    std::vector<Warp> warps_;
    std::vector<std::uint64_t> to_place_; ///< By origin: added to an address, gives its place.
};

} // namespace gridlens::record
