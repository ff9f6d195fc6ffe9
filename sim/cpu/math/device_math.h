// The GPU's maths library, libdevice, for the simulator.
#pragma once

#include <string_view>

namespace gridlens::cpu {

/// The CPU's version of a function such as "__nv_sinf", with the same C signature; null if there is none.
void* find_device_math(std::string_view name);

} // namespace gridlens::cpu
