// How device code names a kernel that it launches.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace gridlens {

/// Never 0. The compiler and the runtime are one program, so they agree on it.
inline std::uint64_t kernel_hash(std::string_view symbol) {
    return std::hash<std::string_view>()(symbol) | 1;
}

} // namespace gridlens
