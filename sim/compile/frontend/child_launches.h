// Lets a kernel launch a kernel, which Clang refuses; see sim/headers/gridlens/child_launch.h.
#pragma once

#include "sim/compile/frontend/accept_as_nvcc.h"
#include "sim/compile/frontend/compile_unit.h"

namespace llvm {
class Module;
}

namespace gridlens::ir {

/// Whether this is Clang's refusal of a kernel's name in code that only the device runs.
bool launches_from_device(const CompilerMessage& message);

/// Rewrites the launch whose kernel is named there, if there is one. `code` is `code_only` of the file.
void amend_child_launch(Location where, std::string_view code, std::set<Amendment>& amendments);

/// Replaces each child kernel's address with the number by which the runtime knows it.
void name_child_kernels(llvm::Module& module);

} // namespace gridlens::ir
