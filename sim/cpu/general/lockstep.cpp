// The thread order in which a warp's lanes take each step together, and one warp runs until it has to wait.
//
// A lane stops before each access to memory that others can see, and at the end of each pass of a loop. Of a warp's
// lanes, those that stand earliest in the code go next. So lanes that a branch has parted meet again after it.
#include "sim/cpu/general/block_run.h"

#include <algorithm>
#include <bit>

namespace gridlens::cpu {

void BlockRun::keep_step(Thread& thread, std::uint64_t place_in_code) {
    thread.place_in_code = place_in_code;
    stepping_lanes_[thread.flat / warp_size] |= 1U << thread.flat % warp_size;
    suspend(thread, Waiting::No);
}

bool BlockRun::release_step() {
    const auto lanes = std::ranges::find_if(stepping_lanes_, std::identity());
    if (lanes == stepping_lanes_.end()) return false;
    Thread* warp = &threads_[(lanes - stepping_lanes_.begin()) * warp_size];
    std::uint64_t earliest = ~std::uint64_t{0};
    for (std::uint32_t left = *lanes; left != 0; left &= left - 1)
        earliest = std::min(earliest, warp[std::countr_zero(left)].place_in_code);
    for (std::uint32_t left = *lanes; left != 0; left &= left - 1) {
        const int lane = std::countr_zero(left);
        if (warp[lane].place_in_code != earliest) continue;
        next_.push_back(&warp[lane]);
        *lanes &= ~(1U << lane);
    }
    return true;
}

} // namespace gridlens::cpu
