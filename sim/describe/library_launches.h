// The launches that Thrust and CUB make for the user's calls, folded away so that the user's own kernels stand out.
#pragma once

#include "sim/trace/trace.h"

namespace gridlens {

bool is_library_launch(const Program& program, const Launch& launch);

/// A launch, or the consecutive ones that a library made for one line.
struct LaunchFold {
    std::uint32_t first = 0, count = 1;
    bool holds(std::uint32_t launch) const { return launch - first < count; }
};

/// Every launch, in order. The fold that holds `open` is given launch by launch.
std::vector<LaunchFold> fold_launches(const Trace& trace, std::uint32_t open);

/// Of a library's: "CUB: DeviceScanInitKernel and 1 more".
std::string fold_text(const Trace& trace, LaunchFold fold);

/// "Thrust and CUB made 12 launches of their own, from lines 21, 23, 24"; empty if they made none.
std::string library_summary(const Trace& trace);

} // namespace gridlens
