// Waits for a run on a terminal: shows how far it is, and lets Ctrl-C stop it with what has run so far.
#pragma once

#include "app/runner/runner.h"

namespace gridlens::command {

/// "launch 2: 41% of 390625 blocks, about 12 s left". Empty while there is nothing worth saying.
std::string progress_text(const process::RunStatus& status);

/// Without `use_terminal` the program gets no input, and its output goes only into the trace.
std::shared_ptr<const Trace> run_to_end(const Request& request, bool use_terminal);

} // namespace gridlens::command
