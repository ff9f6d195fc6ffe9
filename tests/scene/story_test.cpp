#include "sim/describe/fit.h"
#include "sim/describe/story.h"
#include "sim/describe/summary.h"
#include "tests/scene/runs.h"
#include "tests/support/command.h"

#include <doctest/doctest.h>

using namespace gridlens;
using namespace gridlens::testing;

namespace {

std::string story_text(const SharedTrace& trace, ThreadId id, bool every_step = false) {
    std::string text;
    for (const Chapter& chapter : thread_story(trace->program, trace->launches[0], id, every_step)) {
        text += chapter.title + ":\n";
        for (const StoryLine& line : chapter.lines) text += line.text + '\n';
    }
    return text;
}

} // namespace

TEST_CASE("a story fills in the index, the guard and the values") {
    const SharedTrace trace = run_discount();
    CHECK(story_text(trace, {2, 3}) == "Finds its index:\nblockIdx.x * blockDim.x + threadIdx.x\ni = 2 * 8 + 3 = 19\n"
                                       "Checks the guard:\ni < n\n19 < 21, passes\n"
                                       "Does its work:\nreads  price[19] = 19\nwrites sale[19] = 1710\n");
    CHECK(story_text(trace, {2, 5}).ends_with("21 < 21, stopped\n"));
    CHECK(summary_sentence(trace->program, trace->launches[0]) ==
          "21 of 24 threads handled an element. The guard i < n stopped 3.");
}

TEST_CASE("a story uses macros, arguments and earlier variables, and tells of faults and printing") {
    const SharedTrace trace =
        run_source("#include <stdio.h>\n#define STEP 3\n__global__ void k(int* out, int width) {\n"
                   "  int row = blockIdx.x;\n  int at = row * width + threadIdx.x * STEP;\n"
                   "  out[at] = 1;\n  printf(\"at %d\\n\", at);\n}\n",
                   "--grid 2 --block 2 --arg out=zeros:6 --arg width=5");
    const std::string story = story_text(trace, {1, 1});
    CHECK_MESSAGE(contains(story, "row = 1\n"), story);
    CHECK_MESSAGE(contains(story, "at = 1 * 5 + 1 * 3 = 8\n"), story);
    CHECK_MESSAGE(contains(story, "writes out[8]: out of bounds\n"), story);
    CHECK_MESSAGE(contains(story, "Prints:\nat 8\n"), story);
}

TEST_CASE("a loop is folded, but its last write and its barriers are told") {
    const SharedTrace trace = run_reduction();
    const std::string calm = story_text(trace, {0, 0}), full = story_text(trace, {0, 0}, true);
    CHECK_MESSAGE(contains(calm, "more steps in a loop"), calm);
    CHECK_MESSAGE(contains(calm, "writes part[0] = 2080"), calm);
    CHECK_MESSAGE(contains(calm, "It passed 7 barriers in all."), calm);
    CHECK_FALSE(contains(calm, "passes barrier 5"));
    CHECK(contains(full, "passes barrier 5"));
}

TEST_CASE("the writer of an element is found in a large launch, which admits to what it did not record") {
    const SharedTrace trace = regular_launch(100'000, 100'000, 100'000);
    const Accesses accesses = accesses_to(trace->program, trace->launches[0], 0, 12'345'678, 0);
    REQUIRE(accesses.first.size() == 1);
    CHECK(accesses.first[0].thread == ThreadId{12'345'678 / 256, 12'345'678 % 256});
    CHECK_FALSE(accesses.complete);
}

TEST_CASE("the grid is fitted to the limits of the guards, each on its own axis") {
    const SharedTrace trace =
        run_source("__global__ void k(int* out, int rows, int columns) {\n"
                   "  int r = blockIdx.x * blockDim.x + threadIdx.x, c = blockIdx.y * blockDim.y + threadIdx.y;\n"
                   "  if (r >= rows || columns <= c) return;\n  out[r * columns + c] = 1;\n}\n",
                   "--grid 1,1 --block 4,4 --arg out=zeros:500 --arg rows=9 --arg columns=17");
    const std::optional<Extents> extents = data_extents(trace->program, trace->launches[0]);
    REQUIRE(extents);
    CHECK(fitted_grid(*extents, {1, 1}, {4, 4}) == Dim3{3, 5});
}
