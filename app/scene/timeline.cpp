#include "app/scene/timeline.h"

#include "sim/describe/expression.h"
#include "sim/text/words.h"

namespace gridlens::view {
namespace {

using Kind = TimelineBar::Kind;

constexpr float gap = 4, widest_bar = 160, shortest_wait = 70;
constexpr std::size_t most_streams = 4;
constexpr Font title_font{Face::Strong, 12.5}, detail_font{Face::Text, 12.5};

class Planner {
public:
    Planner(const Canvas& canvas, const Trace& trace) : canvas_(canvas), trace_(trace) {}

    TimelineDrawing plan() {
        for (step_ = 0; step_ < trace_.timeline.size(); ++step_) add(trace_.timeline[step_]);
        timeline_.lanes = {tr("Host")};
        for (const std::uint32_t stream : streams_) {
            timeline_.lanes.push_back(streams_.size() == 1 ? tr("Device") : tr("Stream {}", stream));
        }
        if (streams_.empty()) timeline_.lanes.push_back(tr("Device"));
        if (streams_.size() == most_streams) timeline_.lanes.back() = tr("Others");
        timeline_.width = *std::ranges::max_element(free_);
        return std::move(timeline_);
    }

private:
    void add(const TimelineStep& step) {
        const std::string text = on_one_line(step.text);
        if (step.kind == StepKind::HostPrint) return on_host(Kind::Call, tr("host prints"), text);
        if (step.kind == StepKind::DevicePrint) return on_host(Kind::Print, tr("kernel's text appears"), text);
        if (step.kind == StepKind::Launch) return add_launch(step);
        if (step.kind == StepKind::Allocate || step.kind == StepKind::Free) return add_memory_call(step);
        const std::size_t bar = timeline_.bars.size();
        const bool waits = step.blocks_host && !unfinished_.empty();
        on_host(waits ? Kind::Wait : Kind::Call, text,
                waits            ? tr("waits for the device")
                : step.bytes > 0 ? tr("{} bytes", grouped(step.bytes))
                                 : "");
        const float start = timeline_.bars[bar].span.from;
        const float ready =
            waits ? finish_work(step, step.kind == StepKind::Wait ? free_[0] - gap : start + shortest_wait) : start;
        if (step.kind != StepKind::Wait) {
            const std::string what = step.kind == StepKind::CopyToDevice ? tr("copy in")
                                     : step.kind == StepKind::CopyToHost ? tr("copy out")
                                     : step.kind == StepKind::Set        ? tr("set")
                                                                         : tr("copy");
            on_device(Kind::Transfer, step, step.blocks_host ? ready : free_[0], what, "");
        }
        if (!step.blocks_host) return;
        free_[0] = std::max({free_[0], ready, step.kind == StepKind::Wait ? 0 : free_[lane_of(step)]});
        timeline_.bars[bar].span.to = free_[0] - gap;
        if (step.kind != StepKind::Wait) timeline_.bars.back().span.to = free_[0] - gap;
    }

    void add_launch(const TimelineStep& step) {
        const Launch* launch =
            step.launch && *step.launch < trace_.launches.size() ? &trace_.launches[*step.launch] : nullptr;
        const bool is_known = launch != nullptr && launch->kernel < trace_.program.kernels.size();
        const std::string name = is_known ? trace_.program.kernels[launch->kernel].name : step.text;
        if (launch != nullptr && !launch->refusal.empty()) return on_host(Kind::Call, name + "<<<>>>", tr("refused"));
        on_host(Kind::Launch, name + "<<<>>>", tr("returns at once"));
        on_device(Kind::Kernel, step, free_[0], name, tr("runs"));
    }

    /// A run of the same call is one bar.
    void add_memory_call(const TimelineStep& step) {
        const std::size_t first = step_;
        while (step_ + 1 < trace_.timeline.size() && trace_.timeline[step_ + 1].text == step.text) ++step_;
        const bool waits = step.blocks_host && !unfinished_.empty();
        const std::size_t count = step_ - first + 1;
        on_host(waits ? Kind::Wait : Kind::Call, step.text,
                waits       ? tr("waits for the device")
                : count > 1 ? tr("{} times", count)
                            : "");
        timeline_.bars.back().step = first;
        if (!waits) return;
        free_[0] = finish_work(step, free_[0] - gap);
        timeline_.bars.back().span.to = free_[0] - gap;
    }

