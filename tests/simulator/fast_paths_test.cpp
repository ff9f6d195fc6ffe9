// Seeded kernels with warp functions, struct copies, output, atomics and mistakes. The fast engine, on all the cores
// that there are, must say what the general one says, word for word and thread for thread.
#include "tests/simulator/agreement.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace gridlens::testing {
namespace {

// For fill_in.
constexpr const char* warp_pieces[] = {
    "a += __shfl_down_sync(~0u, b, $);",
    "b ^= __shfl_up_sync(~0u, a, $, 8) + __shfl_xor_sync(~0u, b, $, 16);",
    "a += __shfl_sync(~0u, b * 0.5f, a) + __shfl_sync(~0u, 77LL * a, $);",
    "b += __ballot_sync(~0u, #) + __any_sync(~0u, #) + 2 * __all_sync(~0u, #);",
    "b += __match_any_sync(~0u, a & 3) ^ __activemask();",
    "{ bool joins = #; unsigned m = __ballot_sync(~0u, joins); if (joins) b += __shfl_sync(m, a, __ffs(m) - 1); }",
    "a += __shfl_xor_sync(t & 16 ? 0xffff0000 : 0xffff, b, 1);",
    "if (!@ || #) a += __ballot_sync(~0u, b & 1);",
    "s[t] = a; __syncwarp(); b += s[min(t ^ (@ ? 32 : $), threads - 1)]; __syncthreads();",
};

constexpr const char* memory_pieces[] = {
    "trios[t] = ((Trio*)out)[total + i]; __syncthreads(); a += trios[(t + $) % threads].y; __syncthreads();",
    "trios[t] = {a, b, t}; if (!@) __syncthreads(); ((Trio*)out)[total + i] = trios[threads - 1 - t]; __syncthreads();",
    "memset(own, b, (a & 3) * 4); b += own[t & 3];",
    "((char*)out)[4 * total + i] = a; __syncthreads(); b += ((short*)out)[2 * total + i / 2 + @];",
    "s[t] = b; __syncthreads(); a += (# ? s : own)[t & 3]; __syncthreads();",
    "*(# ? out + i : own + 1) += b;",
    "s[t] = a; __syncthreads(); b += s[max(t - $, 0)] + s[t < $ ? t : t - $]; __syncthreads();",
    "if (#) b += out[i];",
    "{ Pair pair = {{a, b, t}, 1}; for (int k = 0; k < (t & 3); k++) pair = turned(pair, #); a += pair.trio.y; }",
    "a += (int)(b * 3e8f) + (unsigned)(a * 1e9) + abs(b) + (int)(9e6f * rsqrtf(a));",
};

constexpr const char* event_pieces[] = {
    R"(if (#) b += printf("%d %d %s\n", i, a, a & 1 ? "odd" : "even");)",
    R"(for (int k = 0; k < (t & 3); k++) if (#) printf("%d:%d %.2f\n", i, k, b * 0.25);)",
    "assert(!(@ && #));",
    "if (@ && #) return;",
    "if (@ && #) b += never_set[(t + $) % threads];",
    "if (@) { atomicAdd(never_set + (a & 7), 1); __syncthreads(); }",
    "if (@ && #) a += out[6 * total + i - $];",
    "if (@ && #) own[a & 7] = 1;",
    "if (@ && t == $ && blockIdx.x % 7 == 3) out[(i + 5 * threads) % total] = a;",
    "if (@ && t == $ && blockIdx.x % 7 == 3) a += out[(i + 5 * threads) % total];",
    "s[t] = 0; __syncthreads(); b += atomicAdd(s + (a & 3), b); if (@) atomicExch(s, a); __syncthreads();",
};

/// A kernel uses `in` in one of these ways.
constexpr const char* input_pieces[] = {
    "a += in[min(max(i + $ - 4, 0), total - 1)];",
    "if (#) atomicAdd((float*)in + (a & 3), b * 0.37f);",
    "for (int k = 0; k < (t & 3); k++) atomicAdd((float*)in + k, a * 1e-3f);",
    "atomicAdd(in + (a & 63), b);",
    "if (#) b += atomicAdd(in + (t & 1), a);",
    "in[@ ? i / 2 : i] = a; if (@) in[i] = b;",
};

/// Each piece is in at least one of any `std::size(pieces)` kernels in a row.
std::string generate(int number, Dice& dice) {
    std::vector<std::string> lines;
    const auto take = [&](const auto& pieces, int count) {
        for (int choice = number; count-- > 0; choice = dice.between(0, 99)) {
            const auto place = lines.begin() + dice.between(0, static_cast<int>(lines.size()));
            lines.insert(place,
                         fill_in(pieces[choice % std::size(pieces)],
                                 {"((a ^ b) & 4)", "(t % 32 == 0)", "(i % 97 == 5)", "(t >= 40)", "(i > total - 50)"},
                                 dice));
        }
    };
    take(warp_pieces, number % 4 == 3 ? 0 : dice.between(1, 2));
    take(memory_pieces, 1);
    take(event_pieces, 2);
    take(input_pieces, 1);
    return fmt::format(
        "__global__ void k{}(int* in, int* out, int n) {{\n"
        "__shared__ int s[256], never_set[256]; __shared__ Trio trios[256];\n"
        "int threads = blockDim.x * blockDim.y, t = threadIdx.y * blockDim.x + threadIdx.x;\n"
        "int total = gridDim.x * threads, i = blockIdx.x * threads + t;\n"
        "int a = i * 2654435761u >> 20, b = t, own[4] = {{1, 2, 3, 4}};\n{}out[i] = a ^ b ^ own[1];\n}}\n",
        number, fmt::join(lines, ""));
}

TEST_CASE("the engines agree on warp functions, copies, output, atomics and mistakes") {
    constexpr int kernels = 24, launches = 10;
    Dice dice(16);
    std::vector<std::string> texts;
    std::string source = R"(#include <cassert>
        struct Trio { int x, y, z; };
        struct Pair { Trio trio; int count; };
        __device__ Pair turned(Pair p, bool turns) { if (turns) return {{p.trio.y, p.trio.z, p.count}, 2}; return p; }
    )";
    for (int number = 0; number < kernels; ++number) source += texts.emplace_back(generate(number, dice));
    const Rig rig(source);

