#include "app/runner/program_streams.h"

#include "app/runner/worker_process.h"
#include "sim/text/words.h"

#include <fmt/core.h>

#include <array>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace gridlens::process {
namespace {

constexpr std::size_t kept_start = 3 << 20, kept_end = 1 << 20;

Descriptor duplicate(int number) {
    Descriptor copy(fcntl(number, F_DUPFD_CLOEXEC, 0));
    if (!copy) throw std::system_error(errno, std::generic_category());
    return copy;
}

bool output_and_error_are_one() {
    struct stat output{}, error{};
    return fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &error) == 0 && output.st_dev == error.st_dev &&
           output.st_ino == error.st_ino;
}

/// Otherwise the shell or a pager is setting the modes.
bool has_terminal_alone() {
    return tcgetpgrp(STDIN_FILENO) == getpgrp() && isatty(STDOUT_FILENO) != 0;
}

/// Up to `size` bytes, from the start of a line if one begins among them.
std::string_view last_lines(std::string_view text, std::size_t size) {
    if (text.size() <= size) return text;
    text.remove_prefix(text.size() - size);
    const std::size_t line_end = text.find('\n');
    return line_end < text.size() - 1 ? text.substr(line_end + 1) : text;
}

} // namespace

Pipe::Pipe(Flow flow) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
    ours = Descriptor(ends[0]);
    theirs = Descriptor(ends[1]);
    if (flow == Flow::ToProgram) std::swap(ours, theirs);
    fcntl(ours.get(), F_SETFL, O_NONBLOCK);
}

void OutputLog::append(std::string_view text) {
    size_ += text.size();
    const std::size_t room = std::min(kept_start - start_.size(), text.size());
    start_ += text.substr(0, room);
    end_ += text.substr(room);
    if (end_.size() > 2 * kept_end) end_.erase(0, end_.size() - kept_end - 1);
}

std::string OutputLog::text() const {
    if (end_.size() <= kept_end) return start_ + end_;
    const std::string_view end = last_lines(end_, kept_end);
    const std::uint64_t gap = size_ - start_.size() - end.size();
    const std::string note =
        trn("{} byte of output is not recorded here", "{} bytes of output are not recorded here", gap, gap);
    return fmt::format("{}\n[{}]\n{}", start_, note, end);
}

std::string OutputLog::last_part() const {
    constexpr std::size_t size = 16 << 10;
    if (end_.size() >= size) return std::string(last_lines(end_, size));
    return std::string(last_lines(start_, size)) + end_;
}

TerminalModes::TerminalModes() : is_saved_(has_terminal_alone() && tcgetattr(STDIN_FILENO, &modes_) == 0) {}

TerminalModes::~TerminalModes() {
    if (is_saved_ && has_terminal_alone()) tcsetattr(STDIN_FILENO, TCSANOW, &modes_);
}

ProgramStreams::ProgramStreams(const RunnerOptions& options, bool is_marked)
    : input(Pipe::Flow::ToProgram), output(Pipe::Flow::FromProgram), options_(options), is_marked_(is_marked),
      is_interactive_(!options.use_terminal || isatty(STDIN_FILENO) != 0) {
    if (options.use_terminal && !is_marked) {
        terminal_modes_.emplace();
        input.ours = {};
        // If the app was started with no standard input, number 0 is one of its own, to be closed on exec.
        if (fcntl(STDIN_FILENO, F_GETFD) == 0) input.theirs = duplicate(STDIN_FILENO);
    }
    if (is_marked || (options.use_terminal && !output_and_error_are_one())) {
        error = Pipe(Pipe::Flow::FromProgram);
    } else {
        error.theirs = duplicate(output.theirs.get()); // One pipe keeps the two in order.
    }
}

void ProgramStreams::send(const std::string& text, bool then_close) {
    if (input.ours) unsent_ += text;
    close_when_sent_ = close_when_sent_ || then_close;
}

bool ProgramStreams::pump() {
    if (!unsent_.empty()) {
        const ssize_t count = write(input.ours.get(), unsent_.data(), unsent_.size());
        if (count >= 0 || errno != EAGAIN) unsent_.erase(0, count >= 0 ? count : unsent_.size());
    }
    if (unsent_.empty() && close_when_sent_) input.ours = {};
    const bool had_output = copy_out(output.ours, STDOUT_FILENO);
    return copy_out(error.ours, STDERR_FILENO) || had_output;
}

bool ProgramStreams::copy_out(Descriptor& from, int terminal) {
    if (!from) return false;
    std::array<char, 1 << 16> text;
    const ssize_t count = read(from.get(), text.data(), text.size());
    if (count == 0) from = {};
    if (count <= 0) return false;
    log_.append({text.data(), static_cast<std::size_t>(count)});
    if (is_marked_ && terminal == STDOUT_FILENO) standard_output_.append(text.data(), static_cast<std::size_t>(count));
    if (options_.use_terminal && write_error_ == 0) {
        if (options_.before_output) options_.before_output();
        const Clock::time_point start = Clock::now();
        if (!write_all(terminal, text.data(), count)) write_error_ = errno;
        seconds_blocked_ += seconds_since(start);
    }
    return true;
}

} // namespace gridlens::process
