// What to say of a run that raised no finding.
#pragma once

#include "sim/trace/trace.h"

namespace gridlens {

/// It names what was checked, and any output that the launch on view leaves unwritten.
std::string all_clear(const Trace& trace, std::uint32_t launch_on_view);

} // namespace gridlens
