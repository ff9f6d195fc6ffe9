// Turns the what-ifs that depend on an earlier run into changes of a request.
#pragma once

#include "app/options/options.h"
#include "sim/trace/trace.h"

namespace gridlens::command {

/// Gives every launch the block order that it took in `recorded`. Throws UsageError.
void follow_block_order(const Trace& recorded, Request& request);

/// Applies --guard-off and --fit-grid to one launch of `unchanged`, a run without them. Throws UsageError.
void derive_changes(const Trace& unchanged, const DerivedChanges& wanted, std::uint32_t launch, Request& request);

/// A sentence for each option that named something which the finished run does not have, and so did nothing.
std::vector<std::string> unused_options(const Trace& trace, const Options& options);

} // namespace gridlens::command
