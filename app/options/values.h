// Reads the values of options and of the window's fields, as people type them: in any case, with spaces, brackets or
// units. Each function throws UsageError, saying what it expected.
#pragma once

#include "app/options/options.h"
#include "sim/describe/colour_mode.h"

#include <string_view>
#include <utility>

namespace gridlens::command {

/// "1920" or "1,920".
std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most);
/// "4", "4,2", "4x2" or "(4, 2, 1)". A zero is let through, so that the launch is refused as a GPU would refuse it.
Dim3 parse_dim3(std::string_view text);
/// "6x6", "[5][6][10]" or "5, 6, 10", the outermost side first. "strip" has one side.
std::vector<std::uint64_t> parse_sides(std::string_view text);
/// "forward", "reverse", "shuffle[:SEED]", "parallel" or "2,0,1".
Order parse_order(std::string_view text);
/// "4096", "48K", "512M", "2G", in powers of 1024.
std::uint64_t parse_size(std::string_view text);
/// "2.5", "5s", "500 ms", "2min".
double parse_seconds(std::string_view text);
/// "800", "800x600" or "800 x 600 px". The height is 0 if it is left out.
std::pair<std::uint32_t, std::uint32_t> parse_picture_size(std::string_view text);
/// "cpu", "cuda", "gpu" or "cuda:1": the kind, and the number.
std::pair<DeviceKind, std::uint32_t> parse_device(std::string_view text);
/// As iconv names it.
std::string parse_encoding(std::string_view text);
NamedValue parse_named_value(std::string_view text);
/// The position of `text` among `choices`.
std::size_t parse_choice(std::string_view text, std::span<const std::string_view> choices);

} // namespace gridlens::command
