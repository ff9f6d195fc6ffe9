// Finds the files that ship with gridlens, relative to the running program, so that an installed tree can move.
#pragma once

#include <filesystem>

namespace gridlens {

/// The folder of the running program, which holds the other programs of gridlens too.
inline std::filesystem::path program_folder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

/// Holds include/, lessons/, shaders/ and fonts/, in a build tree as in an installed one.
inline std::filesystem::path resource_folder() {
    return program_folder().parent_path() / "share" / "gridlens";
}

} // namespace gridlens