    /// The device's work is drawn as lasting until the host waits for it. Returns when all of it is done.
    float finish_work(const TimelineStep& wait, float earliest) {
        float done = earliest;
        std::erase_if(unfinished_, [&](std::size_t number) {
            TimelineBar& bar = timeline_.bars[number];
            if (wait.stream != 0 && trace_.timeline[bar.step].stream != wait.stream) return false;
            if (bar.span.to + gap >= free_[bar.lane] - 0.5F && bar.kind == Kind::Kernel) {
                bar.span.to = std::max(bar.span.to, earliest);
                free_[bar.lane] = bar.span.to + gap;
            }
            done = std::max(done, bar.span.to);
            return true;
        });
        return done + gap;
    }

    std::size_t lane_of(const TimelineStep& step) {
        const auto known = static_cast<std::size_t>(std::ranges::find(streams_, step.stream) - streams_.begin());
        if (known == streams_.size() && known < most_streams) streams_.push_back(step.stream);
        return 1 + std::min(known, most_streams - 1);
    }

    void put(Kind kind, std::size_t lane, float from, std::string title, std::string detail) {
        const float width = std::min(std::max(canvas_.width(title, title_font), canvas_.width(detail, detail_font)),
                                     widest_bar * canvas_.line_height(detail_font) / 18) +
                            17;
        timeline_.bars.push_back({kind, step_, lane, {from, from + width}, std::move(title), std::move(detail)});
        free_[lane] = from + width + gap;
    }

    void on_host(Kind kind, std::string title, std::string detail) {
        put(kind, 0, free_[0], std::move(title), std::move(detail));
    }

    void on_device(Kind kind, const TimelineStep& step, float earliest, std::string title, std::string detail) {
        const std::size_t lane = lane_of(step);
        if (!step.blocks_host) unfinished_.push_back(timeline_.bars.size());
        put(kind, lane, std::max(earliest, free_[lane]), std::move(title), std::move(detail));
    }

    const Canvas& canvas_;
    const Trace& trace_;
    TimelineDrawing timeline_;
    std::size_t step_ = 0;
    std::vector<float> free_ = std::vector<float>(most_streams + 1); ///< Where each lane's next bar may start.
    std::vector<std::uint32_t> streams_;
    std::vector<std::size_t> unfinished_;
};

} // namespace

TimelineDrawing lay_out_timeline(const Canvas& canvas, const Trace& trace) {
    return Planner(canvas, trace).plan();
}

void paint_timeline_bar(Canvas& canvas, Rect box, const TimelineBar& bar) {
    const Theme& theme = canvas.theme();
    const Colour fill = bar.kind == Kind::Kernel   ? theme.accent
                        : bar.kind == Kind::Launch ? theme.accent_soft
                                                   : theme.control;
    if (bar.kind == Kind::Wait) canvas.add(Shape{box, {}, theme.muted, 5, 1.2F, Mark::Dashes});
    if (bar.kind != Kind::Wait) canvas.add(Shape{box, fill, theme.good, 5, bar.kind == Kind::Print ? 1.5F : 0});
    const bool is_bright = bar.kind == Kind::Kernel;
    Rect text = box.within(canvas.clip().grown(0, 1000)).grown(-8, -2);
    if (!bar.detail.empty() && text.h >= 2 * canvas.line_height(detail_font) - 7) {
        canvas.text_in(text.cut_bottom(text.h / 2), bar.detail, detail_font, is_bright ? theme.on_accent : theme.muted);
    }
    canvas.text_in(text, bar.title, title_font,
                   is_bright                 ? theme.on_accent
                   : bar.kind == Kind::Print ? theme.good
                                             : theme.text);
}

} // namespace gridlens::view
