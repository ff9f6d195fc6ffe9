// What the stage says when it has no launch to draw, or only an old one.
#include "app/ui/panels.h"
#include "app/ui/setup_dialog.h"
#include "sim/text/file_kind.h"
#include "sim/text/strings.h"
#include "sim/text/tokens.h"
#include "sim/text/words.h"

namespace gridlens::view {
namespace {

std::string trouble_of(const Trace& trace) {
    const auto error = std::ranges::find(trace.program.diagnostics, Severity::Error, &Diagnostic::severity);
    if (error == trace.program.diagnostics.end() || error->where.line == 0) return trace.ending.message;
    return tr("Line {}: {}", error->where.line, error->message);
}

/// Whether its `main` has parameters.
bool takes_arguments(const Program& program) {
    for (const SourceFile& file : program.files) {
        const std::vector<SourceToken> code = cpp_code_tokens(file.text);
        for (std::size_t at = 0; at + 2 < code.size(); ++at) {
            if (code[at].text == "main" && code[at + 1].text == "(" && code[at + 2].text != ")" &&
                code[at + 2].text != "void")
                return true;
        }
    }
    return false;
}

/// Such a program has most likely printed how it is used.
void ask_for_arguments(Workspace& work, Rect& flow, const Trace& trace) {
    Canvas& canvas = work.ui.canvas();
    constexpr std::size_t most_lines = 8, most_bytes = 2000;
    const std::string_view output = trimmed(std::string_view(trace.output).substr(0, most_bytes));
    if (!output.empty()) {
        Rect words{flow.x + 14, flow.y + 10, flow.w - 28, 0};
        canvas.paragraph(words, output, code_font, work.ui.theme().text, most_lines);
        canvas.fill(flow.cut_top(words.y - flow.y + 10, 14), work.ui.theme().panel, 7);
    }
    draw_argument_prompt(work, flow);
}

} // namespace

void draw_empty_stage(Workspace& work, Rect box) {
    Canvas& canvas = work.ui.canvas();
    const Trace* trace = work.session.latest();
    std::string title = tr("Open a .cu file, or choose a lesson."),
                text = tr("You can also drop a file on this window.");
    const bool may_need_arguments = trace != nullptr && !work.session.is_busy() && work.session.can_run() &&
                                    trace->ending.kind != EndKind::CouldNotStart && takes_arguments(trace->program);
    const FileKind kind = file_kind(work.session.title());
    if (work.session.is_busy()) {
        title = work.session.status().phase == process::Phase::Running ? tr("Running {}…", work.session.title())
                                                                       : tr("Compiling {}…", work.session.title());
        const bool is_slow = kind == FileKind::Mojo && work.session.status().phase == process::Phase::Compiling;
        text = is_slow ? tr("Mojo takes a while: {} s so far. A change of order or launch will not compile again.",
                            static_cast<int>(work.session.status().seconds))
                       : "";
    } else if (trace != nullptr && trace->ending.kind == EndKind::Finished) {
        title = tr("The program launched no kernel.");
        text = may_need_arguments ? tr("Its main takes arguments, and may need some to go on.")
               : is_guest(kind)
                   ? tr("There is a grid to draw once it launches a kernel.")
                   : tr("There is a grid to draw once it calls a __global__ function with <<<blocks, threads>>>.");
    } else if (trace != nullptr) {
        title = trace->ending.kind == EndKind::CouldNotStart ? tr("This file cannot run yet.")
                                                             : tr("The program ended before its first launch.");
        text = trouble_of(*trace);
    }
    canvas.paragraph(box, title, headline_font, work.ui.theme().text);
    box.cut_top(6);
    canvas.paragraph(box, text, body_font, work.ui.theme().muted, 12);
    box.cut_top(12);
    if (may_need_arguments) return ask_for_arguments(work, box, *trace);
    const bool was_stopped = trace != nullptr && trace->ending.kind == EndKind::Stopped && !work.session.is_busy();
    if (was_stopped && work.session.can_run() && wide_button(work.ui, "run again", box, tr("Run again")))
        work.ask(&Session::run_afresh);
}

void draw_veil(Workspace& work, Rect box) {
    Canvas& canvas = work.ui.canvas();
    const Theme& theme = work.ui.theme();
    canvas.new_layer(canvas.clip());
    canvas.fill(box.grown(8), with_alpha(theme.background, 0.8F));
    const std::string text = trouble_of(*work.session.latest());
    const float width = std::min(box.w - 40, 560.0F);
    const auto lines = static_cast<float>(std::min<std::size_t>(canvas.wrap(text, body_font, width - 36).size(), 6));
    Rect card = box.centred(width, 62 + lines * canvas.line_height(body_font));
    canvas.add(Shape{card, theme.panel, theme.fault, 8, 1.5F});
    card = card.grown(-18, -14);
    canvas.text_in(card.cut_top(26, 6), tr("This did not run. The picture is of the run before."), strong_font,
                   theme.text);
    canvas.paragraph(card, text, body_font, theme.text, 6);
}

} // namespace gridlens::view
