// Writes the picture of a launch to a file, with no display. The target is gridlens_render; it links no GL library.
#pragma once

#include "sim/describe/colour_mode.h"
#include "sim/trace/trace.h"

#include <filesystem>

namespace gridlens::view {

enum class PictureFormat : std::uint8_t { Png, Svg, Gif };

struct PictureOptions {
    PictureFormat format = PictureFormat::Png;
    /// By default the launch of the first error, else the first that ran.
    std::optional<std::uint32_t> launch;
    ColourMode colour = ColourMode::Element;
    bool shows_costs = false;    ///< Every page of the cost view, in place of the grid.
    std::uint32_t cost_line = 0; ///< 0 for the worst.
    bool light_theme = false;
    bool by_warp = false;     ///< A GIF's steps are warps, not blocks.
    std::uint32_t width = 0;  ///< In pixels; 0 means the default.
    std::uint32_t height = 0; ///< 0 follows the content.
};

/// A GIF shows the playback. PNG and GIF need EGL, which is loaded on the first use; SVG needs nothing.
/// Throws std::runtime_error with the cause and the next step, and then leaves any file at `path` as it was.
void export_picture(const Trace& trace, const PictureOptions& options, const std::filesystem::path& path);

} // namespace gridlens::view
