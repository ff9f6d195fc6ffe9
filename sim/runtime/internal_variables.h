// The device variables through which our headers and the runtime talk.
#pragma once

#include "sim/runtime/runtime.h"

namespace gridlens::runtime {

/// Each file that uses such a variable has its own, and a program that never does has none.
inline std::vector<Allocation*> variables_named(const Runtime& runtime, std::string_view name) {
    std::vector<Allocation*> found;
    for (const Allocation* variable : runtime.variables()) {
        if (variable->name == name) found.push_back(runtime.allocations.find(variable->address));
    }
    return found;
}

} // namespace gridlens::runtime
