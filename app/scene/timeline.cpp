#include "app/scene/timeline.h"

#include "app/scene/timeline_loops.h"
#include "sim/describe/expression.h"
#include "sim/text/words.h"

#include <array>
#include <map>
#include <set>

namespace gridlens::view {
namespace {

using Kind = TimelineBar::Kind;

constexpr float gap = 4, widest_bar = 160, shortest_wait = 70, tick_width = 6, tick_gap = 2, work_width = 88;
constexpr Font title_font{Face::Strong, 12.5}, detail_font{Face::Text, 12.5};

// A GPU has an engine for copies each way, and runs kernels side by side.
constexpr std::size_t range_rows = 3, kernel_rows = 4;
constexpr std::size_t host_row = range_rows, copy_in_row = host_row + 1, kernel_row = copy_in_row + 1,
                      copy_out_row = kernel_row + kernel_rows, callback_row = copy_out_row + 1,
                      row_count = callback_row + 1;

std::string row_name(std::size_t row) {
    if (row == 0) return tr("Ranges");
    if (row == host_row) return tr("Host");
    if (row == copy_in_row) return tr("Copy in");
    if (row == kernel_row) return tr("Kernels");
    if (row == copy_out_row) return tr("Copy out");
    return row == callback_row ? tr("Callbacks") : "";
}

bool is_device_work(StepKind kind) {
    using enum StepKind;
    return kind == CopyToDevice || kind == CopyToHost || kind == CopyOnDevice || kind == Set || kind == Launch ||
           kind == Callback;
}

class Planner {
public:
    Planner(const Canvas& canvas, const Trace& trace)
        : canvas_(canvas), trace_(trace), scale_(canvas.line_height(detail_font) / 18) {
        std::set<std::uint32_t> streams;
        for (const TimelineStep& step : trace.timeline) {
            if (is_device_work(step.kind)) streams.insert(step.stream);
            knows_order_ |= step.work != 0;
        }
        timeline_.has_several_streams = streams.size() > 1;
        for (const Finding& finding : trace.findings) {
            if (finding.kind != FindingKind::StreamRace && finding.kind != FindingKind::MissingWait) continue;
            unordered_lines_.emplace(finding.where.file, finding.where.line);
            for (const Related& other : finding.related) unordered_lines_.emplace(other.where.file, other.where.line);
        }
    }

    TimelineDrawing plan() {
        const std::vector<TimelinePiece> pieces = fold_loops(trace_.timeline);
        for (const TimelinePiece& piece : pieces) {
            if (piece.end <= next_step_) continue;
            step_ = std::max(piece.first, next_step_);
            next_step_ = piece.end;
            if (piece.rounds == 0) {
                add(trace_.timeline[step_]);
            } else {
                add_gap(trn("{} more round", "{} more rounds", piece.rounds, grouped(piece.rounds)), tr("like these"));
            }
        }
        while (!open_ranges_.empty()) end_range(open_ranges_.begin()->first);
        timeline_.width = *std::ranges::max_element(free_);
        name_lanes();
        return std::move(timeline_);
    }

private:
    struct Placed {
        float end = 0;
        std::optional<std::size_t> bar; ///< Until other work follows it.
    };

    void add(const TimelineStep& step) {
        const std::string text = on_one_line(step.text);
        if (is_device_work(step.kind)) return add_work(step, text);
        if (step.kind == StepKind::HostPrint) return on_host(Kind::Call, tr("host prints"), text);
        if (step.kind == StepKind::DevicePrint) return on_host(Kind::Print, tr("kernel's text appears"), text);
        if (step.kind == StepKind::RangeBegin) return begin_range(step.bytes, text);
        if (step.kind == StepKind::RangeEnd) return end_range(step.bytes);
        if (step.kind == StepKind::Omitted)
            return add_gap(trn("{} more step", "{} more steps", step.bytes, grouped(step.bytes)), tr("not recorded"));
        if (step.work != 0) placed_[step.work] = {ready_for(step)};
        if (step.is_in_graph) return;
        if (step.kind == StepKind::Allocate || step.kind == StepKind::Free) return add_memory_call(step);
        if (step.blocks_host) return add_wait(step, text, "");
        return_at_once(step, Kind::Launch, text);
    }

