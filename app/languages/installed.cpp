#include "app/languages/installed.h"

#include "sim/os/command_output.h"
#include "sim/os/resources.h"
#include "sim/text/strings.h"
#include "sim/text/words.h"

#include <cstdlib>
#include <sstream>

namespace gridlens::process {
namespace {

// Both languages are reached through their insides, which change. .ci/run installs just these versions.
constexpr const char *tried_numba = "0.30.4", *tried_mojo = "1.2.0", *tried_max = "26.7.0";

std::string program_from(const char* variable, const char* usual) {
    const char* named = std::getenv(variable);
    return named != nullptr && *named != '\0' ? named : usual;
}

void accept_version(Installation& found, const char* language, const std::string& version, const char* tried) {
    found.version = version;
    if (version != tried) found.problem = tr("{} {} is untried; gridlens was tested with {}", language, version, tried);
}

} // namespace

Installation find_numba(const std::string& script) {
    Installation found{.program = program_from("GRIDLENS_PYTHON", "python3")};
    found.next_step =
        tr("With Python 3.11 or later, run: pip install \"numba-cuda[cu12]=={}\" \"numpy<2.5\". Then activate that "
           "environment, or set GRIDLENS_PYTHON to its python.",
           tried_numba);
    std::vector<std::string> words{found.program, "-B", "-W", "ignore", resource_folder() / "numba" / "probe.py"};
    if (!script.empty()) words.push_back(script);
    const CommandOutput output = StartedCommand(words).finish();
    std::istringstream lines(output.text);
    std::string executable, version;
    std::pair<int, int> python;
    char dot = 0;
    if (output.status != 0 || !(std::getline(lines, executable) >> python.first >> dot >> python.second)) {
        found.problem = tr("{} was not found, or does not start", found.program);
        return found;
    }
    std::getline(lines.ignore(), version);
    // A launcher such as pyenv's is a script, which the sandbox would not start.
    found.program = executable;
    if (python < std::pair{3, 11}) {
        found.problem = tr("{} is Python {}.{}, which does not say where an expression is", executable, python.first,
                           python.second);
    } else if (version.empty()) {
        found.problem = tr("numba-cuda is not installed for {}", executable);
    } else {
        accept_version(found, "numba-cuda", version, tried_numba);
    }
    Diagnostic error;
    if (std::getline(lines >> error.where.line >> error.where.column >> std::ws, error.message))
        found.syntax_error = error;
    return found;
}

Installation find_mojo() {
    Installation found{.program = program_from("GRIDLENS_MOJO", "mojo")};
    found.next_step = tr("Run: pip install mojo-compiler=={} max=={}. Then activate that environment, or set "
                         "GRIDLENS_MOJO to its mojo.",
                         tried_mojo, tried_max);
    const CommandOutput output = StartedCommand({found.program, "--version"}, mojo_settings()).finish();
    std::string name, version;
    std::istringstream(output.text) >> name >> version;
    if (output.status != 0 || lower_case(name) != "mojo" || version.empty()) {
        found.problem = tr("{} was not found, or does not start", found.program);
    } else {
        accept_version(found, "Mojo", version, tried_mojo);
    }
    return found;
}

std::vector<std::string> mojo_settings() {
    return {"MODULAR_TELEMETRY_ENABLED=false", "MODULAR_CRASH_REPORTING_ENABLED=false",
            "MODULAR_DEVICE_CONTEXT_MEMORY_MANAGER_SIZE=0", "MODULAR_DEVICE_CONTEXT_HOST_MEMORY_MANAGER_SIZE=0"};
}

} // namespace gridlens::process
