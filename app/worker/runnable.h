// A user's program, in any language, as the worker keeps it between runs.
#pragma once

#include "sim/device/device.h"
#include "sim/device/trace_sink.h"

namespace gridlens::process {

/// Holds no thread and never opens the CUDA driver, so that its process can fork. A mistake in the sources is an error
/// among the program's diagnostics, not an exception.
class Runnable {
public:
    Runnable() = default;
    Runnable(const Runnable&) = delete;
    Runnable& operator=(const Runnable&) = delete;
    virtual ~Runnable() = default;

    /// Generates the device code that the request needs, unless it is kept already. Call it before forking.
    /// False if the program cannot run; the diagnostics of `program()` then say why.
    virtual bool prepare(const Request& request) = 0;
    /// With the diagnostics of the sources and of the latest `prepare`.
    virtual const Program& program() const = 0;

    /// In the child, before its sandbox forbids it: starts any other process that the run needs. Throws
    /// std::runtime_error.
    virtual void start_processes(const Request& /*request*/, const std::string& /*scratch_folder*/) {}

    /// Runs `main`, or launches the kernel of a file that has none, after a `prepare` that succeeded. Returns the exit
    /// status once the program's atexit handlers and static destructors have run, its streams are flushed and the
    /// last findings are in the sink. A call of exit() does the same but ends in TraceSink::end, as Finished, and so
    /// does what cannot start or go on. It spoils the program's globals: call it once, in a child, and then _exit.
    virtual int run(const Request& request, TraceSink& sink, RunControl& control) = 0;

    /// The user's line that holds an address of host code; line 0 for any other address. Safe in a signal handler.
    virtual Location host_line_of(const void* /*code_address*/) const { return {}; }
    /// During `run`: the cause and the fix, if host code that faulted at `address` used device memory; else empty.
    /// For the handler of a fatal signal; it allocates.
    virtual std::string explain_fault(const void* /*address*/) const { return ""; }
};

} // namespace gridlens::process
