// Gives the newest request to the worker as soon as it is free, and replaces a worker that has died or is stuck.
#pragma once

#include "app/runner/run.h"

namespace gridlens::process {

/// Lives on the runner's thread.
class Dispatcher {
public:
    explicit Dispatcher(const RunnerOptions& options) : options_(options) {}

    void submit(const Request& request);
    void stop();
    void send_input(const std::string& text, bool then_close);
    /// Waits until something happens or `wake` is readable, and deals with it.
    void step(int wake);

    std::optional<Trace> take_trace() { return std::exchange(trace_, std::nullopt); }
    /// A new status, a few times a second.
    std::optional<RunStatus> take_status() { return std::exchange(status_, std::nullopt); }

private:
    void start_if_free();
    void hear_worker();
    void watch();
    void report();
    void replace_worker(const Ending& ending);
    void drop_run();

    const RunnerOptions& options_;
    std::optional<WorkerProcess> worker_;
    std::optional<Run> run_; ///< The newest request. Until it has started, the worker may be busy with an older one.
    Clock::time_point last_watch_, last_report_;
    std::optional<Trace> trace_;
    std::optional<RunStatus> status_;
};

} // namespace gridlens::process
