// A launch's costs and occupancy, for the JSON report and for the terminal.
#pragma once

#include "app/report/json_writer.h"
#include "sim/trace/trace.h"

namespace gridlens::command {

/// Adds "cost" and "occupancy" to a launch's object, if costs were asked for.
void write_cost(JsonScope& json, const Trace& trace, const Launch& launch);

/// Empty unless costs were asked for.
std::vector<std::string> cost_lines(const Trace& trace, const Launch& launch);

} // namespace gridlens::command
