#include "app/session/user_state.h"
#include "app/ui/panels.h"
#include "sim/text/file_kind.h"
#include "sim/text/words.h"

namespace gridlens::view {
namespace {

namespace fs = std::filesystem;

const std::string path_field = "file path";

FileKind kind_for(FileAction action) {
    using enum FileKind;
    return std::array{Other, Trace, Cuda, Trace, Png, Svg, Gif, Html, Cuda}.at(static_cast<std::size_t>(action));
}

std::string extension_of(FileAction action) {
    return std::string(usual_extension(kind_for(action)));
}

std::string title_of(FileAction action) {
    return std::array{
        tr("Open a program or a saved trace"), tr("Compare with a saved trace"),  tr("Save your version as"),
        tr("Save the run as a trace"),         tr("Export a PNG picture"),        tr("Export an SVG drawing"),
        tr("Export a GIF animation"),          tr("Export a page for a browser"), tr("Start a new program")}
        .at(static_cast<std::size_t>(action));
}

bool is_listed(const fs::path& file, FileAction action) {
    const FileKind kind = file_kind(file);
    if (action != FileAction::Open) return kind == kind_for(action);
    return is_source(kind) || is_guest(kind) || kind == FileKind::Header || kind == FileKind::Trace;
}

} // namespace

void FileDialog::begin(Workspace& work, FileAction action) {
    action_ = action;
    recent_ = is_saving() ? std::vector<fs::path>{} : recent_files();
    std::erase_if(recent_, [&](const fs::path& path) { return !is_listed(path, action); });
    name_ = is_saving() ? fs::path(work.session.title()).stem().string() + extension_of(action) : "";
    if (action == FileAction::New) name_ = "kernel.cu";
    std::error_code ignored;
    const bool is_own_file = work.session.can_run() && !work.session.lesson;
    enter_folder(work, is_own_file       ? work.session.documents[0].path().parent_path()
                       : folder_.empty() ? fs::current_path(ignored)
                                         : folder_);
}

void FileDialog::enter_folder(Workspace& work, const fs::path& folder) {
    constexpr std::size_t most_entries = 2000;
    folder_ = (folder / "").lexically_normal();
    to_replace_.clear();
    entries_.clear();
    std::error_code error, ignored;
    for (fs::directory_iterator at(folder_, error);
         !error && at != fs::directory_iterator() && entries_.size() < most_entries; at.increment(error)) {
        const std::string name = at->path().filename();
        if (name.starts_with('.')) continue;
        if (at->is_directory(ignored))
            entries_.push_back(name + '/');
        else if (is_listed(name, action_))
            entries_.push_back(name);
    }
    problem_ = error ? tr("Cannot read this folder: {}.", error.message()) : "";
    std::ranges::sort(entries_, {}, [](const std::string& name) { return std::pair(!name.ends_with('/'), name); });
    if (folder_ != "/") entries_.insert(entries_.begin(), "../");
    is_new_list_ = true;
    focus_field(work.ui, path_field, name_);
}

void FileDialog::accept(Workspace& work, const std::string& typed) {
    fs::path path = typed_path(folder_, typed);
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) return enter_folder(work, path);
    const bool has_own_kind = action_ == FileAction::SaveSource && path.has_extension();
    if (is_saving() && !has_own_kind && file_kind(path) != kind_for(action_)) path += extension_of(action_);
    focus_field(work.ui, path_field, typed);
    if (is_saving() && action_ != FileAction::New && fs::exists(path, ignored) && path != to_replace_) {
        to_replace_ = path;
        problem_ = tr("{} exists already. Replace it, or type another name.", path.filename().string());
        return;
    }
    work.ask(&Actions::use_file, action_, path);
}

