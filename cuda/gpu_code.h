// A program's device side as PTX, with what the host must know to run it.
#pragma once

#include "cuda/leeway.h"
#include "sim/device/plan.h"

namespace gridlens::gpu {

/// The arguments of a call of __assertfail. Line 0 for __trap().
struct AssertText {
    std::string condition, file, function;
    std::uint32_t line = 0;
};

struct GpuCode {
    DeviceCode source;
    std::string ptx;
    bool records = false;
    bool prints = false;
    bool resolves = false;                       ///< Some pointer's origin is found only by its address.
    std::map<std::uint32_t, AssertText> asserts; ///< By site.
    std::vector<Leeway> leeway;                  ///< By kernel, if it records.
};

/// The names in the PTX.
namespace gpu_symbols {
/// Untouched code has no detailed entry.
inline std::string entry(std::size_t kernel, bool in_detail) {
    return (in_detail ? "__gl_detailed_" : "__gl_entry_") + std::to_string(kernel);
}
inline std::string variable(std::size_t number) {
    return "__gl_variable_" + std::to_string(number);
}
/// An address for each of DeviceModule::variables, through which kernels reach the managed ones.
inline constexpr const char* managed_addresses = "__gl_managed";
/// The address and size of each literal, then zeros.
inline constexpr const char* literals = "__gl_literals";
inline constexpr const char* launch = "__gl_launch";
inline constexpr const char* regions = "__gl_regions";
} // namespace gpu_symbols

/// These stand before the number of a printf's event, after it, and after the printf's text.
inline constexpr std::string_view tag_opener = "\x1e\x1f", tag_closer = "\x1f", text_closer = "\x1f\x1e";

} // namespace gridlens::gpu
