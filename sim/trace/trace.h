// A whole run as plain data: the only thing that the window and the reports read.
//
// Its structs and enums are saved as they are declared, by name. So a new field's default must mean "not recorded", and
// an enum's `Other` stands for a value that only a newer gridlens knows. docs/trace-format.md has the rules.
#pragma once

#include "sim/trace/finding.h"
#include "sim/trace/request.h"

namespace gridlens {

enum class StepKind : std::uint8_t {
    Allocate,
    Free,
    CopyToDevice,
    CopyToHost,
    CopyOnDevice,
    Set,
    Launch,
    Wait,
    HostPrint,
    DevicePrint,
    Other,
};

/// One call on the host and device timeline, in program order. DevicePrint is where a launch's printf text appeared.
struct TimelineStep {
    StepKind kind = StepKind::Launch;
    Location where;
    std::string text; ///< The call's name, or the start of what was printed.
    std::uint64_t bytes = 0;
    std::uint32_t stream = 0;
    std::optional<std::uint32_t> launch;
    bool blocks_host = false;  ///< The host waits here for the device's earlier work.
    double start = 0, end = 0; ///< Seconds since `main` began.
};

enum class EndKind : std::uint8_t {
    Running,
    Finished,      ///< `exit_status` is what the program returned.
    CouldNotStart, ///< An unreadable file, a compile error, a bad argument or no such device.
    Crashed,
    HitLimit,
    Stopped, ///< By the user.
    Other,
};

struct Ending {
    EndKind kind = EndKind::Running;
    int exit_status = 0;
    Location where;
    std::string message; ///< The cause and the next step.
};

struct Trace {
    Request request;
    Program program;
    std::string device_name; ///< "simulator", or the GPU's.
    std::vector<Launch> launches;
    std::vector<Finding> findings;
    std::vector<TimelineStep> timeline; ///< The first few thousand steps.
    std::vector<std::string> notes;     ///< True of the run but no mistake: "event timings are not a GPU's".
    std::string output;                 ///< The program's standard output and error, within a budget.
    Ending ending;
};

} // namespace gridlens
