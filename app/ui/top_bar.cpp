#include "app/options/values.h"
#include "app/ui/panels.h"
#include "sim/describe/summary.h"
#include "sim/text/file_kind.h"
#include "sim/text/words.h"

namespace gridlens::view {
namespace {

void draw_devices(Workspace& work, ButtonRow& row) {
    const Session& session = work.session;
    const process::GpuStatus* gpus = session.gpus();
    const bool on_gpu = session.request().device == DeviceKind::Cuda, has_gpu = gpus != nullptr && !gpus->names.empty();
    if (row.add("simulator", tr("Simulator"), chosen_if(!on_gpu)) && on_gpu)
        work.ask(&Session::set_device, DeviceKind::Cpu);
    const std::string label = has_gpu ? tr("GPU") : gpus == nullptr ? tr("GPU: looking…") : tr("GPU: none found");
    const bool clicked = row.add("gpu", label, chosen_if(on_gpu, has_gpu ? joined(gpus->names, "\n") : ""));
    const bool is_only = has_gpu && gpus->names.size() == 1;
    if (clicked && is_only) work.ask(&Session::set_device, DeviceKind::Cuda);
    Popup menu(work.ui, "gpu menu", clicked && !is_only, below(row.last, 420));
    if (!menu) return;
    if (gpus == nullptr) return menu.note(tr("Asking the driver for a GPU…"));
    if (!has_gpu) {
        menu.note(gpus->problem);
        menu.note(gpus->next_step);
        return menu.note(tr("Everything else works on the simulator."));
    }
    for (std::uint32_t number = 0; number < gpus->names.size(); ++number) {
        if (!menu.item(fmt::format("gpu {}", number), gpus->names[number],
                       on_gpu && session.request().device_number == number))
            continue;
        work.ask(&Session::set_device, DeviceKind::Cuda);
        work.ask([](Session& changed, std::uint32_t gpu) { changed.change().device_number = gpu; }, number);
    }
}

void draw_replay(Workspace& work, ButtonRow& row) {
    if (!work.has_launch() || work.session.is_stale() || work.scene.view().playback().block_count() == 0) return;
    const std::string tip = work.session.can_run()
                                ? tr("Run the blocks on the simulator in the order that the GPU took")
                                : tr("Compile and run the source inside this trace, in its recorded block order");
    if (row.add("replay", tr("Replay on the simulator"), {.tip = tip})) work.ask(&Session::replay_on_simulator);
}

void draw_order_menu(Workspace& work, Rect button, bool open_now) {
    constexpr std::uint64_t most_dragged = 128, most_typed = 32, columns = 8;
    Popup menu(work.ui, "order menu", open_now, below(button, 440));
    if (!menu) return;
    const Playback& playback = work.scene.view().playback();
    const std::uint64_t count = std::min(playback.block_count(), most_dragged), rows = (count + columns - 1) / columns;
    if (count <= most_block_chips) {
        menu.note(tr("Drag the blocks beside the Play button into any order, or type their numbers here."));
    } else {
        menu.note(count == playback.block_count()
                      ? tr("Drag the blocks into any order, or type the numbers of those that are to run first.")
                      : tr("Drag these first {} blocks, or type the numbers of any that are to run first. The rest "
                           "follow in forward order.",
                           count));
        draw_block_chips(work, menu.flow.cut_top(static_cast<float>(rows) * 26 - 4, 10).grown(-10, 0), count, columns);
    }
    std::vector<std::string> listed;
    while (listed.size() < std::min(count, most_typed))
        listed.push_back(std::to_string(playback.block_at(listed.size())));
    if (open_now) focus_field(work.ui, "order list", joined(listed, ","));
    const Rect field = menu.flow.cut_top(control_height, 6).grown(-10, 0);
    if (const std::optional<std::string> typed =
            text_field(work.ui, "order list", field, joined(listed, ","), {.needs_enter = true})) {
        work.attempt([&] { work.ask(&Session::set_order, command::parse_order(*typed)); });
        menu.close();
    }
}

void draw_orders(Workspace& work, ButtonRow& row) {
    const Session& session = work.session;
    if (session.request().device == DeviceKind::Cuda) {
        row.caption(tr("Block order: the GPU's own"));
        return draw_replay(work, row);
    }
    const OrderKind kind = order_of(session.request(), work.scene.launch_number()).kind;
    row.caption(tr("Block order"));
    if (row.add("forward", tr("Forward"), chosen_if(kind == OrderKind::Forward)))
        work.ask(&Session::set_order, Order{});
    if (row.add("reverse", tr("Reverse"), chosen_if(kind == OrderKind::Reverse)))
        work.ask(&Session::set_order, Order{OrderKind::Reverse});
    if (row.add("shuffle", tr("Shuffle"), chosen_if(kind == OrderKind::Shuffle, tr("Click again for another order"))))
        work.ask(&Actions::shuffle);
    if (!work.has_launch()) return;
    const bool open_now = row.add("by hand", tr("By hand"), chosen_if(kind == OrderKind::Listed));
    draw_order_menu(work, row.last, open_now);
}

void draw_compare(Workspace& work, ButtonRow& row) {
    const Session& session = work.session;
    const bool is_comparing = session.comparing() != CompareWith::Nothing;
    const bool clicked =
        row.add("compare", tr("Compare"), chosen_if(is_comparing, is_comparing ? tr("Stop comparing") : ""));
    if (clicked && is_comparing) work.ask(&Session::compare, CompareWith::Nothing);
    Popup menu(work.ui, "compare menu", clicked && !is_comparing, below(row.last, 340));
    if (!menu) return;
    if (session.exercise() != nullptr && session.exercise()->expected() &&
        menu.item("compare reference", tr("This run, and the expected result")))
        work.ask(&Session::compare_with_reference);
    if (session.can_run()) {
        const bool has_gpu = session.gpus() != nullptr && !session.gpus()->names.empty();
        const bool is_plain = order_of(session.request(), work.scene.launch_number()).kind <= OrderKind::Reverse;
        if (session.request().device == DeviceKind::Cpu &&
            menu.item("compare orders", is_plain ? tr("Forward and reverse order") : tr("This order and forward order"),
                      false, "C")) {
            work.ask(&Session::compare, CompareWith::OtherOrder);
        }
        if (has_gpu && menu.item("compare devices", tr("Simulator and GPU")))
            work.ask(&Session::compare, CompareWith::OtherDevice);
        if (session.has_run_before_edit() && menu.item("compare edit", tr("Before and after the last edit"))) {
            work.ask(&Session::compare_with_before_edit);
        }
        if (menu.item("compare kept", tr("This run, and the next change")))
            work.ask(&Session::compare, CompareWith::KeptRun);
    }
    const std::uint32_t shown = work.scene.launch_number();
    const std::size_t launches = work.scene.trace()->launches.size();
    if (launches > 1 && menu.item("compare launches", tr("This launch, and another of this run"), false, "{  }")) {
        work.ask(&Session::compare_with_launch, shown + 1 < launches ? shown + 1 : shown - 1);
        work.tab = Tab::Launches;
    }
    if (menu.item("compare file", tr("This run, and a saved trace…"))) work.wants_file = FileAction::Compare;
}

void draw_export(Workspace& work, ButtonRow& row) {
    const bool open_now = row.add("export", tr("Export…"));
    Popup menu(work.ui, "export menu", open_now, below(row.last, 320));
    if (!menu) return;
    if (menu.item("export png", tr("This view as a picture"), false, "PNG")) work.wants_file = FileAction::ExportPng;
    if (menu.item("export svg", tr("This view as a drawing"), false, "SVG")) work.wants_file = FileAction::ExportSvg;
    if (menu.item("export gif", tr("Playback as an animation"), false, "GIF")) work.wants_file = FileAction::ExportGif;
    if (menu.item("export page", tr("A page for any browser"), false, "HTML")) work.wants_file = FileAction::ExportPage;
    if (menu.item("export trace", tr("The whole run, to hand out"), false, usual_extension(FileKind::Trace)))
        work.wants_file = FileAction::SaveTrace;
}

void draw_languages(Workspace& work, ButtonRow& row) {
    const std::string current = current_language();
    // TRANSLATORS: The button of the language menu: your own language, in two letters or characters.
    const bool open_now = row.add("language", tr("EN"), {.tip = "Language · Idioma · Langue · 语言"});
    Popup menu(work.ui, "language menu", open_now, below(row.last, 240));
    if (!menu) return;
    for (const HumanLanguage& language : offered_languages()) {
        if (menu.item("language " + language.code, language.name, language.code == current))
            work.ask(&Actions::set_language, language.code);
    }
    menu.note(tr("All but English are model-translated."));
}

} // namespace

void draw_top_bar(Workspace& work, Rect box, float middle) {
    Ui& ui = work.ui;
    const Session& session = work.session;
    ui.canvas().fill(box, ui.theme().panel);
    Rect line = box.centred(box.w - 2 * panel_gap, control_height);
    ButtonRow right{ui, line, true, 8};
    if (right.add("help", "?", {.tip = tr("Keys, theme and text size")})) work.wants_help = true;
    draw_languages(work, right);
    if (work.has_launch()) draw_export(work, right);
    if (right.add("present", tr("Present"), {.tip = tr("Full screen, light and large, for a projector")}))
        work.ask(&Actions::present, true);
    if (work.has_launch()) draw_compare(work, right);

    // The switches start above the stage if there is room, and otherwise as far left as they must.
    float switches_width = 70;
    for (const std::string& label :
         {tr("Simulator"), tr("GPU: none found"), tr("Forward"), tr("Reverse"), tr("Shuffle"), tr("By hand")}) {
        switches_width += button_width(ui, label) + 4;
    }
    switches_width += ui.canvas().width(tr("Block order"), body_font);
    // The file's name says more than this caption does.
    constexpr float room_for_name = 370;
    const float caption_width = ui.canvas().width(tr("Run on"), body_font);
    const bool has_caption = line.w - switches_width - caption_width >= room_for_name;
    if (has_caption) switches_width += caption_width;
    Rect start = line.cut_left(std::clamp(line.w - switches_width, 200.0F, std::max(middle - line.x, 200.0F)));
    ButtonRow left{ui, start, false, 8};
    if (left.add("lessons", tr("Lessons"))) work.wants_lessons = true;
    if (left.add("open", tr("Open…"))) work.wants_file = FileAction::Open;
    const bool is_edited = std::ranges::any_of(session.documents, &Document::is_edited);
    ui.canvas().text_in(start.grown(-8, 0), session.title() + (is_edited ? " •" : ""), {Face::Strong, 16},
                        ui.theme().text);

    ButtonRow switches{ui, line, false, 4};
    if (session.can_run()) {
        if (has_caption) switches.caption(tr("Run on"));
        draw_devices(work, switches);
        line.cut_left(22);
        draw_orders(work, switches);
    } else if (session.latest() != nullptr) {
        switches.caption(tr("A saved run: {}", run_name(*session.latest(), work.scene.launch_number())));
        draw_replay(work, switches);
    }
}

} // namespace gridlens::view
