// The indices that one guard saw in a launch.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace gridlens::record {

struct GuardSpan {
    std::int64_t lowest = std::numeric_limits<std::int64_t>::max();
    std::int64_t highest = std::numeric_limits<std::int64_t>::min();
    std::int64_t limit = 0;

    void add(std::int64_t index, std::int64_t its_limit) {
        lowest = std::min(lowest, index);
        highest = std::max(highest, index);
        limit = its_limit;
    }
};

} // namespace gridlens::record
