// Runs small seeded kernels in every block order, and holds the verdict against what really happened.
#include "tests/simulator/rig.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace gridlens::testing {
namespace {

constexpr int length = 32;

std::string place(Dice& dice) {
    const int constant = dice.between(0, length - 1);
    if (dice.between(0, 2) != 0) return dice.one_of({"out[i]", "in[i]", "out[i + 16]"});
    return fmt::format(
        fmt::runtime(dice.one_of({"out[(i + {}) % n]", "in[(i + {}) % n]", "out[{}]", "out[(blockIdx.x * 4 + {}) % n]",
                                  "out[(in[i] + {} & 255) % n]", "out[i ^ {} % 4]", "((short*)out)[(i + {}) % n]"})),
        constant);
}

std::string statement(Dice& dice) {
    const std::string target = place(dice), other = place(dice);
    const bool is_int = target.find("short") == std::string::npos;
    std::string text =
        fmt::format(fmt::runtime(dice.one_of({"{} = v + i;", "v += {};", "{} += 1;", "{} = {} * 2 + 1;", "v ^= {};"})),
                    target, other);
    if (is_int && dice.between(0, 5) == 0) {
        text = fmt::format(
            fmt::runtime(dice.one_of({"atomicAdd(&{}, v);", "v = atomicExch(&{}, i);", "atomicMax(&{}, i);"})), target);
    }
    return dice.one_of(
               {"", "", "", "if (threadIdx.x == 0) ", "if (v % 2) ", "if (blockIdx.x == 1) ", "__syncthreads(); "}) +
           text + "\n";
}

TEST_CASE("a kernel whose result varies with the block order is never called independent") {
    constexpr int kernels = 150;
    Dice dice(4);
    std::vector<std::string> bodies;
    std::string source;
    for (int number = 0; number < kernels; ++number) {
        std::string& body = bodies.emplace_back("int i = blockIdx.x * blockDim.x + threadIdx.x, v = 1;\n");
        for (int count = dice.between(1, 4); count > 0; --count) body += statement(dice);
        source += fmt::format("__global__ void k{}(int* in, int* out, int n) {{\n{}}}\n", number, body);
    }
    const Rig rig(source);

    int varying = 0, independent = 0;
    for (int number = 0; number < kernels; ++number) {
        INFO(bodies[number]);
        const Numbers in = dice.numbers(length, 0, 99), out = dice.numbers(length, 0, 99);
        const auto launch = [&](const std::vector<std::uint64_t>& order, Engine engine) {
            return rig.launch("k" + std::to_string(number), {4}, {4}, in, out, length,
                              {.block_order = {OrderKind::Listed, 1, order}, .engine = engine});
        };
        std::vector<Numbers> results;
        std::vector<OrderCheck> checks;
        std::vector<std::uint64_t> order{0, 1, 2, 3};
        do {
            Launched got = launch(order, Engine::General);
            if (number % 5 == 0) {
                const Launched fast = launch(order, Engine::Fast);
                CHECK((fast.in == got.in && fast.out == got.out &&
                       fast.outcome.launch.order.verdict == got.outcome.launch.order.verdict));
            }
            CHECK(got.outcome.launch.block_order() == order);
            got.out.insert(got.out.end(), got.in.begin(), got.in.end());
            results.push_back(got.out);
            checks.push_back(got.outcome.launch.order);
        } while (std::ranges::next_permutation(order).found);

        const bool varies = std::set(results.begin(), results.end()).size() > 1;
        for (const OrderCheck& check : checks) {
            CHECK(check.verdict != Verdict::Unchecked);
            CHECK_FALSE((varies && check.verdict == Verdict::Independent));
            CHECK((check.reverse_differs == 0) == (results.front() == results.back()));
        }
        varying += varies ? 1 : 0;
        independent += checks.front().verdict == Verdict::Independent ? 1 : 0;
    }
    CHECK(varying > kernels / 10);
    CHECK(independent > kernels / 10);
}

} // namespace
} // namespace gridlens::testing
