// Runs a program a second time with its blocks in the other order, unseen and without touching the user's files.
#pragma once

#include "app/page/page.h"

#include <functional>

namespace gridlens::view {

/// What the first run was given.
struct FirstRunSetting {
    std::filesystem::path folder;      ///< Where it worked.
    std::optional<std::string> input;  ///< All of it. Empty if it cannot be had again.
    double most_seconds = 5;           ///< A run whose launches took longer is not repeated.
    std::function<bool()> should_stop; ///< Asked while the second run goes on, if it is set.
};

/// The second run also counts costs.
SecondRun run_in_other_order(const Trace& first, const FirstRunSetting& setting);

/// Opening a trace runs no code.
SecondRun no_second_run_of_trace();

bool have_same_source(const Trace& one, const Trace& other);

} // namespace gridlens::view
