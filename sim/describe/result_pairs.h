// Which of a program's arrays stands for each result of a reference.
#pragma once

#include "sim/describe/result_values.h"
#include "sim/trace/trace.h"

namespace gridlens {

struct ResultPair {
    const ResultArray* expected = nullptr;
    const ResultArray* found = nullptr; ///< Null if the program has nothing like it.
    ValueDifference difference;
    /// The reference may not mean it as a result, so it was compared only where that is safe.
    bool is_optional = false;
};

/// One for each array that the reference's kernels computed. Both traces must have their results.
std::vector<ResultPair> pair_results(const Trace& reference, const Trace& run, std::optional<double> tolerance);

/// For a bare kernel's parameter, the name of the reference's that it stands for; else its own.
std::string name_in_reference(const BareLaunch& bare, const Kernel& kernel, std::size_t parameter);

} // namespace gridlens
