// The size of a grid or block, or a position in one.
#pragma once

#include <cstdint>

namespace gridlens {

inline constexpr std::uint32_t warp_size = 32;

struct Dim3 {
    std::uint32_t x = 1, y = 1, z = 1;

    std::uint64_t count() const { return std::uint64_t{x} * y * z; }

    /// Flat numbers run x fastest, as CUDA's do.
    std::uint64_t flatten(Dim3 position) const { return (std::uint64_t{position.z} * y + position.y) * x + position.x; }
    Dim3 unflatten(std::uint64_t flat) const {
        return {static_cast<std::uint32_t>(flat % x), static_cast<std::uint32_t>(flat / x % y),
                static_cast<std::uint32_t>(flat / x / y)};
    }

    bool operator==(const Dim3&) const = default;
};

} // namespace gridlens
