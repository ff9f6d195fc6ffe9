#include "tests/simulator/race_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace gridlens::testing::racy {
namespace {

struct Touch {
    int begin, end; ///< In bytes, with each block's shared memory after global memory.
    int step, block, thread, barriers_passed;
    Action action;
};

const char* type_of_width(int width) {
    constexpr std::array types{"unsigned char", "unsigned short", "unsigned", "unsigned long long"};
    return types.at(std::countr_zero(static_cast<unsigned>(width)));
}

void judge(const Touch& one, const Touch& other, Races& races) {
    const bool same_block = one.block == other.block;
    if (same_block && (one.thread == other.thread || one.barriers_passed != other.barriers_passed)) return;
    if (one.action == Action::Read && other.action == Action::Read) return;
    if (one.action >= Action::Atomic && other.action >= Action::Atomic) {
        if (same_block) return;
        races.blocks_share_atomic = true;
        if (one.action == Action::Atomic && other.action == Action::Atomic) return;
    }
    races.steps.insert(std::minmax(one.step, other.step));
    races.between_blocks |= !same_block;
}

} // namespace

Verdict Races::verdict() const {
    if (between_blocks) return Verdict::Conflict;
    return blocks_share_atomic ? Verdict::Atomics : Verdict::Independent;
}

Kernel Kernel::generate(Dice& dice) {
    using enum Action;
    using enum Spread;
    // These give groups of 16, 32 and 64 lanes, whole and in part.
    Kernel kernel{dice.one_of<Dim3>({{7}, {32}, {63}, {64}, {100}, {most_threads}, {16, 6}, {5, 9}}),
                  dice.one_of({1, 1, 2})};
    const int shared_in_four = dice.one_of({0, 0, 2, 4}), usual_width = dice.one_of({1, 2, 4, 4, 8});
    const bool mixes_widths = dice.between(0, 1) == 0;
    const int atomic_width = dice.one_of({4, 4, 8});
    for (int count = dice.between(3, 7); count > 0; --count) {
        Step& step = kernel.steps.emplace_back();
        step.action =
            dice.one_of({Barrier, Barrier, Read, Read, Read, Write, Write, Write, Atomic, Atomic, BlockAtomic});
        step.is_shared = dice.between(0, 3) < shared_in_four;
        step.width = step.action >= Atomic ? atomic_width : mixes_widths ? dice.one_of({1, 2, 4, 8}) : usual_width;
        step.spread = dice.one_of(
            {ByThread, ByThread, ByGrid, ByGrid, ByGrid, OwnWord, Backwards, Swapped, ByWarp, ByBlock, Fixed, Fixed});
    }
    // Steps meet mostly where they index alike.
    for (std::size_t number = 1; number < kernel.steps.size(); ++number) {
        if (dice.between(0, 2) == 0) continue;
        kernel.steps[number].spread = kernel.steps[number - 1].spread;
        kernel.steps[number].is_shared = kernel.steps[number - 1].is_shared;
    }
    return kernel;
}

int Kernel::widest() const {
    return std::ranges::max(steps, {}, &Step::width).width;
}

int Kernel::element(const Step& step, int block_number, int thread) const {
    const int in_memory = step.is_shared ? thread : block_number * threads() + thread;
    const std::array elements{thread,
                              in_memory,
                              in_memory * (widest() / step.width),
                              threads() - 1 - thread,
                              in_memory ^ 1,
                              thread / 32,
                              block_number,
                              0};
    return elements.at(static_cast<std::size_t>(step.spread));
}

std::string Kernel::statement(int number) const {
    const Step& step = steps[number];
    if (step.action == Action::Barrier) return "__syncthreads();";
    constexpr std::array elements{"t", "{0}", "{0} * {1}", "threads - 1 - t", "({0} ^ 1)", "t / 32", "b", "0"};
    constexpr std::array actions{"", "v += {};", "{} = v++;", "atomicAdd(&{}, 3);", "atomicAdd_block(&{}, 5);"};
    const std::string element = fmt::format(fmt::runtime(elements.at(static_cast<std::size_t>(step.spread))),
                                            step.is_shared ? "t" : "i", widest() / step.width);
    const std::string place = fmt::format("(({}*){})[in[{}] + {}]", type_of_width(step.width),
                                          step.is_shared ? "s" : "out", 4 * number, element);
    return fmt::format("if (t >= in[{}] && t < in[{}] && (in[{}] >> b & 1)) {}", 4 * number + 1, 4 * number + 2,
                       4 * number + 3,
                       fmt::format(fmt::runtime(actions.at(static_cast<std::size_t>(step.action))), place));
}

