// Tells the user when the sandbox refuses a call, which the program would see only as a failure, if at all.
//
// The worker defines system, popen, fork, socket, fopen and tmpfile ahead of the C library's, to which they pass each
// call. They enforce nothing: the kernel does.
#pragma once

#include "sim/device/trace_sink.h"

namespace gridlens::process {

/// Call it in the child, once the sandbox is in force.
void note_refusals(TraceSink& sink);

} // namespace gridlens::process
