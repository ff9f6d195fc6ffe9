#include "app/worker/host_libraries.h"

#include "sim/text/words.h"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

namespace gridlens::process {
namespace {

/// Those of C and C++ are loaded already. CUDA's own are provided, or else refused where the source uses them.
bool is_built_in(std::string_view name) {
    constexpr std::string_view whole[] = {"c", "m", "dl", "rt", "pthread", "stdc++", "stdc++fs", "gomp", "nvToolsExt"};
    constexpr std::string_view starts[] = {"cuda",     "cublas",   "curand", "cufft",
                                           "cusparse", "cusolver", "cudnn",  "nvrtc"};
    return std::ranges::find(whole, name) != std::end(whole) ||
           std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

void load_library(const std::string& name, const std::vector<std::string>& folders) {
    std::string file = name.starts_with(':') ? name.substr(1) : "lib" + name + ".so";
    for (const std::filesystem::path folder : folders) {
        if (std::error_code unreadable; !std::filesystem::exists(folder / file, unreadable)) continue;
        file = folder / file;
        break;
    }
    if (dlopen(file.c_str(), RTLD_LAZY | RTLD_GLOBAL) != nullptr) return;
    throw std::runtime_error(tr("-l{} could not be loaded: {}. Install the library's development package, or name its "
                                "folder with -L. It must be a shared library: for one that ends in .a, name its source "
                                "files instead.",
                                name, dlerror()));
}

} // namespace

bool needs_host_libraries(const Sources& sources) {
    return !std::ranges::all_of(sources.libraries, is_built_in);
}

void load_host_libraries(const Sources& sources) {
    // Last first: on a compiler's command line, a library comes before those that it needs.
    for (auto name = sources.libraries.rbegin(); name != sources.libraries.rend(); ++name)
        if (!is_built_in(*name)) load_library(*name, sources.library_folders);
}

} // namespace gridlens::process
