// What the source shows of how a value was computed, so that advice names a cause only where there is a sign of it.
#pragma once

#include "sim/trace/program.h"

#include <string_view>

namespace gridlens::runtime {

/// Each expression that initialises or is assigned to a variable of this name, in any scope, or that defines it as a
/// macro.
std::vector<std::string> values_given_to(const Program& program, std::string_view name);

/// Whether the token stands in the expression, or in the values given to its names, and so on.
bool is_computed_with(const Program& program, std::string_view expression, std::string_view token);

} // namespace gridlens::runtime
