#include "app/scene/buffer_pane.h"
#include "sim/describe/story.h"
#include "tests/scene/runs.h"

#include <doctest/doctest.h>

using namespace gridlens;
using namespace gridlens::testing;

TEST_CASE("a reduction is a row for each barrier, and a thread is outlined only in the rows that it wrote") {
    view::Scene scene;
    scene.show(run_reduction(), 0);
    const view::BarrierRows& steps =
        scene.view().elements().barriers(view::buffer_named(scene.view().launch(), "part"), 0);
    REQUIRE(steps.rows.size() == 7);
    for (std::size_t row = 1; row < steps.rows.size(); ++row) {
        CHECK(steps.rows[row].lanes == 64U >> row);
        CHECK(steps.rows[row].arrows.size() == 2 * steps.rows[row].lanes);
    }
    CHECK(number_in(type_of(Scalar::I32), steps.rows.back().values) == 64 * 65 / 2);
    CHECK(paint(scene).says("4 of 32 lanes, 1 warp"));

    const auto bright_arrows = [&](std::uint32_t thread) {
        scene.state.pointed = view::Selection::of_thread({0, thread});
        return std::ranges::count(paint(scene).shapes(view::Mark::Line), view::theme_of(false).text,
                                  &view::Shape::stroke);
    };
    CHECK(bright_arrows(0) == 12);
    CHECK(bright_arrows(20) == 2);
    CHECK(bright_arrows(40) == 0);
}

TEST_CASE("a scan in global memory starts from the values before the launch, and its arrows cross a barrier") {
    view::Scene scene;
    scene.show(run_source("__global__ void scan(int* a) {\n  int t = threadIdx.x;\n"
                          "  for (int gap = 1; gap < 8; gap *= 2) {\n"
                          "    int left = t >= gap ? a[t - gap] : 0;\n    __syncthreads();\n"
                          "    a[t] += left;\n    __syncthreads();\n  }\n}\n",
                          "--block 8 --arg a=iota:8"),
               0);
    const view::BarrierRows& steps = scene.view().elements().barriers(0, 0);
    REQUIRE(steps.rows.size() == 4);
    CHECK(number_in(type_of(Scalar::I32), steps.rows.front().values, 7) == 7);
    CHECK(number_in(type_of(Scalar::I32), steps.rows.back().values, 7) == 28);
    CHECK(steps.rows.back().arrows.size() == 8 + 4);
}

TEST_CASE("by value, two images share a scale, and a strip is bars") {
    view::Scene scene;
    scene.show(run_source("__global__ void half(const int* in, int* out, int* bins, int width) {\n"
                          "  int i = threadIdx.y * width + threadIdx.x;\n"
                          "  out[i] = in[i] / 2;\n  atomicAdd(&bins[in[i] < 12 ? 0 : 1], 1);\n}\n",
                          "--block 4,4 --arg width=4 --arg bins=zeros:2"),
               0);
    scene.state.colour = colour_named("value");
    CHECK(view::BufferRow(scene, 0, 0).cell(15).colour == view::value_grey(1));
    CHECK(view::BufferRow(scene, 0, 1).cell(14).colour == view::BufferRow(scene, 0, 0).cell(7).colour);
    CHECK(scene.view().thread_label({0, 14}, scene.state.colour) == "7");
    std::vector<float> bars;
    for (const view::Shape& shape : paint(scene).shapes(view::Mark::None)) {
        if (shape.fill == view::theme_of(false).accent) bars.push_back(shape.box.h);
    }
    REQUIRE(bars.size() == 2);
    CHECK(bars[0] == doctest::Approx(3 * bars[1]));
}

TEST_CASE("a large launch lists every reader of the element in focus") {
    const SharedTrace trace = run_source("__global__ void k(const int* in, const int* gain, int* out, int n) {\n"
                                         "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                                         "  if (i < n) out[i] = in[i] * gain[i % 2];\n}\n",
                                         "--arg n=80001", Focus{0, 0, "gain", 1});
    const Accesses accesses = accesses_to(trace->program, trace->launches[0], 1, 1, 0);
    CHECK(accesses.complete);
    CHECK(accesses.count == 40000);
    CHECK(accesses.first.at(1).thread == ThreadId{0, 3});
    CHECK(trace->launches[0].stories.size() == 1);
}
