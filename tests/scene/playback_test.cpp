#include "app/scene/buffer_pane.h"
#include "app/scene/stage_words.h"
#include "sim/text/words.h"
#include "tests/scene/runs.h"

#include <doctest/doctest.h>

using namespace gridlens;
using namespace gridlens::testing;

namespace {

/// A dash for an element with no value.
std::string values_of(const view::BufferRow& row, std::int64_t begin, std::int64_t end) {
    std::vector<std::string> values;
    for (std::int64_t element = begin; element < end; ++element)
        values.push_back(row.value(element).empty() ? "-" : row.value(element));
    return joined(values, " ");
}

view::BufferRow row_named(const view::Scene& scene, const std::string& name, std::uint32_t phase = 0) {
    return {scene, 0, view::buffer_named(scene.view().launch(), name), phase};
}

SharedTrace run_shift(const std::string& order) {
    return run_source("__global__ void shift(int* a, int n) { int i = blockIdx.x; if (i + 1 < n) a[i] = a[i + 1]; }",
                      "--grid 4 --block 1 --arg a=10,20,30,40 --arg n=4 --order " + order);
}

} // namespace

TEST_CASE("buffers fill in as the blocks run, both ways, with stories or without") {
    auto trace = std::make_shared<Trace>(*run_discount("--order 2,0,1"));
    SUBCASE("from the events") {}
    SUBCASE("from the cells") {
        trace->launches[0].stories.clear();
    }
    view::Scene scene;
    scene.show(trace, 0);
    REQUIRE(scene.step_count() == 3);
    scene.seek(0);
    CHECK(values_of(row_named(scene, "sale"), 15, 18) == "- - -");
    scene.step(1);
    CHECK(values_of(row_named(scene, "sale"), 15, 18) == "- 1440 1530");
    CHECK(paint(scene).shapes(view::Mark::Slash).size() == 3 + 1); // With the legend's.
    scene.step(2);
    CHECK(values_of(row_named(scene, "sale"), 15, 18) == "1350 1440 1530");
    scene.step(-1);
    CHECK(values_of(row_named(scene, "sale"), 7, 9) == "630 -");
}

TEST_CASE("nothing moves while stepping") {
    view::Scene scene;
    scene.show(run_discount(), 0);
    const view::StageMap at_end = paint(scene).map;
    scene.seek(0);
    const view::StageMap at_start = paint(scene).map;
    CHECK(at_start.grids.at(0).thread_box({2, 7}) == at_end.grids.at(0).thread_box({2, 7}));
    CHECK(at_start.buffers.at(1).element_box(20) == at_end.buffers.at(1).element_box(20));
}

TEST_CASE("a buffer changed in place shows each moment's values") {
    view::Scene scene;
    scene.show(run_shift("reverse"), 0);
    const std::vector<std::string> expected{"10 20 30 40", "10 20 30 40", "10 20 40 40", "10 40 40 40", "40 40 40 40"};
    for (std::size_t steps = 0; steps < expected.size(); ++steps) {
        scene.seek(steps);
        CHECK(values_of(row_named(scene, "a"), 0, 4) == expected[steps]);
    }
}

TEST_CASE("by warp, the warps of a block take turns between its barriers") {
    view::Scene scene;
    scene.show(run_reduction(), 0);
    CHECK(values_of(row_named(scene, "part", 0), 0, 2) == "1 2");
    CHECK(values_of(row_named(scene, "part", 1), 0, 2) == "34 36");
    CHECK(values_of(row_named(scene, "part", 6), 0, 1) == "2080");

    scene.seek(1);
    scene.play_by_warp(true);
    CHECK(scene.step_count() == 2 * 8 * 2);
    CHECK(scene.steps_done() == 8 * 2);
    scene.step(1);
    CHECK(scene.shared_block(0) == 1);
    CHECK(values_of(row_named(scene, "part", 0), 31, 33) == "96 -");
    CHECK(values_of(row_named(scene, "sums"), 0, 2) == "2080 -");
    scene.step(2);
    CHECK(scene.view().playback().latest(scene.moment())->phase == 1);
}

TEST_CASE("a hidden result gives nothing away") {
    view::Scene scene;
    scene.show(run_discount(), 0);
    CHECK(paint(scene).says("1800"));
    scene.state.result_hidden = true;
    const Painted painted = paint(scene);
    CHECK_FALSE(painted.says("1800"));
    CHECK_FALSE(painted.says("21 of 24"));
    CHECK(std::ranges::none_of(painted.shapes(view::Mark::Slash), [&](const view::Shape& shape) {
        return painted.map.grids[0].viewport.area.contains(shape.box.centre());
    }));
}

