// Asks fontconfig for a font. The library is loaded on the first use, and need not be there.
#pragma once

#include <optional>
#include <string>

namespace gridlens::view {

struct FontFile {
    std::string path;
    int index = 0; ///< In a collection.
    bool operator==(const FontFile&) const = default;
};

/// The best scalable font for a pattern such as "monospace" that has `character`.
std::optional<FontFile> find_system_font(const char* pattern, char32_t character);

} // namespace gridlens::view
