// Runs a program and its reference on the same input, and marks the one against the other.
#pragma once

#include "app/options/options.h"
#include "sim/trace/trace.h"

#include <memory>

namespace gridlens::command {

/// The reference is that of --against, or else the one that a lesson names. With neither, this is `run_to_end`.
std::shared_ptr<const Trace> run_and_mark(const Request& request, const Options& options);

} // namespace gridlens::command
