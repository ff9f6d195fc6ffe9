#include "cuda/toolkit.h"

#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <vector>

namespace gridlens::gpu {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> likely_roots() {
    std::vector<fs::path> roots;
    for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
        if (const char* value = std::getenv(name)) roots.emplace_back(value);
    }
    const char* path = std::getenv("PATH");
    std::istringstream folders(path != nullptr ? path : "");
    for (std::string folder; std::getline(folders, folder, ':');) {
        std::error_code absent;
        const fs::path compiler = fs::canonical(fs::path(folder) / "nvcc", absent);
        if (!absent) roots.push_back(compiler.parent_path().parent_path());
    }
    roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda", "/usr/lib/nvidia-cuda-toolkit"});
    return roots;
}

} // namespace

std::string find_libdevice() {
    for (const fs::path& root : likely_roots()) {
        for (const char* folder : {"nvvm/libdevice", "libdevice"}) {
            std::error_code absent;
            const fs::path library = root / folder / "libdevice.10.bc";
            if (root.is_absolute() && fs::is_regular_file(library, absent)) return library;
        }
    }
    return "";
}

std::string find_ptxas() {
    for (const fs::path& root : likely_roots()) {
        std::error_code absent;
        if (root.is_absolute() && fs::is_regular_file(root / "bin/ptxas", absent)) return root / "bin/ptxas";
    }
    return "";
}

} // namespace gridlens::gpu
