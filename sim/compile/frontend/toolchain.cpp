#include "sim/compile/frontend/toolchain.h"

#include "sim/compile/frontend/code_scanner.h"
#include "sim/os/resources.h"
#include "sim/text/file_kind.h"
#include "sim/text/words.h"

#include <algorithm>
#include <cstdlib>

namespace gridlens::ir {
namespace {

namespace fs = std::filesystem;

#ifdef __aarch64__
constexpr const char* host_triple = "aarch64-unknown-linux-gnu";
constexpr std::string_view processor = "aarch64";
#else
constexpr const char* host_triple = "x86_64-unknown-linux-gnu";
constexpr std::string_view processor = "x86_64";
#endif
constexpr const char* device_triple = "nvptx64-nvidia-cuda";

bool has(const fs::path& folder, const char* name) {
    std::error_code ignored;
    return fs::exists(folder / name, ignored);
}

std::vector<fs::path> entries_of(const fs::path& folder) {
    std::error_code ignored;
    const fs::directory_iterator entries(folder, ignored);
    std::vector<fs::path> sorted(begin(entries), end(entries));
    std::sort(sorted.begin(), sorted.end());
    return sorted;
}

/// Such as x86_64-linux-gnu, x86_64-redhat-linux or x86_64-conda-linux-gnu.
std::vector<fs::path> target_folders(const fs::path& folder) {
    std::vector<fs::path> found = entries_of(folder);
    std::erase_if(found, [](const fs::path& path) {
        const std::string name = path.filename();
        return !name.starts_with(processor) || name.find("linux") == std::string::npos || name.ends_with("musl");
    });
    return found;
}

/// The newest libstdc++ under a prefix. Distributions differ in where its two halves go.
std::vector<std::string> find_cpp_headers(const fs::path& prefix) {
    std::vector<std::pair<std::string, fs::path>> versions;
    for (const fs::path& folder : entries_of(prefix / "include/c++")) versions.emplace_back(folder.filename(), folder);
    for (const fs::path& target : target_folders(prefix))
        for (const fs::path& folder : entries_of(target / "include/c++"))
            versions.emplace_back(folder.filename(), folder);
    for (const fs::path& target : target_folders(prefix / "lib/gcc"))
        for (const fs::path& release : entries_of(target))
            for (const fs::path& folder : entries_of(release / "include"))
                versions.emplace_back(release.filename(), folder);
    std::sort(versions.begin(), versions.end(), [](const auto& one, const auto& other) {
        return std::strtol(one.first.c_str(), nullptr, 10) > std::strtol(other.first.c_str(), nullptr, 10);
    });

    for (const auto& [version, folder] : versions) {
        if (!has(folder, "iostream")) continue;
        std::vector<fs::path> halves = target_folders(folder);
        for (const fs::path& target : target_folders(prefix / "include")) halves.push_back(target / "c++" / version);
        for (const fs::path& half : halves)
            if (has(half, "bits/c++config.h")) return {folder, half, folder / "backward"};
    }
    return {};
}

std::vector<std::string> find_c_headers(const fs::path& prefix) {
    for (const fs::path& target : target_folders(prefix))
        if (has(target, "sysroot/usr/include/stdio.h")) return {target / "sysroot/usr/include"};
    if (!has(prefix, "include/stdio.h")) return {};
    std::vector<std::string> folders = {prefix / "local/include"};
    for (const fs::path& target : target_folders(prefix / "include")) folders.push_back(target);
    folders.push_back(prefix / "include");
    return folders;
}

/// A conda environment that holds gridlens comes first, because its libraries are the ones loaded.
std::vector<fs::path> prefixes() {
    if (const char* chosen = std::getenv("GRIDLENS_HEADERS_PREFIX")) return {chosen};
    std::vector<fs::path> all = {program_folder().parent_path(), "/usr"};
    if (const char* conda = std::getenv("CONDA_PREFIX")) all.emplace_back(conda);
    return all;
}

void add(std::vector<std::string>& arguments, std::initializer_list<std::string> more) {
    arguments.insert(arguments.end(), more);
}

void add_target(std::vector<std::string>& arguments, Language language, Side side, Architecture architecture) {
    if (side == Side::Device) {
        // The target only says which built-ins Clang accepts: the PTX gets its own when it is loaded.
        add(arguments, {"-triple", device_triple, "-aux-triple", host_triple, "-fcuda-is-device", "-target-cpu",
                        "sm_75", "-target-feature", "+ptx75", "-U__CUDA_ARCH__",
                        "-D__CUDA_ARCH__=" + std::to_string(10 * architecture.number), "-ffp-contract=fast",
                        "-debug-info-kind=standalone"});
        return;
    }
    add(arguments, {"-triple", host_triple, "-mrelocation-model", "pic", "-pic-level", "2", "-ffp-contract=off",
                    "-fmath-errno", "-funwind-tables=2", "-debug-info-kind=line-tables-only"});
    if (language == Language::Cuda) add(arguments, {"-aux-triple", device_triple});
}

/// nvcc and g++ accept these, at most with a warning.
void add_leniency(std::vector<std::string>& arguments) {
    for (const char* warning : {"c++11-narrowing",
                                "register",
                                "reserved-user-defined-literal",
                                "writable-strings",
                                "vla-extension",
                                "deprecated",
                                "deprecated-declarations",
                                "c++20-extensions",
                                "c99-designator",
                                "unknown-attributes",
                                "cuda-compat",
                                "ignored-attributes",
                                "unused-result",
                                "dynamic-exception-spec",
                                "enum-constexpr-conversion",
                                "implicit-const-int-float-conversion",
                                "absolute-value",
                                "dangling-else",
                                "switch",
                                "macro-redefined",
                                "missing-template-arg-list-after-template-kw",
                                "pragma-once-outside-header",
                                "invalid-source-encoding",
                                "duplicate-decl-specifier"})
        arguments.push_back(std::string("-Wno-") + warning);
    for (const char* warning : {"return-mismatch", "non-pod-varargs", "implicit-function-declaration", "implicit-int",
                                "int-conversion", "incompatible-function-pointer-types"})
        arguments.push_back(std::string("-Wno-error=") + warning);
    add(arguments, {"-fno-strict-return", "-fno-finite-loops", "-fno-strict-float-cast-overflow"});
}

} // namespace

std::vector<std::string> Toolchain::system_folders() const {
    std::vector<std::string> folders = {cuda_headers, cuda_headers + "/clang"};
    if (!cccl_headers.empty()) folders.push_back(cccl_headers);
    for (const auto* more : {&cpp_headers, &c_headers}) folders.insert(folders.end(), more->begin(), more->end());
    return folders;
}

bool Toolchain::is_system_path(std::string_view path) const {
    const auto holds = [&](const std::string& folder) {
        return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
    };
    return holds(cuda_headers) || std::any_of(cpp_headers.begin(), cpp_headers.end(), holds) ||
           std::any_of(c_headers.begin(), c_headers.end(), holds);
}

std::string find_cccl_headers() {
    const fs::path folder = resource_folder() / "include/cccl";
    return has(folder, "License.txt") ? folder.string() : "";
}

Toolchain find_toolchain(const Sources& sources) {
    Toolchain toolchain{
        .cuda_headers = resource_folder() / "include", .cccl_headers = find_cccl_headers(), .defines = sources.defines};
    if (!has(toolchain.cuda_headers, "cuda_runtime.h"))
        throw std::runtime_error(
            tr("gridlens's CUDA headers are missing from {}. Install gridlens again, and keep its bin and "
               "share folders together.",
               toolchain.cuda_headers));
    for (const fs::path& prefix : prefixes()) {
        if (toolchain.cpp_headers.empty()) toolchain.cpp_headers = find_cpp_headers(prefix);
        if (toolchain.c_headers.empty()) toolchain.c_headers = find_c_headers(prefix);
    }
    if (toolchain.cpp_headers.empty() || toolchain.c_headers.empty())
        throw std::runtime_error(
            tr("The C and C++ library headers are not installed. Install g++: `sudo apt install g++` "
               "on Debian or Ubuntu, or `conda install gxx` in a conda environment."));
    // A course's Makefile often names the CUDA Toolkit's folder, whose headers ours replace.
    for (const std::string& folder : sources.include_folders)
        if (!has(folder, "cuda_runtime_api.h") && !has(folder, "thrust/version.h"))
            toolchain.user_folders.push_back(folder);
    return toolchain;
}

Language language_of(const SourceFile& file) {
    const FileKind kind = file_kind(file.path);
    if (kind != FileKind::C && kind != FileKind::Cpp) return Language::Cuda;
    const std::string code = code_only(file.text);
    for (const char* sign : {"__global__", "<<<", "<< <"})
        if (code.find(sign) != std::string::npos) return Language::Cuda;
    return kind == FileKind::C ? Language::C : Language::Cpp;
}

std::vector<std::string> shared_arguments(const Toolchain& toolchain, Language language, Side side) {
    std::vector<std::string> arguments = {"-disable-O0-optnone",
                                          "-discard-value-names",
                                          "-fgnuc-version=4.2.1",
                                          "-fdebug-compilation-dir=.",
                                          "-nostdsysteminc",
                                          "-nobuiltininc",
                                          "-ferror-limit",
                                          "200",
                                          "-fspell-checking-limit=4",
                                          "-fmodules-validate-system-headers"};
    add_target(arguments, language, side, toolchain.architecture);
    add_leniency(arguments);
    // Such a variable reads as zero here, which would hide the mistake.
    add(arguments, {"-Wuninitialized", "-Wno-sometimes-uninitialized", "-Wno-uninitialized-const-reference"});

    add(arguments, {"-internal-isystem", toolchain.cuda_headers});
    if (!toolchain.cccl_headers.empty())
        add(arguments, {"-internal-isystem", toolchain.cuda_headers + "/cccl_adapters", "-internal-isystem",
                        toolchain.cccl_headers});
    if (language == Language::Cuda) {
        // With the list, CUB's host code prepares its kernels for this architecture alone.
        add(arguments, {"-D__CUDA_ARCH_LIST__=" + std::to_string(10 * toolchain.architecture.number),
                        "-fcuda-allow-variadic-functions"});
        add(arguments, {"-x", "cuda", "-internal-isystem", toolchain.cuda_headers + "/clang/cuda_wrappers",
                        "-D__CUDACC__", "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0", "-D__NVCC__",
                        "-D__CUDACC_EXTENDED_LAMBDA__", "-target-sdk-version=12.0"});
        if (toolchain.is_relocatable) arguments.emplace_back("-fgpu-rdc");
    } else {
        add(arguments, {"-x", language == Language::C ? "c" : "c++"});
    }
    if (language != Language::C) {
        add(arguments, {"-std=gnu++17", "-fcxx-exceptions", "-fexceptions", "-fno-sized-deallocation"});
        for (const std::string& folder : toolchain.cpp_headers) add(arguments, {"-internal-isystem", folder});
    }
    add(arguments, {"-internal-isystem", toolchain.cuda_headers + "/clang"});
    for (const std::string& folder : toolchain.c_headers) add(arguments, {"-internal-externc-isystem", folder});
    for (const std::string& define : toolchain.defines) add(arguments, {"-D", define});
    return arguments;
}

} // namespace gridlens::ir
