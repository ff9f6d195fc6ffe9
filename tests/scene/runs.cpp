#include "tests/scene/runs.h"

#include "app/options/options.h"
#include "app/runner/runner.h"
#include "tests/support/command.h"

namespace gridlens::testing {

SharedTrace run_source(const std::string& source, const std::string& options, std::optional<Focus> focus) {
    const TempFolder folder;
    process::Runner runner({});
    Words arguments = options.empty() ? Words{} : split(options);
    arguments.push_back(folder.write("kernel.cu", source));
    Request request = command::parse_options(arguments).request;
    request.focus = std::move(focus);
    runner.submit(request);
    SharedTrace trace = runner.wait(300);
    if (!trace || trace->launches.empty())
        throw std::runtime_error("no launch: " + (trace ? trace->ending.message : ""));
    return trace;
}

SharedTrace run_discount(const std::string& options) {
    return run_source("#define OFF 10\n"
                      "__global__ void discount(const int* price, int* sale, int n) {\n"
                      "  int i = blockIdx.x * blockDim.x\n"
                      "        + threadIdx.x;\n"
                      "  if (i < n) {\n"
                      "    sale[i] = price[i] * (100 - OFF);\n"
                      "  }\n"
                      "}\n",
                      "--grid 3 --block 8 --arg price=iota:21 --arg sale=zeros:21 --arg n=21" +
                          (options.empty() ? "" : " " + options));
}

SharedTrace run_reduction() {
    return run_source("__global__ void sum(const int* in, int* sums) {\n"
                      "  __shared__ int part[64];\n"
                      "  int t = threadIdx.x;\n"
                      "  part[t] = in[blockIdx.x * blockDim.x + t] + 1;\n"
                      "  __syncthreads();\n"
                      "  for (int gap = 32; gap > 0; gap /= 2) {\n"
                      "    if (t < gap) part[t] += part[t + gap];\n"
                      "    __syncthreads();\n"
                      "  }\n"
                      "  if (t == 0) sums[blockIdx.x] = part[0];\n"
                      "}\n",
                      "--grid 2 --block 64 --arg in=iota:128 --arg sums=zeros:2");
}

SharedTrace regular_launch(std::uint32_t blocks, std::uint32_t faulty, std::uint32_t recorded) {
    Launch launch{.grid = {blocks}, .block = {256}};
    launch.buffers = {{.name = "out", .type = type_of(Scalar::I32), .length = 256ULL * blocks, .is_written = true}};
    launch.buffers[0].has_marks = true;
    launch.buffers[0].written = {{0, launch.buffers[0].length}};
    launch.colour_buffer = 0;
    BlockPattern regular{.counts = {.worked = 256}};
    for (std::int64_t thread = 0; thread < 256; ++thread)
        regular.threads.push_back({{thread, 0, 1}, {}, ThreadState::Worked});
    launch.patterns = {regular, regular};
    launch.patterns[1].counts = {.worked = 255, .faulted = 1};
    launch.patterns[1].threads[7] = {.state = ThreadState::Faulted};
    launch.blocks.reserve(recorded);
    for (std::uint32_t block = 0; block < recorded; ++block)
        launch.blocks.push_back({256LL * block, 0, block == faulty ? 1U : 0U, block});
    launch.counts.faulted = faulty < recorded ? 1 : 0;
    launch.counts.worked = 256ULL * recorded - launch.counts.faulted;
    auto trace = std::make_shared<Trace>();
    trace->program.kernels = {{.name = "fill"}};
    trace->launches = {launch};
    return trace;
}

std::vector<view::Shape> Painted::shapes(view::Mark mark) const {
    std::vector<view::Shape> found;
    for (const view::Layer& layer : list) {
        std::ranges::copy_if(layer.shapes, std::back_inserter(found),
                             [&](const view::Shape& shape) { return shape.mark == mark; });
    }
    return found;
}

std::vector<view::Mosaic::Tile> Painted::tiles() const {
    for (const view::Layer& layer : list) {
        if (!layer.mosaics.empty()) return layer.mosaics.front().tiles;
    }
    return {};
}

bool Painted::says(std::string_view text) const {
    return std::ranges::any_of(list, [&](const view::Layer& layer) {
        return std::ranges::any_of(layer.labels, [&](const view::Label& label) { return contains(label.text, text); });
    });
}

Painted paint(const view::Scene& scene) {
    static view::Fonts fonts;
    const view::Rect area{0, 0, 800, 600};
    view::Canvas canvas(fonts, view::theme_of(false), area);
    view::StageMap map = view::paint_stage(canvas, area.grown(-10), scene, {});
    return {canvas.list(), std::move(map)};
}

} // namespace gridlens::testing
