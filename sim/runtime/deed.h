// A command that has run, as the checks remember it.
#pragma once

#include "sim/runtime/stream_order.h"
#include "sim/trace/trace.h"

namespace gridlens::runtime {

struct Deed {
    Work work;
    StepKind kind = StepKind::Launch;
    std::string name; ///< The kernel's, or the call's.
    Location where;
    std::optional<std::uint32_t> launch;
    bool is_in_graph = false;
};

} // namespace gridlens::runtime
