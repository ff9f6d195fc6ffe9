// What one request of a warp costs a GPU, from its lanes' addresses. docs/costs.md gives the rules.
#pragma once

#include "sim/trace/cost.h"
#include "sim/trace/dim3.h"

#include <array>

namespace gridlens::record {

using LaneAddresses = std::array<std::uint64_t, warp_size>;

struct RequestCost {
    std::uint8_t cost = 0, ideal = 0;
    std::uint8_t lanes_together = warp_size;
};

/// `size` is a power of two up to 16, and `lanes` is not empty. The result depends on the addresses' differences, and
/// on where they lie within 32 bytes.
RequestCost cost_of_request(CostKind kind, std::uint32_t lanes, const LaneAddresses& addresses, std::uint32_t size);

} // namespace gridlens::record
