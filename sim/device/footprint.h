// The memory that a copy or a launch used, for the checks between streams and of host code.
#pragma once

#include "sim/trace/launch.h"

#include <algorithm>

namespace gridlens {

/// Bytes of one allocation that were surely used. There may have been more.
struct Footprint {
    std::uint32_t allocation = 0;
    std::vector<Range> read, written; ///< Sorted, and apart.
    bool has_atomics = false;
};

/// A sample of the bytes that a kernel reads, cheap enough to keep always: the lowest, the highest, and the unbroken
/// run that grows from the first read.
struct ReadSample {
    std::uint64_t lowest = ~std::uint64_t{0}, end = 0;
    Range run;

    void add(std::uint64_t offset, std::uint64_t bytes) {
        if (end == 0) run = {offset, offset};
        lowest = std::min(lowest, offset);
        end = std::max(end, offset + bytes);
        if (offset <= run.end) run.end = std::max(run.end, offset + bytes);
    }
    void add(const ReadSample& other) {
        if (other.run.end - other.run.begin > run.end - run.begin) run = other.run;
        lowest = std::min(lowest, other.lowest);
        end = std::max(end, other.end);
    }
    std::vector<Range> ranges() const {
        if (end == 0) return {};
        std::vector<Range> found{run};
        if (lowest < run.begin) found.insert(found.begin(), {lowest, lowest + 1});
        if (end > run.end) found.push_back({end - 1, end});
        return found;
    }
};

} // namespace gridlens
