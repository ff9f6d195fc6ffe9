// Puts a trace together from the child's messages. The user's code shares that process, so each is checked as a file
// is.
#pragma once

#include "app/protocol/protocol.h"
#include "sim/trace/progress.h"
#include "sim/trace/trace.h"

namespace gridlens::process {

class TraceBuilder {
public:
    explicit TraceBuilder(Request request) { trace_.request = std::move(request); }

    const Trace& trace() const { return trace_; }
    void set_program(Program program) { trace_.program = std::move(program); }
    /// Throws BadData, and then keeps nothing of the message.
    void add(const Message& message);

    /// Of the launch under way, once it has reported.
    const std::optional<Progress>& progress() const { return progress_; }
    /// The process of a program in another language; else 0.
    pid_t guest() const { return guest_; }
    /// The ending that the child gave, if any.
    const std::optional<Ending>& ending() const { return ending_; }
    /// The result is valid, whatever arrived.
    Trace finish(Ending ending, std::string output);

private:
    void add_note(std::string note);

    Trace trace_;
    pid_t guest_ = 0;
    std::optional<Progress> progress_;
    std::optional<Ending> ending_;
};

} // namespace gridlens::process
