// Seeded kernels with tangled control flow must give the same memory, picture and findings on both engines.
#include "tests/simulator/agreement.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cfenv>

namespace gridlens::testing {
namespace {

class Generator {
public:
    explicit Generator(Dice& dice) : dice_(dice) {}

    std::string kernel(int number) {
        std::string body;
        for (int count = dice_.between(2, 4); count > 0; --count) {
            body += dice_.between(0, 3) == 0
                        ? "s[t] = a; __syncthreads(); b += s[(t + " + value(3) + " % 7u) % threads]; __syncthreads();\n"
                        : statement(0, false);
        }
        return fmt::format(
            "__global__ void k{}(int* in, int* out, int n) {{\n__shared__ int s[256];\n"
            "int threads = blockDim.x * blockDim.y, t = threadIdx.y * blockDim.x + threadIdx.x;\n"
            "int i = blockIdx.x * threads + t, a = i, b = n, own[4] = {{1, 2, 3, 4}};\n{}{}\n}}\n",
            number, body,
            dice_.one_of({"if (i < n) out[i] = a ^ b;", "if (i < n) out[i] += a + b;", "out[i] = a - b;"}));
    }

private:
    std::string value(int depth) {
        if (depth >= 2 || dice_.between(0, 3) == 0)
            return dice_.one_of({"a", "b", "i", "t", "n", "3", "(int)blockIdx.x", "own[2]"});
        const char* form = dice_.one_of(
            {"({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} % {})", "({} >> ({} & 63))", "min({}, {})",
             "(int)({} * 0.5f + {})", "(int)sinf({}) + {}", "own[({} + {}) & 3]", "in[(unsigned)({} + {}) % n]",
             "(i < n ? in[i] : {})", "(i > 0 && i <= n ? in[i - 1u] : {})", "(int)((long long){} * 99 / ({} | 1))"});
        const std::string left = value(depth + 1), right = value(depth + 1);
        return "(" + fmt::format(fmt::runtime(form), left, right) + ")";
    }

    std::string condition() {
        const std::string left = value(1), right = value(1);
        return fmt::format(fmt::runtime(dice_.one_of(
                               {"{} < {}", "({} & 1)", "i < n", "n % 2", "{} > 0 && {} % 3", "t < 20 || {} == {}"})),
                           left, right);
    }

    std::string statement(int depth, bool in_loop) {
        const int choice = dice_.between(0, depth < 3 ? 9 : 4);
        const std::string first = choice < 4 ? value(0) : condition();
        if (choice < 4)
            return fmt::format("{} {};\n", dice_.one_of({"a +=", "b ^=", "a =", "own[b & 3] =", "if (i < n) out[i] ="}),
                               first);
        if (choice == 4)
            return fmt::format("if ({}) {};\n", first, in_loop ? dice_.one_of({"break", "continue"}) : "b++");
        const bool loops = choice >= 8;
        const std::string one = statement(depth + 1, in_loop || loops), other = statement(depth + 1, in_loop || loops);
        if (loops)
            return fmt::format("for (int k{0} = 0; k{0} < {1}; k{0}++) {{\n{2}a += k{0};\n{3}}}\n", depth,
                               dice_.one_of({"3", "(t & 3)", "n % 4"}), one, other);
        if (choice == 7)
            return fmt::format("switch (b & 3) {{\ncase 0: {}case 2: a++; break;\ndefault: {}}}\n", one, other);
        return fmt::format("if ({}) {{\n{}}} else {{\n{}}}\n", first, one, other);
    }

