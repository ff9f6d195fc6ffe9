#include "app/ui/cost_panel.h"
#include "app/ui/encoding_menu.h"
#include "app/ui/panels.h"
#include "sim/text/tokens.h"
#include "sim/text/words.h"

#include <cmath>

namespace gridlens::view {
namespace {

constexpr Font number_font{Face::Code, 12.5};

std::string file_name(const Session& session, std::size_t file) {
    const Document* document = session.document_of(file);
    return (document != nullptr ? document->path() : std::filesystem::path(session.latest()->program.files[file].path))
        .filename();
}

/// The first line after the kernel's opening brace, or the brace's own if the body starts there.
std::uint32_t body_line(std::string_view text, const Kernel& kernel) {
    std::uint32_t line = 1;
    for (bool is_open = false; !text.empty() && line < kernel.last_line;) {
        const SourceToken token = first_cpp_token(text);
        if (is_open && token.kind != TokenKind::Space) break;
        is_open = is_open || (line >= kernel.where.line && token.text == "{");
        line += std::ranges::count(token.text, '\n');
        text.remove_prefix(token.text.size());
    }
    return line;
}

} // namespace

struct SourcePanel::Shown {
    const std::string& text;
    const Document* document; ///< Null for a file in a saved trace.
    const Launch* launch;     ///< Null unless it ran this very text.
    bool is_current;          ///< The scene's trace is of this text.
};

void SourcePanel::follow_launch(Workspace& work) {
    const Program* program = work.has_launch() ? &work.scene.trace()->program : nullptr;
    const Kernel* kernel = program == nullptr ? nullptr : &program->kernels.at(work.scene.view().launch().kernel);
    const std::tuple now_shown{work.session.opened_count(), kernel == nullptr ? "" : kernel->name, work.presenting};
    if (std::get<0>(now_shown) != std::get<0>(followed_)) {
        is_editing_ = false;
        file_ = 0;
        kernel_.reset();
        find_.close();
        kernel_line_ = work.session.lesson ? work.session.lesson->comment_lines + 1 : 1;
        top_line_ = kernel_line_;
    }
    if (kernel != nullptr && kernel->where.line > 0 && (now_shown != followed_ || program != followed_program_)) {
        const std::uint32_t file = kernel->where.file, first = kernel->where.line;
        KernelLines lines{file, first, first, body_line(program->files.at(file).text, *kernel), kernel->last_line};
        // From the first line that ran, so that the device functions above a kernel show too.
        for (const LineCount& line : work.scene.view().launch().lines) {
            if (line.file == file && line.line < lines.context && line.line + 14 > first)
                lines.context = std::max(line.line, 2U) - 1;
        }
        if (lines.context <= 6 && !work.session.lesson) lines.context = 1;
        kernel_ = lines;
        wants_kernel_ = now_shown != followed_ && !is_editing_;
        if (wants_kernel_) file_ = file;
    }
    followed_program_ = program;
    followed_ = now_shown;

    std::optional<Location> error;
    if (const Trace* latest = work.session.latest()) {
        const auto found = std::ranges::find(latest->program.diagnostics, Severity::Error, &Diagnostic::severity);
        if (found != latest->program.diagnostics.end()) error = found->where;
    }
    if (error && error != reported_error_ && !is_editing_) work.wants_line = error;
    reported_error_ = error;
    if (work.wants_line && work.wants_line->line > 0) file_ = work.wants_line->file;
    if (file_ >= work.session.file_count()) file_ = 0;
}

void SourcePanel::draw(Workspace& work, Rect box) {
    const Session& session = work.session;
    follow_launch(work);
    panel(work.ui, box);
    if (session.file_count() == 0) return;
    draw_heading(work, box.cut_top(44).grown(-panel_padding, -9));
    const Document* document = session.document_of(file_);
    const std::string& text = document != nullptr ? document->edit.text() : session.latest()->program.files[file_].text;
    if (document != nullptr) work.document = document - session.documents.data();
    if (std::exchange(work.wants_edit, false) && document != nullptr) {
        is_editing_ = true;
        work.ui.focus = editor_focus;
    }
    is_editing_ = is_editing_ && document != nullptr;
    if (!work.presenting || is_editing_) draw_footer(work, box.cut_bottom(52).grown(-panel_padding, -10), document);
    draw_find_bar(work, box, text);

    const Trace* trace = work.scene.trace();
    const bool is_current =
        trace != nullptr && file_ < trace->program.files.size() && trace->program.files[file_].text == text;
    const bool has_results = is_current && work.has_launch() && !work.scene.state.result_hidden;
    draw_text(work, box.grown(-2, 0),
              {text, document, has_results ? &work.scene.view().launch() : nullptr, is_current});
}

void SourcePanel::draw_find_bar(Workspace& work, Rect& box, const std::string& text) {
    if (std::exchange(work.wants_find, false))
        find_.open(work.ui, layout_ ? layout_->rows()[layout_->row_of_line(seen_top_line_)].begin : 0);
    if (!find_.is_open()) return;
    wanted_position_ = find_.draw(work.ui, box.cut_bottom(40).grown(-panel_padding, -5), text);
    if (find_.is_open() || work.session.document_of(file_) == nullptr) return;
    if (is_editing_) work.ui.focus = editor_focus;
    if (const auto match = find_.current()) {
        move_caret(work, match->first);
        move_caret(work, match->second, true);
    }
}

void SourcePanel::draw_heading(Workspace& work, Rect line) {
    Ui& ui = work.ui;
    if (work.has_launch() && !work.scene.view().launch().lines.empty() && !work.scene.state.result_hidden) {
        line.cut_right(ui.canvas().text(line.right_middle(),
                                        shows_costs(work) ? tr("cost a request") : tr("threads per line"), small_font,
                                        ui.theme().muted, Align::Right),
                       10);
    }
    if (const Document* document = work.session.document_of(file_)) draw_encoding_menu(work, line, *document);
    if (work.session.file_count() == 1) {
        line.cut_left(ui.canvas().text_in(line, tr("Source"), strong_font, ui.theme().text), 10);
        // Its signature is above the top edge.
        if (kernel_ && work.has_launch() && seen_top_line_ > kernel_->first && seen_top_line_ <= kernel_->last)
            ui.canvas().text_in(line, std::get<1>(followed_), SourceLayout::font, ui.theme().muted);
        return;
    }
    const ButtonLook look{.opens_menu = true};
    const std::string name = file_name(work.session, file_);
    line.w = std::min(line.w, button_width(ui, name, look));
    Popup menu(ui, "files menu", button(ui, "files", line, name, look), below(line, 320));
    for (std::uint32_t file = 0; menu && file < work.session.file_count(); ++file) {
        if (!menu.item(fmt::format("file {}", file), file_name(work.session, file), file == file_)) continue;
        file_ = file;
        top_line_ = 1;
    }
}

void SourcePanel::draw_footer(Workspace& work, Rect line, const Document* document) {
    Ui& ui = work.ui;
    ButtonRow row{ui, line};
    std::string hint =
        work.session.can_run() ? tr("Runs again when the file is saved") : tr("As it was when the run was saved");
    if (document != nullptr) {
        if (row.add("edit", is_editing_ ? tr("Done") : tr("Edit"), chosen_if(is_editing_))) {
            is_editing_ = !is_editing_;
            ui.focus = is_editing_ ? editor_focus : "";
        }
        if (is_editing_) hint = tr("Runs as you type");
        if (document->is_edited() || !document->has_file()) {
            if (row.add("save", tr("Save"))) work.ask(&Actions::save);
            if (!is_editing_) hint = tr("Not saved");
        }
        if (document->is_edited() && row.add("revert", tr("Revert"), {.tip = tr("Go back to the saved text")}))
            work.ask([](Actions& act) { act.document().discard_edits(); });
    }
    if (row.add("find", tr("Find"), chosen_if(find_.is_open(), tr("Ctrl F")))) {
        work.wants_find = !find_.is_open();
        find_.close();
    }
    line.cut_left(8);
    if (ui.canvas().width(hint, small_font) <= line.w) ui.canvas().text_in(line, hint, small_font, ui.theme().muted);
}

void SourcePanel::decorate(Workspace& work, Rect box, const SourceRow& row, const Shown& shown, float gutter) const {
    Canvas& canvas = work.ui.canvas();
    const Theme& theme = canvas.theme();
    const Location line{file_, row.line, 0};
    const auto [note, short_note] = shown.launch == nullptr
                                        ? std::pair<std::string, std::string>{}
                                        : guard_note(work.scene.trace()->program, *shown.launch, line);
    const std::size_t next = layout_->row_of_line(row.line + 1);
    const SourceRow& last = layout_->rows()[layout_->rows()[next].line > row.line ? next - 1 : next];
    const bool has_finding = shown.is_current && !work.scene.state.result_hidden &&
                             std::ranges::any_of(work.scene.trace()->findings, [&](const Finding& finding) {
                                 return finding.where.file == file_ && finding.where.line == row.line;
                             });
    if (has_finding || !last.message.empty())
        canvas.fill(box, theme.fault_soft, 3);
    else if (!note.empty())
        canvas.fill(box, theme.accent_soft, 3);
    for (const bool pinned : {false, true}) {
        if (!shown.is_current || work.scene.state.result_hidden ||
            !work.scene.highlight(0, pinned).has_line(file_, row.line))
            continue;
        canvas.fill(box, with_alpha(theme.text, 0.07F), 3);
        if (pinned) canvas.fill({box.x, box.y, 3, box.h}, theme.text, 1.5F);
    }
    if (!row.is_first) return;
    canvas.text({box.x + gutter - 10, box.centre().y}, std::to_string(row.line), number_font,
                has_finding ? theme.fault : theme.muted, Align::Right);
    if (shown.launch == nullptr) return;
    box.cut_right(8);
    if (shows_costs(work)) {
        box.cut_left(gutter + layout_->x_of(canvas, row, row.end) + 6);
        return paint_source_cost(canvas, box, work.scene.trace()->program, *shown.launch, line);
    }
    if (const std::optional<std::size_t> entry = line_entry(*shown.launch, line)) {
        canvas.text(box.right_middle(), short_count(shown.launch->lines[*entry].threads), number_font, theme.muted,
                    Align::Right);
    }
    box.cut_right(canvas.width(short_count(shown.launch->counts.recorded()), number_font) + 12);
    box.cut_left(gutter + layout_->x_of(canvas, row, row.end) + 6);
    const std::string& fitting = canvas.width(note, small_font) <= box.w ? note : short_note;
    if (canvas.width(fitting, small_font) <= box.w)
        canvas.text(box.right_middle(), fitting, small_font, theme.accent, Align::Right);
}

void SourcePanel::update_layout(Workspace& work, const Shown& shown, const SourcePage& page) {
    Canvas& canvas = work.ui.canvas();
    std::vector<Diagnostic> diagnostics;
    std::size_t hash = 0;
    const Trace* latest = work.session.latest();
    if (latest != nullptr && file_ < latest->program.files.size() && latest->program.files[file_].text == shown.text) {
        for (const Diagnostic& diagnostic : latest->program.diagnostics) {
            if (diagnostic.where.file != file_ || diagnostic.severity == Severity::Note) continue;
            diagnostics.push_back(diagnostic);
            hash = hash * 31 + std::hash<std::string>{}(diagnostic.message) + diagnostic.where.line;
        }
    }
    const std::uint64_t most = work.has_launch() ? work.scene.view().launch().counts.recorded() : 0;
    const float counts = shows_costs(work)
                             ? source_cost_width(canvas)
                             : canvas.width(short_count(std::max<std::uint64_t>(most, 10)), number_font) + 12;
    const float width = page.box.w - page.gutter - counts;
    const std::tuple key{width, page.row_height, hash};
    if (!layout_ || key != layout_key_ || layout_->text() != shown.text)
        layout_.emplace(canvas, shown.text, width, diagnostics, file_kind(file_name(work.session, file_)));
    // The line at the top stays there when the panel changes size.
    const bool is_resized =
        std::exchange(height_, canvas.clip().h) != canvas.clip().h || width != std::get<0>(layout_key_);
    wants_kernel_ = wants_kernel_ || (is_resized && !top_line_ && !is_editing_ && seen_top_line_ == kernel_line_);
    if (is_resized && !top_line_) top_line_ = seen_top_line_;
    layout_key_ = key;
    fit_kernel(static_cast<std::size_t>(std::max(canvas.clip().h / page.row_height, 0.0F)));
}

/// What is above the body gives way first: the lines before the kernel, and then a long signature.
void SourcePanel::fit_kernel(std::size_t rows_on_view) {
    constexpr std::size_t short_signature = 2;
    const bool is_wanted = std::exchange(wants_kernel_, false);
    is_cramped_ = false;
    if (!kernel_ || kernel_->file != file_) return;
    const auto rows_from = [&](std::uint32_t line) {
        return layout_->row_of_line(std::max(kernel_->last + 1, line)) - layout_->row_of_line(line);
    };
    is_cramped_ = rows_from(kernel_->first) > rows_on_view;
    if (!is_wanted) return;
    kernel_line_ = rows_from(kernel_->context) <= rows_on_view ? kernel_->context : kernel_->first;
    if (is_cramped_ && rows_from(kernel_->first) - rows_from(kernel_->body) > short_signature)
        kernel_line_ = kernel_->body;
    top_line_ = kernel_line_;
}

void SourcePanel::scroll(Workspace& work, PanelArea& region, const SourcePage& page, const TextEdit* text) {
    const std::vector<SourceRow>& rows = layout_->rows();
    const Rect seen = work.ui.canvas().clip();
    const auto top_of = [&](std::uint32_t line) { return page.row(layout_->row_of_line(line)).y; };
    // Room below the end lets the kernel of a short file reach the top.
    region.flow.cut_top(std::max(page.row(rows.size()).y, top_of(kernel_line_) + seen.h - 4) - page.box.y);
    seen_top_line_ =
        top_line_.value_or(rows[std::min(page.row_at(seen.y + page.row_height / 2), rows.size() - 1)].line);
    if (const std::optional<std::uint32_t> line = std::exchange(top_line_, {})) region.scroll_to(top_of(*line));
    if (const std::optional<Location> where = std::exchange(work.wants_line, {}); where && where->line > 0) {
        region.bring_into_view(top_of(where->line) - page.row_height, top_of(where->line) + 4 * page.row_height);
    }
    if (const std::optional<std::size_t> position = std::exchange(wanted_position_, {})) {
        const Rect row = page.row(layout_->row_of_position(*position)).grown(0, 2 * page.row_height);
        region.bring_into_view(row.y, row.bottom());
    }
    if (std::exchange(caret_moved_, false) && text != nullptr) {
        const Rect row = page.row(layout_->row_of_position(text->caret()));
        region.bring_into_view(row.y, row.bottom());
    }
}

void SourcePanel::point_at(Workspace& work, const Pointer& pointer, const Shown& shown, const SourceRow& row, float x) {
    if (pointer.double_clicked && shown.document != nullptr) {
        move_caret(work, layout_->position_at(work.ui.canvas(), row, x));
        work.wants_edit = true;
        work.ask(&Session::pin, Selection{});
    } else if (shown.launch != nullptr) {
        work.pointed = Selection::of_line({file_, row.line, 0});
        if (pointer.pressed)
            work.ask(&Session::pin, work.scene.state.pinned == work.pointed ? Selection{} : work.pointed);
    }
}

void SourcePanel::draw_text(Workspace& work, Rect box, const Shown& shown) {
    Ui& ui = work.ui;
    PanelArea region(ui, "source", box, {4, 2});
    Canvas& canvas = ui.canvas();
    const std::string last_number = std::to_string(std::max<std::size_t>(std::ranges::count(shown.text, '\n'), 10));
    const SourcePage page{{region.flow.x, region.flow.y, region.flow.w - 6, 0},
                          canvas.width(last_number, number_font) + 16,
                          canvas.line_height(SourceLayout::font) + (work.presenting ? 0 : 3)};
    const Pointer pointer = ui.pointer("source text", Rect{page.box.x, box.y, page.box.w, box.h - 3});
    const TextEdit* text = is_editing_ ? &shown.document->edit : nullptr;
    update_layout(work, shown, page);
    scroll(work, region, page, text);
    if (text != nullptr) {
        const bool is_out_of_view = page.row(layout_->row_of_position(text->caret())).within(box).empty();
        if (!was_editing_ && is_out_of_view)
            move_caret(work, layout_->rows()[layout_->row_of_line(seen_top_line_)].begin);
        const bool leaves = ui.focus == editor_focus && ui.take_key(Key::Escape);
        caret_moved_ = run_editor(work, *text, *layout_, page, pointer);
        is_editing_ = !leaves;
    }
    const std::vector<SourceRow>& rows = layout_->rows();
    for (std::size_t number = page.row_at(box.y); number < rows.size() && page.row(number).y < box.bottom(); ++number) {
        const Rect line = page.row(number);
        decorate(work, line, rows[number], shown, page.gutter);
        find_.paint_matches(ui, *layout_, page, number);
        if (text != nullptr) paint_caret(ui, *text, *layout_, page, number);
        layout_->paint(canvas, rows[number], {page.text_left(), line.centre().y});
        if (text == nullptr && pointer.hovered && line.contains(ui.input.mouse)) {
            point_at(work, pointer, shown, rows[number], ui.input.mouse.x - page.text_left());
        }
    }
    was_editing_ = is_editing_;
}

} // namespace gridlens::view
