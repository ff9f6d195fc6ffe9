#include "app/canvas/font_search.h"
#include "app/cli/commands.h"
#include "app/cli/progress.h"
#include "app/languages/installed.h"
#include "app/render/headless_context.h"
#include "app/report/escape.h"
#include "app/runner/limits.h"
#include "sim/os/resources.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

namespace gridlens::command {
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

bool check_simulator() {
    Request request;
    request.sources.files = {{"doctor.cu", "#include <iostream>\n"
                                           "__global__ void fill(int* out) { out[threadIdx.x] = 1; }\n"}};
    const auto trace = run_to_end(request, false);
    const std::string error = first_error(*trace);
    const bool lacks_headers = error.find("headers are not installed") != std::string::npos;
    if (lacks_headers || !trace->program.kernels.empty()) {
        show(!lacks_headers, "C++ headers", lacks_headers ? error : "<iostream> compiles");
    }
    if (lacks_headers) return false;
    const bool works = exit_code_of(*trace) == ExitCode::Ran;
    show(works, "Simulator", works ? "compiled and ran a kernel" : error);
    return works;
}

void check_pictures() {
    try {
        const view::HeadlessContext context;
        show(true, "Pictures", "OpenGL 3.3 works with no display, for PNG and GIF");
    } catch (const std::runtime_error& error) {
        show(false, "Pictures", error.what());
    }
}

/// Asks the window's own program, whose libraries this one does not load.
void check_window() {
    if (!has_display()) {
        show(false, "Window", "there is no display (DISPLAY is not set)",
             "Use a desktop, ssh -X, or WSLg on Windows. 'gridlens run FILE.cu --png FILE.png' needs no display.");
        return;
    }
    setenv("GRIDLENS_WINDOW", (program_folder() / "gridlens-window").c_str(), 1);
    // The path goes in a variable, so that the shell parses none of it.
    FILE* answer = popen("\"$GRIDLENS_WINDOW\" doctor 2>&1", "re");
    std::string text;
    for (int letter = 0; answer != nullptr && (letter = std::fgetc(answer)) != EOF;) {
        text += letter == '\n' ? ' ' : static_cast<char>(letter);
    }
    const bool works = answer != nullptr && pclose(answer) == 0;
    const bool lacks_library = text.find("shared libraries") != std::string::npos;
    show(works, "Window", text,
         lacks_library ? "Install the desktop's libraries: sudo apt install libx11-6 libgl1" : "");
}

void check_fonts() {
    const std::filesystem::path own = resource_folder() / "fonts";
    const bool has_own = exists(own / "text.ttf") && exists(own / "code.ttf");
    const auto latin = has_own ? view::FontFile{own} : view::find_system_font("sans-serif", U'a');
    show(latin.has_value(), "Fonts", latin ? latin->path : "none was found", "sudo apt install fontconfig fonts-inter");
    auto chinese = view::find_carried_cjk_font();
    if (!chinese) chinese = view::find_system_font("monospace", U'中');
    show(chinese.has_value(), "CJK font", chinese ? chinese->path : "comments in Chinese or Japanese will not show",
         "sudo apt install fontconfig fonts-wqy-microhei");
}

void check_gpu() {
    const process::GpuStatus status = process::probe_gpus();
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

void check_language(std::string_view name, const process::Installation& found) {
    const std::string text =
        found.problem.empty() ? fmt::format("{} ({})", found.version, found.program) : found.problem;
    show(found.is_usable(), name, text, "Only its own files need it. " + found.next_step);
}

void check_sandbox() {
    const process::SandboxStatus sandbox = process::sandbox_status();
    show(sandbox.filters_calls, "Sandbox", sandbox.calls);
    show(sandbox.confines_writes, "Sandbox", sandbox.writes);
    const Limits limits = process::with_defaults({});
    show(true, "Limits",
         fmt::format("{} s, {} MiB of memory, {} MiB of output", limits.seconds, limits.memory_bytes >> 20,
                     limits.output_bytes >> 20));
}

} // namespace

ExitCode doctor_command() {
    const bool works = check_simulator();
    check_pictures();
    check_window();
    check_fonts();
    check_gpu();
    check_language("Numba", process::find_numba());
    check_language("Mojo", process::find_mojo());
    check_sandbox();
    return works ? ExitCode::Ran : ExitCode::CouldNotStart;
}

} // namespace gridlens::command
