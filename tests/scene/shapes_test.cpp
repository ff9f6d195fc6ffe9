#include "app/scene/buffer_pane.h"
#include "sim/describe/fit.h"
#include "sim/describe/summary.h"
#include "sim/text/words.h"
#include "tests/scene/runs.h"

#include <doctest/doctest.h>

using namespace gridlens;
using namespace gridlens::testing;

namespace {

struct ShapeCase {
    const char *launch, *body;
    int length;
    const char* shape;
};

constexpr const char *flat = "4, 8", *square = "dim3(2, 2), dim3(8, 8)";

} // namespace

TEST_CASE("a buffer has the shape that its addresses show, and is a strip where they show none") {
    // w = 12, h = 10 and c = 3 are arguments; x, y and z are the usual indices.
    const std::vector<ShapeCase> cases{
        {square, "if (x < w && y < h) a[y * w + x] = 1;", 120, "[10][12]"},
        {square, "if (x < w && y < h) a[x * h + y] = 1;", 120, "[12][10]"},
        {square, "if (x < w && y < h) a[(y + 1) * (w + 2) + x + 1] = 1;", 168, "[12][14]"},
        {square, "if (x < w && y < h) a[(y * w + x) * 3 + 1] = 1;", 360, "[10][12][3]"},
        {square, "if (x < w && y < h) for (int k = 0; k < c; k++) a[(y * w + x) * c + k] = 1;", 360, "[10][12][3]"},
        {square, "if (x < w && y < h) for (int k = 0; k < c; k++) a[k * w * h + y * w + x] = 1;", 360, "[3][10][12]"},
        {square, "if (x < 6 && y < 5) a[2 * y * w + 2 * x] = 1;", 120, "[10][12]"},
        {square, "if (x < 4 && y < 3) a[y * c * w + x * c] = 1;", 120, "[10][12]"},
        {square, "a[min(y, h - 1) * w + min(x, w - 1)] = 1;", 120, "[10][12]"},
        {square, "if (x < w && y < h) ((int*)((char*)a + y * (w * 4)))[x] = 1;", 120, "[10][12]"},
        {square, "a[y * gridDim.x * blockDim.x + x] = 1;", 256, "[16][16]"},
        {square, "a[(blockIdx.y * gridDim.x + blockIdx.x) * 64 + threadIdx.y * blockDim.x + threadIdx.x] = 1;", 256,
         "[256]"},
        {"dim3(1, 2, 2), dim3(4, 2, 2)", "a[z * 16 + y * 4 + x] = 1;", 64, "[4][4][4]"},
        {"dim3(3, 2), 1", "a[blockIdx.y * gridDim.x + blockIdx.x] = 1;", 6, "[2][3]"},
        {"10, 8", "for (int j = threadIdx.x; j < w; j += blockDim.x) a[blockIdx.x * w + j] = 1;", 120, "[10][12]"},
        {flat, "if (x < h) for (int k = 0; k < w; k++) a[x * w + k] = 1;", 120, "[10][12]"},
        {flat, "if (x < w) for (int k = 0; k < h; k++) a[k * w + x] = 1;", 120, "[10][12]"},
        {flat, "if (x < 24) a[x] = x / w + x % w;", 24, "[2][12]"},
        {flat, "a[x] = 1;", 32, "[32]"},
        {flat, "a[blockIdx.x * 8 + threadIdx.x] = 1;", 32, "[32]"},
        {flat, "for (int k = 0; k < 4; k++) a[x * 4 + k] = 1;", 128, "[128]"},
        {flat, "for (int k = 0; k < c; k++) a[blockIdx.x * blockDim.x * c + k * blockDim.x + threadIdx.x] = 1;", 96,
         "[96]"},
        {flat, "for (int k = 0; k < 4; k++) a[blockIdx.x * 32 + k * 8 + threadIdx.x] = 1;", 128, "[128]"},
        {flat, "for (int j = x; j < 96; j += gridDim.x * blockDim.x) a[j] = 1;", 96, "[96]"},
        {"1, 128", "a[threadIdx.x / 32 * 32 + threadIdx.x % 32] = 1;", 128, "[128]"},
    };
    std::string kernels, launches;
    for (const ShapeCase& each : cases) {
        kernels += fmt::format("__global__ void k{}(int* a, int w, int h, int c) {{ INDICES {} }}\n",
                               &each - cases.data(), each.body);
        launches += fmt::format("cudaMalloc(&a, {} * 4); k{}<<<{}>>>(a, 12, 10, 3);\n", each.length,
                                &each - cases.data(), each.launch);
    }
    const SharedTrace trace =
        run_source("#define INDICES int x = blockIdx.x * blockDim.x + threadIdx.x, "
                   "y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z * blockDim.z + threadIdx.z;\n" +
                   kernels + "int main() { int* a;\n" + launches + "}\n");
    REQUIRE(trace->launches.size() == cases.size());
    for (std::size_t number = 0; number < cases.size(); ++number) {
        INFO(std::string(cases[number].body));
        CHECK(type_text(trace->launches[number].buffers.at(0)) == std::string("int") + cases[number].shape);
    }
}

TEST_CASE("an element is named as the source names it, and is picked where it is drawn") {
    const SharedTrace trace = run_source("__global__ void k(int* v, unsigned char* rgb) {\n"
                                         "  __shared__ int tile[8][8];\n"
                                         "  tile[6][5] = v[0] + rgb[0];\n}\n",
                                         "--arg v=iota:60 --arg rgb=iota:36 --shape v=2x5x6 --shape rgb=[3][4][3]");
    const Launch& launch = trace->launches[0];
    const auto name = [&](const char* buffer, int element) {
        return element_name(launch.buffers.at(view::buffer_named(launch, buffer)), element, true);
    };
    CHECK(name("tile", 53) == "tile[6][5]");
    CHECK(name("v", 47) == "v[47] (slice 1, row 2, column 5)");
    CHECK(name("rgb", 17) == "rgb[17] (row 1, column 1, channel 2)");

    view::Scene scene;
    scene.show(trace, 0);
    const Painted painted = paint(scene);
    REQUIRE(painted.map.buffers.size() == 3);
    for (const view::BufferPlace& place : painted.map.buffers) {
        for (std::int64_t element = 0; element < place.end; ++element)
            REQUIRE(painted.map.pick(place.element_box(element).centre()) ==
                    view::Selection::of_element(place.name, element));
    }
}

TEST_CASE("fitting the grid counts the elements that a block covers") {
    const SharedTrace trace = run_source(
        "#define T 32\n"
        "__global__ void guarded(int* out, int n) {\n"
        "  int x = blockIdx.x * T + threadIdx.x;\n  int y = blockIdx.y * T + threadIdx.y;\n"
        "  if (x < n && y < n) for (int j = 0; j < T; j += 8) out[x * n + y + j] = 1;\n}\n"
        "__global__ void unguarded(int* out, int n) {\n"
        "  int x = blockIdx.x * T + threadIdx.x, y = blockIdx.y * T + threadIdx.y;\n"
        "  for (int j = 0; j < T; j += 8) out[(y + j) * n + x] = 1;\n}\n"
        "int main() { int* out; cudaMalloc(&out, 64 * 64 * 4);\n"
        "  guarded<<<dim3(2, 2), dim3(32, 8)>>>(out, 64); unguarded<<<dim3(2, 2), dim3(32, 8)>>>(out, 64); }\n");
    CHECK(fitted_grid(data_extents(trace->program, trace->launches[0]).value_or(Extents{}), {1}, {32, 8}) ==
          Dim3{2, 2});
    CHECK(!data_extents(trace->program, trace->launches[1]));
}
