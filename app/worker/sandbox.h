// Confines the user's program: seccomp filters its system calls, and Landlock its writes. See docs/safety.md.
#pragma once

#include "sim/trace/request.h"

#include <linux/filter.h>

namespace gridlens::process {

class Sandbox {
public:
    /// Builds the filter, which takes longer than a small run, so the worker keeps it.
    /// A process that has yet to become its program may start `program`, in its own place, and no other.
    explicit Sandbox(DeviceKind device, std::string program = "");

    /// Confines this process, which must have one thread, with whatever the kernel offers. Throws std::system_error.
    void enter(const std::string& scratch_folder) const;

private:
    DeviceKind device_;
    std::string program_;
    std::vector<sock_filter> filter_;
};

} // namespace gridlens::process
