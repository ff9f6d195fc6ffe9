// The keys, and the help that lists them.
#include "app/ui/cost_panel.h"
#include "app/ui/panels.h"
#include "sim/describe/summary.h"
#include "sim/text/words.h"

namespace gridlens::view {
namespace {

void zoom_text(Workspace& work, float factor) {
    work.text_zoom = factor == 0 ? 1 : std::clamp(work.text_zoom * factor, 0.6F, 2.0F);
}

void handle_control_key(Actions& act, char32_t letter) {
    if (letter == 'o') act.work.wants_file = FileAction::Open;
    if (letter == 'n') act.work.wants_file = FileAction::New;
    if (letter == 'f') act.work.wants_find = true;
    if (letter == 's') act.save();
    if (letter == 'q') act.work.ui.window.close();
    if (letter == '+' || letter == '=') zoom_text(act.work, 1.1F);
    if (letter == '-') zoom_text(act.work, 1 / 1.1F);
    if (letter == '0') zoom_text(act.work, 0);
}

void next_thread(Actions& act, bool backwards) {
    if (!act.scene.view().has_grid()) return;
    const Launch& launch = act.scene.view().launch();
    const Selection& pinned = act.scene.state.pinned;
    const std::uint64_t total = thread_total(launch), size = launch.block.count();
    std::uint64_t flat = backwards ? total - 1 : 0;
    if (pinned.kind == Selection::Kind::Thread)
        flat = (pinned.thread.block * size + pinned.thread.thread + (backwards ? total - 1 : 1)) % total;
    act.follow(Selection::of_thread({flat / size, static_cast<std::uint32_t>(flat % size)}));
}

void next_colour(Scene& scene, bool can_count) {
    const auto count = std::ssize(colour_rules());
    do scene.state.colour = static_cast<ColourMode>((static_cast<int>(scene.state.colour) + 1) % count);
    while (!scene.view().supports(scene.state.colour) && !(can_count && colour_rule(scene.state.colour).needs_costs));
}

void next_finding(Actions& act) {
    const Selection& pinned = act.scene.state.pinned;
    const std::size_t count = act.scene.trace()->findings.size();
    if (count > 0)
        act.follow(Selection::of_finding(pinned.kind == Selection::Kind::Finding ? (pinned.finding + 1) % count : 0));
}

void resize(Actions& act, bool block, int by) {
    WhatIf what_if = act.what_if();
    Dim3 size = block ? what_if.block() : what_if.grid();
    size.x = static_cast<std::uint32_t>(std::max<std::int64_t>(std::int64_t{size.x} + by, 1));
    if (block) what_if.set_block(size);
    if (!block) what_if.set_grid(size);
}

void handle_what_if_key(Actions& act, const Keystroke& stroke, char32_t letter) {
    Session& session = act.session;
    const bool on_simulator = session.request().device == DeviceKind::Cpu;
    if (on_simulator && letter == 'f') session.set_order({});
    if (on_simulator && letter == 'r') session.set_order({OrderKind::Reverse});
    if (on_simulator && letter == 's') act.shuffle();
    if (letter == 'd' && session.gpus() != nullptr && !session.gpus()->names.empty())
        session.set_device(on_simulator ? DeviceKind::Cuda : DeviceKind::Cpu);
    if (letter == 'g') act.what_if().toggle_guards();
    if (letter == 'c') act.compare_orders();
    if (letter == 'u') act.what_if().reset();
    if (stroke.key == Key::Up || stroke.key == Key::Down) resize(act, stroke.shift, stroke.key == Key::Up ? 1 : -1);
}

void handle_launch_key(Actions& act, const Keystroke& stroke, char32_t letter) {
    Scene& scene = act.scene;
    if (handle_cost_key(act, stroke, letter)) return;
    if (letter == ' ') act.toggle_play();

    if (stroke.key == Key::Left || stroke.key == Key::Right) act.step(stroke.key == Key::Right ? 1 : -1);
    if (stroke.key == Key::Home || stroke.key == Key::End) act.seek(stroke.key == Key::End ? Moment::end : 0);
    if (stroke.key == Key::Tab) next_thread(act, stroke.shift);
    if (letter == 'w') scene.play_by_warp(!scene.moment().by_warp);
    if (letter == 'k') next_colour(scene, act.work.can_change());
    if (letter == 'n') next_finding(act);
    if (letter == '/') act.work.wants_go_to = true;
    if (letter == '+' || letter == '=' || letter == '-' || letter == '0')
        act.work.wants_zoom = letter == '0' ? 0 : letter == '-' ? 0.5 : 2;
    if (letter == '[' || letter == ']') act.session.show_launch(scene.launch_number() + (letter == ']' ? 1 : -1));
    if (letter == '{' || letter == '}') act.session.turn_other_launch(letter == '}' ? 1 : -1);
    if (const auto id = letter == 'j' ? scene.view().first_thread(ThreadState::Stopped) : std::nullopt)
        act.follow(Selection::of_thread(*id));
    if (act.work.can_change()) handle_what_if_key(act, stroke, letter);
}

void escape(Actions& act) {
    // A launch of a run that is still going can be looked at, and letting go of it must not end the run.
    const Trace* latest = act.session.latest();
    const bool is_looking = latest != nullptr && latest->ending.kind == EndKind::Running &&
                            act.scene.state.pinned.kind != Selection::Kind::None;
    if (act.session.busy_seconds() > 0.3 && !is_looking) return act.session.stop();
    if (!act.work.message.text.empty())
        act.work.message = {};
    else if (act.scene.state.pinned.kind != Selection::Kind::None)
        act.session.pin({});
    else
        act.present(false);
}

std::vector<std::pair<std::string, std::string>> key_table() {
    return {{tr("Space"), tr("Play or pause")},
            {"←  →", tr("Step back or on")},
            {tr("Home  End"), tr("The start or the end")},
            {"W", tr("Step by warp or by block")},
            {"F  R  S", tr("Forward, reverse, shuffle")},
            {"D", tr("Simulator or GPU")},
            {"C", tr("Compare two runs")},
            {"G", tr("Guards off or on")},
            {"↑  ↓", tr("More or fewer blocks")},
            {tr("Shift ↑  ↓"), tr("More or fewer threads")},
            {"U", tr("Undo the what-ifs")},
            {"H", tr("Hide or show the result")},
            {"E", tr("Edit the source")},
            {tr("Ctrl F"), tr("Find in the source")},
            {"A", tr("Arguments, files, -I and -D")},
            {"F5", tr("Run again")},
            {tr("Esc"), tr("Stop, unpin, or leave Present")},
            {tr("Tab"), tr("The next thread")},
            {"J", tr("The first stopped thread")},
            {"/", tr("Go to an element or a thread")},
            {"N", tr("The next finding")},
            {"+  −  0", tr("Zoom in, out, to the whole")},
            {"M", tr("Costs, or the grid again")},
            {"K", tr("The next colouring or cost page")},
            {"O", tr("Findings, output, timeline")},
            {"[  ]", tr("Previous or next launch")},
            {"{  }", tr("Compare with another launch")},
            {tr("PgUp  PgDn"), tr("Previous or next lesson")},
            {"L", tr("The list of lessons")},
            {"P  F11", tr("Present")},
            {"T", tr("Light or dark theme")},
            {tr("Ctrl +  −  0"), tr("Text size")},
            {tr("Ctrl N  O"), tr("New file, open")},
            {tr("Ctrl S"), tr("Save")},
            {tr("Ctrl Q"), tr("Quit")}};
}

} // namespace

void handle_keys(Actions& act) {
    for (const Keystroke& stroke : std::exchange(act.work.ui.input.keys, {})) {
        act.work.redraw_at(0);
        const char32_t typed = stroke.key == Key::Character ? stroke.character : 0;
        const char32_t letter = typed >= 'A' && typed <= 'Z' ? typed - 'A' + 'a' : typed;
        if (stroke.control) {
            handle_control_key(act, letter);
            continue;
        }
        if (stroke.key == Key::F5) act.session.run_afresh();
        if (stroke.key == Key::F11 || letter == 'p') act.present(!act.work.presenting);
        if (stroke.key == Key::F1 || letter == '?') act.work.wants_help = true;
        if (stroke.key == Key::Escape) escape(act);
        if (stroke.key == Key::PageUp || stroke.key == Key::PageDown)
            act.turn_lesson(stroke.key == Key::PageDown ? 1 : -1);
        if (letter == 't') act.work.toggle_theme();
        if (letter == 'a') act.work.wants_setup = true;
        if (letter == 'l') act.work.wants_lessons = true;
        if (letter == 'e') act.work.wants_edit = true;
        if (letter == 'h') act.scene.state.result_hidden = !act.scene.state.result_hidden;
        if (letter == 'o') act.work.turn_tab();
        if (act.work.has_launch()) handle_launch_key(act, stroke, letter);
    }
}

void draw_help(Workspace& work) {
    Ui& ui = work.ui;
    constexpr float row_height = 25, width = 780;
    const bool open_now = std::exchange(work.wants_help, false);
    const auto table = key_table();
    const std::size_t rows = (table.size() + 1) / 2;
    Popup help(ui, "help dialog", open_now,
               ui.screen().centred(std::min(width, ui.screen().w - 20), static_cast<float>(rows) * row_height + 90));
    if (!help) return;
    Rect area = help.flow.grown(-12, -8), line = area.cut_top(control_height, 16);
    ButtonRow row{ui, line, true};
    if (row.add("close help", tr("Close"), chosen_if(true))) help.close();
    if (row.add("larger", tr("Larger text"))) zoom_text(work, 1.1F);
    if (row.add("smaller", tr("Smaller text"))) zoom_text(work, 1 / 1.1F);
    if (row.add("theme", work.light ? tr("Dark theme") : tr("Light theme"))) work.toggle_theme();
    ui.canvas().text_in(line, tr("Keys"), heading_font, ui.theme().text);
    std::array columns{area.cut_left(area.w / 2), area};
    for (std::size_t number = 0; number < table.size(); ++number) {
        Rect entry = columns.at(number / rows).cut_top(row_height);
        ui.canvas().text_in(entry.cut_left(112), table[number].first, strong_font, ui.theme().accent);
        ui.canvas().text_in(entry, table[number].second, body_font, ui.theme().text);
    }
}

void draw_key_line(Workspace& work, Rect box) {
    Canvas& canvas = work.ui.canvas();
    const std::vector<std::pair<std::string, std::string>> keys{
        {"?", tr("all keys")},
        {tr("Esc"), tr("leave")},
        {"H", work.scene.state.result_hidden ? tr("show result") : tr("hide result")},
        {tr("Space"), tr("play")},
        {"← →", tr("step")},
        {"F R S", tr("order")},
        {"C", tr("compare")},
        {"G", tr("guard")},
        {tr("Tab"), tr("thread")},
        {"O", tr("output")},
        {tr("PgDn"), tr("next lesson")},
        {"L", tr("lessons")}};
    for (const auto& [key, meaning] : keys) {
        if (canvas.width(key + "  " + meaning, strong_font) > box.w) return;
        box.cut_left(canvas.text(box.left_middle(), key, strong_font, work.ui.theme().accent), 6);
        box.cut_left(canvas.text(box.left_middle(), meaning, body_font, work.ui.theme().muted), 18);
    }
}

} // namespace gridlens::view