    /// A trace from before the order was recorded has work in order within each stream, and waits for all of it.
    std::vector<Placed*> awaited_by(const TimelineStep& step) {
        std::vector<Placed*> awaited;
        if (!knows_order_) {
            for (auto& [stream, latest] : placed_) {
                if (stream == step.stream || step.stream == 0) awaited.push_back(&latest);
            }
        }
        for (const std::uint32_t work : step.after) {
            if (const auto found = placed_.find(work); found != placed_.end()) awaited.push_back(&found->second);
        }
        return awaited;
    }

    float ready_for(const TimelineStep& step) {
        float ready = 0;
        for (Placed* earlier : awaited_by(step)) {
            ready = std::max(ready, earlier->end);
            earlier->bar.reset();
        }
        return ready;
    }

    /// Work is drawn as lasting until the host waits for it, for until then the host cannot know better.
    void stretch_awaited(const TimelineStep& wait, float until) {
        for (Placed* work : awaited_by(wait)) {
            if (!work->bar || work->end >= until) continue;
            TimelineBar& bar = timeline_.bars[*work->bar];
            if (free_[bar.lane] > work->end) continue;
            bar.span.to = until - gap;
            work->end = free_[bar.lane] = until;
        }
    }

    void add_wait(const TimelineStep& step, std::string title, std::string otherwise) {
        const bool waits = !awaited_by(step).empty();
        on_host(waits ? Kind::Wait : Kind::Call, std::move(title),
                waits ? tr("waits for the device") : std::move(otherwise));
        // Among several streams the work sets the wait's length, not its label.
        if (waits && timeline_.has_several_streams) free_[host_row] = timeline_.bars.back().span.from + shortest_wait;
        stretch_awaited(step, free_[host_row]);
        free_[host_row] = std::max(free_[host_row], ready_for(step));
        timeline_.bars.back().span.to = free_[host_row] - gap;
        if (!knows_order_ && step.stream == 0) placed_.clear();
    }

    void add_work(const TimelineStep& step, const std::string& name) {
        const bool is_launch = step.kind == StepKind::Launch;
        const std::string call = is_launch && step.launch ? name + "<<<>>>" : name;
        const std::size_t host_bar = timeline_.bars.size();
        float issued = free_[host_row];
        if (step.blocks_host) {
            const bool waits = !awaited_by(step).empty();
            on_host(waits ? Kind::Wait : Kind::Call, call,
                    waits ? tr("waits for the device") : tr("returns when done"));
            if (!timeline_.has_several_streams) stretch_awaited(step, issued + shortest_wait);
        } else if (!step.is_in_graph) {
            return_at_once(step, is_launch ? Kind::Launch : Kind::Call, call);
            issued = free_[host_row];
        }

        const float ready = std::max(issued, ready_for(step));
        const std::size_t row = row_for(step.kind, ready);
        const std::string title = is_launch || step.kind == StepKind::Callback ? name
                                  : step.kind == StepKind::Set                 ? tr("set")
                                  : step.kind == StepKind::CopyOnDevice        ? tr("copy")
                                                                               : tr("{} bytes", grouped(step.bytes));
        const std::string stream = step.stream == 0 ? tr("default") : tr("stream {}", step.stream);
        TimelineBar& bar = put(is_launch ? Kind::Kernel : Kind::Transfer, row, std::max(ready, free_[row]), title,
                               timeline_.has_several_streams ? stream : "");
        if (timeline_.has_several_streams) {
            bar.stream = step.stream;
            bar.span.to = bar.span.from + work_width * scale_;
        }
        if (step.blocks_host) {
            bar.span.to = timeline_.bars[host_bar].span.to = std::max(bar.span.to, free_[host_row] - gap);
            free_[host_row] = bar.span.to + gap;
        }
        free_[row] = bar.span.to + gap;
        if (knows_order_ || !step.blocks_host) {
            placed_[knows_order_ ? step.work : step.stream] = {free_[row], timeline_.bars.size() - 1};
        } else {
            placed_.clear();
        }
    }

