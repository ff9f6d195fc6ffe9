// The report that `--json` writes. docs/command-line.md describes it.
#pragma once

#include "sim/trace/trace.h"

#include <iosfwd>

namespace gridlens::command {

/// Streams, since a detailed report may hold millions of rows.
void write_json_report(std::ostream& out, const Trace& trace, bool detail);

} // namespace gridlens::command
