// A launch that races is surveyed and replayed. That must give all that the general engine gives alone.
#include "tests/simulator/agreement.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace gridlens::testing {
namespace {

// For fill_in. `in` is only read, so it alone may steer.
constexpr const char* racing_pieces[] = {
    "s[t] = a; if (!@) __syncthreads(); b += s[(t + $) % threads]; __syncthreads();",
    R"(s[t] = b; __syncthreads(); for (int h = threads / 2; h > 0; h /= 2) { if (t < h) s[t] += s[t + h];
       if (!@) __syncthreads(); } a += s[0]; __syncthreads();)",
    "if (@ && #) s[t / $] = in[i] / 49; __syncthreads();",
    "if (@ && #) s[$] += a; __syncthreads();",
    "if (@ && t < 2) one = blockIdx.x == 150 ? t : 1; __syncthreads();",
    "if (@ && #) b += never_set[t + $];",
    "if (@) { if (blockIdx.x % 5 == 2) s[t % 8] = i; else\ns[t % 8] = i; } __syncthreads();",
    "if (@) s[in[i] % threads] = a; __syncthreads();",
    "if (@ && #) a += s[t + 250];",
    "if (@ && #) own[t % 5] = a;",
    "if (@ && #) a += in[i + total / 2];",
    "if (@ && i > 0) out[i] = out[i - 1] + a;",
    "if (@ && #) out[total + in[i]] += b;",
    "if (@ && t == $) { a += out[total + 60]; b += s[0]; out[total + 60] = a; }",
    "if (#) atomicAdd(out + total + 70 + t % 3, a); if (@ && i == 5) out[total + 70] = 0;",
    R"(if (t < 4) sums[t] = 0; if (!@) __syncthreads(); for (int k = 0; k < 2;
       k++) atomicAdd(sums + k, a * 0.37f); __syncthreads(); b += sums[t & 1];)",
    "a += __shfl_xor_sync(~0u, b, $); if (@) s[t / 2] = a; __syncthreads();",
    "if (@ && #) return;",
    R"(if (i % 997 == $) printf("%d %d\n", a, b);)",
};

std::string racing_kernel(int number, Dice& dice) {
    std::string body;
    for (int choice = number, count = 0; count < 4; ++count, choice = dice.between(0, 999)) {
        body +=
            fill_in(racing_pieces[choice % std::size(racing_pieces)],
                    {"(t % 32 == 0)", "(blockIdx.x % 7 == 3)", "(t >= 20)", "(i > total - 50)", "(in[i] > 10)"}, dice);
    }
    return fmt::format("__global__ void k{}(int* in, int* out, int n) {{\n"
                       "__shared__ int s[256], never_set[256], one; __shared__ float sums[4];\n"
                       "int threads = blockDim.x * blockDim.y, t = threadIdx.y * blockDim.x + threadIdx.x;\n"
                       "int total = gridDim.x * threads, i = blockIdx.x * threads + t;\n"
                       "int a = i * 2654435761u >> 20, b = t, own[4] = {{1, 2, 3, 4}};\n"
                       "{}if (i < total - 9) out[i] = a ^ b ^ own[1];\n}}\n",
                       number, body);
}

