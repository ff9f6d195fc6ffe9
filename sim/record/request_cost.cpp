#include "sim/record/request_cost.h"

#include <algorithm>
#include <bit>

namespace gridlens::record {
namespace {

constexpr std::uint32_t sector_bytes = 32, bank_bytes = 4, bank_count = 32;

/// Counts up to 32 numbers by value.
class LaneMultiset {
public:
    /// Returns how often the number has come, this time included.
    std::uint32_t add(std::uint64_t number) {
        std::uint64_t slot = number * 0x9e3779b97f4a7c15 >> 58;
        for (; (used_ >> slot & 1) != 0; slot = (slot + 1) % 64) {
            if (numbers_[slot] == number) return ++times_[slot];
        }
        used_ |= std::uint64_t{1} << slot;
        numbers_[slot] = number;
        return times_[slot] = 1;
    }
    std::uint32_t distinct() const { return std::popcount(used_); }

private:
    std::uint64_t used_ = 0;
    std::array<std::uint64_t, 64> numbers_;
    std::array<std::uint8_t, 64> times_;
};

RequestCost as_cost(std::uint32_t cost, std::uint32_t ideal, std::uint32_t lanes_together = warp_size) {
    return {static_cast<std::uint8_t>(cost), static_cast<std::uint8_t>(std::min(cost, ideal)),
            static_cast<std::uint8_t>(lanes_together)};
}

RequestCost count_sectors(std::uint32_t lanes, const LaneAddresses& addresses, std::uint32_t size) {
    LaneMultiset places, sectors;
    for (; lanes != 0; lanes &= lanes - 1) {
        const std::uint64_t address = addresses[std::countr_zero(lanes)];
        if (places.add(address) == 1) sectors.add(address / sector_bytes);
    }
    return as_cost(sectors.distinct(), (places.distinct() * size + sector_bytes - 1) / sector_bytes);
}

bool shares_with_neighbour(std::uint32_t lanes, const LaneAddresses& addresses, std::uint32_t distance) {
    for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
        const std::uint32_t other = lane ^ distance;
        if ((lanes >> lane & lanes >> other & 1) != 0 && addresses[lane] != addresses[other]) return false;
    }
    return true;
}

RequestCost count_wavefronts(bool reads, std::uint32_t lanes, const LaneAddresses& addresses, std::uint32_t size) {
    // A wide access takes neighbouring banks, which count as one here.
    const std::uint32_t width = std::max(size, bank_bytes), banks = bank_count * bank_bytes / width;
    const int width_bits = std::countr_zero(width);
    const bool in_pairs = reads && banks < warp_size &&
                          (shares_with_neighbour(lanes, addresses, 1) || shares_with_neighbour(lanes, addresses, 2));
    const std::uint32_t together = in_pairs ? 2 * banks : banks;
    std::uint32_t wavefronts = 0, ideal = 0;
    for (std::uint32_t first = 0; first < warp_size; first += together) {
        LaneMultiset words;
        std::array<std::uint8_t, bank_count> depth{};
        std::uint32_t deepest = 0;
        for (std::uint32_t left = lanes & (~0U >> (warp_size - together)) << first; left != 0; left &= left - 1) {
            const std::uint64_t word = addresses[std::countr_zero(left)] >> width_bits;
            if (words.add(word) == 1) deepest = std::max<std::uint32_t>(deepest, ++depth[word & (banks - 1)]);
        }
        wavefronts += deepest;
        ideal += deepest != 0 ? 1 : 0;
    }
    return as_cost(wavefronts, ideal, together);
}

} // namespace

RequestCost cost_of_request(CostKind kind, std::uint32_t lanes, const LaneAddresses& addresses, std::uint32_t size) {
    if (kind == CostKind::GlobalRead || kind == CostKind::GlobalWrite) return count_sectors(lanes, addresses, size);
    if (kind == CostKind::SharedRead || kind == CostKind::SharedWrite)
        return count_wavefronts(kind == CostKind::SharedRead, lanes, addresses, size);
    LaneMultiset places;
    std::uint32_t most = 0;
    for (; lanes != 0; lanes &= lanes - 1) most = std::max(most, places.add(addresses[std::countr_zero(lanes)]));
    return as_cost(kind == CostKind::ConstantRead ? places.distinct() : most, 1);
}

} // namespace gridlens::record
