// Formats a kernel's printf as a GPU does.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace gridlens::cpu {

/// Reads the string at a device address, and no more than `most` bytes of it.
using StringReader = std::function<std::string(std::uint64_t address, std::size_t most)>;

/// `arguments` is the block that Clang packs for vprintf, with `bytes` safe to read. Returns the arguments used.
int format_device_printf(std::string_view format, const std::uint8_t* arguments, std::size_t bytes,
                         const StringReader& read_string, std::string& text);

} // namespace gridlens::cpu
