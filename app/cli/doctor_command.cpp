#include "app/cli/commands.h"
#include "app/cli/escape.h"
#include "app/cli/progress.h"
#include "app/runner/limits.h"

#include <fmt/core.h>

#include <cstdio>

namespace gridlens {
namespace {

void show(bool found, std::string_view what, std::string_view text, std::string_view next_step = {}) {
    fmt::print("{:<9}{:<13}{}\n", found ? "ok" : "missing", what, printable(text));
    if (!found && !next_step.empty()) fmt::print("{:22}Next: {}\n", "", printable(next_step));
    std::fflush(stdout);
}

std::string first_error(const Trace& trace) {
    for (const Diagnostic& diagnostic : trace.program.diagnostics) {
        if (diagnostic.severity == Severity::Error) return diagnostic.message;
    }
    return trace.ending.message;
}

/// Null if a kernel does not compile and run.
std::shared_ptr<const Trace> check_simulator() {
    Request request;
    request.sources.files = {{"doctor.cu", "#include <iostream>\n"
                                           "__global__ void fill(int* out) { out[threadIdx.x] = 1; }\n"}};
    auto trace = run_to_end(request, false);
    const std::string error = first_error(*trace);
    const bool lacks_headers = error.find("file not found") != std::string::npos;
    if (lacks_headers || !trace->program.kernels.empty()) {
        show(!lacks_headers, "C++ headers", lacks_headers ? error : "<iostream> compiles",
             "Install g++, which brings them (sudo apt install g++).");
    }
    const bool works = exit_code_of(*trace) == ExitCode::Ran;
    show(works, "Simulator", works ? "compiled and ran a kernel" : error);
    return works ? trace : nullptr;
}

void check_gpu() {
    const GpuStatus status = probe_gpus();
    if (status.built_with_toolkit) {
        show(!status.libdevice.empty(), "Toolkit",
             status.libdevice.empty() ? "its maths library, libdevice, was not found" : status.libdevice,
             "Only a GPU needs it. Install the CUDA Toolkit, or set CUDA_HOME to where it is.");
        show(!status.driver.empty(), "Driver",
             status.driver.empty() ? "no NVIDIA driver" : "for CUDA " + status.driver);
    } else {
        show(false, "Toolkit", "this build has the simulator alone");
    }
    for (std::size_t i = 0; i < status.names.size(); ++i) {
        show(true, "GPU", fmt::format("{} (--device cuda:{})", status.names[i], i));
    }
    if (status.names.empty()) show(false, "GPU", status.problem, status.next_step);
}

void check_sandbox() {
    const SandboxStatus sandbox = sandbox_status();
    show(sandbox.filters_calls, "Sandbox", sandbox.calls);
    show(sandbox.confines_writes, "Sandbox", sandbox.writes);
    const Limits limits = with_defaults({});
    show(true, "Limits",
         fmt::format("{} s, {} MiB of memory, {} MiB of output", limits.seconds, limits.memory_bytes >> 20,
                     limits.output_bytes >> 20));
}

} // namespace

ExitCode doctor_command() {
    const std::shared_ptr<const Trace> trace = check_simulator();
    check_gpu();
    check_sandbox();
    return trace ? ExitCode::Ran : ExitCode::CouldNotStart;
}

} // namespace gridlens
