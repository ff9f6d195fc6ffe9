// Finds fonts beyond our three faces. fontconfig is loaded on the first use, and need not be there.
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

/// The font for Chinese and Japanese that the portable archive and the wheel carry.
std::optional<FontFile> find_carried_cjk_font();

} // namespace gridlens::view
