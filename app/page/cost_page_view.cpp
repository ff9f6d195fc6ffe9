#include "app/page/page_views.h"
#include "app/scene/cost_view.h"
#include "sim/describe/cost_advice.h"
#include "sim/describe/summary.h"
#include "sim/text/words.h"

#include <cmath>

namespace gridlens::view {
namespace {

Json cost_frames(FrameStore& store, const Scene& scene, CostPage page) {
    constexpr float tallest = 8000;
    Json frames = Json::array();
    for (const float width : page_widths) {
        const Rect room{0, 0, width, tallest};
        frames.push_back(Json::array({store.add(room, [&](Canvas& canvas) {
            Rect flow = room.grown(-page_margin, 0);
            CostMap map;
            paint_cost_page(canvas, flow, scene, page, scene.view().launch().block, map);
            PaintedFrame frame{width, std::ceil(flow.y) + 4};
            for (const auto& [box, where] : map.lines) {
                if (where.line != 0) frame.hits.push_back(hit_box(box, line_prefix(where.file), where.line));
            }
            for (const auto& [box, launch] : map.launches) frame.hits.push_back(hit_box(box, launch_prefix, launch));
            return frame;
        })}));
    }
    return frames;
}

Json total_paragraphs(const Program& program, const Launch& launch) {
    const CostAdvice advice = advise_on_launch(program, launch);
    Json text =
        Json::array({paragraph_of("title", &Theme::text, tr("The whole launch")),
                     paragraph_of("words", advice.cause.empty() ? &Theme::good : &Theme::warning, advice.text)});
    for (const CostPart& part : cost_parts(*launch.cost)) {
        text.push_back(paragraph_of("chapter", &Theme::text, part.name));
        text.push_back(paragraph_of("plain", is_wasteful(part.totals) ? &Theme::warning : &Theme::text, part.amount));
        text.push_back(paragraph_of("small", &Theme::muted, part.detail));
    }
    return text;
}

} // namespace

Json cost_view(FrameStore& store, Scene& scene, CostPage page, std::size_t ceiling) {
    const Program& program = scene.trace()->program;
    const Launch& launch = scene.view().launch();
    Json view{{"heading", Json::array({paragraph_of("code", &Theme::accent, launch_text(program, launch))})},
              {"steps", Json::array({Json{{"frames", cost_frames(store, scene, page)}}})}};
    const LaunchCost* cost = counted_cost(launch);
    if (cost == nullptr) return view;
    view["idle"] = total_paragraphs(program, launch);
    view["besideTitle"] = tr("cost a request");
    const Selection opening = scene.state.pinned;
    bool is_short = false;
    for (const LineCost& line : cost_by_line(program, *cost)) {
        const Location where{line.lanes.file, line.lanes.line};
        const LineNote note = line_note(line, true);
        if (where.line == 0 || note.text.empty()) continue;
        const Ink ink = note.is_wasteful ? &Theme::warning : line.sites.empty() ? &Theme::muted : &Theme::good;
        view["beside"][line_key(where)] = Json::array({paragraph_of("count", ink, note.text)});
        if (page != CostPage::Warp) continue;
        is_short = is_short || store.spent() > ceiling;
        scene.state.pinned = Selection::of_line(where);
        if (!is_short)
            view["targets"][line_key(where)] = {{"frames", cost_frames(store, scene, page)},
                                                {"lines", Json::array({line_key(where)})}};
    }
    scene.state.pinned = opening;
    if (is_short)
        view["notes"].push_back(paragraph_of("small", &Theme::muted, tr("Some lines have no picture on this page.")));
    return view;
}

} // namespace gridlens::view
