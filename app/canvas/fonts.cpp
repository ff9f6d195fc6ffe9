#include "app/canvas/fonts.h"

#include "app/canvas/font_search.h"
#include "sim/os/resources.h"
#include "sim/text/utf8.h"
#include "sim/text/words.h"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#if __has_include(<stb_truetype.h>)
#include <stb_truetype.h>
#else
#include <imstb_truetype.h> // conda-forge has it only as a part of Dear ImGui.
#endif

#include <array>
#include <fstream>
#include <unordered_map>

namespace gridlens::view {
namespace {

struct FaceSource {
    const char* shipped;
    const char* pattern;
};
constexpr std::array<FaceSource, 3> face_sources{
    {{"text.ttf", "Inter,sans"}, {"strong.ttf", "Inter,sans:bold"}, {"code.ttf", "JetBrains Mono,monospace"}}};

} // namespace

struct Fonts::State {
    struct LoadedFont {
        FontFile file;
        std::vector<unsigned char> bytes;
        stbtt_fontinfo info{};
        float ems_per_unit = 0;
    };

    std::vector<std::unique_ptr<LoadedFont>> files;
    std::array<std::uint32_t, 3> faces{};
    std::array<std::array<Glyph, 128>, 3> ascii{};
    std::array<std::unordered_map<char32_t, Glyph>, 3> others;

    std::optional<std::uint32_t> load(const std::optional<FontFile>& file) {
        if (!file) return {};
        for (std::uint32_t number = 0; number < files.size(); ++number) {
            if (files[number]->file == *file) return number;
        }
        std::error_code missing;
        const std::uintmax_t size = std::filesystem::file_size(file->path, missing);
        if (missing || size < 1024) return {};
        auto font = std::make_unique<LoadedFont>(LoadedFont{*file, std::vector<unsigned char>(size)});
        std::ifstream stream(file->path, std::ios::binary);
        if (!stream.read(reinterpret_cast<char*>(font->bytes.data()), static_cast<std::streamsize>(size))) return {};
        const int offset = stbtt_GetFontOffsetForIndex(font->bytes.data(), file->index);
        if (offset < 0 || stbtt_InitFont(&font->info, font->bytes.data(), offset) == 0) return {};
        font->ems_per_unit = stbtt_ScaleForMappingEmToPixels(&font->info, 1);
        files.push_back(std::move(font));
        return files.size() - 1;
    }

    Glyph glyph_in(std::uint32_t file, char32_t character) const {
        const LoadedFont& font = *files[file];
        const int index = stbtt_FindGlyphIndex(&font.info, static_cast<int>(character));
        int advance = 0;
        stbtt_GetGlyphHMetrics(&font.info, index, &advance, nullptr);
        return {file, index, static_cast<float>(advance) * font.ems_per_unit};
    }

    Glyph find(std::size_t face, char32_t character) {
        const Glyph own = glyph_in(faces[face], character);
        if (own.index != 0) return own;
        for (std::uint32_t file = 0; file < files.size(); ++file) {
            if (const Glyph other = glyph_in(file, character); other.index != 0) return other;
        }
        const auto has_it = [&](std::optional<std::uint32_t> file) {
            return file && glyph_in(*file, character).index != 0;
        };
        std::optional<std::uint32_t> file = load(find_carried_cjk_font());
        if (!has_it(file)) file = load(find_system_font("sans", character));
        return file && has_it(file) ? glyph_in(*file, character) : own;
    }
};

Fonts::Fonts() : state_(std::make_unique<State>()) {
    for (std::size_t face = 0; face < face_sources.size(); ++face) {
        const FaceSource& source = face_sources[face];
        std::optional<std::uint32_t> file = state_->load(FontFile{resource_folder() / "fonts" / source.shipped});
        if (!file) file = state_->load(find_system_font(source.pattern, 'a'));
        if (!file && face == 0) {
            throw std::runtime_error(tr("No font was found. Install fonts-inter and fonts-jetbrains-mono, or any "
                                        "TrueType font together with fontconfig."));
        }
        state_->faces[face] = file.value_or(0);
        for (char32_t character = 0; character < 128; ++character) {
            state_->ascii[face][character] = state_->glyph_in(state_->faces[face], character);
        }
    }
}

Fonts::~Fonts() = default;

const Glyph& Fonts::glyph(Face face, char32_t character) {
    const auto number = static_cast<std::size_t>(face);
    if (character < 128) return state_->ascii[number][character];
    const auto [entry, is_new] = state_->others[number].try_emplace(character);
    if (is_new) entry->second = state_->find(number, character);
    return entry->second;
}

float Fonts::width(std::string_view text, Font font) {
    float ems = 0;
    for (std::size_t at = 0; at < text.size();) ems += glyph(font.face, next_character(text, at)).advance;
    return ems * font.size;
}

GlyphBitmap Fonts::rasterise(const Glyph& glyph, float pixels, float shift) const {
    const State::LoadedFont& font = *state_->files[glyph.file];
    const float scale = pixels * font.ems_per_unit;
    GlyphBitmap bitmap;
    int right = 0, bottom = 0;
    stbtt_GetGlyphBitmapBoxSubpixel(&font.info, glyph.index, scale, scale, shift, 0, &bitmap.left, &bitmap.top, &right,
                                    &bottom);
    bitmap.width = right - bitmap.left;
    bitmap.height = bottom - bitmap.top;
    bitmap.coverage.resize(static_cast<std::size_t>(bitmap.width) * bitmap.height);
    stbtt_MakeGlyphBitmapSubpixel(&font.info, bitmap.coverage.data(), bitmap.width, bitmap.height, bitmap.width, scale,
                                  scale, shift, 0, glyph.index);
    return bitmap;
}

char32_t next_character(std::string_view text, std::size_t& at) {
    const Character character = first_character(text.substr(at));
    const char32_t code = character.code;
    at += character.bytes.size();
    if (code == '\t' || code == '\n') return ' ';
    const bool is_control = code < ' ' || (code >= 0x7f && code < 0xa0);
    return is_control || code == 0xfffe || code == 0xffff ? replacement_character : code; // SVG allows none of them.
}

} // namespace gridlens::view
