// The process of a program in another language, which the child starts and then serves.
#pragma once

#include "app/guest/guest_build.h"
#include "sim/os/descriptor.h"

namespace gridlens::process {

/// It shares the child's streams, limits and process group, and is in a sandbox of its own.
struct GuestProcess {
    /// Throws std::runtime_error.
    GuestProcess(const GuestBuild& build, const Request& request, const std::string& scratch_folder);

    /// Waits for it.
    Ending ending() const;

    pid_t id = 0;
    Descriptor calls, replies;
};

} // namespace gridlens::process
