// Reads what the Mojo compiler printed, and explains the spellings that it has dropped.
#pragma once

#include "sim/trace/program.h"

namespace gridlens::process {

/// The errors in the first of `files`, which the compiler knew as `compiled_path`. Never empty.
std::vector<Diagnostic> mojo_errors(const std::string& printed, const std::string& compiled_path,
                                    const std::vector<SourceFile>& files);

} // namespace gridlens::process
