// Seeded kernels with varied index arithmetic, guard forms and launch shapes, against a plain loop.
#include "tests/simulator/rig.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <array>

namespace gridlens::testing {
namespace {

struct Position {
    Dim3 grid, block, block_index, thread;
};

struct IndexForm {
    const char* text;
    int (*value)(const Position&);
};

int block_number(const Position& at) {
    return static_cast<int>(at.grid.flatten(at.block_index));
}
int thread_number(const Position& at) {
    return static_cast<int>(at.block.flatten(at.thread));
}
int along(std::uint32_t Dim3::* axis, const Position& at) {
    return static_cast<int>(at.block_index.*axis * at.block.*axis + at.thread.*axis);
}

/// Each gives every thread its own number below the launch's size.
constexpr std::array index_forms{
    IndexForm{
        "BLOCK * THREADS + THREAD",
        [](const Position& at) { return block_number(at) * static_cast<int>(at.block.count()) + thread_number(at); }},
    IndexForm{
        "THREAD * BLOCKS + BLOCK",
        [](const Position& at) { return thread_number(at) * static_cast<int>(at.grid.count()) + block_number(at); }},
    IndexForm{"(BLOCK + 1) * THREADS - 1 - THREAD",
              [](const Position& at) {
                  return (block_number(at) + 1) * static_cast<int>(at.block.count()) - 1 - thread_number(at);
              }},
    IndexForm{"(ALONG(z) * gridDim.y * blockDim.y + ALONG(y)) * gridDim.x * blockDim.x + ALONG(x)",
              [](const Position& at) {
                  return (along(&Dim3::z, at) * static_cast<int>(at.grid.y * at.block.y) + along(&Dim3::y, at)) *
                             static_cast<int>(at.grid.x * at.block.x) +
                         along(&Dim3::x, at);
              }}};

struct GuardForm {
    const char *text, *guard;
    bool strides = false;
};

constexpr std::array guard_forms{
    GuardForm{"if (i < n) WORK;", "i < n"},
    GuardForm{"if (i >= n) return;\nWORK;", "i >= n"},
    GuardForm{"if (n > i) { WORK; }", "n > i"},
    GuardForm{"if (!(i <= n - 1)) return;\nWORK;", "i <= n - 1"},
    GuardForm{"bool mine = i < n;\nif (mine) WORK;", "i < n"},
    GuardForm{"int past = i >= n;\nif (past == 0) WORK;", "i >= n"},
    GuardForm{"if (inside(i, n)) WORK;", "index < limit"},
    GuardForm{"if (n > 0 && i < n) WORK;", "i < n"},
    GuardForm{"i < n ? (WORK) : 0;", "i < n"},
    GuardForm{"for (; i < n; i += BLOCKS * THREADS) WORK;", "i < n", true},
    GuardForm{"while (i < n) { WORK; i += BLOCKS * THREADS; }", "i < n", true},
    GuardForm{"for (;; i += BLOCKS * THREADS) { if (i >= n) break; WORK; }", "i >= n", true}};

constexpr const char* prelude = R"(
#define BLOCK ((blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x)
#define THREAD ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)
#define BLOCKS (gridDim.x * gridDim.y * gridDim.z)
#define THREADS (blockDim.x * blockDim.y * blockDim.z)
#define ALONG(a) (blockIdx.a * blockDim.a + threadIdx.a)
#define WORK out[i] = in[(i * 3 + 1) % n] * 5 - (int)i
__device__ bool inside(int index, int limit) { return index < limit; }
)";

Dim3 shape(Dice& dice, int most) {
    const int dimensions = dice.between(1, 3);
    const auto side = [&](int high) { return static_cast<std::uint32_t>(dice.between(1, high)); };
    return {side(most), dimensions > 1 ? side(4) : 1, dimensions > 2 ? side(3) : 1};
}

void check_launch(const Launched& got, const IndexForm& index, const GuardForm& guard, int n) {
    const Launch& launch = got.outcome.launch;
    const int total = static_cast<int>(launch.grid.count() * launch.block.count());
    Numbers expected(n, -1);
    int wrong_cells = 0;
    for (std::uint64_t block = 0; block < launch.grid.count(); ++block) {
        for (std::uint32_t thread = 0; thread < launch.block.count(); ++thread) {
            const int first =
                index.value({launch.grid, launch.block, launch.grid.unflatten(block), launch.block.unflatten(thread)});
            int count = 0;
            for (int i = first; i < n; i += guard.strides ? total : n, ++count)
                expected[i] = got.in[(i * 3 + 1) % n] * 5 - i;
            const ThreadCell cell = launch.cell_of({block, thread});
            const bool right = cell.state == (count > 0 ? ThreadState::Worked : ThreadState::Stopped) &&
                               !cell.guarded && cell.write.count == count &&
                               (count == 0 || cell.write.element == first);
            wrong_cells += right ? 0 : 1;
        }
    }
    CHECK(got.out == expected);
    CHECK(wrong_cells == 0);
    CHECK(got.outcome.findings.empty());
    CHECK(launch.order.verdict == Verdict::Independent);
}

TEST_CASE("generated kernels agree with a plain loop, in any order and on both engines") {
    Dice dice(2026);
    std::string source = prelude;
    constexpr std::size_t kernels = index_forms.size() * guard_forms.size();
    for (std::size_t number = 0; number < kernels; ++number) {
        source +=
            fmt::format("__global__ void k{}(int* in, int* out, int n) {{\n{} i = {};\n{}\n}}\n", number,
                        dice.one_of({"int", "unsigned", "size_t", "long long"}),
                        index_forms[number % index_forms.size()].text, guard_forms[number / index_forms.size()].text);
    }
    const Rig rig(source);

    for (std::size_t number = 0; number < kernels; ++number) {
        const GuardForm& guard = guard_forms[number / index_forms.size()];
        const Dim3 grid = shape(dice, 5), block = shape(dice, 80);
        const int total = static_cast<int>(grid.count() * block.count());
        const int n = dice.between(1, guard.strides ? 3 * total : total);
        const Numbers in = dice.numbers(n, -1000, 1000);
        for (const Engine engine : {Engine::General, Engine::Fast}) {
            for (const OrderKind order : {OrderKind::Forward, OrderKind::Reverse, OrderKind::Shuffle}) {
                INFO("k", number, ", engine ", static_cast<int>(engine), ", order ", static_cast<int>(order));
                const Launched got = rig.launch("k" + std::to_string(number), grid, block, in, Numbers(n, -1), n,
                                                {.block_order = {order}, .thread_order = {order}, .engine = engine});
                CHECK_MESSAGE(got.engine().kind == engine, got.engine().reason);
                REQUIRE(got.outcome.launch.guards.size() == 1);
                CHECK(rig.program().sites[got.outcome.launch.guards[0].site].text == guard.guard);
                check_launch(got, index_forms[number % index_forms.size()], guard, n);
            }
        }
    }
}

} // namespace
} // namespace gridlens::testing
