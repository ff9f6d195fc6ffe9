#include "sim/cpu/general/fiber.h"

namespace gridlens::cpu {
namespace {

constexpr std::size_t stacks_a_slab = 32;
/// Keeps the tops of the stacks, which are all that is in use, out of each other's cache sets.
constexpr std::size_t stagger = 9 * 64;

} // namespace

void FiberPool::reset(std::size_t frame_bytes) {
    const std::size_t needed = (frame_bytes + reserve_bytes + 4095) / 4096 * 4096 + stagger;
    if (needed > stack_bytes_) {
        slabs_.clear();
        stack_bytes_ = needed;
    } else if (free_.size() == slabs_.size() * stacks_a_slab) {
        return;
    }
    free_.clear();
    for (const Mapping& slab : slabs_) add_stacks(slab);
}

void FiberPool::add_stacks(const Mapping& slab) {
    for (std::size_t index = 0; index < stacks_a_slab; ++index)
        free_.push_back({slab.data() + index * stack_bytes_, stack_bytes_});
}

Fiber FiberPool::take() {
    if (free_.empty()) add_stacks(slabs_.emplace_back(stacks_a_slab * stack_bytes_, false));
    const Fiber fiber = free_.back();
    free_.pop_back();
    return fiber;
}

} // namespace gridlens::cpu
