// Version 1 of the trace format, whose files do not describe themselves.
#pragma once

#include "sim/trace/trace.h"

namespace gridlens {

/// The schema that its files would have had. It never changes.
std::string_view version1_schema();

/// Fills in what version 1 left for its reader to work out.
void complete_version1(Trace& trace);

} // namespace gridlens
