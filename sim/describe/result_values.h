// Where an array's values differ from a reference's.
#pragma once

#include "sim/trace/marking.h"

namespace gridlens {

struct WrongElement {
    std::uint64_t element = 0;
    std::string expected, found; ///< `found` is empty for one that nothing wrote.
};

/// Its elements are those of the array that was found.
struct ValueDifference {
    std::uint64_t length = 0, expected_length = 0;
    std::uint64_t compared = 0, differing = 0;
    std::vector<Range> ranges;          ///< The first few thousand.
    std::vector<WrongElement> examples; ///< The first few.
    std::uint64_t rounded = 0;          ///< Elements that agree only within `tolerance`.
    double tolerance = 0, largest_rounding = 0;
    std::uint64_t not_compared = 0; ///< Elements past the budget, or of no known type, whose bytes differ somewhere.
    bool rest_differs = false;      ///< One of those surely differs.
    bool is_reordered = false;      ///< It agrees but for the order of its elements, which the reference does not fix.

    bool agrees() const { return differing == 0 && !rest_differs && length >= expected_length; }
};

/// The share by which two numbers of a type may differ by default; 0 for an integer.
double usual_tolerance(Scalar scalar);

/// Compares numbers, so `float4` may stand for `float`, or `long` for `int`. A longer array is compared as far as the
/// expected one goes. With no `tolerance`, each type has its usual one.
ValueDifference compare_values(const ResultArray& expected, const ResultArray& found, std::optional<double> tolerance);

} // namespace gridlens
