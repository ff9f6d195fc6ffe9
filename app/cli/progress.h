// Waits for a run on a terminal: shows how far it is, and lets Ctrl-C stop it with what has run so far.
#pragma once

#include "app/runner/runner.h"

namespace gridlens::command {

/// "launch 2: 41% of 390625 blocks, about 12 s left". Empty while there is nothing worth saying.
std::string progress_text(const process::RunStatus& status);

/// Sends a run its input. It is called several times a second.
using InputFeeder = std::function<void(process::Runner&)>;

/// Without `use_terminal` its output goes only into the trace, and it gets no input but from `feed`. With `feed` it
/// works in this process's folder either way.
std::shared_ptr<const Trace> run_to_end(const Request& request, bool use_terminal, const InputFeeder& feed = {});

} // namespace gridlens::command