TEST_CASE("a comparison marks the elements that differ, and does not call the unrecorded equal") {
    view::Scene scene;
    scene.show(run_shift("forward"), 0);
    scene.compare_with(run_shift("reverse"), "forward", "reverse");
    CHECK(scene.comparison().pairs.at(0).differing == std::vector<Range>{{0, 2}});
    CHECK(view::headline_of(scene) == "2 of 4 elements differ between the two runs.");
    CHECK(paint(scene).says("≠ 1"));

    Launch cut = scene.view().launch();
    cut.buffers[0].after.resize(3 * sizeof(int));
    CHECK(comparison_sentence(compare_launches(scene.view().launch(), cut)) ==
          "The 3 elements compared are equal. 1 more was not recorded.");
}

TEST_CASE("elements that were missed, or written by several threads, are marked") {
    view::Scene scene;
    scene.show(run_discount("--set-grid 2"), 0);
    CHECK(row_named(scene, "sale").cell(std::int64_t{15}).look == view::Look::Filled);
    CHECK(row_named(scene, "sale").cell(std::int64_t{16}).look == view::Look::NeverWritten);
    scene.show(run_source("__global__ void k(int* out) { out[threadIdx.x] = blockIdx.x; }",
                          "--grid 2 --block 2 --arg out=zeros:3"),
               0);
    CHECK(row_named(scene, "out").cell(std::int64_t{1}).look == view::Look::Contested);
    CHECK(row_named(scene, "out").cell(std::int64_t{2}).look == view::Look::Idle);
}

TEST_CASE("a large launch shows an input's element as read only where a read of it was recorded") {
    for (const std::int64_t threads : {32768, 262144}) {
        view::Scene scene;
        scene.show(run_source("__global__ void k(const int* in, int* out) {"
                              "int i = blockIdx.x * blockDim.x + threadIdx.x; out[i] = in[i]; }",
                              fmt::format("--grid {} --block 256 --arg in=iota:{} --arg out=zeros:{}", threads / 256,
                                          threads + 5, threads)),
                   0);
        CHECK(row_named(scene, "in").cell(threads - 1).look == view::Look::Filled);
        CHECK(row_named(scene, "in").cell(threads).look == view::Look::MaybeRead);
        CHECK(paint(scene).says("reads not recorded"));
    }
}

TEST_CASE("an input with an element that no thread read is known as such") {
    const std::string source = "__global__ void k(int* in, int* out) { out[threadIdx.x] = in[threadIdx.x + SKIP]; }";
    const auto has_unowned = [&](const std::string& options) {
        const view::LaunchView view(run_source(source, "--grid 1 --block 4 " + options), 0);
        return view.elements().has_unowned(0);
    };
    CHECK_FALSE(has_unowned("-D SKIP=0 --arg in=zeros:4"));
    CHECK(has_unowned("-D SKIP=0 --arg in=zeros:5"));
    CHECK(has_unowned("-D SKIP=1 --arg in=zeros:5"));
}

TEST_CASE("a GPU's trace is coloured by SM, and played in the order in which its blocks started") {
    auto trace = std::make_shared<Trace>(*regular_launch(3, 3, 3));
    for (std::uint32_t block = 0; block < 3; ++block) {
        trace->launches[0].blocks[block].sm = static_cast<std::int32_t>(124 + 2 * block);
        trace->launches[0].blocks[block].start_rank = (block + 1) % 3;
    }
    const view::LaunchView view(trace, 0);
    CHECK(view.thread_label({2, 0}, colour_named("sm")) == "128");
    CHECK(view.thread_cell({0, 0}, colour_named("sm")).colour == view::ramp(0));
    CHECK(view.thread_cell({2, 0}, colour_named("sm")).colour == view::ramp(1));
    CHECK(view.thread_label({2, 0}, colour_named("order")) == "1");
    CHECK(view.playback().has_run({1}, {2, 0}));
    CHECK_FALSE(view.playback().has_run({1}, {0, 0}));
    CHECK_FALSE(view::LaunchView(regular_launch(3, 3, 3), 0).supports(colour_named("sm")));
}