std::string Kernel::source(const std::string& name) const {
    const int narrowest = std::ranges::min(steps, {}, &Step::width).width;
    const int shared_length = widest() * (threads() + 1 + most_offset) / narrowest;
    const bool uses_shared = std::ranges::any_of(steps, &Step::is_shared);
    std::string text = fmt::format(
        "__global__ void {}(int* in, int* out, int n) {{\n"
        "int threads = blockDim.x * blockDim.y, t = threadIdx.y * blockDim.x + threadIdx.x, b = blockIdx.x;\n"
        "int i = b * threads + t; unsigned v = i * 77 + n;\n{}\n{} {{\n",
        name,
        uses_shared ? fmt::format("__shared__ __align__(8) {0} s[{1}]; for (int j = t; j < {1}; j += threads) s[j] = "
                                  "j; __syncthreads();",
                                  type_of_width(narrowest), shared_length)
                    : "",
        rounds > 1 ? fmt::format("for (int round = 0; round < {}; round++)", rounds) : "");
    for (std::size_t number = 0; number < steps.size(); ++number) text += statement(static_cast<int>(number)) + "\n";
    return text + "}}\n";
}

Races Kernel::races(const std::vector<Reach>& reaches) const {
    std::vector<Touch> touches;
    int barriers_passed = 0;
    for (std::size_t turn = 0; turn < rounds * steps.size(); ++turn) {
        const auto number = static_cast<int>(turn % steps.size());
        const Step& step = steps[number];
        const Reach& reach = reaches[number];
        barriers_passed += step.action == Action::Barrier ? 1 : 0;
        for (int in_grid = 0; in_grid < blocks && step.action != Action::Barrier; ++in_grid) {
            if ((reach.block_mask >> in_grid & 1) == 0) continue;
            for (int thread = reach.first_thread; thread < reach.end_thread; ++thread) {
                const int begin = (step.is_shared ? (in_grid + 1) * global_bytes : 0) +
                                  (reach.offset + element(step, in_grid, thread)) * step.width;
                touches.push_back({begin, begin + step.width, number, in_grid, thread, barriers_passed, step.action});
            }
        }
    }
    std::ranges::sort(touches, {}, &Touch::begin);
    Races found;
    const Touch* end = touches.data() + touches.size();
    for (const Touch* one = touches.data(); one != end; ++one) {
        for (const Touch* other = one + 1; other != end && other->begin < one->end; ++other) judge(*one, *other, found);
    }
    return found;
}

Reach Kernel::any_reach(Dice& dice) const {
    const int first = dice.one_of({0, 0, dice.between(0, threads() - 1)});
    const int end = dice.one_of({threads(), threads(), first + 1, dice.between(first + 1, threads())});
    return {dice.one_of({0, 0, 0, 0, 1, 2, 16, 32, 64, threads() - 1, threads()}), first, end,
            dice.one_of({7, 7, dice.between(1, 6)})};
}

std::vector<Reach> Kernel::choose_reaches(Dice& dice, std::size_t most_races) const {
    std::vector<Reach> reaches;
    // A race that a few threads of one block have among themselves is the easiest to miss, and seldom comes by chance.
    const bool is_narrow = dice.between(0, 2) != 0;
    const int low = dice.one_of({0, dice.between(0, threads() - 2)}), only_block = dice.between(0, blocks - 1);
    const int high = std::min(threads(), low + dice.one_of({2, 3, 17, 32}));
    for (const Step& step : steps) {
        Reach& reach = reaches.emplace_back(any_reach(dice));
        if (is_narrow) {
            const auto [first, end] =
                dice.one_of<std::pair<int, int>>({{low, high}, {low, high}, {high - 1, high}, {low, low}});
            reach = {dice.one_of({0, 0, 0, 1, 16}), first, end, 1 << only_block};
        } else if (step.spread >= Spread::ByWarp) {
            // Every pair of threads on one element costs the model time, and a few tell as much.
            reach.end_thread = std::min(reach.end_thread, reach.first_thread + 12);
        }
    }
    // Taking threads away bit by bit stops just where the last races do.
    for (Races found = races(reaches); found.steps.size() > most_races; found = races(reaches)) {
        const auto [one, other] =
            *std::next(found.steps.begin(), dice.between(0, static_cast<int>(found.steps.size()) - 1));
        Reach& reach = reaches[dice.one_of({one, other})];
        const int cut = (reach.end_thread - reach.first_thread + 1) * 2 / 3, way = dice.between(0, 2);
        if (way == 0 && std::popcount(static_cast<unsigned>(reach.block_mask)) > 1) {
            reach.block_mask &= ~(1 << dice.between(0, blocks - 1));
        } else if (way == 1) {
            reach.first_thread += cut;
        } else {
            reach.end_thread -= cut;
        }
    }
    return reaches;
}

} // namespace gridlens::testing::racy
