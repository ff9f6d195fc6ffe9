// Fills the numbers of a run into the text of an expression. It evaluates nothing.
#pragma once

#include "sim/trace/trace.h"

#include <map>

namespace gridlens {

/// By name: "n", "blockIdx.x".
using Values = std::map<std::string, std::string>;

/// The launch's sizes and the program's macros; in the kernel itself, its scalar arguments too.
Values launch_values(const Program& program, const Launch& launch, bool in_kernel);
void set_vector(Values& values, const std::string& name, Dim3 vector);

/// The variables in `text`; a built-in one comes with its member, as "blockIdx.x".
std::vector<std::string> names_in(std::string_view text);
/// "2 * 8 + 3". Names with no value stay.
std::string filled_in(std::string_view text, const Values& values);
std::string on_one_line(std::string_view text);
/// "reduce" for "reduce<128>".
std::string_view plain_name(std::string_view function);

} // namespace gridlens
