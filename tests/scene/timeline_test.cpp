#include "app/scene/timeline.h"
#include "tests/scene/runs.h"

#include <doctest/doctest.h>

using namespace gridlens;
using namespace gridlens::testing;

namespace {

using Bars = std::vector<view::TimelineBar>;

view::TimelineDrawing drawing_of(const Trace& trace) {
    view::Fonts fonts;
    return view::lay_out_timeline(view::Canvas(fonts, view::theme_of(false), {}), trace);
}

/// `body` has 64 pinned ints in `host`, 64 on the device in `d`, and two streams in `s`.
SharedTrace run_with_streams(const std::string& body) {
    return run_source("#include <nvtx3/nvtx3.hpp>\n__global__ void add(int* d) { d[threadIdx.x] += 1; }\n"
                      "int main() { int *host, *d; cudaMallocHost(&host, 256); cudaMalloc(&d, 256);\n"
                      "cudaStream_t s[2]; cudaStreamCreate(s); cudaStreamCreate(s + 1);\n" +
                      body + "\ncudaDeviceSynchronize(); }\n");
}

Bars bars_in(const view::TimelineDrawing& timeline, const std::string& lane) {
    Bars bars;
    for (const view::TimelineBar& bar : timeline.bars) {
        if (timeline.lanes.at(bar.lane) == lane) bars.push_back(bar);
    }
    return bars;
}

bool overlap(const view::TimelineBar& one, const view::TimelineBar& other) {
    return one.span.from < other.span.to && other.span.from < one.span.to;
}

} // namespace

TEST_CASE("the timeline shows a launch returning before its kernel has run, and when its text appears") {
    const SharedTrace trace =
        run_source("#include <stdio.h>\n__global__ void hi() { printf(\"device\\n\"); }\n"
                   "int main() { hi<<<1, 1>>>(); printf(\"host\\n\"); cudaDeviceSynchronize(); }\n");
    const view::TimelineDrawing timeline = drawing_of(*trace);
    const auto span_of = [&](view::TimelineBar::Kind kind) {
        const auto bar = std::ranges::find(timeline.bars, kind, &view::TimelineBar::kind);
        REQUIRE(bar != timeline.bars.end());
        return bar->span;
    };
    using enum view::TimelineBar::Kind;
    CHECK(span_of(Launch).to <= span_of(Kernel).from);
    CHECK(span_of(Call).to < span_of(Kernel).to);
    CHECK(span_of(Wait).to >= span_of(Kernel).to);
    CHECK(span_of(Print).from >= span_of(Kernel).to);
}

TEST_CASE("the timeline overlaps one stream's kernel with another's copies, unless the default stream comes between") {
    const auto pipeline = [](const std::string& between) {
        return drawing_of(*run_with_streams(
            "for (int i = 0; i < 2; ++i) {\ncudaMemcpyAsync(d + 32 * i, host + 32 * i, 128, cudaMemcpyDefault, s[i]);\n"
            "add<<<1, 32, 0, s[i]>>>(d + 32 * i);\n"
            "cudaMemcpyAsync(host + 32 * i, d + 32 * i, 128, cudaMemcpyDefault, s[i]);\n" +
            between + "}"));
    };
    const view::TimelineDrawing free = pipeline("");
    CHECK(free.lanes == std::vector<std::string>{"Host", "Copy in", "Kernels", "Copy out"});
    const Bars in = bars_in(free, "Copy in"), kernels = bars_in(free, "Kernels"), out = bars_in(free, "Copy out");
    for (const std::size_t stream : {0, 1}) {
        CHECK(in.at(stream).span.to <= kernels.at(stream).span.from);
        CHECK(kernels.at(stream).span.to <= out.at(stream).span.from);
    }
    CHECK((overlap(in[1], kernels[0]) && overlap(kernels[1], out[0])));
    CHECK(bars_in(free, "Host").back().span.to >= out[1].span.to);

    const view::TimelineDrawing held = pipeline("cudaMemset(d, 0, 4);");
    CHECK(bars_in(held, "Copy in").at(1).span.from >= bars_in(held, "Copy out").at(0).span.to);
}

TEST_CASE("kernels that race are drawn side by side, and marked") {
    const view::TimelineDrawing timeline = drawing_of(
        *run_with_streams("cudaMemset(d, 0, 256);\nadd<<<1, 32, 0, s[0]>>>(d);\nadd<<<1, 32, 0, s[1]>>>(d);"));
    const Bars first_row = bars_in(timeline, "Kernels"), second_row = bars_in(timeline, "");
    CHECK(overlap(first_row.at(1), second_row.at(0)));
    CHECK((!first_row[0].lacks_wait && first_row[1].lacks_wait && second_row[0].lacks_wait));
}

TEST_CASE("a long loop is folded within its NVTX range, and steps past the budget are counted") {
    const SharedTrace trace =
        run_with_streams("{ nvtx3::scoped_range loop{\"rounds\"};\n"
                         "for (int i = 0; i < 1000; ++i) {\ncudaMemsetAsync(d, 0, 4, s[0]);\n"
                         "cudaStreamSynchronize(s[0]); } }\n"
                         "for (int i = 0; i < 50000; ++i) cudaDeviceSynchronize();\nadd<<<1, 1>>>(d);");
    const view::TimelineDrawing timeline = drawing_of(*trace);
    std::vector<std::string> gaps;
    for (const view::TimelineBar& bar : timeline.bars) {
        if (bar.kind == view::TimelineBar::Kind::Gap) gaps.push_back(bar.title);
    }
    CHECK(gaps == std::vector<std::string>{"997 more rounds", "47,993 more rounds", "2,006 more steps"});
    const Bars sets = bars_in(timeline, "Kernels"), ranges = bars_in(timeline, "Ranges");
    REQUIRE((sets.size() == 3 && ranges.size() == 1));
    CHECK(ranges[0].title == "rounds");
    CHECK((ranges[0].span.from <= sets[0].span.from && ranges[0].span.to >= sets[2].span.to));
}

TEST_CASE("a trace with no recorded order still shows the host waiting for its kernel") {
    const view::TimelineDrawing timeline = drawing_of(
        {.timeline = {{.kind = StepKind::Launch, .text = "k"}, {.kind = StepKind::CopyToHost, .blocks_host = true}}});
    CHECK(bars_in(timeline, "Kernels").at(0).span.to <= bars_in(timeline, "Copy out").at(0).span.from);
    CHECK(bars_in(timeline, "Host").at(1).kind == view::TimelineBar::Kind::Wait);
}
