// The origins that a kernel checks its accesses against on the GPU, and what they stand for in the launch.
#pragma once

#include "cuda/gpu_memory.h"
#include "cuda/recording.h"
#include "sim/record/launch_memory.h"

namespace gridlens::gpu {

/// A GPU cannot ask the host about a loaded pointer, so it is told of every allocation beforehand. Only those that the
/// recording mentions become buffers of the launch.
class OriginMap {
public:
    OriginMap(const record::LaunchSetting& setting, record::LaunchMemory& memory, const GpuMemory& gpu_memory);

    /// For a program that has pointers to resolve. `freed` holds allocations' ids.
    void offer_allocations(const std::vector<Range>& literals, const std::deque<std::uint32_t>& freed);

    std::vector<recording::Region> regions() const;
    const std::vector<recording::Stretch>& stretches() const { return stretches_; }
    /// For memory from a kernel's malloc, which is global but has no known bounds.
    std::uint32_t heap_origin() const { return static_cast<std::uint32_t>(offered_.size()); }

    /// The launch's own region for one of the GPU's origins.
    const record::Region& operator[](std::uint32_t origin);

private:
    void offer(const Allocation& allocation);

    const record::LaunchSetting& setting_;
    record::LaunchMemory& memory_;
    const GpuMemory& gpu_memory_;
    Launch unused_;
    record::LaunchMemory offered_;
    std::vector<recording::Stretch> stretches_;
    std::unordered_map<std::uint32_t, std::uint32_t> resolved_;
};

} // namespace gridlens::gpu
