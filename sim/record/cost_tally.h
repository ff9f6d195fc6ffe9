// Adds up the requests of the blocks that one core runs.
#pragma once

#include "sim/device/cost_plan.h"
#include "sim/record/element_counter.h"
#include "sim/record/launch_memory.h"
#include "sim/record/request_cost.h"

#include <bit>
#include <tuple>

namespace gridlens::record {

/// A place is an address that does not depend on where the simulator keeps memory: the origin in its high bits, and the
/// offset from the start of the origin's allocation or array, which a GPU aligns.
inline constexpr int place_origin_shift = 40;
constexpr std::uint64_t first_place_of(std::uint32_t origin) {
    return (2 * std::uint64_t{origin} + 1) << (place_origin_shift - 1);
}

inline constexpr std::uint32_t half_warp = warp_size / 2, every_lane = ~0U;

inline std::uint32_t lane_count(std::uint32_t lanes) {
    return lanes == every_lane ? warp_size : std::popcount(lanes);
}

/// Lanes whose places are evenly spaced within each half of the warp, as in a row, or two, of a block.
struct RegularLanes {
    std::uint32_t lanes = 0;
    std::int64_t stride = 0, jump = 0; ///< From a lane to the next; from lane 0 to lane 16.
    bool operator==(const RegularLanes&) const = default;
};

/// A warp's execution of a point.
struct WarpStep {
    std::uint64_t block = 0;
    std::uint32_t warp = 0;
    std::uint64_t key = 0;
    std::uint32_t point = 0, origin = 0;
    bool is_kept = false; ///< Its requests go into the trace.
};

/// Consecutive passes of a loop, in each of which the same lanes go on by `advance` bytes.
struct Passes {
    std::uint64_t count = 1, advance = 0;
    bool operator==(const Passes&) const = default;
};

/// The elements that one block reads, or updates with atomics.
struct ElementUses {
    struct Use {
        std::uint32_t point = 0, origin = 0;
        ReadRun run;
    };
    std::vector<Use> uses;
    bool strays = false; ///< Some access lies outside its buffer.

    /// Leaves as few runs as give the same counts.
    void merge();
};

/// A replay of a block counts its requests this many times, and its elements not at all.
struct TallyWeight {
    std::uint64_t times = 1;
    ElementUses* notes = nullptr; ///< Where a replay lists its elements.
    bool is_replay = false;
};

class CostTally {
public:
    CostTally(const std::vector<CostPoint>& points, const LaunchMemory& memory);

    void add_steps(std::uint32_t point, std::uint32_t active, std::uint32_t present, std::uint64_t passes) {
        PointTotals& totals = points_[point];
        const std::uint64_t times = weight.times * passes;
        totals.runs += times;
        totals.lanes += times * active;
        totals.lanes_present += times * present;
    }
    /// `first` is lane 0's place, whether or not that lane is active.
    void add_regular(const WarpStep& step, RegularLanes shape, std::uint64_t first, Passes passes = {});
    void add_scattered(const WarpStep& step, std::uint32_t lanes, const LaneAddresses& places);

    /// Counts a block's elements, moved by so many bytes at each point. False, with nothing done, if they cannot be.
    bool add_shifted(const ElementUses& elements, const std::vector<std::uint64_t>& shifts);

    TallyWeight weight;

    /// Moves in what another core counted.
    void merge(CostTally& other);
    /// Fills in the sites, buffers and requests.
    void finish(LaunchCost& cost);
    LineLanes lanes_at(std::uint32_t point) const {
        return {0, 0, points_[point].runs, points_[point].lanes, points_[point].lanes_present};
    }

private:
    /// One point's accesses to one space.
    struct Account {
        SiteCost site;
        std::int32_t worst_excess = -1;
        std::uint64_t worst_key = 0;
        /// The costs of the latest shape, by the first lane's place in its sector; 0 where not yet known.
        RegularLanes shape;
        std::array<RequestCost, 32> known{};

        bool is_outdone_by(std::int32_t excess, std::uint64_t block, std::uint32_t warp, std::uint64_t key) const {
            if (excess != worst_excess) return excess > worst_excess;
            return std::tie(block, warp, key) < std::tie(site.worst.block, site.worst.warp, worst_key);
        }
    };
    struct PointTotals {
        std::uint64_t runs = 0, lanes = 0, lanes_present = 0;
        std::array<std::unique_ptr<Account>, 3> accounts; ///< By Space.
    };
    struct Source {
        Space space = Space::Local;
        std::uint16_t buffer = no_buffer;
        std::uint64_t zero = 0;  ///< The place of element 0.
        std::uint64_t bytes = 0; ///< From there on, whose elements are counted.
        std::uint32_t element_size = 1;
        ElementCounter reads, atomics;

        std::uint64_t element_in(std::uint64_t offset) const {
            return (element_size & (element_size - 1)) == 0 ? offset >> std::countr_zero(element_size)
                                                            : offset / element_size;
        }
    };

    Source& source_of(std::uint32_t origin) {
        if (origin >= sources_.size()) [[unlikely]]
            add_sources();
        return sources_[origin];
    }
    void add_sources();
    Account& account_of(std::uint32_t point, Space space);
    /// Returns whether the request has to be written down.
    bool charge(Account& account, const WarpStep& step, std::uint32_t lanes, RequestCost cost,
                std::uint64_t passes = 1) const;
    ElementCounter& counter_of(std::uint32_t point, std::uint32_t origin);
    void count_elements(std::uint32_t point, std::uint32_t origin, std::uint64_t place, std::uint64_t size,
                        std::uint32_t times);
    void count_regular_elements(const WarpStep& step, RegularLanes shape, std::uint64_t first);
    void write_down(Account& account, const WarpStep& step, std::uint32_t lanes, const LaneAddresses& places,
                    RequestCost cost);
    void add_to_one_space(const WarpStep& step, std::uint32_t lanes, LaneAddresses places);
    std::uint32_t origin_at(std::uint64_t place, std::uint32_t otherwise) const;

    const std::vector<CostPoint>& plan_;
    const LaunchMemory& memory_;
    std::vector<PointTotals> points_;
    std::vector<Source> sources_; ///< By origin.
    std::vector<WarpRequest> kept_;
};

} // namespace gridlens::record
