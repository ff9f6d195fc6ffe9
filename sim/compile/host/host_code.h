// The host side of the user's program, as native code in this process.
#pragma once

#include "sim/compile/host/line_table.h"
#include "sim/compile/jit.h"
#include "sim/compile/translation.h"

namespace gridlens::ir {

struct HostCode {
    std::unique_ptr<Jit> jit;
    LineTable lines;
    // In the order in which a run calls them.
    void (*register_device_code)() = nullptr;
    void (*construct)() = nullptr;
    int (*main)(int count, char** arguments, char** environment) = nullptr;
    void (*destruct)() = nullptr;
};

/// Empty, with errors added to `diagnostics`, if the program uses something that nothing defines.
std::optional<HostCode> compile_host(const Translation& translation, const Jit::Resolver& resolver,
                                     std::vector<Diagnostic>& diagnostics);

} // namespace gridlens::ir
