// One block's shared memory, aligned as on a GPU.
#pragma once

#include "sim/cpu/engine/launch_run.h"

namespace gridlens::cpu {

class SharedMemory {
public:
    /// `margin` bytes on either side may be touched too. It is a multiple of the alignment.
    explicit SharedMemory(const LaunchRun& run, std::size_t margin = 0)
        : bytes_(run.setting.plan().dynamic_shared_offset + run.launch.shared_bytes),
          storage_(bytes_ + 2 * margin + alignment),
          start_(storage_.data() + margin + -reinterpret_cast<std::uintptr_t>(storage_.data()) % alignment) {}

    std::uint8_t* start() const { return start_; }
    std::uint64_t bytes() const { return bytes_; }

private:
    static constexpr std::size_t alignment = 128;

    std::uint64_t bytes_;
    ZeroedArray<std::uint8_t> storage_;
    std::uint8_t* start_;
};

} // namespace gridlens::cpu
