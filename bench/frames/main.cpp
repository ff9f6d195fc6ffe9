// Times the real window's frames at every zoom, and how soon a change is on screen. It needs a display; xvfb-run will
// do.
#include "app/ui/app.h"

#include <fmt/core.h>

#include <algorithm>

namespace gridlens {
namespace {

constexpr int repeats = 15, sweeps = 4;

command::Options options_for(std::uint32_t elements, const char* checks) {
    return command::parse_options({FRAME_KERNEL, "--size", "1600x900", "--checks", checks, "--block", "256", "--grid",
                                   std::to_string((elements + 255) / 256), "--arg", fmt::format("n={}", elements)});
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// In milliseconds, until the pixels are drawn. The wait for the screen is left out.
double draw_one(view::App& app) {
    const double start = view::now();
    app.draw_frame();
    app.screen().workspace().ui.window.finish_drawing();
    return (view::now() - start) * 1000;
}

void run_to_end(view::App& app, const command::Options& options) {
    view::Session& session = app.screen().actions().session;
    session.open(options);
    while (session.is_busy()) {
        app.screen().workspace().ui.window.wait(0.1);
        session.poll();
    }
    const bool is_whole = session.scene.side_count() == 1 && !session.scene.view().has_unknown_threads();
    if (!is_whole) throw std::runtime_error("the launch was not recorded in full. " + session.latest()->ending.message);
    for (int frame = 0; frame < 3; ++frame) draw_one(app);
}

/// The median frame at each zoom, from the whole grid to one thread, with the pixels that a thread then takes.
std::vector<std::pair<double, double>> sweep_zoom(view::App& app) {
    std::vector<std::pair<double, double>> frames;
    while (true) {
        std::vector<double> times(repeats);
        std::ranges::generate(times, [&] { return draw_one(app); });
        const view::Viewport viewport = app.screen().stage_map().grids.at(0).viewport;
        frames.emplace_back(viewport.pitch(), median(times));
        const view::Camera closer = viewport.zoomed(viewport.area.centre(), 1.5);
        if (closer.zoom == viewport.camera.zoom) return frames;
        app.screen().actions().scene.state.cameras[""] = closer;
    }
}

/// The best of some sweeps at each zoom, since another program's burst can spoil a whole median.
std::vector<std::pair<double, double>> best_sweep(view::App& app) {
    auto best = sweep_zoom(app);
    for (int round = 1; round < sweeps; ++round) {
        app.screen().actions().scene.state.cameras.clear();
        const auto frames = sweep_zoom(app);
        for (std::size_t zoom = 0; zoom < best.size(); ++zoom)
            best[zoom].second = std::min(best[zoom].second, frames.at(zoom).second);
    }
    return best;
}

void time_frames(view::App& app) {
    run_to_end(app, options_for(1000, "bounds"));
    const auto small = best_sweep(app);
    run_to_end(app, options_for(100'000'000, "bounds"));
    const auto large = best_sweep(app);
    const double usual = small.front().second;
    fmt::print("\n{:<22}{:>18}{:>10}{:>8}\n", "frame", "pixels a thread", "ms", "ratio");
    for (const auto& [name, frames] : {std::pair{"1,000 threads", small}, std::pair{"100,000,000 threads", large}}) {
        for (const auto& [pitch, time] : frames)
            fmt::print("{:<22}{:>18.3g}{:>10.1f}{:>8.2f}\n", name, pitch, time, time / usual);
    }
    fmt::print("slowest frame at 100,000,000 threads: {:.2f} times the whole-grid frame at 1,000 (target: 2 at most)\n",
               std::ranges::max(large, {}, &std::pair<double, double>::second).second / usual);
}

void time_change(view::App& app, const char* name, const std::function<void(int)>& change) {
    view::Actions& act = app.screen().actions();
    std::vector<double> times, frames;
    for (int round = 0; round < repeats; ++round) {
        const double start = view::now();
        int drawn = 0;
        change(round);
        for (; act.session.is_busy(); ++drawn) {
            if (drawn > 0) act.work.ui.window.wait(0.2);
            draw_one(app);
        }
        times.push_back((view::now() - start) * 1000);
        frames.push_back(drawn);
    }
    fmt::print("{:<22}{:>10.1f} ms, in frame {:.0f}\n", name, median(times), median(frames));
}

void time_changes(view::App& app) {
    view::Actions& act = app.screen().actions();
    run_to_end(app, options_for(65'536, "all"));
    fmt::print("\nfrom a change at 65,536 threads, with all checks, to the end of the frame that shows it\n");
    time_change(app, "block order",
                [&](int round) { act.session.set_order({round % 2 == 0 ? OrderKind::Reverse : OrderKind::Forward}); });
    time_change(app, "threads per block", [&](int round) { act.what_if().set_block({round % 2 == 0 ? 128U : 256U}); });
}

} // namespace
} // namespace gridlens

int main() {
    using namespace gridlens;
    try {
        setenv("XDG_STATE_HOME", "/dev/null", 1); // The user's recent files stay as they are.
        view::App app(options_for(1000, "bounds"));
        fmt::print("{}, 1600 x 900, medians of {}; for frames, the best of {} medians\n",
                   app.screen().workspace().ui.window.gl_description(), repeats, sweeps);
        time_frames(app);
        time_changes(app);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "gridlens-frame-bench: %s\n", error.what());
        return 2;
    }
}
