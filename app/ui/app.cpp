#include "app/ui/app.h"

#include "sim/os/replace_file.h"

#include <fmt/core.h>

namespace gridlens::view {
namespace {

/// What one panel changes, another may show a frame later, and a menu is measured before it is drawn.
constexpr int settling_frames = 2;

} // namespace

App::App(const command::Options& options)
    : window_(static_cast<int>(options.view.width), static_cast<int>(options.view.height)) {
    if (const char* file = std::getenv("GRIDLENS_DESCRIBE")) description_file_ = file;
    ui_.keep_description = !description_file_.empty();
    screen_.open(options);
}

void App::draw_frame() {
    if (screen_.build_frame()) settling_ = settling_frames;
    ui_.paint();
}

void App::write_description() {
    const bool is_settled =
        !session_.is_busy() && !window_.has_events() && screen_.workspace().frame_due == 1e300 && settling_ == 0;
    replace_file(description_file_,
                 fmt::format("frame\t{}\t{}\n{}", frames_, is_settled ? "settled" : "changing", ui_.description()),
                 Durability::Disposable);
}

void App::run() {
    while (!window_.should_close()) {
        window_.wait(settling_ > 0 ? 0 : std::min(screen_.workspace().frame_due, session_.next_poll()) - now());
        const bool has_input = window_.has_events();
        const bool has_news = session_.poll();
        if (!has_input && !has_news && settling_ == 0 && now() < screen_.workspace().frame_due) continue;
        settling_ = has_input || has_news ? settling_frames : std::max(settling_ - 1, 0);
        draw_frame();
        window_.show_frame();
        ++frames_;
        if (ui_.keep_description) write_description();
    }
}

} // namespace gridlens::view
