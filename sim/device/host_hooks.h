// The calls that instrumented host code makes. The runtime implements them.
#pragma once

namespace gridlens {

/// The host compiler calls this, with a file, a line and a column, before each call that may reach the runtime.
inline constexpr const char* mark_caller_symbol = "__gl_called_from";
/// And this, with a pointer and the bytes from there to the end of its variable, before a copy that is given one.
inline constexpr const char* mark_variable_symbol = "__gl_host_variable";

} // namespace gridlens
