#include "app/scene/stage_words.h"

#include "app/scene/grid_painter.h"
#include "sim/describe/summary.h"
#include "sim/text/words.h"

#include <cmath>

namespace gridlens::view {
namespace {

std::string size_text(Dim3 size) {
    if (size.z > 1) return fmt::format("{} × {} × {}", size.x, size.y, size.z);
    return size.y > 1 ? fmt::format("{} × {}", size.x, size.y) : grouped(size.x);
}

bool tells_divergence(const Scene& scene) {
    return scene.colour(0) == colour_named("divergence") && scene.side_count() == 1;
}

/// What no thread's state shows: the work that a grid too small or a wrong index leaves undone.
std::string missed_sentence(const Scene& scene) {
    for (const Finding& finding : scene.trace()->findings) {
        const bool misses = finding.kind == FindingKind::GridTooSmall || finding.kind == FindingKind::UnwrittenOutput;
        if (!misses || finding.launch != scene.launch_number()) continue;
        return trn("{} element was missed.", "{} elements were missed.", finding.count, grouped(finding.count));
    }
    return {};
}

Ink subline_ink(const Scene& scene) {
    if (scene.state.result_hidden) return &Theme::muted;
    if (tells_divergence(scene)) return &Theme::text;
    const OrderCheck& order = scene.view().launch().order;
    if (order.verdict == Verdict::Conflict || order.gpu_differs.value_or(0) > 0) return &Theme::fault;
    if (order.verdict == Verdict::Independent && !order.explanation.empty()) return &Theme::warning;
    if (order.verdict == Verdict::Atomics && order.reverse_differs.value_or(0) > 0) return &Theme::warning;
    // An order that does not matter is no comfort beside an error.
    const bool has_error = std::ranges::any_of(scene.trace()->findings, [&](const Finding& finding) {
        return finding.severity == Severity::Error && finding.launch == scene.launch_number();
    });
    return order.verdict == Verdict::Unchecked || has_error ? &Theme::muted : &Theme::good;
}

} // namespace

std::string shape_text(const Launch& launch) {
    return tr("{} of {}", trn("{} block", "{} blocks", launch.grid.count(), size_text(launch.grid)),
              trn("{} thread", "{} threads", launch.block.count(), size_text(launch.block)));
}

std::string headline_of(const Scene& scene) {
    if (scene.state.result_hidden) return tr("What will this launch do?");
    if (scene.compares_with_reference() && scene.trace()->marking) return scene.trace()->marking->summary;
    if (scene.side_count() == 2)
        return comparison_sentence(scene.comparison(), scene.view(0).number() != scene.view(1).number());
    return sentences({summary_sentence(scene.trace()->program, scene.view().launch()), missed_sentence(scene)});
}

std::string subline_of(const Scene& scene) {
    const Launch& launch = scene.view().launch();
    if (scene.state.result_hidden) return launch_text(scene.trace()->program, launch);
    // Of two different launches, the verdict is the first's alone.
    if (scene.side_count() == 2 && scene.view(0).number() != scene.view(1).number())
        return tr("{}: {}", scene.side_name(0), verdict_line(launch));
    if (!tells_divergence(scene)) return verdict_line(launch);
    const auto [warps, idle] = scene.view().divergence();
    if (warps == 0) return tr("No warp's lanes took different branches.");
    return trn("In {} warp the lanes took different branches, which left {:.0f}% of all lane steps idle.",
               "In {} warps the lanes took different branches, which left {:.0f}% of all lane steps idle.", warps,
               grouped(warps), idle);
}

InkedText shown_subline(const Scene& scene) {
    const Ink ink = subline_ink(scene);
    return {(ink == &Theme::good ? "✓ " : "") + subline_of(scene), ink};
}

void paint_sentences(Canvas& canvas, Rect& area, const Scene& scene, bool is_picture) {
    const Theme& theme = canvas.theme();
    if (is_picture) {
        canvas.paragraph(area, launch_text(scene.trace()->program, scene.view().launch()), code_font, theme.accent, 2);
        area.cut_top(4);
    }
    std::string headline = headline_of(scene);
    Font font = headline_font;
    font.size = std::clamp(std::floor(font.size * area.w / canvas.width(headline, font)), 18.0F, font.size);
    // Two lines break between sentences.
    const std::size_t fits = canvas.fitting(headline, font, area.w), stop = headline.rfind(". ", fits);
    if (fits < headline.size() && stop != std::string::npos) headline[stop + 1] = '\n';
    const float top = area.y;
    canvas.paragraph(area, headline, font, theme.text, 3);
    area.cut_top(std::max(top + canvas.line_height(headline_font) - area.y, 0.0F));
    area.cut_top(2);
    const InkedText subline = shown_subline(scene);
    canvas.paragraph(area, subline.text, body_font, theme.*subline.ink, is_picture ? 8 : 3);
    area.cut_top(2);
}

void paint_caption(Canvas& canvas, Rect line, const Scene& scene, const StageMap& map) {
    const LaunchView& view = scene.view();
    const bool is_single = scene.side_count() == 1;
    const std::size_t launches = scene.trace()->launches.size();
    std::vector<std::string> parts{
        launches > 1 ? tr("Launch {} of {}", grouped(view.number() + 1), grouped(launches)) : "",
        is_single ? shape_text(view.launch()) : "", map.grids.empty() ? "" : zoom_note(map.grids[0]),
        is_single ? run_name(view.trace(), view.number()) : ""};
    // Where room is short, whole parts go: first what the grid itself shows.
    for (const std::size_t part : {1, 0, 3}) {
        if (canvas.width(joined(parts, "  ·  "), small_font) > line.w) parts[part].clear();
    }
    canvas.text_in(line, joined(parts, "  ·  "), small_font, canvas.theme().muted);
}

float paint_refusal(Canvas& canvas, Rect box, const LaunchView& view) {
    const Launch& launch = view.launch();
    Rect inside = box.grown(-18, -14);
    canvas.paragraph(inside, launch_text(view.trace().program, launch), code_font, canvas.theme().text, 2);
    inside.cut_top(8);
    const std::string reason =
        launch.refusal.empty() ? tr("No device runs a launch of this size.") : tr("The limit: {}.", launch.refusal);
    canvas.paragraph(inside, reason, heading_font, canvas.theme().text, 5);
    box.h = inside.y - box.y + 14;
    canvas.add(Shape{box, canvas.theme().fault_soft, canvas.theme().fault, 8, 1.5F});
    return box.h;
}

} // namespace gridlens::view
