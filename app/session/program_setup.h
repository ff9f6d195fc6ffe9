// What a program needs beside its first file, as a compiler and a shell would be told it.
#pragma once

#include <string>
#include <vector>

namespace gridlens::view {

struct ProgramSetup {
    std::vector<std::string> arguments;
    std::vector<std::string> other_sources, include_folders; ///< Absolute.
    std::vector<std::string> defines;                        ///< "NAME" or "NAME=VALUE"
    bool operator==(const ProgramSetup&) const = default;
};

} // namespace gridlens::view
