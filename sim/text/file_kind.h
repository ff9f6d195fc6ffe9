// The one list of file extensions.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace gridlens {

enum class FileKind : std::uint8_t { Other, Cuda, Cpp, C, Header, Trace, Png, Svg, Gif, Python, Mojo, Html };

/// By its extension, in any case. The file need not exist.
FileKind file_kind(const std::filesystem::path& path);

/// With its dot; empty for `Other`.
std::string_view usual_extension(FileKind kind);

/// Whether such a file is compiled by itself, as a header is not.
constexpr bool is_source(FileKind kind) {
    return kind == FileKind::Cuda || kind == FileKind::Cpp || kind == FileKind::C;
}

/// Whether it is a program in another language, whose host code runs in a process of its own.
constexpr bool is_guest(FileKind kind) {
    return kind == FileKind::Python || kind == FileKind::Mojo;
}

} // namespace gridlens
