#include "app/render/formats.h"
#include "app/render/headless_context.h"
#include "app/render/scene_export.h"
#include "app/scene/cost_view.h"
#include "sim/text/text_file.h"
#include "sim/text/words.h"

#include <cmath>

namespace gridlens::view {
namespace {

namespace fs = std::filesystem;

constexpr float layout_width = 1000;
constexpr std::uint64_t most_gif_steps = 60;

std::string playback_gif(Scene& scene, Fonts& fonts, Renderer& renderer, const Theme& theme, float height,
                         float scale) {
    const ViewState viewed = scene.state;
    const std::uint64_t steps = scene.step_count(), frames = std::min(steps, most_gif_steps) + 1;
    scene.state.pointed = {};
    scene.seek(Moment::end);
    const float cropped = paint_picture(fonts, theme, scene, layout_width, height).height;
    const int delay = std::clamp<int>(500 / frames, 10, 90);
    try {
        std::string bytes = encode_gif(frames, delay, [&](std::size_t frame) {
            scene.seek(frames == 1 ? 0 : frame * steps / (frames - 1));
            StagePicture picture = paint_picture(fonts, theme, scene, layout_width, height);
            picture.height = cropped;
            return renderer.render(picture, scale);
        });
        scene.state = viewed;
        return bytes;
    } catch (const std::runtime_error&) {
        scene.state = viewed;
        throw;
    }
}

StagePicture cost_picture(Fonts& fonts, const Theme& theme, const Scene& scene, float height) {
    constexpr float margin = 24, tallest = 8000;
    const Rect whole{0, 0, layout_width, height > 0 ? height : tallest};
    Canvas canvas(fonts, theme, whole);
    Rect flow = whole.grown(-margin);
    paint_cost_picture(canvas, flow, scene);
    return {canvas.list(), theme.background, whole.w, height > 0 ? height : std::ceil(flow.y + margin)};
}

} // namespace

void export_scene(Scene& scene, Fonts& fonts, Renderer* renderer, const PictureOptions& options, const fs::path& path) {
    const Theme& theme = theme_of(options.light_theme);
    const float usual = options.format == PictureFormat::Png ? 1.6F : 1;
    const float scale = options.width > 0 ? static_cast<float>(options.width) / layout_width : usual;
    const float height = static_cast<float>(options.height) / scale;
    if (options.format == PictureFormat::Gif) {
        return save_file(path, playback_gif(scene, fonts, *renderer, theme, height, scale));
    }
    const StagePicture picture = scene.state.cost.page && !scene.state.result_hidden
                                     ? cost_picture(fonts, theme, scene, height)
                                     : paint_picture(fonts, theme, scene, layout_width, height);
    save_file(path, options.format == PictureFormat::Svg ? encode_svg(picture, fonts, scale)
                                                         : encode_png(renderer->render(picture, scale)));
}

void export_picture(const Trace& trace, const PictureOptions& options, const fs::path& path) {
    const std::uint32_t launch = options.launch.value_or(launch_to_show(trace));
    if (trace.launches.empty()) throw std::runtime_error(tr("There is no picture, because no kernel was launched."));
    if (launch >= trace.launches.size()) {
        throw std::runtime_error(
            tr("There is no launch {}: they are numbered from 0 to {}.", launch, trace.launches.size() - 1));
    }
    Scene scene;
    scene.show(std::shared_ptr<const Trace>(std::shared_ptr<void>(), &trace), launch);
    scene.state.colour = options.colour;
    scene.play_by_warp(options.by_warp);
    if (options.shows_costs && options.format != PictureFormat::Gif) {
        scene.state.cost = {CostPage::Warp, true};
        if (options.cost_line != 0)
            scene.state.pinned = select_cost_line(trace.program, trace.launches[launch], options.cost_line);
    }
    const char* refusal = colour_rule(options.colour).refusal;
    if (refusal != nullptr && !scene.view().supports(options.colour)) throw std::runtime_error(tr(refusal));
    Fonts fonts;
    if (options.format == PictureFormat::Svg) return export_scene(scene, fonts, nullptr, options, path);
    const HeadlessContext context;
    Renderer renderer(fonts);
    export_scene(scene, fonts, &renderer, options, path);
}

} // namespace gridlens::view
