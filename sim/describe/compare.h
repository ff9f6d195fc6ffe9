// Which elements differ between the results of two launches.
#pragma once

#include "sim/trace/launch.h"

namespace gridlens {

/// Buffers of the same name in the two launches.
struct BufferPair {
    std::uint16_t first = no_buffer, second = no_buffer;
    std::vector<Range> differing; ///< Sorted. An element that only one side has, or has set, differs.
};

struct Comparison {
    std::vector<BufferPair> pairs;
    std::uint64_t compared = 0, differing = 0, not_recorded = 0; ///< Elements of the buffers that either wrote.
};

Comparison compare_launches(const Launch& first, const Launch& second);

/// "2 of 12 elements differ between the two runs", or between two launches that differ in their numbers.
std::string comparison_sentence(const Comparison& comparison, bool of_launches = false);

/// Whether sorted, disjoint `ranges` hold any element of `span`.
bool overlaps(const std::vector<Range>& ranges, Range span);

} // namespace gridlens
