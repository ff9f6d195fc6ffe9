// Turns the compiler's messages into a short list for a beginner: causes, not their consequences.
#pragma once

#include "sim/compile/frontend/compile_unit.h"

namespace gridlens::ir {

/// The result has an error if `messages` has one.
std::vector<Diagnostic> explain_messages(const std::vector<CompilerMessage>& messages,
                                         const std::vector<SourceFile>& files);

} // namespace gridlens::ir
