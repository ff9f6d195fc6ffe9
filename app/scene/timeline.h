// Host calls and device work side by side, in the order that CUDA promises. It is not to scale.
#pragma once

#include "app/canvas/canvas.h"
#include "sim/trace/trace.h"

namespace gridlens::view {

struct TimelineBar {
    enum class Kind : std::uint8_t { Call, Launch, Wait, Kernel, Transfer, Print };
    Kind kind = Kind::Call;
    std::size_t step = 0;
    std::size_t lane = 0; ///< 0 is the host; then the device's streams.
    Span span;
    std::string title, detail;
};

struct TimelineDrawing {
    std::vector<TimelineBar> bars;
    std::vector<std::string> lanes;
    float width = 0;
};

TimelineDrawing lay_out_timeline(const Canvas& canvas, const Trace& trace);
void paint_timeline_bar(Canvas& canvas, Rect box, const TimelineBar& bar);

} // namespace gridlens::view
