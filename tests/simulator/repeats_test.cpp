// Long runs of blocks that do the same work, which the fast engine only compares, and the odd block that does not.
#include "sim/cpu/engine/cores.h"
#include "tests/simulator/agreement.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

namespace gridlens::testing {
namespace {

// For fill_in. `#` holds in some blocks alone, and `block` is a block's flat number.
constexpr const char* repeating_pieces[] = {
    "a += in[i] + in[i + $];",
    "a += in[i]; if (#) a += in[i + $];",
    "a += in[i]; a += in[i + (# ? $ : 0)];",
    "a += in[i + (@ && # ? total : 0)];",
    "a += in[i + 7] + in[i + 8 + (@ ? total - 200 : 0)];",
    "a += in[i + 7] + in[i - (@ ? 200 : 0)];",
    "a += *(int*)((char*)(in + i) + (@ && # ? 2 : 0));",
    "a += ((short*)in)[block * $ + t];",
    "a += ((long long*)(in + (@ ? block : 2 * block)))[t];",
    "a += in[block] + in[$];",
    "for (int k = 0; k < (# ? $ : 3); k++) a += in[i + k];",
    "a += in[i]; if (#) a += in[i * 7 % total];",
    "a += (# ? in + i : out + total + i)[0];",
    "a += in[i] + out[total + i + block % 3];",
    "if (t == 0) out[total + block] = a;",
    "if (t < (@ && # ? 2 : 1)) out[total + block] = t;",
    "if (t == (# ? $ : 0)) out[total + block] = t;",
    "out[total + i] = a; if (#) return;",
    "if (i < total - 300) a += in[i];",
    "if (#) a *= 3;",
    R"(a += in[i]; if (# && t == $) printf("%d\n", a);)",
    "a += in[i]; if (#) atomicAdd(out + 2 * total, a);",
    "s[t] = in[i]; __syncthreads(); a += s[threads - 1 - t]; __syncthreads();",
};

std::string repeating_kernel(int number, Dice& dice) {
    std::string body;
    for (int choice = number, count = 0; count < 2; ++count, choice = dice.between(0, 999)) {
        body +=
            fill_in(repeating_pieces[choice % std::size(repeating_pieces)],
                    {"(block % 23 == 11)", "(block > 170)", "(block == 120)", "(block % 40 == 30 && t >= 16)"}, dice);
    }
    return fmt::format("__global__ void k{}(int* in, int* out, int n) {{ __shared__ int s[256];\n"
                       "int threads = blockDim.x * blockDim.y, t = threadIdx.y * blockDim.x + threadIdx.x;\n"
                       "int block = blockIdx.y * gridDim.x + blockIdx.x, total = gridDim.x * gridDim.y * threads;\n"
                       "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n"
                       "int i = y * gridDim.x * blockDim.x + x, a = t;\n{}{}\n}}\n",
                       number, body, dice.one_of({"out[i] = a;", "out[i] += a;", "if (i < total - 70) out[i] = a;"}));
}

TEST_CASE("the engines agree on blocks that repeat the work of earlier ones, and on those that depart from it") {
    constexpr int kernels = 2 * std::size(repeating_pieces), launches = 6;
    Dice dice(31);
    std::vector<std::string> texts;
    std::string source;
    for (int number = 0; number < kernels; ++number) source += texts.emplace_back(repeating_kernel(number, dice));
    const Rig rig(source);

    int stayed_fast = 0;
    for (int number = 0; number < kernels; ++number) {
        const Dim3 block = dice.one_of<Dim3>({{32}, {64}, {100}, {8, 8}, {16, 8}});
        const Dim3 grid = block.y == 1 ? Dim3{200} : Dim3{20, 10};
        const int total = static_cast<int>(grid.count() * block.count());
        INFO(texts[number], "block ", block.x, " x ", block.y);
        for (const Checks checks : {Checks::All, Checks::Bounds}) {
            BothEngines engines(rig, checks);
            for (int launch = 0; launch < launches / 2; ++launch) {
                const int n = launch == 1 ? (1 << switch_bits) - 1 : 0;
                const Request request{.block_order = any_order(dice), .checks = checks};
                engines.general.set_numbers = engines.fast.set_numbers = launch == 2 ? total * 3 / 4 + 5 : 3 * total;
                INFO("launch ", launch, " with checks ", static_cast<int>(checks));
                const Launched got =
                    engines.compare(fmt::format("k{}", number), grid, block, dice.numbers(total + 16, 0, 50),
                                    dice.numbers(2 * total + 16, 0, 9), n, request);
                stayed_fast += got.engine().kind == Engine::Fast ? 1 : 0;
            }
        }
    }
    MESSAGE(stayed_fast, " of ", kernels * launches, " launches stayed on the fast engine");
    CHECK(stayed_fast > kernels * launches * 3 / 4);
}

TEST_CASE("one late block that differs in one way is not taken for a repeat") {
    const char* bodies[] = {
        "int a = t;\nif (is_odd)\na *= n;\nout[i] = a;",
        "for (int k = 0; k < 2 - is_odd; k++) out[i + k * total] = k;",
        "out[i] = *(long long*)(in + 2 * block + is_odd);",
        "out[i] = ((char*)in)[4 * block + 3 * is_odd] + ((char*)in)[4 * block + 3 * is_odd + 1];",
        "if (t < 16) in[i] = 1;\nelse out[i + block] = 2;",
        "s[t + 300 * is_odd] = t; out[i] = t;",
        "if (t <= is_odd) out[block] = t;",
        R"(if (t == 0) out[block] = 1; if (t == 5 + is_odd) printf("%d\n", block);)",
        // A repeat of an access needs no check, unless a barrier came between or its memory is unset.
        "for (int k = 0; k < n; k++) { out[i] += k; if (is_odd && k == 1) in[i] = out[i ^ 1]; }",
        "out[i] = 1; __syncthreads(); int a = out[i ^ is_odd]; out[i] = a + 1;",
        "int a = in[i];\nout[i] = a + in[i];",
    };
    const Rig rig(
        numbered_kernels("__shared__ int s[64];\n"
                         "int t = threadIdx.x, block = blockIdx.x, i = block * 64 + t, total = gridDim.x * 64;\n"
                         "int is_odd = block == 120;",
                         bodies));
    constexpr int total = 200 * 64;
    BothEngines engines(rig);
    for (std::size_t number = 0; number < std::size(bodies); ++number) {
        INFO(std::string(bodies[number]));
        for (const auto& [order, set_numbers] : {std::pair(OrderKind::Forward, 2 * total),
                                                 {OrderKind::Reverse, 2 * total},
                                                 {OrderKind::Forward, total - 500}}) {
            engines.general.set_numbers = engines.fast.set_numbers = set_numbers;
            engines.compare(fmt::format("k{}", number), {200}, {64}, Dice(3).numbers(total, 0, 9), Numbers(2 * total),
                            3, {.block_order = {order}});
        }
    }
}

TEST_CASE("blocks that repeat their work and run all at once give the picture of blocks in turn") {
    const Rig rig(R"(__global__ void smooth(int* in, int* out, int n) {
        int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y, i = y * n + x;
        if (x > 0 && y > 0 && x < n - 1 && y <= n - 1) out[i + n] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n];
    })");
    constexpr int side = 320;
    const Numbers in = Dice(5).numbers(side * side, 0, 50);
    const Launched got = BothEngines(rig, Checks::Bounds)
                             .compare("smooth", {20, 20}, {16, 16}, in, Numbers(in.size()), side,
                                      {.block_order = {OrderKind::Parallel}, .checks = Checks::Bounds});
    CHECK(got.engine().kind == Engine::Fast);
    CHECK(got.outcome.launch.counts.faulted == side - 2);
}

