#include "cuda/origin_map.h"

#include "sim/device/rules.h"

#include <algorithm>
#include <utility>

namespace gridlens::gpu {

OriginMap::OriginMap(const record::LaunchSetting& setting, record::LaunchMemory& memory, const GpuMemory& gpu_memory)
    : setting_(setting), memory_(memory), gpu_memory_(gpu_memory), offered_(setting, unused_) {}

void OriginMap::offer(const Allocation& allocation) {
    constexpr std::uint32_t nearby = 1 << 15;
    // The simulator's heap is no place on the GPU.
    if (allocation.kind == MemoryKind::DeviceHeap) return;
    const bool has_room = offered_.size() + 2 < recording::no_origin;
    const std::uint64_t begin = allocation.address + gpu_memory_.shift_of(&allocation);
    stretches_.push_back({begin, begin + allocation.size,
                          has_room ? offered_.resolve(allocation.address) : offered_.unchecked_origin(),
                          allocation.kind == MemoryKind::Device ? nearby : 1});
}

void OriginMap::offer_allocations(const std::vector<Range>& literals, const std::deque<std::uint32_t>& freed) {
    for (const auto& [address, allocation] : setting_.allocations.live()) offer(*allocation);
    for (const std::uint32_t id : freed) offer(setting_.allocations.by_id(id));
    for (const Range literal : literals)
        stretches_.push_back({literal.begin, literal.end, offered_.unchecked_origin(), 0});
    std::sort(stretches_.begin(), stretches_.end(),
              [](const auto& one, const auto& other) { return one.begin < other.begin; });
}

std::vector<recording::Region> OriginMap::regions() const {
    namespace facts = recording::facts;
    using recording::use_bits::unwanted;
    std::vector<recording::Region> regions;
    std::uint32_t next_bit = 1;
    for (std::uint32_t origin = 0; origin < offered_.size(); ++origin) {
        const record::Region& region = offered_[origin];
        const std::uint32_t known = region.element_size << facts::size_shift | (region.is_based ? facts::is_based : 0) |
                                    (region.space == Space::Global ? facts::is_global : 0);
        const bool has_elements = region.allocation != nullptr && !offered_.is_passed_over(region.buffer);
        const std::uint64_t starts = rules::starts_inside(region.element_size, region.size);
        std::uint32_t bit = region.buffer == no_buffer ? unwanted : 0;
        if (bit == 0 && next_bit != unwanted) bit = std::exchange(next_bit, next_bit << 1);
        const std::uint64_t shift = gpu_memory_.shift_of(region.allocation);
        regions.push_back({region.begin + shift, region.size, region.address + shift, starts, known, has_elements,
                           region.problem != record::PointerProblem::None, bit});
    }
    constexpr std::uint64_t everything = ~std::uint64_t{0};
    regions.push_back({0, everything, 0, everything, 1 << facts::size_shift | facts::is_global, 0, 0, unwanted});
    return regions;
}

const record::Region& OriginMap::operator[](std::uint32_t origin) {
    if (origin <= memory_.host_origin()) return memory_[origin];
    if (origin >= offered_.size()) return memory_[memory_.unchecked_origin()];
    const auto [known, is_new] = resolved_.try_emplace(origin);
    if (is_new) known->second = memory_.resolve(offered_[origin].address);
    return memory_[known->second];
}

} // namespace gridlens::gpu
