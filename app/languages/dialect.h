// Puts the checks' advice, which is written for CUDA C++, into another language's terms.
#pragma once

#include "sim/text/file_kind.h"

#include <string>

namespace gridlens::process {

/// Code is respelled. A sentence after the first that still names something only C++ has is left out, since advice that
/// cannot be followed is worse than the fact alone.
std::string in_dialect(FileKind language, const std::string& message);

} // namespace gridlens::process
