// Finds the user's own Numba and Mojo. gridlens ships neither, and needs neither.
#pragma once

#include "sim/trace/program.h"

#include <optional>

namespace gridlens::process {

struct Installation {
    std::string program;   ///< What to start.
    std::string version;   ///< Of numba-cuda, or of Mojo. Empty if it cannot be used.
    std::string problem;   ///< Why it cannot be used, or that this version is untried.
    std::string next_step; ///< What to install.
    std::optional<Diagnostic> syntax_error;

    bool is_usable() const { return !version.empty(); }
};

/// In the Python that GRIDLENS_PYTHON names, or else `python3`. It also checks the syntax of `script`, if there is one.
Installation find_numba(const std::string& script = "");
/// The program that GRIDLENS_MOJO names, or else `mojo`.
Installation find_mojo();

/// For every Mojo process: it reports nothing to anyone, and gives each buffer an allocation of its own.
std::vector<std::string> mojo_settings();

} // namespace gridlens::process
