// Turns the what-ifs that depend on an earlier run into changes of a request. Each throws UsageError if it cannot.
#pragma once

#include "app/options/options.h"
#include "sim/trace/trace.h"

namespace gridlens {

/// Gives every launch the block order that it took in `recorded`.
void follow_block_order(const Trace& recorded, Request& request);

/// Applies --guard-off and --fit-grid to one launch of `unchanged`, a run without them.
void derive_changes(const Trace& unchanged, const DerivedChanges& wanted, std::uint32_t launch, Request& request);

/// Throws unless the trace has that launch.
const Launch& launch_at(const Trace& trace, std::uint32_t launch);

} // namespace gridlens
