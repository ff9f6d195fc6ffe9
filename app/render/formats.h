// Turns pictures into the bytes of PNG, SVG and GIF files.
#pragma once

#include "app/render/renderer.h"

#include <functional>

namespace gridlens::view {

std::string encode_png(const Image& image);
std::string encode_svg(const StagePicture& picture, Fonts& fonts, float scale);

/// Loops for ever, resting on the last frame. All frames have one size.
std::string encode_gif(std::size_t frame_count, int hundredths_a_frame, const std::function<Image(std::size_t)>& frame);

} // namespace gridlens::view
