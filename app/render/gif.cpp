#include "app/render/formats.h"

#include "sim/text/words.h"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace gridlens::view {
namespace {

constexpr std::size_t bin_count = 1 << 18;

std::size_t bin_of(const std::uint8_t* rgb) {
    return static_cast<std::size_t>(rgb[0] >> 2) << 12 | static_cast<std::size_t>(rgb[1] >> 2) << 6 | rgb[2] >> 2;
}

int distance(GifColorType one, GifColorType other) {
    const int red = one.Red - other.Red, green = one.Green - other.Green, blue = one.Blue - other.Blue;
    return red * red + 2 * green * green + blue * blue;
}

class Palette {
public:
    /// Takes again and again the colour that is worst served, weighted by how much of it there is.
    explicit Palette(const std::vector<Image>& samples) : nearest_(bin_count, -1) {
        struct Candidate {
            GifColorType colour{};
            std::int64_t pixels = 0, error = 1 << 20;
        };
        std::vector<Candidate> candidates(bin_count);
        for (const Image& image : samples) {
            for (std::size_t at = 0; at < image.rgb.size(); at += 3) {
                Candidate& candidate = candidates[bin_of(&image.rgb[at])];
                if (candidate.pixels++ == 0) candidate.colour = {image.rgb[at], image.rgb[at + 1], image.rgb[at + 2]};
            }
        }
        std::erase_if(candidates, [](const Candidate& candidate) { return candidate.pixels == 0; });
        for (GifColorType& colour : colours) {
            colour = std::ranges::max(candidates, {}, [](const Candidate& one) {
                         return one.error * (one.pixels + 8);
                     }).colour;
            for (Candidate& other : candidates)
                other.error = std::min<std::int64_t>(other.error, distance(colour, other.colour));
        }
    }

    std::vector<GifPixelType> indexed(const Image& image) {
        std::vector<GifPixelType> pixels(image.rgb.size() / 3);
        for (std::size_t at = 0; at < pixels.size(); ++at) {
            const std::uint8_t* rgb = &image.rgb[3 * at];
            int& known = nearest_[bin_of(rgb)];
            if (known < 0) {
                const auto error = [&](GifColorType colour) { return distance(colour, {rgb[0], rgb[1], rgb[2]}); };
                known = static_cast<int>(std::ranges::min_element(colours, {}, error) - colours.begin());
            }
            pixels[at] = static_cast<GifPixelType>(known);
        }
        return pixels;
    }

    std::array<GifColorType, 256> colours{};

private:
    std::vector<int> nearest_;
};

void check(int result) {
    if (result == GIF_ERROR) throw std::runtime_error(tr("The GIF could not be made. Ask for a smaller one."));
}

int append(GifFileType* file, const GifByteType* bytes, int count) {
    static_cast<std::string*>(file->UserData)->append(reinterpret_cast<const char*>(bytes), count);
    return count;
}

/// Writes only the rows from the first that changed to the last.
void put_frame(GifFileType* file, std::vector<GifPixelType>& pixels, const std::vector<GifPixelType>& last, int delay) {
    const int width = file->SWidth;
    int top = 0, end = file->SHeight;
    const auto is_same = [&](int row) {
        const std::ptrdiff_t start = std::ptrdiff_t{row} * width;
        return !last.empty() &&
               std::equal(pixels.begin() + start, pixels.begin() + start + width, last.begin() + start);
    };
    while (top + 1 < end && is_same(top)) ++top;
    while (top + 1 < end && is_same(end - 1)) --end;
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, delay, NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    check(EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
    check(EGifPutImageDesc(file, 0, top, width, end - top, false, nullptr));
    for (int row = top; row < end; ++row) check(EGifPutLine(file, &pixels[std::size_t{1} * row * width], width));
}

} // namespace

std::string encode_gif(std::size_t frame_count, int hundredths_a_frame,
                       const std::function<Image(std::size_t)>& frame) {
    constexpr int rest = 250;
    const std::vector<Image> samples{frame(0), frame(frame_count / 2), frame(frame_count - 1)};
    Palette palette(samples);
    std::string bytes;
    int error = 0;
    const auto close = [](GifFileType* file) { EGifCloseFile(file, nullptr); };
    std::unique_ptr<GifFileType, decltype(close)> file(EGifOpen(&bytes, append, &error));
    check(file ? GIF_OK : GIF_ERROR);
    EGifSetGifVersion(file.get(), true);
    const ColorMapObject map{palette.colours.size(), 8, false, palette.colours.data()};
    check(EGifPutScreenDesc(file.get(), samples[0].width, samples[0].height, 8, 0, &map));

    constexpr std::array<GifByteType, 3> for_ever{1, 0, 0};
    check(EGifPutExtensionLeader(file.get(), APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(file.get(), 11, "NETSCAPE2.0"));
    check(EGifPutExtensionBlock(file.get(), for_ever.size(), for_ever.data()));
    check(EGifPutExtensionTrailer(file.get()));
    std::vector<GifPixelType> last;
    for (std::size_t number = 0; number < frame_count; ++number) {
        std::vector<GifPixelType> pixels = palette.indexed(frame(number));
        put_frame(file.get(), pixels, last, number + 1 == frame_count ? rest : hundredths_a_frame);
        last = std::move(pixels);
    }
    file.reset();
    return bytes;
}

} // namespace gridlens::view
