// The parts of the C library that a program run inside another cannot share with it: exit, and what exit runs.
// Printing passes through here too, on its way to standard output, so that the timeline can show it.
#pragma once

#include <span>
#include <string_view>

namespace gridlens::runtime {

struct EntryPoint {
    template <class Target>
    EntryPoint(std::string_view name, Target* target) : name(name), address(reinterpret_cast<void*>(target)) {}

    std::string_view name;
    void* address;
};

std::span<const EntryPoint> host_process_entry_points();

/// Call on the thread that runs `main`, before the program's static constructors. `last` runs last at exit.
void begin_host_process(void (*last)());
/// Runs the destructors and atexit handlers, latest first, and then the runtime's last checks.
void end_host_process();

} // namespace gridlens::runtime