std::optional<std::string> FileDialog::draw_entries(Workspace& work, Rect box) {
    Ui& ui = work.ui;
    Canvas& outer = ui.canvas();
    outer.fill(box, ui.theme().background, 6);
    PanelArea region(ui, "file list", box, {6, 6});
    if (std::exchange(is_new_list_, false)) region.scroll_to(region.flow.y);
    std::optional<std::string> chosen;
    const auto row = [&](const std::string& name, const std::string& label, const std::string& hint,
                         const std::string& target) {
        Rect line = region.flow.cut_top(28);
        line.w -= 6;
        if (line.within(box).empty()) return;
        const Pointer pointer = ui.pointer(name, line);
        if (pointer.hovered) ui.canvas().fill(line, ui.theme().control, 5);
        line = line.grown(-8, 0);
        line.cut_left(
            ui.canvas().text_in(line, label, body_font, label.ends_with('/') ? ui.theme().accent : ui.theme().text),
            14);
        ui.canvas().text_in(line, hint, small_font, ui.theme().muted);
        if (pointer.released) chosen = target;
    };
    const auto title = [&](const std::string& text) {
        ui.canvas().text_in(region.flow.cut_top(28).grown(-8, 0), text, small_font, ui.theme().muted);
    };
    if (!recent_.empty()) title(tr("Recent"));
    for (std::size_t number = 0; number < recent_.size(); ++number) {
        row(fmt::format("recent {}", number), recent_[number].filename(), recent_[number].parent_path(),
            recent_[number]);
    }
    title(folder_);
    for (std::size_t number = 0; number < entries_.size(); ++number) {
        row(fmt::format("entry {}", number), entries_[number], entries_[number] == "../" ? tr("the folder above") : "",
            entries_[number]);
    }
    return chosen;
}

void FileDialog::draw(Workspace& work) {
    Ui& ui = work.ui;
    const std::optional<FileAction> wanted = std::exchange(work.wants_file, {});
    const std::optional<Banner> outcome = std::exchange(work.file_outcome, {});
    if (wanted) begin(work, *wanted);
    Popup dialog(ui, "file dialog", wanted.has_value(),
                 ui.screen().centred(std::min(ui.screen().w - 40, 680.0F), std::min(ui.screen().h - 40, 540.0F)));
    if (!dialog) return;
    if (outcome && !outcome->is_error) return dialog.close();
    if (outcome) problem_ = outcome->text;
    const bool needs_launch = action_ != FileAction::Open && kind_for(action_) != FileKind::Cuda;
    if (needs_launch && !work.has_launch()) return dialog.close();
    Rect area = dialog.flow.grown(-10);
    Rect heading = area.cut_top(30, 8);
    if (action_ == FileAction::Open && ButtonRow{ui, heading, true}.add("new file", tr("New file…")))
        begin(work, FileAction::New);
    ui.canvas().text_in(heading, title_of(action_), heading_font, ui.theme().text);
    Rect line = area.cut_bottom(control_height, 8);
    if (!problem_.empty()) {
        Rect words = area.cut_bottom(3 * ui.canvas().line_height(small_font), 6);
        ui.canvas().paragraph(words, problem_, small_font, ui.theme().fault, 3);
    }
    const std::optional<std::string> clicked = draw_entries(work, area);
    ButtonRow row{ui, line, true, 8};
    if (row.add("cancel", tr("Cancel"))) dialog.close();
    const bool confirmed = row.add("accept",
                                   !is_saving()                 ? tr("Open")
                                   : action_ == FileAction::New ? tr("Create")
                                   : to_replace_.empty()        ? tr("Save")
                                                                : tr("Replace"),
                                   chosen_if(true));
    if (ui.focus != path_field) focus_field(ui, path_field, name_);
    std::optional<std::string> typed = text_field(ui, path_field, line, name_, {.needs_enter = true});
    if (confirmed) typed = ui.field_text.text();
    if (clicked) {
        to_replace_.clear(); // A second click must not count as the answer.
        typed = clicked;
    }
    if (typed) accept(work, *typed);
}

} // namespace gridlens::view
