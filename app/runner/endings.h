// The wording of each ending that the runner itself brings about or notices.
#pragma once

#include "app/runner/process_facts.h"
#include "sim/trace/progress.h"
#include "sim/trace/trace.h"

namespace gridlens::process {

/// What the program was doing when it was interrupted.
struct Activity {
    Wait wait = Wait::None;
    std::optional<Progress> launch;
    std::size_t launches_done = 0;
};

/// Seconds that the launch still needs, at its pace so far.
std::optional<double> seconds_left(const Progress& progress);

Ending stopped_by_user(const Activity& activity);
Ending out_of_time(double limit, const Activity& activity);
Ending hopeless_launch(double limit, const Progress& progress);
Ending out_of_memory(std::uint64_t limit);
Ending too_much_output(std::uint64_t limit);
Ending too_large_trace(std::uint64_t limit, std::size_t launches);
Ending output_failed(int error);
Ending damaged_record(const std::string& problem);

Ending compile_too_long(double limit);
Ending compile_too_large(std::uint64_t limit);
Ending worker_died(int wait_status, bool was_compiling);
Ending worker_not_started(const std::string& path, const std::string& cause);

} // namespace gridlens::process
