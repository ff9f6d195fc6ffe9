// Where the headers are, and the arguments that Clang gets.
#pragma once

#include "sim/device/architecture.h"
#include "sim/trace/request.h"

namespace gridlens::ir {

enum class Side : std::uint8_t { Host, Device };
enum class Language : std::uint8_t { Cuda, Cpp, C };

struct Toolchain {
    std::string cuda_headers; ///< Ours. Clang's own are in its folder clang/.
    std::string cccl_headers; ///< Thrust, CUB and libcu++, in a folder among ours. Empty if the build fetched none.
    std::vector<std::string> cpp_headers, c_headers;
    std::vector<std::string> user_folders, defines;
    Architecture architecture;
    bool is_relocatable = false; ///< Device code may refer to another file's.

    /// All but the user's.
    std::vector<std::string> system_folders() const;
    bool is_system_path(std::string_view path) const;
};

/// Empty if the build could not fetch CCCL.
std::string find_cccl_headers();

/// Throws std::runtime_error, with a sentence for the user, if the system has no C++ headers.
Toolchain find_toolchain(const Sources& sources);

/// As with nvcc, a .cpp or .c file is host code; but one that has kernels or launches is taken as CUDA.
Language language_of(const SourceFile& file);

/// What a precompiled header and the files that use it have in common.
std::vector<std::string> shared_arguments(const Toolchain& toolchain, Language language, Side side);

} // namespace gridlens::ir
