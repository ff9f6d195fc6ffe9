#include "sim/runtime/host_timing.h"

#include "sim/runtime/runtime.h"

#include <utility>

namespace gridlens::runtime {

void HostTiming::note_clock(Location where) {
    const StreamOrder& order = runtime_.streams.order;
    if (suspect_ && order.is_finished(suspect_->launch.work)) suspect_.reset();
    const bool is_same_reader = std::exchange(reader_, std::this_thread::get_id()) == std::this_thread::get_id();
    has_timed_ |= launch_.has_value();
    if (is_same_reader && launch_ && !has_event_ && !order.is_finished(launch_->work)) suspect_ = {*launch_, where};
    launch_.reset();
    has_event_ = false;
}

void HostTiming::note_work(const Deed& deed) {
    settle();
    if (deed.kind == StepKind::Launch && reader_ == std::this_thread::get_id()) launch_ = deed;
}

void HostTiming::note_event() {
    has_event_ = has_timed_ = true;
}

void HostTiming::settle() {
    const std::optional<Suspect> suspect = std::exchange(suspect_, std::nullopt);
    if (!suspect || runtime_.has_reported(FindingKind::MissingWait, Severity::Warning, suspect->launch.where)) return;
    const Deed& launch = suspect->launch;
    runtime_.report({.kind = FindingKind::MissingWait,
                     .severity = Severity::Warning,
                     .where = launch.where,
                     .launch = launch.launch,
                     .count = 1,
                     .message = tr("The host reads its clock on line {} without waiting for {}. A launch returns "
                                   "before its kernel has run, so on a GPU this times only the call. To time the "
                                   "kernel, call {} before reading the clock.",
                                   suspect->clock.line, launch.name, runtime_.streams.wait_call(launch.work.stream)),
                     .related = {{suspect->clock, tr("the clock is read here")}}});
}

} // namespace gridlens::runtime