    Dice& dice_;
};

TEST_CASE("the fast engine and the general one agree") {
    constexpr int kernels = 60;
    Dice dice(6);
    std::vector<std::string> texts;
    std::string source;
    for (int number = 0; number < kernels; ++number) source += texts.emplace_back(Generator(dice).kernel(number));
    const Rig rig(source);

    for (int number = 0; number < kernels; ++number) {
        INFO(texts[number]);
        const Dim3 grid{5}, block = dice.one_of<Dim3>({{7}, {32}, {100}, {256}, {16, 16}, {32, 4}, {5, 9}});
        const int n = dice.between(1, static_cast<int>(grid.count() * block.count()));
        const Numbers in = dice.numbers(n, -50, 50), out = dice.numbers(n, 0, 9);
        for (Request request :
             {Request{}, Request{.block_order = {OrderKind::Reverse}, .thread_order = {OrderKind::Shuffle}},
              Request{.block_order = {OrderKind::Parallel}, .checks = Checks::Bounds}}) {
            request.engine = Engine::General;
            const Launched general = rig.launch("k" + std::to_string(number), grid, block, in, out, n, request);
            request.engine = Engine::Fast;
            const Launched fast = rig.launch("k" + std::to_string(number), grid, block, in, out, n, request);
            CHECK(general.engine().kind == Engine::General);
            CHECK_MESSAGE(fast.engine().kind == Engine::Fast, fast.engine().reason);
            CHECK(fast.out == general.out);
            CHECK(describe(fast) == describe(general));
            CHECK(cells_that_differ(fast.outcome.launch, general.outcome.launch) == 0);
        }
    }
}

TEST_CASE("a race sends a launch back to the general engine, which keeps the thread order") {
    const Rig rig("__global__ void spread(int* in, int* out, int n) { out[threadIdx.x + 1] = out[threadIdx.x]; }");
    Numbers out(65, 0);
    out[0] = 7;
    for (const Checks checks : {Checks::All, Checks::Bounds, Checks::None}) {
        const Launched got = rig.launch("spread", {1}, {64}, {0}, out, 0, {.checks = checks, .engine = Engine::Fast});
        CHECK(got.engine().kind == Engine::General);
        CHECK(got.engine().reason == "a possible race on line 1");
        CHECK(got.out == Numbers(65, 7));
    }
}

TEST_CASE("kernels round to nearest on every core, whatever mode the host has set") {
    const Rig rig(R"(__global__ void third(int* in, int* out, int n) {
        out[blockIdx.x * blockDim.x + threadIdx.x] = __float_as_int(1.0f / n);
    })");
    constexpr int total = 64 * 64, nearest_third = 0x3eaaaaab;
    std::fesetround(FE_DOWNWARD);
    const Launched got = BothEngines(rig).compare("third", {64}, {64}, {0}, Numbers(total), 3, {});
    CHECK(std::fegetround() == FE_DOWNWARD);
    std::fesetround(FE_TONEAREST);
    CHECK(got.out == Numbers(total, nearest_third));
}

TEST_CASE("the fast engine says why it declines, and where") {
    const std::pair<const char*, const char*> kernels[] = {
        {R"(printf("%s", (char*)in);)", "printf of a string that is no literal"},
        {"if (t % 2) out[t] = __ballot_sync(~0u, t); out[t]++;", "a warp function that not all of its lanes reach"},
        {"if (t % 32 < 8) out[t] = __shfl_down_sync(255, t, 1);", "a shuffle from a lane that takes no part"},
        {"free(malloc(4));", "malloc or free"},
        {"out[t] = depth(t % 4);", "a call that cannot be inlined"},
        {"((volatile int*)out)[t] = 1;", "a volatile access or a CAS loop"},
        {"atomicCAS(out, 0, t);", "atomicCAS"},
        {"while (atomicAdd(out, 1) < n) {}", "a loop that uses an atomic's result"},
        {"in[t] = atomicAdd(out, 1) + atomicAdd(out, 2);", "an atomic whose order matters"},
        {"if (t < n) __syncthreads(); out[t] = 1;", "a barrier that not all threads reach"},
        {"out[t / 2] = t;", "a possible race"},
    };
    std::string source = "#include <cassert>\n__device__ int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; }\n";
    for (std::size_t number = 0; number < std::size(kernels); ++number) {
        source += fmt::format("__global__ void k{}(int* in, int* out, int n) {{ int t = threadIdx.x;\n{}\n}}\n", number,
                              kernels[number].first);
    }
    const Rig rig(source);
    for (std::size_t number = 0; number < std::size(kernels); ++number) {
        const auto launch = [&](Engine engine) {
            return rig.launch(fmt::format("k{}", number), {1}, {64}, Numbers(192), Numbers(192), 4, {.engine = engine});
        };
        const Launched got = launch(Engine::Fast);
        const std::size_t line = 4 + 3 * number;
        CHECK(got.engine().kind == Engine::General);
        CHECK(got.engine().reason == fmt::format("{} on line {}", kernels[number].second, line));
        CHECK(got.engine().where.line == line);
        // So small a launch is not offered to the fast engine.
        CHECK(launch(Engine::Automatic).engine().reason.empty());
    }
}

TEST_CASE("a large launch keeps one pattern for its regular blocks, and tells the story of the block in focus") {
    const Rig rig("__global__ void copy(int* in, int* out, int n) { int i = blockIdx.x * 256 + threadIdx.x; if (i < n) "
                  "out[i] = in[i]; }");
    constexpr int n = 2'000'003;
    const Numbers in = Dice(1).numbers(n, 0, 999);
    const Launched got = rig.launch("copy", {7813}, {256}, in, Numbers(n), n, {.focus = Focus{0, 7000}});
    const Launch& launch = got.outcome.launch;
    CHECK(got.engine().kind == Engine::Fast);
    CHECK((got.out == in));
    CHECK(launch.patterns.size() == 2);
    CHECK(launch.counts == ThreadCounts{n, 7813 * 256 - n, 0, 0});
    CHECK(launch.cell_of({7000, 5}).write.element == 7000 * 256 + 5);
    REQUIRE(launch.stories.size() == 1);
    CHECK(launch.stories[0].block == 7000);
    CHECK(launch.stories[0].events.back().second == in[7000 * 256 + 255]);
}

} // namespace
} // namespace gridlens::testing
