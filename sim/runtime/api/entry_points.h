// What the program's host code is linked against, in place of libcudart and a few functions of the C library.
#pragma once

#include <string_view>

namespace gridlens::runtime {

/// Null for a name that the process's own libraries should provide.
void* find_entry_point(std::string_view name);

} // namespace gridlens::runtime
