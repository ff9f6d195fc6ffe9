// What the program's host code is linked against, in place of libcudart and a few functions of the C library.
#pragma once

#include <string_view>

namespace gridlens {

/// The host compiler calls this, with a file, a line and a column, before each call that may reach the runtime.
inline constexpr const char* mark_caller_symbol = "__gl_called_from";
/// And this, with a pointer and the bytes from there to the end of its variable, before a copy that is given one.
inline constexpr const char* mark_variable_symbol = "__gl_host_variable";

/// Null for a name that the process's own libraries should provide.
void* find_entry_point(std::string_view name);

} // namespace gridlens
