// One request, from its submission to its trace: collects what the program sends, and holds it to its limits.
#pragma once

#include "app/runner/endings.h"
#include "app/runner/program_streams.h"
#include "app/runner/runner.h"
#include "app/runner/trace_builder.h"
#include "app/runner/worker_process.h"

#include <poll.h>

namespace gridlens::process {

class Run {
public:
    /// Throws std::system_error.
    Run(Request request, const RunnerOptions& options);

    const Request& request() const { return builder_.trace().request; }
    ProgramStreams& streams() { return streams_; }

    /// `worker` must be idle, and last until this run has ended.
    void start(WorkerProcess& worker);
    bool has_started() const { return worker_ != nullptr; }
    void on_worker_message(const Message& message);
    void add_sources(std::vector<pollfd>& sources) const;
    /// Reads and writes what is ready.
    void pump();
    /// Called some tens of times a second.
    void check_limits();
    void stop();
    /// For an end that comes from outside the child. What it has sent so far is kept.
    void end(Ending ending);

    /// Brings RunStatus::so_far up to date, if that is due.
    void copy_launches_so_far();
    RunStatus status() const;
    bool has_ended() const { return ending_.has_value(); }
    Trace take_trace();

private:
    bool read_trace();
    Activity activity() const;
    void interrupt(Ending reason, Interruption how);
    void escalate();

    TraceBuilder builder_;
    Limits limits_;
    std::string folder_; ///< The program works there; empty for that of this process.
    ProgramStreams streams_;
    Pipe trace_pipe_{Pipe::Flow::FromProgram};
    MessageReader reader_;
    std::uint64_t trace_bytes_ = 0;
    std::shared_ptr<const Trace> so_far_;
    Clock::time_point copied_at_;
    double copy_seconds_ = 0;

    WorkerProcess* worker_ = nullptr;
    pid_t child_ = 0;
    std::optional<std::uint64_t> inherited_memory_;
    Clock::time_point phase_start_ = Clock::now(), last_check_;
    double seconds_used_ = 0, seconds_blocked_ = 0;
    bool waits_for_input_ = false;

    std::optional<Ending> reason_; ///< Why the child was interrupted.
    Interruption interruption_ = Interruption::Stop;
    Clock::time_point interrupted_at_;
    std::optional<Ending> ending_;
};

} // namespace gridlens::process