    std::size_t row_for(StepKind kind, float ready) const {
        if (kind == StepKind::CopyToDevice) return copy_in_row;
        if (kind == StepKind::CopyToHost) return copy_out_row;
        if (kind == StepKind::Callback) return callback_row;
        const auto rows = std::span(free_).subspan(kernel_row, kernel_rows);
        const auto soonest = std::ranges::min_element(rows, {}, [&](float free) { return std::max(free, ready); });
        return kernel_row + static_cast<std::size_t>(soonest - rows.begin());
    }

    void return_at_once(const TimelineStep& step, Kind kind, std::string call) {
        if (!timeline_.has_several_streams) return on_host(kind, std::move(call), tr("returns at once"));
        const float from = free_[host_row];
        TimelineBar& tick = put(Kind::Tick, host_row, from, std::move(call), tr("returns at once"));
        tick.stream = step.stream;
        tick.span.to = from + tick_width;
        free_[host_row] = tick.span.to + tick_gap;
    }

    /// A run of the same call is one bar.
    void add_memory_call(const TimelineStep& step) {
        const auto is_more = [&](const TimelineStep& next) { return next.text == step.text && next.work == 0; };
        while (next_step_ < trace_.timeline.size() && is_more(trace_.timeline[next_step_])) ++next_step_;
        const std::size_t count = next_step_ - step_;
        const std::string times = count > 1 ? tr("{} times", grouped(count)) : "";
        if (step.blocks_host) return add_wait(step, step.text, times);
        on_host(Kind::Call, step.text, times);
    }

    void add_gap(std::string title, std::string detail) {
        for (std::size_t step = step_; step < next_step_; ++step) {
            if (trace_.timeline[step].kind == StepKind::RangeEnd) end_range(trace_.timeline[step].bytes);
        }
        TimelineBar& bar =
            put(Kind::Gap, host_row, *std::ranges::max_element(free_), std::move(title), std::move(detail));
        bar.lacks_wait = false;
        std::fill(free_.begin() + host_row, free_.end(), bar.span.to + gap);
    }

    void begin_range(std::uint64_t range, std::string name) {
        const auto is_taken = [&](std::size_t row) {
            return std::ranges::any_of(open_ranges_,
                                       [&](const auto& open) { return timeline_.bars[open.second].lane == row; });
        };
        std::size_t row = 0;
        while (row < range_rows && is_taken(row)) ++row;
        if (row == range_rows) return;
        put(Kind::Range, row, free_[host_row], std::move(name), "");
        open_ranges_[range] = timeline_.bars.size() - 1;
    }

    void end_range(std::uint64_t range) {
        const auto open = open_ranges_.extract(range);
        if (!open) return;
        TimelineBar& bar = timeline_.bars[open.mapped()];
        bar.span.to = std::max(bar.span.to, free_[host_row] - gap);
        free_[bar.lane] = free_[host_row] = bar.span.to + gap;
    }

    TimelineBar& put(Kind kind, std::size_t row, float from, std::string title, std::string detail) {
        const float text = std::max(canvas_.width(title, title_font), canvas_.width(detail, detail_font));
        const float to = from + std::min(text, widest_bar * scale_) + 17;
        const Location where = trace_.timeline[step_].where;
        const bool lacks_wait = kind != Kind::Range && unordered_lines_.contains({where.file, where.line});
        free_[row] = to + gap;
        return timeline_.bars.emplace_back(
            TimelineBar{kind, step_, row, {from, to}, std::move(title), std::move(detail), {}, lacks_wait});
    }

