// Decides which headers can be compiled ahead of a file without changing what the file means.
#pragma once

#include "sim/compile/frontend/source_store.h"
#include "sim/compile/frontend/toolchain.h"

namespace gridlens::ir {

/// #include lines: CUDA's prelude, and the C++ library headers that `file` includes before anything that could affect
/// them. The file still includes these itself, to no effect. Many files get the same text.
std::string preamble_of(const StoredFile& file, Language language, const Toolchain& toolchain, SourceStore& store);

/// Whether a -I folder has a file that a system header might include in place of the system's.
bool user_folders_hide_system_headers(const Toolchain& toolchain);

} // namespace gridlens::ir
