#include "app/ui/panels.h"
#include "sim/text/words.h"

namespace gridlens::view {
namespace {

struct Choice {
    std::string name, label;
};

/// Returns the name of the button that was clicked.
std::string notice(Ui& ui, Rect& area, const std::string& text, bool is_error, const std::vector<Choice>& choices) {
    Canvas& canvas = ui.canvas();
    float buttons = 0;
    for (const Choice& choice : choices) buttons += button_width(ui, choice.label) + 6;
    constexpr std::size_t most_lines = 4;
    const float width = area.w - buttons - 28;
    const float height = static_cast<float>(std::min(canvas.wrap(text, body_font, width).size(), most_lines)) *
                         canvas.line_height(body_font);
    const Rect box = area.cut_top(height + 20, 8);
    canvas.add(Shape{box, is_error ? ui.theme().fault_soft : ui.theme().accent_soft, ui.theme().fault, 7,
                     is_error ? 1.0F : 0});
    Rect words{box.x + 14, box.y + 10, width, height};
    canvas.paragraph(words, text, body_font, ui.theme().text, most_lines);
    Rect line{box.right() - buttons, box.centre().y - 14, buttons, 28};
    ButtonRow row{ui, line};
    std::string chosen;
    for (const Choice& choice : choices) {
        if (row.add(choice.name, choice.label)) chosen = choice.name;
    }
    return chosen;
}

void draw_document_notice(Workspace& work, Rect& area, std::size_t number) {
    const Document& document = work.session.documents[number];
    const std::string name = document.path().filename();
    const std::string text = document.is_in_conflict()
                                 ? tr("Another program changed {} while you had unsaved edits.", name)
                                 : tr("Your unsaved edits of {} were brought back.", name);
    const std::string chosen =
        notice(work.ui, area, text, false, {{"keep edits", tr("Keep my edits")}, {"use file", tr("Use the file")}});
    if (chosen == "keep edits")
        work.ask([](Session& session, std::size_t at) { session.documents.at(at).keep_edits(); }, number);
    if (chosen == "use file")
        work.ask([](Session& session, std::size_t at) { session.documents.at(at).discard_edits(); }, number);
}

void offer_missing_parts(Workspace& work, Rect& area) {
    const std::vector<command::MissingPart>& parts = work.session.missing_parts();
    const std::filesystem::path home = work.session.documents.at(0).path().parent_path();
    std::vector<std::string> offers;
    for (const command::MissingPart& part : parts) {
        const std::string path = part.supplier.lexically_proximate(home);
        offers.push_back(!part.is_header ? tr("{} is defined in {}.", part.name, path)
                         : path == "."   ? tr("{} is in this file's own folder.", part.name)
                                         : tr("{} is in the folder {}.", part.name, path));
    }
    const std::string label = parts.front().is_header ? trn("Use that folder", "Use those folders", parts.size())
                                                      : trn("Add that file", "Add those files", parts.size());
    if (!notice(work.ui, area, sentences(offers), false, {{"supply", label}}).empty())
        work.ask(&Session::supply_missing_parts);
}

} // namespace

void draw_notices(Workspace& work, Rect& area) {
    const Session& session = work.session;
    const auto asks = std::ranges::find_if(
        session.documents, [](const Document& one) { return one.is_in_conflict() || one.is_restored(); });
    if (asks != session.documents.end()) draw_document_notice(work, area, asks - session.documents.begin());
    if (std::ranges::any_of(session.documents, &Document::draft_failed)) {
        notice(work.ui, area, tr("No copy of your edits could be kept against a crash. Save them soon."), true, {});
    }
    if (session.can_run() && session.documents[0].is_new() && !session.documents[0].is_edited() &&
        !notice(work.ui, area, tr("There is no file {} yet. This is a program to start from.", session.title()), false,
                {{"create file", tr("Create the file")}})
             .empty()) {
        work.ask(&Actions::save);
    }
    if (!session.missing_parts().empty()) offer_missing_parts(work, area);
    if (!work.message.text.empty() &&
        !notice(work.ui, area, work.message.text, work.message.is_error, {{"dismiss", tr("OK")}}).empty()) {
        work.message = {};
    }
    const Trace* trace = session.latest();
    if (!work.has_launch() || session.is_busy() || trace->ending.kind == EndKind::CouldNotStart) return;
    if (trace->ending.kind != EndKind::Finished && !trace->ending.message.empty()) {
        const std::vector<Choice> again{{"run again", tr("Run again")}};
        const bool is_error = trace->ending.kind != EndKind::Stopped;
        if (!notice(work.ui, area, trace->ending.message, is_error, session.can_run() ? again : std::vector<Choice>{})
                 .empty()) {
            work.ask(&Session::run_afresh);
        }
    }
    if (work.scene.view().launch().blocks.empty() && session.missing_detail() &&
        !notice(work.ui, area, tr("Only this launch's totals were kept."), false,
                {{"record launch", tr("Run again and record it")}})
             .empty()) {
        work.ask(&Session::record_missing_detail);
    }
    const Trace* other = session.other_run();
    if (other != nullptr && work.scene.side_count() < 2) {
        notice(work.ui, area,
               sentences({tr("The other run has no such launch to compare with."), other->ending.message}), true, {});
    }
}

} // namespace gridlens::view
