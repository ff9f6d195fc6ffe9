// What /proc says of a process and of this machine.
#pragma once

#include <cstdint>
#include <sys/types.h>

namespace gridlens::process {

/// The memory that the process has touched, apart from files. Its address space says nothing: the simulator and the
/// CUDA driver reserve terabytes.
std::uint64_t memory_in_use(pid_t process);

enum class Wait : std::uint8_t { None, Input, Sleep, Thread };

/// What its main thread is waiting for; None if it runs, or the kernel does not say.
Wait waits_for(pid_t process);

/// The machine's memory, or the limit of a container or a cluster job if that is less.
std::uint64_t machine_memory();

} // namespace gridlens::process
