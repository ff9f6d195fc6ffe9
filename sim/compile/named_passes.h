// Runs our own passes by name, so that a fault in the IR names the pass that made it, and each result can be read.
#pragma once

#include "sim/compile/jit.h"

#include <filesystem>

namespace gridlens::ir {

/// GRIDLENS_DUMP_IR as an absolute path; empty if it is not set.
const std::filesystem::path& ir_dump_folder();

/// Writes the module to STAGE-NUMBER-NAME.ll in that folder, if there is one.
void dump_ir(OwnedModule& owned, std::string_view name);

/// Runs the pass, dumps the module, and verifies it. Failures throw std::runtime_error.
void run_named_pass(OwnedModule& owned, std::string_view name, const std::function<void()>& pass);

} // namespace gridlens::ir
