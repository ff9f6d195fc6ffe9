// What the two engines must agree on.
#pragma once

#include "tests/simulator/rig.h"

#include <span>

namespace gridlens::testing {

/// All that is recorded of a launch and that both engines record, as text.
std::string describe(const Launched& got);
/// What the user is told: the output, the error, and each finding's words and threads.
std::string explain(const Launched& got);
int cells_that_differ(const Launch& one, const Launch& other);

struct BothEngines {
    explicit BothEngines(const Rig& rig, Checks checks = Checks::All) : general(rig, checks), fast(rig, checks) {}

    /// Checks that they agree, and returns what the fast engine was asked for.
    Launched compare(const std::string& kernel, Dim3 grid, Dim3 block, const Numbers& in, const Numbers& out, int n,
                     Request request);

    Rig::Session general, fast;
};

Order any_order(Dice& dice);

/// The source of kernels `k0`, `k1` and so on, which all begin with `start`.
std::string numbered_kernels(std::string_view start, std::span<const char* const> bodies);

inline constexpr int switch_bits = 6;

/// Makes a line of a kernel. Each `@` becomes a test of one bit of `n`, so one compiled kernel runs with and without
/// its mistakes. `#` becomes one of the conditions, and `$` a small number.
std::string fill_in(std::string_view piece, std::initializer_list<const char*> conditions, Dice& dice);

} // namespace gridlens::testing
