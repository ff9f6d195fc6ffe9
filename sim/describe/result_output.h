// The first line at which a program's output differs from a reference's.
#pragma once

#include "sim/trace/trace.h"

namespace gridlens {

struct OutputRules {
    double tolerance = 0; ///< A share, for numbers with a point or an exponent.
    double rounding = 0;  ///< The largest that the arrays showed. If any, a number's last digit may be off as well.
};

struct OutputDifference {
    std::uint64_t line = 0;                     ///< Of the program's output, from 1; 0 if they agree.
    std::optional<std::string> expected, found; ///< Empty past the end of that output.
    Location where;                             ///< What printed the line, if that is known.
    std::uint64_t compared_lines = 0, timed_lines = 0;
    bool is_rounded = false;   ///< Some numbers agree only within the tolerance.
    bool is_reordered = false; ///< Kernels printed their lines in another order.
};

/// Whether the source names a clock or a timer.
bool reads_a_clock(const Program& program);

/// The traces must have their results. `again` is a second run of the reference, or null: numbers that change between
/// the two are not compared.
OutputDifference compare_output(const Trace& reference, const Trace* again, const Trace& run, OutputRules rules);

} // namespace gridlens
