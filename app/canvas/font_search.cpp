#include "app/canvas/font_search.h"

#include "sim/os/resources.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <fontconfig/fontconfig.h>

#include <memory>

#define FONTCONFIG(function) reinterpret_cast<decltype(&(function))>(dlsym(library, #function))

namespace gridlens::view {

std::optional<FontFile> find_system_font(const char* pattern, char32_t character) {
    static void* const library = dlopen("libfontconfig.so.1", RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) return {};
    using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;

    const std::string name =
        fmt::format("{}:outline=true:charset={:x}", pattern, static_cast<std::uint32_t>(character));
    const Pattern wanted(FONTCONFIG(FcNameParse)(reinterpret_cast<const FcChar8*>(name.c_str())),
                         FONTCONFIG(FcPatternDestroy));
    if (!wanted) return {};
    FONTCONFIG(FcConfigSubstitute)(nullptr, wanted.get(), FcMatchPattern);
    FONTCONFIG(FcDefaultSubstitute)(wanted.get());
    FcResult result = FcResultMatch;
    const Pattern found(FONTCONFIG(FcFontMatch)(nullptr, wanted.get(), &result), FONTCONFIG(FcPatternDestroy));

    FcChar8* path = nullptr;
    int index = 0;
    if (!found || FONTCONFIG(FcPatternGetString)(found.get(), FC_FILE, 0, &path) != FcResultMatch) return {};
    FONTCONFIG(FcPatternGetInteger)(found.get(), FC_INDEX, 0, &index);
    return FontFile{reinterpret_cast<const char*>(path), index & 0xffff};
}

std::optional<FontFile> find_carried_cjk_font() {
    const std::filesystem::path path = resource_folder() / "fonts" / "cjk.ttc";
    std::error_code missing;
    return exists(path, missing) ? std::optional(FontFile{path}) : std::nullopt;
}

} // namespace gridlens::view