TEST_CASE("a replay gives the result, the findings and the picture of the general engine") {
    constexpr int kernels = 2 * std::size(racing_pieces), launches = 6;
    Dice dice(21);
    std::vector<std::string> texts;
    std::string source;
    for (int number = 0; number < kernels; ++number) source += texts.emplace_back(racing_kernel(number, dice));
    const Rig rig(source);

    int replayed = 0;
    std::map<FindingKind, int> found;
    for (int number = 0; number < kernels; ++number) {
        // Enough blocks to fill a finding's lists, so that patterns settle.
        const Dim3 grid{200}, block = dice.one_of<Dim3>({{32}, {64}, {96}, {8, 8}});
        const int total = static_cast<int>(grid.count() * block.count());
        INFO(texts[number], "block ", block.x, " x ", block.y);
        BothEngines engines(rig);
        for (int launch = 0; launch < launches; ++launch) {
            const int n = launch == 0 ? (1 << switch_bits) - 1 : dice.between(1, (1 << switch_bits) - 1);
            const Request request{.block_order = any_order(dice),
                                  .thread_order = launch % 3 == 2 ? any_order(dice) : Order{},
                                  .checks = launch == 4 ? Checks::Bounds : Checks::All};
            engines.general.set_numbers = engines.fast.set_numbers = launch == 3 ? total / 2 : 2 * total;
            INFO("launch ", launch, ", n ", n);
            const Launched got = engines.compare(fmt::format("k{}", number), grid, block, dice.numbers(total, 0, 50),
                                                 dice.numbers(2 * total, 0, 9), n, request);
            if (!got.engine().was_surveyed) continue;
            ++replayed;
            for (const Finding& finding : got.outcome.findings) ++found[finding.kind];
        }
    }
    MESSAGE(replayed, " of ", kernels * launches, " launches were replayed");
    CHECK(replayed > kernels * launches / 2);
    for (const FindingKind kind :
         {FindingKind::Race, FindingKind::UninitializedRead, FindingKind::OutOfBounds, FindingKind::BarrierDivergence})
        CHECK_MESSAGE(found[kind] > 0, name_of(kind));
}

TEST_CASE("a replay misses nothing in a late block that looks like the others") {
    const char* bodies[] = {
        "s[t / 2] = t; out[i] = never_set[t];",           // The lowest block is the witness.
        "s[0] = blockIdx.x == 190 ? t : 0;",              // Other values.
        "s[0] = t; out[i] = in[i] + (t & 1 ? s[t] : 0);", // Unset global memory on that line.
        "s[t] = t; out[i] = blockIdx.x > 150 ? __any_sync(~0u, t) : 0; out[i] += s[t ^ 1];", // Another order of
                                                                                             // accesses.
        "if (blockIdx.x < 190) s[t / 2] = t;\nelse s[t / 2] = -t;",                          // Another line.
    };
    const Rig rig(numbered_kernels("__shared__ int s[64], never_set[64];\n"
                                   "int t = threadIdx.x, i = blockIdx.x * 64 + t;",
                                   bodies));
    constexpr int total = 200 * 64;
    BothEngines engines(rig);
    for (std::size_t number = 0; number < std::size(bodies); ++number) {
        INFO(std::string(bodies[number]));
        engines.general.set_numbers = engines.fast.set_numbers = number == 2 ? total * 3 / 4 : total;
        for (const OrderKind order : {OrderKind::Forward, OrderKind::Reverse}) {
            const Launched got = engines.compare(fmt::format("k{}", number), {200}, {64}, Numbers(total),
                                                 Numbers(total), 0, {.block_order = {order}});
            CHECK(got.engine().was_surveyed);
        }
    }
}

TEST_CASE("blocks that a replay no longer checks leave what they would in turn") {
    // Each follows a race in shared memory, which every block has.
    const char* bodies[] = {
        "out[i] = a;",
        "out[i] = a + late[63 - t]; late[t] = a;",                                   // What the block before left.
        "if (block % 25 != 20) late[t] = a;\nelse out[i] = late[t];",                // The same, in a rare block.
        "((char*)late)[4 * t] = a; out[i] = late[t]; ((char*)late)[4 * t + 1] = a;", // The same, with no finding.
        "atomicAdd((float*)out + t % 3, a * 0.37f);",
        "out[i] = a + in[i + 100];",
        "if (block == 300 && t > 9) return; __syncthreads(); out[i] = a;",
        "for (int k = 0; k < 3 + in[block]; k++) { s[t] += s[(t + k) % 64]; __syncthreads(); } out[i] = s[t];",
        "out[i] = a + __syncthreads_count(t < block);",
    };
    const Rig rig(numbered_kernels("__shared__ int s[64], late[64];\n"
                                   "int t = threadIdx.x, block = blockIdx.x, i = block * 64 + t;\n"
                                   "s[t] = i; __syncthreads(); int a = s[t] += s[(t + 5) % 64]; __syncthreads();",
                                   bodies));
    constexpr int blocks = 600, total = blocks * 64;
    Dice dice(8);
    for (const Checks checks : {Checks::All, Checks::Bounds}) {
        BothEngines engines(rig, checks);
        for (std::size_t number = 0; number < std::size(bodies); ++number) {
            INFO(std::string(bodies[number]));
            for (const OrderKind order : {OrderKind::Forward, OrderKind::Reverse, OrderKind::Shuffle}) {
                const Launched got = engines.compare(
                    fmt::format("k{}", number), {blocks}, {64}, dice.numbers(total, 0, 1), Numbers(total), 0,
                    {.block_order = {order}, .thread_order = {order}, .checks = checks});
                CHECK(got.engine().was_surveyed);
            }
        }
    }
}

