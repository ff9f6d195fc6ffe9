// Checks every index and size that a reader of a trace will follow. Each function throws BadData.
#pragma once

#include "sim/trace/format/codec.h"

namespace gridlens {

void validate(const Trace& trace);

// The parts, for a trace that arrives piece by piece. `trace` holds the program and the launches.
void validate(const Program& program);
void validate(const Launch& launch, const Program& program);
void validate(const LaunchCost& cost, const Launch& launch, const Program& program);
void validate(const Finding& finding, const Trace& trace);
void validate(const TimelineStep& step, const Trace& trace);
void validate(const RunResults& results, const Trace& trace);
void validate(const Location& where, const Program& program);

} // namespace gridlens
