// A piece of work for a stream: a copy, a fill, a launch, a library's routine or a host function.
#pragma once

#include "sim/device/device.h"

namespace gridlens::runtime {

class Runtime;

/// What a command did when it ran.
struct Effects {
    std::vector<Footprint> footprints;
    std::optional<std::uint32_t> launch;
    std::optional<Ending> ending;        ///< The program cannot go on.
    std::function<void()> host_function; ///< To be called next, with the runtime unlocked.

    void reads(const Allocation& allocation, Range bytes) { footprints.push_back({allocation.id, {bytes}, {}}); }
    void writes(const Allocation& allocation, Range bytes) { footprints.push_back({allocation.id, {}, {bytes}}); }
};

struct StreamCommand {
    StepKind kind = StepKind::Launch;
    std::string name; ///< The kernel's. Left empty, the call's.
    std::uint64_t bytes = 0;
    bool blocks_host = false; ///< The call returns only when the command is done.
    /// Called at once, or at each launch of the graph that captures it, so it must own what it refers to.
    std::function<void(Runtime&, Effects&)> run;

    // Filled in when it is submitted.
    Location where;
    const char* call = "";
};

} // namespace gridlens::runtime
