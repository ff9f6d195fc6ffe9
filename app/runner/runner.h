// Starts, feeds and stops the worker process. The newest request wins.
#pragma once

#include "sim/trace/trace.h"

#include <functional>
#include <memory>

namespace gridlens::process {

enum class Phase : std::uint8_t { Idle, Compiling, Running };

struct RunStatus {
    Phase phase = Phase::Idle;
    double seconds = 0; ///< In this phase.
    std::uint32_t launch = 0;
    std::uint64_t blocks_done = 0, blocks = 0; ///< Of a long launch under way; else 0.
    std::optional<double> seconds_left;        ///< Of that launch.
    bool waits_for_input = false;
    std::string output; ///< The end of what the program has printed so far.
    /// With `reports_launches`: the launches that have finished, once the run has taken a noticeable time. Else null.
    std::shared_ptr<const Trace> so_far;
};

struct GpuStatus {
    std::vector<std::string> names; ///< Empty if no GPU can be used; then the two texts say why, and what to do.
    std::string problem, next_step;
    bool built_with_toolkit = false;
    std::string driver;    ///< The CUDA version that the driver supports, "13.0"; empty without a driver.
    std::string libdevice; ///< The path of the toolkit's maths library; empty if none was found.
};

struct RunnerOptions {
    /// The program reads this process's standard input, and its output passes through, as well as into the trace.
    /// It then works in this process's folder; otherwise in that of its first source file.
    bool use_terminal = false;
    /// Whether to fill in RunStatus::so_far, which costs copies of the trace.
    bool reports_launches = false;
    /// Called on the runner's own thread when there is a new status or trace.
    std::function<void()> on_change;
    /// With `use_terminal`, called on the runner's own thread before each piece of output is passed on.
    std::function<void()> before_output;
    /// If not empty, the program works in this folder.
    std::string folder;
};

/// No call waits for the worker, except `wait`. A worker that dies is a trace that says so, and is replaced.
class Runner {
public:
    explicit Runner(RunnerOptions options);
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    ~Runner();

    /// Replaces any queued or running request. Compiles only if the sources or their files have changed.
    void submit(Request request);
    /// Ends the run; its trace keeps what has run so far.
    void stop();
    void send_input(const std::string& text);
    void close_input();

    RunStatus status() const;
    /// The trace of the latest run that has ended, once; else null.
    std::shared_ptr<const Trace> take_trace();
    /// As take_trace, but waits up to `seconds` for that of the newest request.
    std::shared_ptr<const Trace> wait(double seconds);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Asks a worker of its own, which may take a second.
GpuStatus probe_gpus();

} // namespace gridlens::process
