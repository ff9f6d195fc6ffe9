// The fast engine runs several short rows of a block as one group. Both engines must agree on images of any size.
#include "tests/simulator/agreement.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

namespace gridlens::testing {
namespace {

// For fill_in. The images are `w` by `h`, and the grid may reach past them.
constexpr const char* image_pieces[] = {
    "if (x < w && y < h) a += in[y * w + x];",
    "if (x > 0 && y > 0 && x < w - 1 && y < h - 1) a += in[y * w + x - 1] + in[(y - 1) * w + x] + in[(y + 1) * w + x];",
    R"(for (int d = -1; d <= 1; d++) if (x + d >= 0 && x + d < w && y + d >= 0 && y + d < h)
       a += in[(y + d) * w + x + d];)",
    "a += in[min(y + $, h - 1) * w + min(x, w - 1)];",
    "if (y < h) for (int k = 0; k < $; k++) a += in[y * w + k] * in[k * w + x % w];",
    "if (x < w && y < h) a += in[(h - 1 - y) * w + x] + in[x * h + y];",
    "if (x < w) a += in[x];",
    "if (@ || (x < w && y < h)) a += in[y * w + x + (@ ? $ : 0)];",
    "if (@ && #) a += in[(y - $) * w + x] + in[y * 0x20000000u + x];",
    "tile[ty][tx] = a; if (!@) __syncthreads(); a += tile[ty][$] + tile[$ % blockDim.y][tx]; __syncthreads();",
    "if (#) tile[ty + 1][tx + 1] = a; __syncthreads(); a += tile[ty + 1][tx + (@ ? 0 : 1)]; __syncthreads();",
    R"(for (int k = 0; k < $; k++) { tile[ty][tx] = a + k; __syncthreads();
       a ^= tile[blockDim.y - 1 - ty][tx]; __syncthreads(); })",
    "if (#) atomicAdd(out + w * h + (a & 63), x); atomicMax(out + w * h + 64 + ty, a);",
    "if (@ && #) return;",
    "if (x < w && y < h) { char* bytes = (char*)in; a += bytes[3 * (y * w + x) + 1] + bytes[y * w + x]; }",
};

std::string image_kernel(int number, Dice& dice) {
    std::string body;
    for (int choice = number, count = 0; count < 3; ++count, choice = dice.between(0, 999)) {
        body += fill_in(image_pieces[choice % std::size(image_pieces)],
                        {"(ty & 1)", "(tx < 5)", "(x + y < w)", "(a & 2)", "(y >= h - 3)"}, dice);
    }
    return fmt::format("__global__ void k{}(int* in, int* out, int n) {{\n__shared__ int tile[18][34];\n"
                       "int tx = threadIdx.x, ty = threadIdx.y, w = n >> 8 & 255, h = n >> 16;\n"
                       "int x = blockIdx.x * blockDim.x + tx, y = blockIdx.y * blockDim.y + ty, a = 7 * x + y;\n"
                       "{}if (x < w && y < h) out[y * w + x] {} a;\n}}\n",
                       number, body, dice.one_of({"=", "+="}));
}

TEST_CASE("the engines agree on blocks of short rows, at an image's borders too") {
    constexpr int kernels = 2 * std::size(image_pieces), launches = 6, side = 64;
    Dice dice(9);
    std::vector<std::string> texts;
    std::string source;
    for (int number = 0; number < kernels; ++number) source += texts.emplace_back(image_kernel(number, dice));
    const Rig rig(source);

    int stayed_fast = 0;
    for (int number = 0; number < kernels; ++number) {
        const Dim3 block = dice.one_of<Dim3>({{8, 8}, {16, 16}, {16, 2}, {16, 6}, {32, 8}, {32, 3}, {4, 16}});
        const Dim3 grid{side / block.x, side / block.y};
        INFO(texts[number], "block ", block.x, " x ", block.y);
        const int w = dice.one_of({side, side - 5, static_cast<int>(block.x)}), h = dice.one_of({side, side - 11});
        BothEngines engines(rig);
        for (int launch = 0; launch < launches; ++launch) {
            const int switches = launch < 2 ? 0 : 1 << dice.between(0, switch_bits - 1);
            const Request request{.block_order = any_order(dice),
                                  .thread_order = launch % 3 == 2 ? any_order(dice) : Order{},
                                  .checks = launch == 4 ? Checks::Bounds : Checks::All};
            engines.general.set_numbers = engines.fast.set_numbers = launch == 1 ? w * h / 2 + 3 : 2 * side * side;
            INFO("launch ", launch, ", switches ", switches, ", image ", w, " x ", h);
            const Launched got = engines.compare(fmt::format("k{}", number), grid, block, dice.numbers(w * h, 0, 50),
                                                 dice.numbers(w * h + 96, 0, 9), switches | w << 8 | h << 16, request);
            stayed_fast += got.engine().kind == Engine::Fast ? 1 : 0;
        }
    }
    MESSAGE(stayed_fast, " of ", kernels * launches, " launches stayed on the fast engine");
    CHECK(stayed_fast > kernels * launches * 3 / 4);
}

} // namespace
} // namespace gridlens::testing
