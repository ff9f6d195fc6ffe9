// The running program's standard input, output and error.
#pragma once

#include "app/runner/runner.h"
#include "sim/os/descriptor.h"

#include <cstdint>
#include <string>
#include <termios.h>

namespace gridlens::process {

/// The runner's end never waits. Throws std::system_error.
struct Pipe {
    enum class Flow : std::uint8_t { ToProgram, FromProgram };
    Pipe() = default;
    explicit Pipe(Flow flow);

    Descriptor ours, theirs;
};

/// Keeps the start and the end of any amount of text.
class OutputLog {
public:
    void append(std::string_view text);
    std::uint64_t size() const { return size_; }
    std::string text() const;
    std::string last_part() const;

private:
    std::string start_, end_;
    std::uint64_t size_ = 0;
};

/// Puts the terminal's modes back, for a program that switches echo off to read keys and is then stopped.
class TerminalModes {
public:
    TerminalModes();
    TerminalModes(const TerminalModes&) = delete;
    TerminalModes& operator=(const TerminalModes&) = delete;
    ~TerminalModes();

private:
    termios modes_{};
    bool is_saved_;
};

class ProgramStreams {
public:
    /// In a run that is to be marked, input comes only by `send`, and standard output is also kept by itself.
    ProgramStreams(const RunnerOptions& options, bool is_marked);

    /// Input that a person types, and so may take any time to come.
    bool is_interactive() const { return is_interactive_; }
    void send(const std::string& text, bool then_close);
    bool has_unsent_input() const { return !unsent_.empty(); }
    /// Moves what can be moved without waiting for the program. Says whether there was output.
    bool pump();

    const OutputLog& log() const { return log_; }
    std::string take_standard_output() { return std::move(standard_output_); }
    /// Why the output could not be passed on, as an errno; else 0.
    int write_error() const { return write_error_; }
    /// The time spent waiting for whatever reads the output, such as a pager.
    double seconds_blocked() const { return seconds_blocked_; }

    Pipe input, output, error;

private:
    bool copy_out(Descriptor& from, int terminal);

    const RunnerOptions& options_;
    bool is_marked_, is_interactive_;
    std::optional<TerminalModes> terminal_modes_;
    std::string unsent_;
    bool close_when_sent_ = false;
    OutputLog log_;
    std::string standard_output_;
    int write_error_ = 0;
    double seconds_blocked_ = 0;
};

} // namespace gridlens::process
