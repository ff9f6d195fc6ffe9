// Marks a run against a reference's: the grade, the findings, and what was not compared.
#pragma once

#include "sim/trace/trace.h"

namespace gridlens {

/// Fills in `run.marking`, and adds findings. `reference` must have its results; `again` is a second run of it, or
/// null.
void mark_run(Trace& run, const Trace& reference, const Trace* again, std::optional<double> tolerance);

/// As the report spells it: "has-errors".
std::string_view name_of(Grade grade);

} // namespace gridlens
