// A whole run as plain data: the only thing that the window and the reports read.
//
// Its structs and enums are saved as they are declared, by name. So a new field's default must mean "not recorded", and
// an enum's `Other` stands for a value that only a newer gridlens knows. docs/trace-format.md has the rules.
#pragma once

#include "sim/trace/finding.h"
#include "sim/trace/marking.h"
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
    Callback,   ///< A host function that a stream calls.
    Call,       ///< Any other call: an event's record, a graph's launch.
    RangeBegin, ///< Of an NVTX range. `bytes` numbers it, and its RangeEnd has the same number.
    RangeEnd,
    Omitted, ///< Ends a timeline that passed its budget. `bytes` counts the steps left out.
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
    /// Numbers the work that the step puts in a stream, from 1; 0 for none.
    std::uint32_t work = 0;
    /// The latest work of each stream that this work, or a host that waits here, must follow. It leaves out what the
    /// host has waited for already.
    std::vector<std::uint32_t> after;
    bool is_in_graph = false; ///< A graph's launch issued it, not a call of its own.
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
    std::vector<TimelineStep> timeline; ///< Within a budget; see StepKind::Omitted.
    std::vector<std::string> notes;     ///< True of the run but no mistake: "event timings are not a GPU's".
    std::string output;                 ///< The program's standard output and error, within a budget.
    Ending ending;
    std::optional<RunResults> results; ///< With Request::keeps_results, until the run has been marked.
    std::optional<Marking> marking;    ///< For a run that has a reference.
};

} // namespace gridlens
