// What the two engines must agree on.
#pragma once

#include "tests/simulator/rig.h"

namespace gridlens::testing {

/// All that is recorded of a launch and that both engines record, as text.
std::string describe(const Launched& got);
/// What the user is told: the output, the error, and each finding's words and threads.
std::string explain(const Launched& got);
int cells_that_differ(const Launch& one, const Launch& other);

} // namespace gridlens::testing
