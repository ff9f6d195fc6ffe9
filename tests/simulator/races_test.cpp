// Seeded kernels that race, or only just do not: both engines must say what the definition of a race says.
#include "tests/simulator/race_model.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

namespace gridlens::testing::racy {
namespace {

struct Tally {
    int within_blocks = 0, between_blocks = 0, race_free = 0, proved = 0;
};

std::string told(const Launched& got) {
    std::string text(name_of(got.outcome.launch.order.verdict));
    for (const Finding& finding : got.outcome.findings)
        text +=
            fmt::format("\n{}: {} x{} {}", finding.where.line, name_of(finding.kind), finding.count, finding.message);
    return text;
}

void check_against_model(const Launched& got, const Races& races, int first_step_line) {
    CHECK(name_of(got.outcome.launch.order.verdict) == name_of(races.verdict()));
    bool tells_race = false;
    for (const Finding& finding : got.outcome.findings) {
        // The tests that choose a step's threads are guards, and leave elements out.
        if (finding.kind == FindingKind::GridTooSmall) continue;
        INFO(finding.message);
        REQUIRE(finding.kind == FindingKind::Race);
        const int one = static_cast<int>(finding.where.line) - first_step_line;
        const int other = static_cast<int>(finding.related.at(0).where.line) - first_step_line;
        CHECK(races.steps.contains(std::minmax(one, other)));
        tells_race = true;
    }
    CHECK(tells_race == !races.steps.empty());
}

void try_kernel(const Rig& rig, const Kernel& kernel, const std::string& name, int first_step_line, Dice& dice,
                Tally& tally) {
    constexpr int launches = 75;
    INFO(kernel.source(name), "block ", kernel.block.x, " x ", kernel.block.y);
    const Numbers out = dice.numbers(Kernel::global_bytes / 4, 0, 1 << 20);
    // One simulator for all, as in a program: the proof's marks outlive a launch.
    Rig::Session general_session(rig), fast_session(rig);
    for (int number = 0; number < launches; ++number) {
        const std::vector<Reach> reaches = kernel.choose_reaches(dice, dice.one_of({0, 1, 1, 1, 4}));
        const Races races = kernel.races(reaches);
        Numbers in;
        std::string listed = "in:";
        for (const Reach& reach : reaches)
            in.insert(in.end(), {reach.offset, reach.first_thread, reach.end_thread, reach.block_mask});
        for (const int value : in) listed += fmt::format(" {}", value);
        INFO(listed);

        const auto any_order = [&] {
            return Order{dice.one_of({OrderKind::Forward, OrderKind::Reverse, OrderKind::Shuffle})};
        };
        Request request{.block_order = any_order(), .thread_order = any_order(), .engine = Engine::General};
        const Launched general = general_session.launch(name, {Kernel::blocks}, kernel.block, in, out, number, request);
        request.engine = Engine::Fast;
        const Launched fast = fast_session.launch(name, {Kernel::blocks}, kernel.block, in, out, number, request);

        const bool is_proved = fast.engine().kind == Engine::Fast;
        check_against_model(general, races, first_step_line);
        CHECK(told(fast) == told(general));
        CHECK((fast.out == general.out));
        CHECK_FALSE((is_proved && !races.steps.empty()));
        ++(races.steps.empty() ? tally.race_free : races.between_blocks ? tally.between_blocks : tally.within_blocks);
        tally.proved += is_proved ? 1 : 0;
    }
}

TEST_CASE("both engines find the races of generated kernels, and no others") {
    constexpr int count = 48;
    Dice dice(11);
    std::vector<Kernel> kernels;
    std::vector<int> first_step_lines;
    std::string source;
    for (int number = 0; number < count; ++number) {
        first_step_lines.push_back(static_cast<int>(std::ranges::count(source, '\n')) + Kernel::lines_before_steps + 1);
        source += kernels.emplace_back(Kernel::generate(dice)).source(fmt::format("k{}", number));
    }
    const Rig rig(source);

    Tally tally;
    for (int number = 0; number < count; ++number)
        try_kernel(rig, kernels[number], fmt::format("k{}", number), first_step_lines[number], dice, tally);
    MESSAGE(fmt::format("{} launches race within blocks and {} between them; the fast engine proves {} of the other {}",
                        tally.within_blocks, tally.between_blocks, tally.proved, tally.race_free));
    // A generator that drifts to one kind of case, or a proof that doubts everything, tests nothing.
    CHECK(tally.within_blocks > 200);
    CHECK(tally.between_blocks > 200);
    CHECK(tally.proved > tally.race_free / 2);
}

} // namespace
} // namespace gridlens::testing::racy
