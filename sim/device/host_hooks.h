// The calls that instrumented host code makes. The runtime implements them.
#pragma once

namespace gridlens {

/// The host compiler calls this, with a file, a line and a column, before each call that may reach the runtime.
inline constexpr const char* mark_caller_symbol = "__gl_called_from";
/// And this, with a pointer and the bytes from there to the end of its variable, before a copy that is given one.
inline constexpr const char* mark_variable_symbol = "__gl_host_variable";
/// `void (i32 place, ptr value, ptr base)`: before a call that leads to a launch, for each pointer that it passes, with
/// the pointer that it was computed from.
inline constexpr const char* pass_base_symbol = "__gl_pass_base";
/// `ptr (i32 place, ptr value)`: gives the called function that base.
inline constexpr const char* passed_base_symbol = "__gl_passed_base";

} // namespace gridlens
