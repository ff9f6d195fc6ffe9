// Room for each ThreadContext::frame of a block.
#pragma once

#include "sim/cpu/lower/thread_context.h"
#include "sim/os/zeroed_array.h"

namespace gridlens::cpu {

class Frames {
public:
    Frames() = default;
    Frames(std::size_t count, std::uint64_t bytes) : storage_(count * bytes + frame_alignment), bytes_(bytes) {}

    std::uint8_t* operator[](std::size_t number) const {
        return storage_.data() + -reinterpret_cast<std::uintptr_t>(storage_.data()) % frame_alignment + number * bytes_;
    }

private:
    ZeroedArray<std::uint8_t> storage_;
    std::uint64_t bytes_ = 0;
};

} // namespace gridlens::cpu
