// Kernels made of barriers and single accesses, and the definition of a race applied to them with no cleverness.
#pragma once

#include "tests/simulator/rig.h"

#include <set>

namespace gridlens::testing::racy {

enum class Action : std::uint8_t { Barrier, Read, Write, Atomic, BlockAtomic };
/// How an access's element depends on the thread.
enum class Spread : std::uint8_t { ByThread, ByGrid, OwnWord, Backwards, Swapped, ByWarp, ByBlock, Fixed };

/// What the source fixes.
struct Step {
    Action action = Action::Barrier;
    bool is_shared = false;
    int width = 4;
    Spread spread = Spread::ByThread;
};

/// What each launch chooses for a step, through `in`: so one compiled kernel gives many cases.
struct Reach {
    int offset = 0;
    int first_thread = 0, end_thread = 0;
    int block_mask = 0;
};

struct Races {
    std::set<std::pair<int, int>> steps; ///< The lower number first.
    bool between_blocks = false, blocks_share_atomic = false;

    Verdict verdict() const;
};

struct Kernel {
    static constexpr int blocks = 3, most_threads = 130, most_offset = 130;
    static constexpr int global_bytes = 8 * (8 * blocks * most_threads + most_offset);
    /// The source has this many lines, and then one for each step.
    static constexpr int lines_before_steps = 5;

    Dim3 block;
    int rounds = 1;
    std::vector<Step> steps;

    static Kernel generate(Dice& dice);
    std::string source(const std::string& name) const;
    Races races(const std::vector<Reach>& reaches) const;
    /// Reaches with which at most `most_races` pairs of steps race, often by a single element.
    std::vector<Reach> choose_reaches(Dice& dice, std::size_t most_races) const;

private:
    int threads() const { return static_cast<int>(block.count()); }
    int widest() const;
    std::string statement(int number) const;
    int element(const Step& step, int block_number, int thread) const;
    Reach any_reach(Dice& dice) const;
};

} // namespace gridlens::testing::racy
