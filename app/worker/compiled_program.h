// A user's program as the worker keeps it between runs, and the running of it in a forked child.
#pragma once

#include "sim/device/architecture.h"
#include "sim/device/device.h"
#include "sim/device/trace_sink.h"

#include <memory>

namespace gridlens::process {

/// Holds no thread and never opens the CUDA driver, so that its process can fork.
class CompiledProgram {
public:
    /// A mistake in the sources is an error among the program's diagnostics, not an exception.
    CompiledProgram(const Sources& sources, Architecture architecture);
    CompiledProgram(const CompiledProgram&) = delete;
    CompiledProgram& operator=(const CompiledProgram&) = delete;
    ~CompiledProgram();

    /// Generates the device code that the request needs, unless it is kept already. Call it before forking.
    /// False if the program cannot run; the diagnostics of `program()` then say why.
    bool prepare(const Request& request);
    /// With the diagnostics of the sources and of the latest `prepare`.
    const Program& program() const;

    /// Runs `main`, or launches the kernel of a file that has none, after a `prepare` that succeeded. Returns the exit
    /// status once the program's atexit handlers and static destructors have run, its streams are flushed and the
    /// last findings are in the sink. A call of exit() does the same but ends in TraceSink::end, as Finished, and so
    /// does what cannot start or go on. It spoils the program's globals: call it once, in a child, and then _exit.
    int run(const Request& request, TraceSink& sink, RunControl& control);

    /// The user's line that holds an address of host code; line 0 for any other address. Safe in a signal handler.
    Location host_line_of(const void* code_address) const;
    /// During `run`: the cause and the fix, if host code that faulted at `address` used device memory; else empty.
    /// For the handler of a fatal signal; it allocates.
    std::string explain_fault(const void* address) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace gridlens::process
