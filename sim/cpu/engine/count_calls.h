// The bodies of the hooks that count costs, for both engines.
#pragma once

#include <string_view>

namespace gridlens::cpu {

/// Null if there is no such hook.
void* find_count_hook(std::string_view name);

} // namespace gridlens::cpu
