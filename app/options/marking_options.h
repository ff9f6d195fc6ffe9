// What options mean for a run that is marked against a reference.
#pragma once

#include "sim/trace/request.h"

#include <string_view>

namespace gridlens::command {

/// "1e-3", "0.001" or "0.1%". Throws UsageError.
double parse_tolerance(std::string_view text);

/// Whether a launch has another size or argument than the source gives it, or a guard switched off.
bool alters_a_launch(const Request& request);

} // namespace gridlens::command
