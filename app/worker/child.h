// The life of the forked process that runs the user's program.
#pragma once

#include "app/worker/crash.h"
#include "app/worker/sandbox.h"
#include "sim/os/descriptor.h"

namespace gridlens::process {

struct ChildPlan {
    const Request& request;
    Runnable& program;
    const Sandbox* sandbox;             ///< Null if it is lifted.
    std::span<const Descriptor> pipes;  ///< By RunPipe.
    std::string folder, scratch_folder; ///< An empty `folder` is the worker's own.
    pid_t worker;
    LastWords& last_words;
};

/// No caller may catch exceptions or be noexcept: one that the program does not catch must end it where it was thrown.
[[noreturn]] void run_child(const ChildPlan& plan);

/// The worker must not hand on what its own parent left open, nor the child its worker's socket.
void close_descriptors_above(int last_kept);

} // namespace gridlens::process