    int stayed_fast = 0;
    std::map<FindingKind, int> found_when_fast;
    for (int number = 0; number < kernels; ++number) {
        const Dim3 grid{20}, block = dice.one_of<Dim3>({{32}, {64}, {96}, {128}, {16, 4}, {32, 3}, {50}});
        const int total = static_cast<int>(grid.count() * block.count());
        INFO(texts[number], "block ", block.x, " x ", block.y);
        BothEngines engines(rig);
        for (int launch = 0; launch < launches; ++launch) {
            const int n =
                launch < 3 ? 0 : 1 << dice.between(0, switch_bits - 1) | 1 << dice.between(0, switch_bits - 1);
            const Request request{.block_order = any_order(dice),
                                  .thread_order = launch % 3 == 2 ? any_order(dice) : Order{},
                                  .checks = launch % 5 == 4 ? Checks::Bounds : Checks::All};
            engines.general.set_numbers = engines.fast.set_numbers =
                launch % 4 == 1 ? dice.one_of({0, 2, total / 2}) : 6 * total;
            INFO("launch ", launch, ", n ", n, ", numbers set ", engines.fast.set_numbers);
            const Launched got = engines.compare(fmt::format("k{}", number), grid, block, dice.numbers(total, 0, 50),
                                                 dice.numbers(6 * total, 0, 9), n, request);
            if (got.engine().kind != Engine::Fast) continue;
            ++stayed_fast;
            for (const Finding& finding : got.outcome.findings) ++found_when_fast[finding.kind];
        }
    }
    MESSAGE(stayed_fast, " of ", kernels * launches, " launches stayed on the fast engine");
    CHECK(stayed_fast > kernels * launches / 2);
    for (const FindingKind kind : {FindingKind::UninitializedRead, FindingKind::OutOfBounds,
                                   FindingKind::BarrierDivergence, FindingKind::Assert})
        CHECK_MESSAGE(found_when_fast[kind] > 0, name_of(kind));
}

