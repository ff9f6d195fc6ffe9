// Host calls and device work side by side, each as early as CUDA's order allows. It is not to scale.
#pragma once

#include "app/canvas/canvas.h"
#include "sim/trace/trace.h"

namespace gridlens::view {

struct TimelineBar {
    /// A `Tick` is a call that only puts work in a stream, in a program with several. A `Gap` crosses every lane.
    enum class Kind : std::uint8_t { Call, Launch, Tick, Wait, Kernel, Transfer, Print, Range, Gap };
    Kind kind = Kind::Call;
    std::size_t step = 0;
    std::size_t lane = 0;
    Span span;
    std::string title, detail;
    std::optional<std::uint32_t> stream; ///< Gives it its colour, in a program with several.
    bool lacks_wait = false;             ///< A finding says that its line is not ordered with another.
};

struct TimelineDrawing {
    std::vector<TimelineBar> bars;  ///< From left to right within each lane.
    std::vector<std::string> lanes; ///< Those in use, of: NVTX ranges, the host, copies in, kernels, copies out.
    float width = 0;
    bool has_several_streams = false;
};

TimelineDrawing lay_out_timeline(const Canvas& canvas, const Trace& trace);
void paint_timeline_bar(Canvas& canvas, Rect box, const TimelineBar& bar);

} // namespace gridlens::view
