#include "app/cli/commands.h"
#include "app/cli/escape.h"
#include "app/cli/progress.h"
#include "app/runner/limits.h"

#include <fmt/core.h>

namespace gridlens {
namespace {

void show(bool found, std::string_view what, std::string_view text, std::string_view next_step = {}) {
    fmt::print("{:<9}{:<13}{}\n", found ? "ok" : "missing", what, printable(text));
    if (!found && !next_step.empty()) fmt::print("{:22}Next: {}\n", "", printable(next_step));
}

bool check_simulator() {
    Request request;
    request.sources.files = {{"doctor.cu", "#include <iostream>\n"
                                           "__global__ void fill(int* out) { out[threadIdx.x] = 1; }\n"}};
    const auto trace = run_to_end(request, false);
    const bool works = exit_code_of(*trace) == ExitCode::Ran;
    show(works, "Simulator", works ? "compiled and ran a kernel" : trace->ending.message);
    return works;
}

} // namespace

ExitCode doctor_command() {
    const bool works = check_simulator();
    const GpuStatus gpus = probe_gpus();
    show(!gpus.names.empty(), "GPU", gpus.names.empty() ? gpus.problem : gpus.names.front(), gpus.next_step);
    return works ? ExitCode::Ran : ExitCode::CouldNotStart;
}

} // namespace gridlens
