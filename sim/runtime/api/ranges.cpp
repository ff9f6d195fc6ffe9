// NVTX ranges, as steps of the timeline.
#include "sim/headers/gridlens/ranges.h"

#include "sim/runtime/runtime.h"

using namespace gridlens;
using namespace gridlens::runtime;

namespace {

std::uint64_t ranges_begun = 0;
std::map<std::thread::id, std::vector<std::uint64_t>> open_ranges;

std::vector<std::uint64_t>& own_ranges() {
    return open_ranges[std::this_thread::get_id()];
}

} // namespace

size_t __cudaRangeStart(const char* name) {
    const std::lock_guard lock(Runtime::current()->mutex);
    Runtime::current()->timeline.add_range_edge(StepKind::RangeBegin, Runtime::caller(), ++ranges_begun,
                                                name != nullptr ? name : "");
    return ranges_begun;
}

void __cudaRangeEnd(size_t range) {
    const std::lock_guard lock(Runtime::current()->mutex);
    Runtime::current()->timeline.add_range_edge(StepKind::RangeEnd, Runtime::caller(), range, "");
}

int __cudaRangePush(const char* name) {
    const std::lock_guard lock(Runtime::current()->mutex);
    own_ranges().push_back(__cudaRangeStart(name));
    return static_cast<int>(own_ranges().size()) - 1;
}

int __cudaRangePop() {
    const std::lock_guard lock(Runtime::current()->mutex);
    if (own_ranges().empty()) return -1;
    __cudaRangeEnd(own_ranges().back());
    own_ranges().pop_back();
    return static_cast<int>(own_ranges().size());
}
