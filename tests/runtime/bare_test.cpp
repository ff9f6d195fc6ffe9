// Kernels launched with no main: their defaults and their arguments.
#include "tests/runtime/programs.h"

using namespace gridlens::testing;

namespace {

constexpr const char* kernels = R"(#define TILE 16
#define N 500
__global__ void scale(const float* in, float* out, float by, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = by * in[i];
}
__global__ void flip(const char* in, char* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[x * height + y] = in[y * width + x];
}
__global__ void tiled(const float* in, float* out, int n) {
    __shared__ float tile[TILE][TILE + 1];
    int at = (blockIdx.y * TILE + threadIdx.y) * n + blockIdx.x * TILE + threadIdx.x;
    tile[threadIdx.y][threadIdx.x] = in[at];
    __syncthreads();
    out[at] = tile[threadIdx.x][threadIdx.y];
}
__global__ void fixed(int* a) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) a[i] *= 2;
}
__global__ void one_block(short2* a) {
    extern __shared__ short2 copy[];
    copy[threadIdx.x] = a[threadIdx.x];
    a[threadIdx.x].x = copy[threadIdx.x].y;
}
__global__ void rows(int** table) {}
)";

} // namespace

TEST_CASE("defaults agree with each other and with what was given") {
    const std::vector<Words> launches{
        {"--checks all", "--grid 4 --block 32 --arg in=iota:100 --arg out=zeros:100 --arg by=2 --arg n=100"},
        {"--arg n=5000", "--grid 20 --block 256 --arg in=iota:5000 --arg out=zeros:5000"},
        {"--arg in=1,2,3,4,5", "--grid 2 --block 4 --arg out=zeros:5 --arg by=2 --arg n=5"},
        {"--grid 3 --block 10", "--arg out=zeros:30 --arg by=2 --arg n=30"},
        {"--kernel flip --arg width=33",
         "--grid 5,2 --block 8,8 --arg in=iota:396 --arg out=zeros:396 --arg height=12"},
        {"--kernel tiled", "--grid 2,2 --block 16,16 --arg in=iota:1024 --arg out=zeros:1024 --arg n=32"},
        {"--kernel fixed", "--grid 16 --block 32 --arg a=iota:500"},
        {"--kernel one_block", "--grid 1 --block 32"}};
    for (const Words& launch : launches) {
        const Run run = run_source(kernels, split(launch[0]));
        check_says(run.err, launch[1]);
        CHECK(run.finding_kinds().empty());
    }
}

TEST_CASE("values fill numbers, lists and structs") {
    const Run run = run_source(kernels, split("--detail --arg in=0.5,-2,1e3 --arg by=-2f"));
    CHECK(run.launch()["buffers"]["out"] == Json::array({-1, 4, -2000}));
    const Run pairs = run_source(kernels, split("--detail --kernel one_block --arg a=1,-2,3,0x10"));
    CHECK(pairs.launch()["buffers"]["a"] == Json::parse(R"([{"x": -2, "y": -2}, {"x": 16, "y": 16}])"));
}

TEST_CASE("a bad argument names its cause and the next step") {
    const std::vector<Words> mistakes{
        {"--kernel scael", "There is no kernel named 'scael'. The file has: scale, flip,"},
        {"--arg size=3", "scale has no parameter named 'size'. It has: in, out, by, n."},
        {"--arg n=2.5", "n needs a whole number from -2147483648 to 2147483647, not '2.5'."},
        {"--arg n=iota:4", "n is not a pointer, so it takes one number"},
        {"--arg in=range:4", "in cannot be filled with 'range'. Give a list such as 1,2,3"},
        {"--arg in=zeros:0", "in needs a length from 1"},
        {"--arg by=1e99", "'1e99' does not fit in by, whose type is float"},
        {"--arg n=1 --arg in=zeros:6e10", "There is no room for 60,000,000,000 elements of in"},
        {"--kernel one_block --arg a=1,2,3", "Each short2 of a takes 2 numbers (x,y)"},
        {"--kernel rows", "its parameter table holds pointers"}};
    for (const Words& mistake : mistakes) {
        const Run run = run_source(kernels, split(mistake[0]));
        check_says(run.err, mistake[1]);
        CHECK(run.exit_code == 2);
    }
    check_says(run_source(program_with(""), {"--grid", "2"}).err, "This file has a main");
}
