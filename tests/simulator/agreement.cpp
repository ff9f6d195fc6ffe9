#include "tests/simulator/agreement.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

namespace gridlens::testing {

std::string describe(const Launched& got) {
    const Launch& launch = got.outcome.launch;
    std::string text = fmt::format("verdict {} colour {}\n", name_of(launch.order.verdict), launch.colour_buffer);
    for (const Finding& finding : got.outcome.findings)
        text += fmt::format("{}: {} {}\n", finding.where.line, name_of(finding.kind), finding.count);
    for (const Guard& guard : launch.guards)
        text += fmt::format("guard {} {} {}\n", guard.site, guard.stopped, guard.guarded);
    for (const LineCount& line : launch.lines) text += fmt::format("line {} {}\n", line.line, line.threads);
    for (const Buffer& buffer : launch.buffers) {
        text += fmt::format("{} {} {} {}", buffer.name, buffer.is_read, buffer.is_written, buffer.contested.size());
        for (const Range range : buffer.written) text += fmt::format(" {}-{}", range.begin, range.end);
    }
    return text;
}

int cells_that_differ(const Launch& one, const Launch& other) {
    int count = 0;
    for (std::uint64_t block = 0; block < one.grid.count(); ++block) {
        for (std::uint32_t thread = 0; thread < one.block.count(); ++thread)
            count += one.cell_of({block, thread}) == other.cell_of({block, thread}) ? 0 : 1;
    }
    return count;
}

std::string explain(const Launched& got) {
    const LaunchOutcome& outcome = got.outcome;
    std::string text = fmt::format("error {}: {}\n", static_cast<int>(outcome.error), outcome.launch.order.explanation);
    for (const Finding& finding : outcome.findings) {
        text += finding.message;
        for (const ThreadId thread : finding.threads) text += fmt::format(" {}:{}", thread.block, thread.thread);
        for (const ElementRange& range : finding.elements)
            text += fmt::format(" {}-{}", range.elements.begin, range.elements.end);
        text += "\n";
    }
    return text + outcome.printed + outcome.assert_text;
}

Launched BothEngines::compare(const std::string& kernel, Dim3 grid, Dim3 block, const Numbers& in, const Numbers& out,
                              int n, Request request) {
    request.engine = Engine::General;
    const Launched wanted = general.launch(kernel, grid, block, in, out, n, request);
    request.engine = Engine::Fast;
    Launched got = fast.launch(kernel, grid, block, in, out, n, request);
    CHECK((got.in == wanted.in));
    CHECK((got.out == wanted.out));
    CHECK(describe(got) == describe(wanted));
    CHECK(explain(got) == explain(wanted));
    CHECK(cells_that_differ(got.outcome.launch, wanted.outcome.launch) == 0);
    return got;
}

Order any_order(Dice& dice) {
    return {dice.one_of({OrderKind::Forward, OrderKind::Forward, OrderKind::Reverse, OrderKind::Shuffle})};
}

std::string numbered_kernels(std::string_view start, std::span<const char* const> bodies) {
    std::string source;
    for (std::size_t number = 0; number < bodies.size(); ++number)
        source +=
            fmt::format("__global__ void k{}(int* in, int* out, int n) {{ {}\n{}\n}}\n", number, start, bodies[number]);
    return source;
}

std::string fill_in(std::string_view piece, std::initializer_list<const char*> conditions, Dice& dice) {
    std::string text;
    for (const char letter : piece) {
        if (letter == '@') {
            text += fmt::format("(n >> {} & 1)", dice.between(0, switch_bits - 1));
        } else if (letter == '#') {
            text += dice.one_of(conditions);
        } else {
            text += letter == '$' ? std::to_string(dice.between(1, 7)) : std::string(1, letter);
        }
    }
    return text + "\n";
}

} // namespace gridlens::testing
