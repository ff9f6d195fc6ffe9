// The limits and the sandbox that a program runs under. Part of gridlens_runner.
#pragma once

#include "sim/trace/request.h"

namespace gridlens::process {

/// With each 0 replaced by its default on this machine.
Limits with_defaults(Limits limits);

struct SandboxStatus {
    bool filters_calls = false;   ///< seccomp: no network, no other program, no signals to other processes.
    bool confines_writes = false; ///< Landlock: writes only in the working folder and a scratch folder.
    std::string calls, writes;    ///< A sentence on each: what is in force, or what is missing and how to get it.
};

/// What this kernel enforces unless Limits::sandbox is off.
SandboxStatus sandbox_status();

} // namespace gridlens::process