TEST_CASE("a replay counts each racing thread once where another kernel calls through a pointer") {
    const Rig rig(R"(
        __device__ int one(int t) { return t + 1; }
        __device__ int two(int t) { return t + 2; }
        __device__ int (*choices[2])(int) = {one, two};
        __global__ void calls(int* in, int* out, int n) { out[threadIdx.x] = choices[n](threadIdx.x); }
        __global__ void races(int* in, int* out, int n) { __shared__ int s[32]; s[threadIdx.x / 2] = threadIdx.x; })");
    const Launched got = BothEngines(rig).compare("races", {200}, {64}, {0}, {0}, 0, {});
    CHECK(got.engine().was_surveyed);
    REQUIRE(got.outcome.findings.size() == 1);
    CHECK(got.outcome.findings[0].count == 200 * 32);
}

TEST_CASE("a launch is not surveyed if what its threads write can steer them") {
    const std::pair<const char*, bool> kernels[] = {
        {"out[t + 1] = out[t] + 1;", true},
        {"out[in[t] + 1] = out[t] + 1;", true},
        {"if (out[t] < 5) out[t + 1] = out[t] + 1;", false},
        {"out[t + 1] = out[t] + 1; in[out[t] % 64] = 1;", false},
        {"__shared__ int s[65]; s[t + 1] = t; out[s[t] & 63] = 1;", false},
        {"int own[2] = {}; own[t & 1] = out[t]; out[t + 1] = out[t] + 1; if (own[0] > 3) in[t] = 1;", false},
        {"out[t + 1] = out[t] + 1; if (__any_sync(~0u, out[t] > 9)) in[t] = 1;", false},
    };
    std::string source;
    for (std::size_t number = 0; number < std::size(kernels); ++number) {
        source += fmt::format("__global__ void k{}(int* in, int* out, int n) {{ int t = threadIdx.x;\n{}\n}}\n", number,
                              kernels[number].first);
    }
    const Rig rig(source);
    BothEngines engines(rig);
    for (std::size_t number = 0; number < std::size(kernels); ++number) {
        INFO(std::string(kernels[number].first));
        const Launched got = engines.compare(fmt::format("k{}", number), {2}, {64}, Numbers(65), Numbers(65), 0, {});
        CHECK(got.engine().kind == Engine::General);
        CHECK(got.engine().was_surveyed == kernels[number].second);
    }
}

TEST_CASE("a replay tells the true story of the block in focus") {
    const Rig rig(R"(__global__ void chain(int* in, int* out, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        out[i + 1] = out[i] + 1;
    })");
    const Launched got = rig.launch("chain", {400}, {64}, {0}, Numbers(400 * 64 + 1), 0,
                                    {.engine = Engine::Fast, .focus = Focus{0, 300}});
    CHECK(got.engine().was_surveyed);
    REQUIRE(got.outcome.launch.stories.size() == 1);
    CHECK(got.outcome.launch.stories[0].events.back().second == 301 * 64);
}

} // namespace
} // namespace gridlens::testing
