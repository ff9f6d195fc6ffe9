// Generated kernels with no race must give one result however they are run, recorded or not.
#include "tests/cuda/kernel_generator.h"
#include "tests/support/command.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <future>
#include <thread>

using namespace gridlens::testing;

namespace {

using enum KernelBody;

/// The budgets are those of cuda/recorder.cpp and cuda/recording.h.
std::vector<GeneratedLaunch> launches_across_budgets(std::uint32_t seed) {
    std::vector<GeneratedLaunch> launches{
        // Every story fits in the log.
        {Short, 3, 100},
        {Barriers, 2, 33, 5},
        {Warps, 3, 64, 4},
        {seed % 2 == 0 ? Long : ManyBuffers, 2, 96, 2},
        // The log fills: early or late, in one block or many, and in short warps.
        {Barriers, 1, 256, 200 + seed},
        {Barriers, 16, 256, 20 + seed},
        {Barriers, 40, 100, 12 + seed},
        {Barriers, 4, 1024, 16},
        {Barriers, 9, 250, 40},
        {Warps, 16, 128, 30 + seed},
        {Warps, 2, 512, 60},
        {Warps, 100, 32, 15},
        {seed % 2 == 0 ? ManyBuffers : Long, 24, 160, 6},
        // The most threads that have stories, and one block more.
        {Barriers, 64, 256, 3},
        {Warps, 64, 256, 3},
        {Barriers, 65, 256, 3},
        {Warps, 65, 256, 3},
        {Scatter, 300, 128},
    };
    // Too many threads for their steps to be counted, and too many shapes of warp for their elements to be kept.
    const std::vector<GeneratedLaunch> large{
        {Long, 1100, 256, 1}, {Warps, 6000, 256, 1}, {Short, 36000, 250}, {Scatter, 18000, 256}};
    launches.push_back(large[seed % large.size()]);
    return launches;
}

struct Way {
    std::string name;
    CommandResult result;
};

Way run_with(const std::string& file, const std::string& options) {
    return {options, run_gridlens(split("run " + file + " " + options + " --timeout 280"))};
}

Way run_with_nvcc(const std::string& file) {
    const CommandResult built = run_program({"nvcc", "-w", "-O2", "-arch=native", file, "-o", file + ".out"});
    return {"nvcc", built.exit_code != 0 ? built : run_program({file + ".out"})};
}

std::vector<Way> run_every_way(std::uint32_t seed, bool has_nvcc) {
    const TempFolder folder;
    const std::string file = folder.write("generated.cu", generate_program(seed, launches_across_budgets(seed)));
    std::vector<Way> ways;
    if (has_nvcc) ways.push_back(run_with_nvcc(file));
    for (const char* options : {"--engine general", "--engine fast", "--device cuda --checks none",
                                "--device cuda --checks bounds", "--device cuda --checks all"})
        ways.push_back(run_with(file, options));
    return ways;
}

/// Returns how many kernels gave another result than they did the first way.
std::size_t check_agree(const std::vector<Way>& ways, std::size_t kernels) {
    const Words expected = split(ways.front().result.out, '\n');
    std::vector<bool> is_wrong(kernels);
    for (const Way& way : ways) {
        INFO(way.name, "\n", way.result.exit_code != 0 ? way.result.err : "");
        CHECK(way.result.exit_code == 0);
        const Words lines = split(way.result.out, '\n');
        REQUIRE(std::ranges::count(way.result.out, '\n') == kernels);
        for (std::size_t kernel = 0; kernel < kernels; ++kernel) {
            CHECK(lines[kernel] == expected[kernel]);
            CHECK(contains(lines[kernel], " 0 "));
            if (lines[kernel] != expected[kernel]) is_wrong[kernel] = true;
        }
    }
    return static_cast<std::size_t>(std::ranges::count(is_wrong, true));
}

} // namespace

TEST_CASE("generated kernels give one result on both engines, and in any order") {
    std::vector<GeneratedLaunch> launches{{Short, 3, 100}, {Scatter, 5, 64}, {Warps, 2, 64, 3}, {Warps, 3, 96, 2}};
    for (const std::uint32_t threads : {8, 33, 64, 100, 128, 256}) launches.push_back({Barriers, 3, threads, 7});
    const TempFolder folder;
    const std::string file = folder.write("generated.cu", generate_program(1, launches));
    check_agree({run_with(file, "--engine general"), run_with(file, "--engine fast"),
                 run_with(file, "--engine general --order reverse --thread-order reverse")},
                launches.size());
}

TEST_CASE("generated kernels give one result on a GPU, recorded or not, and on the simulator" *
          doctest::test_suite("gpu")) {
    if (skip_without_gpu()) return;
    constexpr std::uint32_t programs = 16;
    const bool has_nvcc = run_program({"sh", "-c", "command -v nvcc"}).exit_code == 0;
    std::vector<std::vector<Way>> results(programs);
    std::atomic<std::uint32_t> next = 0;
    std::vector<std::future<void>> workers(std::clamp(std::thread::hardware_concurrency(), 1U, programs));
    for (std::future<void>& worker : workers) {
        worker = std::async(std::launch::async, [&] {
            for (std::uint32_t seed = next++; seed < programs; seed = next++)
                results[seed] = run_every_way(seed, has_nvcc);
        });
    }
    for (std::future<void>& worker : workers) worker.get();

    const std::size_t each = launches_across_budgets(0).size();
    std::size_t wrong = 0;
    for (const std::vector<Way>& ways : results) wrong += check_agree(ways, each);
    std::printf("%zu kernels ran in %zu ways, %s; %zu disagreed.\n", programs * each, results.front().size(),
                has_nvcc ? "nvcc's build among them" : "but nvcc is not on PATH", wrong);
}

TEST_CASE("a kernel gives one result wherever the story log happens to fill" * doctest::test_suite("gpu")) {
    if (skip_without_gpu()) return;
    // Some lanes of a warp then tell their steps and others do not, at a place that differs from launch to launch.
    constexpr std::uint32_t seeds = 4, times = 32;
    const auto run_once_and_often = [](std::uint32_t seed, GeneratedLaunch launch) {
        const TempFolder folder;
        const Way once = run_with(folder.write("once.cu", generate_program(seed, {launch})), "--device cpu");
        launch.times = times;
        return std::pair(once, run_with(folder.write("often.cu", generate_program(seed, {launch})),
                                        "--device cuda --checks bounds"));
    };
    std::vector<std::future<std::pair<Way, Way>>> runs;
    for (std::uint32_t seed = 0; seed < seeds; ++seed) {
        for (const GeneratedLaunch launch : {GeneratedLaunch{ManyBuffers, 24, 160, 6},
                                             {Long, 24, 160, 6},
                                             {Barriers, 40, 100, 40},
                                             {Warps, 16, 128, 60}})
            runs.push_back(std::async(std::launch::async, run_once_and_often, seed, launch));
    }
    for (auto& run : runs) {
        const auto [once, often] = run.get();
        REQUIRE_MESSAGE(contains(once.result.out, " 0 "), once.result.err);
        const Words lines = split(often.result.out, '\n');
        CHECK(std::ranges::count(lines, split(once.result.out, '\n').front()) == times);
    }
}
