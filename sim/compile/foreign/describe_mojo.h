// Reads the description of Mojo's kernels from their full debug information and the user's text.
#pragma once

#include "sim/compile/foreign/foreign_code.h"

namespace gridlens::ir {

/// The paths of the source files that the code names.
std::vector<std::string> files_named_in(const ForeignCode& code);

/// `translation` has the user's files. The variables that are described get names in the IR.
ForeignDescription describe_mojo(ForeignCode& code, const Translation& translation);

} // namespace gridlens::ir
