// Times the steps of a run and sends them to the trace, within a budget.
#pragma once

#include "sim/device/trace_sink.h"

#include <chrono>

namespace gridlens::runtime {

class Timeline {
public:
    explicit Timeline(TraceSink& sink) : sink_(sink) {}

    double now() const { return std::chrono::duration<double>(Clock::now() - began_).count(); }
    void restart() { began_ = Clock::now(); }
    bool is_full() const { return steps_ >= most_steps; }

    /// The step ends now.
    void add(TimelineStep step);
    /// What one line prints without a step between makes one step.
    void add_host_print(Location where, std::string_view text);
    void add_device_print(Location where, std::uint32_t launch, std::string_view text);
    void add_range_edge(StepKind kind, Location where, std::uint64_t range, std::string_view name);
    /// Sends the host print that is still being added to.
    void flush();
    /// Also tells how many steps the budget left out.
    void finish();

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::uint32_t most_steps = 50'000;

    void send(TimelineStep step);

    TraceSink& sink_;
    Clock::time_point began_ = Clock::now();
    std::uint64_t steps_ = 0;
    std::optional<TimelineStep> open_print_;
};

} // namespace gridlens::runtime
