// What only the window reads: the timeline, what-ifs and the trace's budget.
#include "app/runner/runner.h"
#include "tests/runtime/programs.h"

using namespace gridlens;

namespace {

Trace trace_of(const std::string& body, Request request = {}) {
    const testing::TempFolder folder;
    request.sources.files = {{folder.write("test.cu", "#include <iostream>\n" + testing::program_with(body))}};
    process::Runner runner({});
    runner.submit(std::move(request));
    const auto trace = runner.wait(300);
    REQUIRE(trace != nullptr);
    return *trace;
}

} // namespace

TEST_CASE("the timeline shows that a launch returns before its printf appears") {
    const Trace trace =
        trace_of("say<<<1, 1>>>(1);\nstd::cout << \"host \" << 2 << std::endl;\nprintf(\"host %d\\n\", 3);\n"
                 "cudaMemcpy(host, d, 8, cudaMemcpyDeviceToHost);");
    std::string steps;
    for (const TimelineStep& step : trace.timeline) {
        steps += std::to_string(step.where.line) + " " + step.text + (step.blocks_host ? " waits; " : "; ");
    }
    CHECK(steps == "6 cudaMalloc; 7 say; 8 host 2; 9 host 3; 10 cudaMemcpy waits; 7 device 1; ");
    CHECK(trace.timeline.back().kind == StepKind::DevicePrint);
}

TEST_CASE("a what-if changes one launch's shape and scalars") {
    const Trace trace = trace_of("for (int pass = 0; pass < 2; ++pass) fill<<<1, 64>>>(d, n);",
                                 {.changes = {{.launch = 1, .block = Dim3{10}, .scalars = {{"n", "7"}}}}});
    CHECK(trace.launches.at(0).counts == ThreadCounts{.worked = 64});
    CHECK(trace.launches.at(1).counts == ThreadCounts{.worked = 7, .stopped = 3});
}

TEST_CASE("thousands of launches keep less and less, but for the one in focus and a new kernel") {
    const Trace trace = trace_of("for (int pass = 0; pass < 2000; ++pass) fill<<<1, 64>>>(d, n);\n"
                                 "say<<<1, 1>>>(1); cudaDeviceSynchronize();",
                                 {.focus = Focus{1500, 0}});
    REQUIRE(trace.launches.size() == 2001);
    for (const std::size_t whole : {0, 1500, 2000}) CHECK(trace.launches[whole].stories.size() == 1);
    CHECK((trace.launches[100].stories.empty() && !trace.launches[100].blocks.empty()));
    CHECK((trace.launches[1999].blocks.empty() && trace.launches[1999].counts.worked == 64));
}
