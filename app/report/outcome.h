// How a command ends.
#pragma once

#include "sim/trace/trace.h"

namespace gridlens::command {

enum class ExitCode : std::uint8_t { Ran = 0, FoundError = 1, CouldNotStart = 2, ProgramFailed = 3 };

ExitCode exit_code_of(const Trace& trace);

} // namespace gridlens::command