    void on_host(Kind kind, std::string title, std::string detail) {
        put(kind, host_row, free_[host_row], std::move(title), std::move(detail));
    }

    /// Until now a bar's lane has been its row.
    void name_lanes() {
        std::array<bool, row_count> is_used{};
        is_used[host_row] = is_used[kernel_row] = true;
        for (const TimelineBar& bar : timeline_.bars) is_used[bar.lane] = true;
        std::array<std::size_t, row_count> lane_of{};
        for (std::size_t row = 0; row < row_count; ++row) {
            lane_of[row] = timeline_.lanes.size();
            if (is_used[row]) timeline_.lanes.push_back(row_name(row));
        }
        for (TimelineBar& bar : timeline_.bars) bar.lane = lane_of[bar.lane];
    }

    const Canvas& canvas_;
    const Trace& trace_;
    const float scale_; ///< Above 1 where the canvas enlarges small text.
    TimelineDrawing timeline_;
    bool knows_order_ = false;
    std::size_t step_ = 0, next_step_ = 0;
    std::array<float, row_count> free_{};    ///< Where each row's next bar may start.
    std::map<std::uint32_t, Placed> placed_; ///< By TimelineStep::work; without that, each stream's latest.
    std::map<std::uint64_t, std::size_t> open_ranges_;
    std::set<std::pair<std::uint32_t, std::uint32_t>> unordered_lines_;
};

Colour fill_of(const TimelineBar& bar, const Theme& theme) {
    if (bar.stream) return *bar.stream == 0 ? theme.muted : category(*bar.stream - 1);
    if (bar.kind == Kind::Kernel) return theme.accent;
    if (bar.kind == Kind::Gap) return theme.background;
    return bar.kind == Kind::Launch ? theme.accent_soft : theme.control;
}

} // namespace

TimelineDrawing lay_out_timeline(const Canvas& canvas, const Trace& trace) {
    return Planner(canvas, trace).plan();
}

void paint_timeline_bar(Canvas& canvas, Rect box, const TimelineBar& bar) {
    const Theme& theme = canvas.theme();
    const Colour fill = fill_of(bar, theme);
    const float radius = std::min(5.0F, box.w / 4);
    if (bar.kind == Kind::Wait) {
        canvas.add(Shape{box, {}, theme.muted, radius, 1.2F, Mark::Dashes});
    } else if (bar.kind == Kind::Range) {
        canvas.fill({box.x, box.bottom() - 3, box.w, 3}, theme.keyword, 1);
    } else {
        canvas.add(Shape{box, fill, theme.good, radius, bar.kind == Kind::Print ? 1.5F : 0});
    }
    if (bar.lacks_wait && box.w > 2 * tick_width) canvas.outline(box.grown(1.5F), theme.fault, radius + 1, 2.5F);

    Rect text = box.within(canvas.clip().grown(0, 1000)).grown(-6, -2);
    if (text.w < 18) return;
    const bool is_bright = bar.stream || bar.kind == Kind::Kernel;
    const Colour ink = bar.stream                ? ink_on(fill)
                       : is_bright               ? theme.on_accent
                       : bar.kind == Kind::Print ? theme.good
                                                 : theme.text;
    const float two_lines = 2 * canvas.line_height(detail_font) - 7;
    if (bar.kind == Kind::Gap) text = text.centred(text.w, two_lines + 7);
    const bool has_room = text.h >= two_lines;
    if (!bar.detail.empty() && has_room)
        canvas.text_in(text.cut_bottom(text.h / 2), bar.detail, detail_font, is_bright ? ink : theme.muted);
    // The row tells that it is a copy, so with one line to spare its stream says more than its size.
    const bool shows_stream = !has_room && bar.stream && bar.kind == Kind::Transfer;
    canvas.text_in(text, shows_stream ? bar.detail : bar.title, title_font, ink);
}

} // namespace gridlens::view
