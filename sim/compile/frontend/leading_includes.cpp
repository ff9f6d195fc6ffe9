#include "sim/compile/frontend/leading_includes.h"

#include "sim/compile/frontend/code_scanner.h"
#include "sim/text/text_file.h"

#include <algorithm>
#include <set>

namespace gridlens::ir {
namespace {

namespace fs = std::filesystem;

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

bool is_in(const fs::path& folder, const fs::path& name) {
    std::error_code ignored;
    return fs::exists(folder / name, ignored);
}

bool is_in_any(const std::vector<std::string>& folders, const fs::path& name) {
    return std::any_of(folders.begin(), folders.end(), [&](const std::string& folder) { return is_in(folder, name); });
}

/// Library headers that are quick to read, so not worth a precompiled header of their own.
bool is_light(std::string_view name) {
    return is_among(name, {"assert.h", "cassert",    "cctype",      "cfloat",   "climits",     "cmath",    "cstddef",
                           "cstdint",  "cstdio",     "cstdlib",     "cstring",  "ctime",       "ctype.h",  "errno.h",
                           "float.h",  "inttypes.h", "limits",      "limits.h", "malloc.h",    "math.h",   "memory.h",
                           "new",      "stdarg.h",   "stdbool.h",   "stddef.h", "stdint.h",    "stdio.h",  "stdlib.h",
                           "string.h", "sys/time.h", "sys/types.h", "time.h",   "type_traits", "unistd.h", "utility"});
}

class IncludeScanner {
public:
    IncludeScanner(const Toolchain& toolchain, SourceStore& store) : toolchain_(toolchain), store_(store) {}

    /// Says whether the file had nothing but such includes and harmless macros, so that the scan may go on after it.
    bool scan(const StoredFile& file) {
        if (!visited_.insert(file.number).second) return false;
        const std::string code = code_only(file.compiled_text);
        for (std::string_view rest = code; !trimmed(rest).empty();) {
            rest = trimmed(rest);
            const Directive directive = parse_directive(take_line(rest));
            if (directive.name == "include") {
                const std::string_view text = file.compiled_text;
                if (!follow(text.substr(directive.argument.data() - code.data(), directive.argument.size()), file))
                    return false;
            } else if (directive.name == "endif" && rest.empty()) {
                return true; // Only an include guard's #ifndef is ever passed.
            } else if (!is_harmless(directive) && !take_include_guard(directive, rest)) {
                return false;
            }
        }
        return true;
    }

    std::set<std::string> heavy_headers;

private:
    /// The library's own macros and switches start with an underscore, or are names that no program may define. Its
    /// other names have no capitals. CCCL's switches start with its parts' names.
    static bool is_harmless(const Directive& directive) {
        if (directive.name == "pragma") return directive.argument == "once";
        const std::string_view name = leading_name(directive.argument);
        for (const char* setting : {"THRUST_", "CUB_", "CCCL_", "LIBCUDACXX_"})
            if (name.starts_with(setting)) return false;
        const bool has_capital =
            std::any_of(name.begin(), name.end(), [](char one) { return one >= 'A' && one <= 'Z'; });
        return directive.name == "define" && ((has_capital && !name.starts_with('_')) ||
                                              is_among(name, {"_CRT_SECURE_NO_WARNINGS", "_USE_MATH_DEFINES"}));
    }

    /// A guard's name ends in _H or the like; any other might be defined already, or mean something to the library.
    bool take_include_guard(const Directive& directive, std::string_view& rest) const {
        const std::string_view name = directive.argument, stem = name.substr(0, name.find_last_not_of('_') + 1);
        const bool is_guard = stem.ends_with("_H") || stem.ends_with("_CUH") || stem.ends_with("_HPP");
        if (directive.name != "ifndef" || !is_guard || (name.starts_with('_') && !name.starts_with("__"))) return false;
        for (const std::string& define : toolchain_.defines)
            if (leading_name(define) == name) return false;
        const Directive next = parse_directive(take_line(rest));
        return next.name == "define" && next.argument == name;
    }

    bool follow(std::string_view spelled, const StoredFile& includer) {
        if (spelled.size() < 3 || !is_among(std::string{spelled.front(), spelled.back()}, {"<>", "\"\""})) return false;
        const std::string name(spelled.substr(1, spelled.size() - 2));
        const fs::path folder = fs::path(includer.source.path).parent_path();
        if (spelled.front() == '"' && is_in(folder, name)) return scan_local(folder / name);
        for (const std::string& user_folder : toolchain_.user_folders)
            if (is_in(user_folder, name)) return scan_local(fs::path(user_folder) / name);

        if (is_light(name)) return true;
        const bool is_ours = is_in(toolchain_.cuda_headers, name);
        const bool is_standard = leading_name(name) == name && is_in(toolchain_.cpp_headers.front(), name);
        const bool is_cccl = !toolchain_.cccl_headers.empty() && is_in(toolchain_.cccl_headers, name);
        if (is_standard || is_cccl || name == "bits/stdc++.h" ||
            (is_ours && is_among(name, {"cooperative_groups.h", "cuda_fp16.h"})))
            heavy_headers.insert(name);
        return is_ours || heavy_headers.contains(name);
    }

    bool scan_local(const fs::path& path) {
        try {
            const StoredFile* file = store_.open(path);
            return file != nullptr && scan(*file);
        } catch (const TextError&) {
            return false; // The compiler reports it, at the line of the include.
        }
    }

    const Toolchain& toolchain_;
    SourceStore& store_;
    std::set<std::uint32_t> visited_;
};

} // namespace

std::string preamble_of(const StoredFile& file, Language language, const Toolchain& toolchain, SourceStore& store) {
    if (language == Language::C) return {};
    IncludeScanner scanner(toolchain, store);
    scanner.scan(file);
    std::string text = language == Language::Cuda ? "#include <gridlens/prelude.h>\n" : "";
    for (const std::string& name : scanner.heavy_headers) text += "#include <" + name + ">\n";
    return text;
}

bool user_folders_hide_system_headers(const Toolchain& toolchain) {
    const std::vector<std::string> system_folders = toolchain.system_folders();
    std::error_code ignored;
    for (const std::string& folder : toolchain.user_folders)
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
            if (is_in_any(system_folders, entry.path().filename())) return true;
    return false;
}

} // namespace gridlens::ir
