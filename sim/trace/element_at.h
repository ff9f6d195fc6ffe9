// Which element holds a byte. The GPU's recorder compiles this too.
#pragma once

#include <cstdint>

namespace gridlens {

/// `offset` counts bytes from element 0, and `size` is not 0. Rounds down, also before element 0.
constexpr std::int64_t element_at(std::int64_t offset, std::uint32_t size) {
    if ((size & (size - 1)) == 0) return offset >> __builtin_ctz(size);
    const std::int64_t sign = offset >> 63; // Division rounds towards zero, so a negative offset is mirrored first.
    return ((offset ^ sign) / size) ^ sign;
}

} // namespace gridlens
