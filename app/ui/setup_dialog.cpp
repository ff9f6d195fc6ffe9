#include "app/ui/setup_dialog.h"

#include "app/options/shell_words.h"
#include "app/ui/actions.h"
#include "sim/text/words.h"

namespace gridlens::view {
namespace {

struct SetupField {
    const char *name, *label, *hint;
    std::vector<std::string> ProgramSetup::* words;
    const char* flag; ///< A habit from the command line, which is dropped.
    bool has_paths;
};

constexpr std::array setup_fields{
    SetupField{"setup arguments", tr_later("Arguments"), tr_later("What follows the program's name in a terminal"),
               &ProgramSetup::arguments, "", false},
    SetupField{"setup sources", tr_later("More source files"), tr_later("Such as kernels.cu util.cpp"),
               &ProgramSetup::other_sources, "", true},
    SetupField{"setup folders", tr_later("Include folders (-I)"), tr_later("Such as ../include"),
               &ProgramSetup::include_folders, "-I", true},
    SetupField{"setup macros", tr_later("Macros (-D)"), tr_later("Such as DEBUG N=64"), &ProgramSetup::defines, "-D",
               false}};

std::filesystem::path program_home(const Session& session) {
    return session.documents.at(0).path().parent_path();
}

std::string field_text_of(const Session& session, const SetupField& field) {
    std::vector<std::string> words = session.setup().*field.words;
    for (std::string& word : words) {
        const std::string near = std::filesystem::path(word).lexically_proximate(program_home(session));
        if (field.has_paths && near.size() < word.size()) word = near;
    }
    return command::join_shell_words(words);
}

std::vector<std::string> field_words_of(const Session& session, const SetupField& field, const std::string& text) {
    const std::string_view flag = field.flag;
    std::vector<std::string> words;
    for (std::string word : command::split_shell_words(text)) {
        if (word.starts_with(flag)) word.erase(0, flag.size());
        if (word.empty() && field.words != &ProgramSetup::arguments) continue;
        words.push_back(field.has_paths ? typed_path(program_home(session), word).string() : word);
    }
    return words;
}

} // namespace

std::string setup_summary(const Session& session) {
    std::vector<std::string> parts;
    for (const SetupField& field : setup_fields) {
        const std::string text = field_text_of(session, field);
        if (!text.empty()) parts.push_back(joined({field.flag, text}, " "));
    }
    if (!session.request().program_arguments.empty()) parts[0] = tr("Arguments: {}", parts[0]);
    return joined(parts, "  ·  ");
}

void draw_argument_prompt(Workspace& work, Rect& flow) {
    Ui& ui = work.ui;
    const std::string name = "arguments", given = field_text_of(work.session, setup_fields[0]);
    Rect line = flow.cut_top(control_height, 12);
    line.w = std::min(line.w, 560.0F);
    ButtonRow{ui, line}.caption(tr("Arguments"));
    const bool clicked = ButtonRow{ui, line, true, 8}.add("run with arguments", tr("Run"), chosen_if(true));
    const std::optional<std::string> typed = text_field(ui, name, line, given);
    // A click on Run hands in the field's text too, since it is a click elsewhere.
    if (typed) {
        work.attempt([&] {
            ProgramSetup setup = work.session.setup();
            setup.arguments = command::split_shell_words(*typed);
            work.ask(&Session::set_up, setup);
        });
    } else if (clicked) {
        work.ask(&Session::run_afresh);
    }
}

void SetupDialog::begin(Workspace& work) {
    for (std::size_t number = 0; number < setup_fields.size(); ++number)
        texts_[number] = field_text_of(work.session, setup_fields[number]);
    problem_.clear();
    focus_field(work.ui, setup_fields[0].name, texts_[0]);
}

/// Says whether Enter was pressed.
bool SetupDialog::draw_fields(Workspace& work, Rect& flow) {
    Ui& ui = work.ui;
    const bool entered = ui.take_key(Key::Enter);
    const bool goes_back = std::ranges::any_of(ui.input.keys, &Keystroke::shift), moves = ui.take_key(Key::Tab);
    std::size_t next = 0;
    for (std::size_t number = 0; number < setup_fields.size(); ++number) {
        const SetupField& field = setup_fields[number];
        Rect words = flow.cut_top(22, 2);
        words.cut_left(ui.canvas().text_in(words, tr(field.label), strong_font, ui.theme().text), 12);
        ui.canvas().text_in(words, tr(field.hint), small_font, ui.theme().muted);
        const bool was_focused = ui.focus == field.name;
        text_field(ui, field.name, flow.cut_top(control_height, 12), texts_[number]);
        if (!was_focused) continue;
        texts_[number] = ui.field_text.text();
        next = (number + (goes_back ? setup_fields.size() - 1 : 1)) % setup_fields.size();
    }
    if (moves) focus_field(ui, setup_fields[next].name, texts_[next]);
    return entered;
}

void SetupDialog::accept(Workspace& work) {
    ProgramSetup setup;
    try {
        for (std::size_t number = 0; number < setup_fields.size(); ++number)
            setup.*setup_fields[number].words = field_words_of(work.session, setup_fields[number], texts_[number]);
    } catch (const command::UsageError& error) {
        problem_ = error.what();
        return;
    }
    work.ask(&Actions::set_up, setup);
}

void SetupDialog::draw(Workspace& work) {
    Ui& ui = work.ui;
    const bool open_now = std::exchange(work.wants_setup, false) && work.session.can_run();
    const std::optional<Banner> outcome = std::exchange(work.setup_outcome, {});
    if (open_now) begin(work);
    Popup dialog(ui, "setup dialog", open_now, ui.screen().centred(std::min(ui.screen().w - 40, 680.0F), 446));
    if (!dialog) return;
    if (!work.session.can_run() || (outcome && !outcome->is_error)) return dialog.close();
    if (outcome) problem_ = outcome->text;
    Rect area = dialog.flow.grown(-10);
    ui.canvas().text_in(area.cut_top(28, 8), tr("How to build and run {}", work.session.title()), heading_font,
                        ui.theme().text);
    Rect line = area.cut_bottom(control_height, 4);
    const bool entered = draw_fields(work, area);
    ui.canvas().paragraph(area,
                          problem_.empty() ? tr("Paths start from the file's folder. Put quotes around one with a "
                                                "space. All of this is remembered for the file.")
                                           : problem_,
                          small_font, problem_.empty() ? ui.theme().muted : ui.theme().fault, 3);
    ButtonRow row{ui, line, true, 8};
    if (row.add("cancel setup", tr("Cancel"))) dialog.close();
    if (row.add("accept setup", tr("Run"), chosen_if(true)) || entered) accept(work);
}

} // namespace gridlens::view
