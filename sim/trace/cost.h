// What a launch asks of a GPU's memory and lanes: counts of the source as written, never timings.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gridlens {

/// It decides the unit of a cost: sectors for global memory, wavefronts for shared memory, distinct addresses for
/// constant memory, and for an atomic the most lanes that share one address.
enum class CostKind : std::uint8_t {
    GlobalRead,
    GlobalWrite,
    SharedRead,
    SharedWrite,
    ConstantRead,
    GlobalAtomic,
    SharedAtomic,
    Other,
};

/// One warp executing one access of the source, with at least one lane.
struct WarpRequest {
    std::uint32_t site = 0;
    CostKind kind = CostKind::Other;
    std::uint16_t buffer = 0xffff; ///< That of its lowest lane, or no_buffer.
    std::uint64_t block = 0;
    std::uint32_t warp = 0;
    std::vector<std::uint32_t> iteration; ///< Of each loop around the access, from 0, the outermost first.
    std::uint32_t lanes = 0;              ///< A bit for each active one.
    std::uint32_t size = 0;               ///< The bytes that each lane moves.
    std::uint32_t start = 0;              ///< The address of the buffer's element 0, modulo 128.
    std::vector<std::int64_t> offsets;    ///< For each active lane, in bytes from element 0.
    std::uint32_t cost = 0, ideal = 0;
    std::uint32_t lanes_together = 32; ///< Shared memory serves wide accesses 16 or 8 lanes at a time.
    bool operator==(const WarpRequest&) const = default;
};

struct CostTotals {
    std::uint64_t requests = 0, lanes = 0, cost = 0, ideal = 0;

    CostTotals& operator+=(const CostTotals& other) {
        requests += other.requests;
        lanes += other.lanes;
        cost += other.cost;
        ideal += other.ideal;
        return *this;
    }
    bool operator==(const CostTotals&) const = default;
};

struct SiteCost {
    CostTotals totals;
    WarpRequest worst; ///< The first of those that are furthest above their ideal. It names the site and the kind.
    bool operator==(const SiteCost&) const = default;
};

/// How often a warp ran code of a line, and with how many lanes in all.
struct LineLanes {
    std::uint32_t file = 0, line = 0;
    std::uint64_t warp_steps = 0, lanes = 0;
    std::uint64_t lanes_present = 0; ///< Active or not: under 32 a step where the block is no multiple of 32.
    bool operator==(const LineLanes&) const = default;
};

/// The elements from `begin` up to `end` were each read this many times.
struct ReadRun {
    std::uint64_t begin = 0, end = 0;
    std::uint32_t times = 0;
    bool operator==(const ReadRun&) const = default;
};

/// For a buffer in global or constant memory.
struct BufferCost {
    std::uint16_t buffer = 0;
    std::uint64_t reads = 0, elements_read = 0, most_reads = 0;        ///< The last is of one element.
    std::uint64_t atomics = 0, elements_updated = 0, most_atomics = 0; ///< Likewise.
    std::vector<ReadRun> runs;                                         ///< Sorted, and only the first where many.
    bool has_every_run = true;
    bool operator==(const BufferCost&) const = default;
};

struct LaunchCost {
    std::string why_not;         ///< If the launch could not be counted, the reason. All else is then empty.
    bool from_simulator = false; ///< The launch ran on a GPU, and was counted on its snapshot.
    std::vector<SiteCost> sites; ///< In source order.
    std::vector<LineLanes> lines;
    std::vector<BufferCost> buffers;
    /// For each warp of each block, the percentage of lane steps lost to divergence; or empty.
    std::vector<std::uint8_t> idle_share;
    /// Sorted by site, block, warp and iteration: the first of the first blocks, and those of the block in focus.
    std::vector<WarpRequest> requests;
    std::vector<std::uint64_t> whole_blocks; ///< Sorted: the blocks of which every request is kept.
    bool operator==(const LaunchCost&) const = default;
};

} // namespace gridlens
