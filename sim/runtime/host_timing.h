// Finds a kernel that is timed with the host's clock and never waited for.
#pragma once

#include "sim/runtime/deed.h"

#include <thread>

namespace gridlens::runtime {

class Runtime;

/// A launch between two readings is a suspect. A program that goes on to wait and read the clock again, or that
/// records an event, knows that the launch returned early, and is measuring just that.
class HostTiming {
public:
    explicit HostTiming(Runtime& runtime) : runtime_(runtime) {}

    void note_clock(Location where);
    void note_work(const Deed& deed);
    void note_event();
    /// Reports a suspect.
    void settle();
    bool has_timed() const { return has_timed_; }

private:
    struct Suspect {
        Deed launch;
        Location clock;
    };

    Runtime& runtime_;
    std::thread::id reader_; ///< Of the latest reading.
    std::optional<Deed> launch_;
    bool has_event_ = false, has_timed_ = false;
    std::optional<Suspect> suspect_;
};

} // namespace gridlens::runtime
