// What the child notes as it dies, and the message that the worker makes of it.
#pragma once

#include "sim/trace/trace.h"

#include <array>

namespace gridlens::process {

inline constexpr std::uint64_t most_file_bytes = std::uint64_t{4} << 30;

/// In memory that the two share, because a signal handler can safely do little more than store.
struct LastWords {
    enum class Cause : std::uint8_t {
        Signal,
        Recursion,
        LargeLocal,
        BadJump,
        Assert,
        BadFree,
        DamagedHeap,
        DeviceMemory,
        Exception,
        NoMemory,
    };

    int signal = 0;
    std::uint8_t in_launch = 0; ///< No bool, since the program can overwrite this with any byte.
    Cause cause = Cause::Signal;
    std::uintptr_t address = 0;
    std::uint64_t stack_bytes = 0;
    Location where;
    Location last_call; ///< Stands in for `where` if the stack is too damaged to give it.
    std::array<char, 1024> detail{};
};

/// Why the child ended, if it did not say so itself.
Ending explain_exit(int wait_status, const LastWords& words);

} // namespace gridlens::process
