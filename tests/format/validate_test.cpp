// A file with a true checksum can still hold false numbers.
#include "sim/trace/format/trace_file.h"

#include <doctest/doctest.h>

#include <cmath>

using namespace gridlens;

#define REFUSES(change, problem)                                                                                       \
    {                                                                                                                  \
        Trace trace = sample;                                                                                          \
        [[maybe_unused]] Launch& launch = trace.launches.at(0);                                                        \
        change;                                                                                                        \
        check_refused(trace, problem);                                                                                 \
    }

namespace {

void check_refused(const Trace& trace, const char* problem) {
    CHECK_THROWS_WITH_AS(unpack_trace(pack_trace(trace, "t"), "t"), doctest::Contains(problem), TraceFileError);
}

} // namespace

TEST_CASE("every index and size is checked") {
    const Trace sample = load_trace(SAMPLE_TRACE);
    REFUSES(trace.program.sites.at(0).where.file = 9, "missing file")
    REFUSES(trace.program.files.clear(), "missing file")
    REFUSES(trace.program.sites.clear(), "missing site")
    REFUSES(trace.program.kernels.at(0).parameters.at(0).type.size = 0, "no size")
    REFUSES(trace.ending.where.file = 9, "missing file")
    REFUSES(launch.kernel = 1, "missing kernel")
    REFUSES(launch.arguments.emplace_back(), "more arguments")
    REFUSES(launch.grid.y = 0, "grid's size")
    REFUSES(launch.block = (Dim3{1024, 2, 1}), "block's size")
    REFUSES(launch.refusal = "too large", "refused launch has threads")
    REFUSES(launch.seconds = NAN, "time is out of range")
    REFUSES(launch.counts.idle = ~std::uint64_t{0}, "more threads")
    REFUSES(launch.colour_buffer = 9, "missing buffer")
    REFUSES(launch.buffers.at(0).type.fields.at(0).offset = 1, "outside its type")
    REFUSES(launch.buffers.at(0).length = std::uint64_t{1} << 62, "buffer's size")
    REFUSES(launch.buffers.at(0).after.resize(100), "more values")
    REFUSES(launch.buffers.at(0).written.push_back({0, 99}), "marks")
    REFUSES(launch.blocks.emplace_back(), "more blocks")
    REFUSES(launch.blocks.at(0).pattern = 9, "missing pattern")
    REFUSES(launch.blocks.at(0).start_rank = 3, "place in the order")
    REFUSES(launch.patterns.at(0).threads.emplace_back(), "number of threads")
    REFUSES(launch.patterns.at(0).threads.at(0).read.buffer = 9, "missing buffer")
    REFUSES(launch.patterns.at(0).threads.at(0).state = ThreadState{9}, "kind is unknown")
    REFUSES(launch.stories.at(2).block = 3, "outside the grid")
    REFUSES(launch.stories.at(1).block = 0, "out of order")
    REFUSES(launch.stories.at(0).lines_run.resize(99), "table of lines")
    REFUSES(launch.stories.at(0).printed.clear(), "missing text")
    REFUSES(launch.stories.at(0).events.at(0).site = 999, "missing site")
    REFUSES(launch.stories.at(0).events.at(0).thread = 2, "outside its block")
    REFUSES(launch.stories.at(0).events.at(0).buffer = 9, "missing buffer")
    REFUSES(trace.findings.at(0).launch = 1, "missing launch")
    REFUSES(trace.findings.at(0).threads.push_back({3, 0}), "outside its launch")
    REFUSES(trace.findings.at(0).elements.push_back({9}), "missing buffer")
    REFUSES(trace.timeline.at(0).launch = 1, "missing launch")
}
