// Writes a scene as it is viewed. The window and the command line both end here.
#pragma once

#include "app/render/export.h"
#include "app/render/renderer.h"

namespace gridlens::view {

/// Takes the format, theme and size from `options`. `renderer` may be null for SVG. Throws std::runtime_error.
void export_scene(Scene& scene, Fonts& fonts, Renderer* renderer, const PictureOptions& options,
                  const std::filesystem::path& path);

} // namespace gridlens::view