TEST_CASE("a launch's reads are known from end to end where its blocks repeat their work") {
    const Rig rig(R"(__global__ void copy(int* in, int* out, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        out[i] = in[i + n];
    })");
    const Launched got =
        rig.launch("copy", {300}, {64}, Numbers(300 * 64 + 20), Numbers(300 * 64), 10, {.engine = Engine::Fast});
    std::vector<Range> read;
    for (const Footprint& footprint : got.outcome.footprints)
        read.insert(read.end(), footprint.read.begin(), footprint.read.end());
    CHECK(read == std::vector<Range>{{10 * sizeof(int), (300 * 64 + 10) * sizeof(int)}});
}

TEST_CASE("cores share out every number once") {
    cpu::Cores cores;
    for (const std::uint64_t count : {0, 1, 5, 1000, 100'003}) {
        for (const std::uint64_t workers : {1, 2, 7}) {
            std::vector<std::atomic<int>> taken(count);
            cpu::Shares shares(count, workers, 64);
            cores.run(workers, [&](std::uint64_t core) {
                for (auto share = shares.first_of(core); share.first != share.end; share = shares.next()) {
                    for (std::uint64_t number = share.first; number < share.end; ++number) ++taken[number];
                }
            });
            CHECK(std::ranges::all_of(taken, [](const std::atomic<int>& times) { return times == 1; }));
        }
    }
}

} // namespace
} // namespace gridlens::testing
