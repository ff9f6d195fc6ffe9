#include "app/ui/actions.h"

#include "app/render/scene_export.h"
#include "app/session/new_program.h"
#include "app/session/user_state.h"
#include "app/ui/page_export.h"
#include "sim/text/file_kind.h"
#include "sim/text/words.h"
#include "sim/trace/format/trace_file.h"

#include <tuple>

namespace gridlens::view {

void Actions::apply_changes() {
    const auto on_view = [this] {
        return std::tuple(session.opened_count(), scene.trace(), scene.launch_number(), scene.side_count());
    };
    const auto seen = on_view();
    for (const ChangeQueue::Change& change : work.changes_.take()) {
        // A change names things by their numbers in the frame that asked for it, which mean nothing in another launch.
        if (on_view() != seen) return;
        ChangeTargets targets{*this, session, what_if()};
        work.attempt([&] { change(targets); });
        work.redraw_at(0);
    }
}

void Actions::open_program(const std::filesystem::path& path, const std::vector<std::string>& other_sources) {
    if (!work.attempt([&] { session.open(path, other_sources); })) return;
    work.message = {};
    work.tab.reset();
    work.next_step_at.reset();
    work.keeps_fit = true;
    work.document = 0;
    work.ui.focus.clear();
}

void Actions::create_program(const std::filesystem::path& path) {
    if (!can_be_new_program(path)) {
        std::error_code ignored;
        throw std::runtime_error(std::filesystem::exists(path, ignored)
                                     ? tr("{} exists already. Type another name.", path.filename().string())
                                     : tr("There is no folder {}. Check its name.", path.parent_path().string()));
    }
    save_file(path, new_program_text());
    write_setup(full_path(path), {}); // It would be that of an earlier file of this name.
    open(path);
    work.wants_edit = true;
}

void Actions::set_up(const ProgramSetup& setup) {
    work.message = {};
    work.attempt([&] { session.set_up(setup); });
    work.setup_outcome = std::exchange(work.message, {});
}

void Actions::open_dropped(const std::vector<std::string>& paths) {
    // Headers and data that came along are for the program to find.
    std::vector<std::string> sources;
    std::ranges::copy_if(paths, std::back_inserter(sources),
                         [](const std::string& path) { return is_source(file_kind(path)); });
    if (sources.empty()) return open(paths.front());
    open_program(sources.front(), {sources.begin() + 1, sources.end()});
}

void Actions::find_lessons() {
    work.lessons_ = command::find_lessons();
}

void Actions::set_language(const std::string& code) {
    choose_language(code);
    prefer_language(code);
    work.message = {};
    find_lessons();
    session.reword();
}

void Actions::turn_lesson(int by) {
    if (const command::Lesson* lesson = work.lesson_after(by)) open(lesson->path);
}

void Actions::save() {
    if (work.document >= session.documents.size()) return;
    Document& open = session.documents[work.document];
    const auto is_it = [&](const command::Lesson& lesson) {
        std::error_code ignored;
        return std::filesystem::equivalent(lesson.path, open.path(), ignored);
    };
    if (open.is_new() && can_be_new_program(open.path())) {
        work.attempt([&] { session.save_document_as(work.document, open.path()); });
        return;
    }
    // A lesson stays as it was for the next student; its edits go to a copy. So do those of a file
    // whose bytes could not all be read.
    if (!open.has_file() || !open.saved().is_whole || std::ranges::any_of(work.lessons(), is_it)) {
        work.wants_file = FileAction::SaveSource;
    } else if (open.is_edited() && work.attempt([&] { open.save_as(open.path()); })) {
        work.message = {};
    }
}

void Actions::write_file(FileAction action, const std::filesystem::path& path) {
    if (action == FileAction::SaveSource) {
        session.save_document_as(work.document, path);
    } else if (action == FileAction::SaveTrace || action == FileAction::ExportPage) {
        if (scene.trace()->ending.kind == EndKind::Running)
            throw std::runtime_error(tr("The program is still running. Wait for it, or stop it, and then save."));
        action == FileAction::SaveTrace ? save_trace(*scene.trace(), path) : export_session_page(session, path);
    } else {
        const PictureFormat format = action == FileAction::ExportPng   ? PictureFormat::Png
                                     : action == FileAction::ExportSvg ? PictureFormat::Svg
                                                                       : PictureFormat::Gif;
        scene.state.pointed = {};
        export_scene(scene, work.ui.fonts, &work.ui.renderer, {.format = format, .light_theme = work.light}, path);
    }
    work.message = {tr("Saved {}", path.string())};
}

void Actions::use_file(FileAction action, const std::filesystem::path& path) {
    work.message = {};
    if (action == FileAction::Open) {
        open(path);
    } else if (action == FileAction::New) {
        work.attempt([&] { create_program(path); });
    } else {
        work.attempt(
            [&] { action == FileAction::Compare ? session.compare_with_file(path) : write_file(action, path); });
    }
    work.file_outcome = work.message.is_error ? std::exchange(work.message, {}) : Banner{};
}

void Actions::toggle_play() {
    if (work.next_step_at || scene.step_count() == 0) return work.next_step_at.reset();
    scene.seek(scene.steps_done() == scene.step_count() ? 0 : scene.steps_done());
    work.next_step_at = now() + 0.4;
}

void Actions::step(int by) {
    work.next_step_at.reset();
    scene.step(by);
}

void Actions::seek(std::uint64_t steps) {
    work.next_step_at.reset();
    scene.seek(steps);
}

void Actions::present(bool on) {
    if (on == work.presenting) return;
    work.presenting = on;
    work.light = on || prefers_light_theme();
    scene.state.result_hidden = scene.state.result_hidden && on;
    work.tab.reset();
    work.ui.window.set_full_screen(on);
}

void Actions::shuffle() {
    const Order& order = session.request().block_order;
    session.set_order({OrderKind::Shuffle, order.kind == OrderKind::Shuffle ? order.seed + 1 : 1});
}

void Actions::compare_orders() {
    const bool on_gpu = session.request().device == DeviceKind::Cuda;
    session.compare(session.comparing() != CompareWith::Nothing ? CompareWith::Nothing
                    : on_gpu                                    ? CompareWith::OtherDevice
                                                                : CompareWith::OtherOrder);
}

void Actions::follow(const Selection& selection) {
    session.pin(selection);
    if (selection.kind == Selection::Kind::Line) work.wants_line = selection.line;
    if (selection.kind == Selection::Kind::Thread) work.wants_thread = selection.thread;
    if (selection.kind != Selection::Kind::Finding) return;
    const Finding& finding = scene.trace()->findings[selection.finding];
    scene.seek(Moment::end);
    work.wants_line = finding.where;
    if (!finding.threads.empty()) work.wants_thread = finding.threads.front();
}

} // namespace gridlens::view
