// Catches the signals that end the child, and words its ending afterwards.
#pragma once

#include "sim/run/compiled_program.h"

#include <array>
#include <csignal>

namespace gridlens {

inline constexpr int stop_signal = SIGUSR1, halt_signal = SIGUSR2;
inline constexpr std::uint64_t most_file_bytes = std::uint64_t{4} << 30;

/// In memory that the worker shares, because a signal handler can safely do little more than store.
struct LastWords {
    enum class Cause : std::uint8_t { Signal, Recursion, LargeLocal, DeviceMemory, Exception, NoMemory };

    int signal = 0;
    bool in_launch = false;
    Cause cause = Cause::Signal;
    std::uintptr_t address = 0;
    Location where;
    std::array<char, 1024> detail{};
};

/// In the child. The arguments must last until it ends.
void catch_signals(const CompiledProgram& program, RunControl& control, LastWords& words);

/// Flushes standard output unless another thread holds it, which may be for ever.
void flush_output();

/// In the worker: why the child ended, if it did not say so itself.
Ending explain_exit(int wait_status, const LastWords& words);

/// In the worker, once: loads what the handlers need, which they could not do safely.
void prepare_for_crashes();

} // namespace gridlens
