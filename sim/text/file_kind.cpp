#include "sim/text/file_kind.h"

#include "sim/text/strings.h"

namespace gridlens {
namespace {

struct Extension {
    std::string_view text;
    FileKind kind;
};

// The usual one of each kind comes first. To compilers, a capital .C is C++.
constexpr Extension extensions[] = {
    {".cu", FileKind::Cuda},    {".cpp", FileKind::Cpp},       {".cc", FileKind::Cpp},     {".cxx", FileKind::Cpp},
    {".C", FileKind::Cpp},      {".c", FileKind::C},           {".cuh", FileKind::Header}, {".h", FileKind::Header},
    {".hpp", FileKind::Header}, {".gltrace", FileKind::Trace}, {".png", FileKind::Png},    {".svg", FileKind::Svg},
    {".gif", FileKind::Gif},    {".py", FileKind::Python},     {".mojo", FileKind::Mojo},  {".html", FileKind::Html}};

} // namespace

FileKind file_kind(const std::filesystem::path& path) {
    const std::string name = path.filename(), exact = name.substr(std::min(name.rfind('.'), name.size()));
    const std::string lower = lower_case(exact);
    for (const Extension& extension : extensions) {
        if (extension.text == exact || extension.text == lower) return extension.kind;
    }
    return FileKind::Other;
}

std::string_view usual_extension(FileKind kind) {
    const auto* found = std::ranges::find(extensions, kind, &Extension::kind);
    return found == std::end(extensions) ? "" : found->text;
}

} // namespace gridlens
