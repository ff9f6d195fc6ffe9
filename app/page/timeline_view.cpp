#include "app/page/page_views.h"
#include "app/scene/timeline.h"
#include "sim/text/words.h"

namespace gridlens::view {

Json timeline_view(FrameStore& store, const Trace& trace) {
    constexpr float longest = 4000, lane_pitch = 52, lane_gap = 5;
    if (trace.timeline.empty()) return {};
    const Rect room{0, 0, longest, 4000};
    TimelineDrawing timeline;
    bool is_cut = false;
    const std::size_t number = store.add(room, [&](Canvas& canvas) {
        timeline = lay_out_timeline(canvas, trace);
        const auto top_of = [](std::size_t lane) { return page_margin + lane_pitch * static_cast<float>(lane); };
        float left = 0;
        for (std::size_t lane = 0; lane < timeline.lanes.size(); ++lane) {
            const Point at{page_margin, top_of(lane) + (lane_pitch - lane_gap) / 2};
            left = std::max(left, at.x + canvas.text(at, timeline.lanes[lane], small_font, canvas.theme().muted) + 12);
        }
        is_cut = left + timeline.width + page_margin > longest;
        PaintedFrame frame{std::min(left + timeline.width + page_margin, longest), top_of(timeline.lanes.size())};
        for (const TimelineBar& bar : timeline.bars) {
            const std::size_t lanes = bar.kind == TimelineBar::Kind::Gap ? timeline.lanes.size() - bar.lane : 1;
            const Rect box{left + bar.span.from, top_of(bar.lane), std::max(bar.span.to - bar.span.from, 1.0F),
                           lane_pitch * static_cast<float>(lanes) - lane_gap};
            if (box.x > longest) continue;
            paint_timeline_bar(canvas, box, bar);
            const Location where = trace.timeline.at(bar.step).where;
            if (where.line != 0) frame.hits.push_back(hit_box(box, line_prefix(where.file), where.line));
        }
        return frame;
    });
    const Json frames(page_widths.size(), Json::array({number}));
    Json view{{"heading",
               Json::array({paragraph_of("headline", &Theme::text, tr("Timeline")),
                            paragraph_of("small", &Theme::muted,
                                         timeline.has_several_streams ? tr("overlap as CUDA allows it, not to scale")
                                                                      : tr("in order, not to scale"))})},
              {"steps", Json::array({Json{{"frames", frames}}})},
              {"scrolls", true}};
    if (is_cut)
        view["notes"].push_back(
            paragraph_of("small", &Theme::muted, tr("The rest of the timeline is left out of this page.")));
    return view;
}

} // namespace gridlens::view
