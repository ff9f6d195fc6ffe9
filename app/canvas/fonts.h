// The three faces, with the system's fonts standing in for characters that they lack.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace gridlens::view {

enum class Face : std::uint8_t { Text, Strong, Code };

struct Font {
    Face face = Face::Text;
    float size = 15; ///< Of the em.
};

struct Glyph {
    std::uint32_t file = 0;
    int index = 0;
    float advance = 0; ///< In ems.
};

struct GlyphBitmap {
    int left = 0, top = 0, width = 0, height = 0; ///< From the pen, on the baseline.
    std::vector<std::uint8_t> coverage;
};

class Fonts {
public:
    /// Throws std::runtime_error, with the next step, if there is no font at all.
    Fonts();
    Fonts(const Fonts&) = delete;
    Fonts& operator=(const Fonts&) = delete;
    ~Fonts();

    const Glyph& glyph(Face face, char32_t character);
    float width(std::string_view text, Font font);
    /// `shift` is the pen's distance from the pixel's left edge.
    GlyphBitmap rasterise(const Glyph& glyph, float pixels, float shift) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Reads the character at `at` and moves past it. A bad byte or a control character reads as U+FFFD, a tab as a space.
char32_t next_character(std::string_view text, std::size_t& at);

} // namespace gridlens::view
