// The report, the trace and the pictures that a run was asked to write.
#pragma once

#include "app/options/options.h"
#include "sim/trace/trace.h"

namespace gridlens::command {

/// Throws UsageError for a file that could not be written or that is an input, before a long run is spent on it.
void check_output_files(const Options& options);

/// Writes each one that it can, and says why not for the others. True if all were written.
bool write_output_files(const Trace& trace, const Options& options);

} // namespace gridlens::command
