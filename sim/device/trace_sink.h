// Where a running program's trace goes, piece by piece, so that a crash loses nothing recorded before it.
#pragma once

#include "sim/trace/trace.h"

namespace gridlens {

class TraceSink {
public:
    virtual ~TraceSink() = default;
    /// Called once, when the device has been opened.
    virtual void set_device_name(std::string name) = 0;
    virtual void add_launch(Launch launch) = 0;
    /// The receiver merges these with gridlens::add_finding.
    virtual void add_finding(Finding finding) = 0;
    virtual void add_step(TimelineStep step) = 0;
    virtual void add_note(std::string note) = 0;
    /// Called once, at the end, if Request::keeps_results.
    virtual void set_results(RunResults results) = 0;
    /// Ends the process, for a program that cannot start or go on.
    [[noreturn]] virtual void end(Ending ending) = 0;
};

} // namespace gridlens