TEST_CASE("the proof follows __syncwarp, and blocks that differ from the one before") {
    // `in` has six numbers for each step: what it does, how its index is made, which threads and blocks, and its sync.
    const Rig rig(R"(
        template <bool is_shared> __device__ void run(int* in, int* out, int n) {
            __shared__ int s[192];
            int t = threadIdx.x, sum = t;
            int* own = is_shared ? s : out + 192 * (blockIdx.x + 1);
            own[t] = own[t + 96] = blockIdx.x;
            __syncthreads();
            for (int* step = in; step < in + 6 * n; step += 6) {
                if (t < step[3] && (step[4] >> blockIdx.x & 1)) {
                    if (step[0] == 0) sum += own[t + step[2]];
                    if (step[0] == 1) own[t + step[2]] = sum;
                    if (step[0] == 2) sum += own[t ^ step[1]];
                    if (step[0] == 3) own[t ^ step[1]] = sum;
                    if (step[0] == 4) sum += own[step[2]];
                    if (step[0] == 5) atomicAdd(&own[t / 32 * 32], 1);
                }
                if (step[5] == 1) __syncwarp();
                if (step[5] == 2) __syncthreads();
                if (step[5] == 3) __syncwarp(t & 16 ? 0xffff0000 : 0xffff);
            }
            out[192 * 7 + blockIdx.x * 96 + t] = sum;
        }
        __global__ void in_shared(int* in, int* out, int n) { run<true>(in, out, n); }
        __global__ void in_global(int* in, int* out, int n) { run<false>(in, out, n); })");
    constexpr int steps = 4, launches = 600;
    Dice dice(5);
    BothEngines engines(rig);
    int racy = 0, proved = 0;
    for (int launch = 0; launch < launches; ++launch) {
        Numbers in;
        for (int step = 0; step < steps; ++step) {
            in.insert(in.end(), {dice.between(0, 5), dice.one_of({0, 1, 16, 31, 32}), dice.one_of({0, 0, 0, 1, 32, 96}),
                                 dice.one_of({1, 31, 32, 96, 96}), dice.one_of({63, 63, 62, 16, 42}),
                                 dice.one_of({0, 1, 1, 1, 1, 2, 2, 3})});
        }
        INFO(fmt::format("{}", fmt::join(in, " ")));
        const Launched got = engines.compare(launch % 2 == 0 ? "in_shared" : "in_global", {6}, {96}, in,
                                             Numbers(192 * 10), steps, {.block_order = any_order(dice)});
        const bool races = std::ranges::count(got.outcome.findings, FindingKind::Race, &Finding::kind) != 0;
        racy += races ? 1 : 0;
        proved += got.engine().kind == Engine::Fast ? 1 : 0;
    }
    MESSAGE(racy, " launches race, and the fast engine proves ", proved, " of the other ", launches - racy);
    CHECK(racy > launches / 5);
    CHECK(proved > (launches - racy) * 3 / 4);
}

TEST_CASE("a few threads with long loops go to the fast engine once their stories are lost") {
    const Rig rig(R"(__global__ void sum(int* in, int* out, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x, total = 0;
        for (int k = 0; k < n; k++) total += in[k] ^ i;
        out[i] = total;
    })");
    const auto launch = [&](int n) { return rig.launch("sum", {256}, {64}, Numbers(n), Numbers(256 * 64), n, {}); };
    const Launched brief = launch(1), lengthy = launch(20'000);
    CHECK(brief.engine().kind == Engine::General);
    CHECK(brief.outcome.launch.stories.size() == 256);
    CHECK(lengthy.engine().kind == Engine::Fast);
    CHECK(lengthy.out[7] == 7 * 20'000);
}

TEST_CASE("a race between two blocks is found whichever cores run them") {
    const Rig rig(R"(
        __global__ void writes(int* in, int* out, int n) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            out[i == in[0] ? in[1] : i] = i;
        }
        __global__ void reads(int* in, int* out, int n) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            out[i] = out[i == in[0] ? in[1] : i] + 1;
        })");
    constexpr int blocks = 48, threads = 32;
    Dice dice(3);
    Rig::Session session(rig);
    for (int launch = 0; launch < 200; ++launch) {
        const int one = dice.between(0, blocks * threads - 1);
        const int distance = launch < 2 ? 0 : dice.between(1, blocks - 1);
        const Numbers in{one, (one + threads * distance) % (blocks * threads)};
        const Launched got = session.launch(launch % 2 == 0 ? "writes" : "reads", {blocks}, {threads}, in,
                                            Numbers(blocks * threads), 0, {.engine = Engine::Fast});
        CHECK(got.outcome.launch.order.verdict == (distance == 0 ? Verdict::Independent : Verdict::Conflict));
    }
}

} // namespace
} // namespace gridlens::testing
