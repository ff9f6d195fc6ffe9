// --html: gathers what the page needs from the command line, with a second run where there can be one.
#pragma once

#include "app/options/options.h"
#include "sim/trace/trace.h"

namespace gridlens::command {

/// Throws std::runtime_error.
void write_page(const Trace& trace, const Options& options);

} // namespace gridlens::command
