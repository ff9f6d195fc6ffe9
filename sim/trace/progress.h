// How far a running launch has come.
#pragma once

#include "sim/trace/program.h"

namespace gridlens {

struct Progress {
    std::uint32_t launch = 0;
    std::uint64_t blocks_done = 0, blocks = 0;
    double seconds = 0;
    Location waiting_at; ///< Set while every running thread spins on a flag or a lock.
};

} // namespace gridlens
