#include "app/cli/progress.h"

#include "app/cli/interrupt_scope.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <mutex>

namespace gridlens::command {
namespace {

/// One line at the foot of the terminal, drawn over itself.
class StatusLine {
public:
    StatusLine() = default;
    StatusLine(const StatusLine&) = delete;
    StatusLine& operator=(const StatusLine&) = delete;
    ~StatusLine() { show(""); }

    void show(const std::string& text) {
        const std::lock_guard lock(mutex_);
        if (!on_terminal_ || text == shown_) return;
        std::fputs(fmt::format("\r\x1b[K{}\r", text).c_str(), stderr);
        shown_ = text;
    }

private:
    bool on_terminal_ = isatty(STDERR_FILENO) != 0;
    std::mutex mutex_;
    std::string shown_;
};

std::string duration_text(double seconds) {
    return seconds < 100 ? fmt::format("{:.0f} s", std::ceil(seconds)) : fmt::format("{:.0f} min", seconds / 60);
}

} // namespace

std::string progress_text(const process::RunStatus& status) {
    if (status.seconds < 1 || status.waits_for_input || status.phase == process::Phase::Idle) return {};
    if (status.phase == process::Phase::Compiling) return "compiling, " + duration_text(status.seconds);
    if (status.blocks == 0) {
        return fmt::format("running, {}, at launch {} (Ctrl-C stops)", duration_text(status.seconds), status.launch);
    }
    const double share = static_cast<double>(status.blocks_done) / static_cast<double>(status.blocks);
    const std::string left = status.seconds_left ? ", about " + duration_text(*status.seconds_left) + " left" : "";
    return fmt::format("launch {}: {:.0f}% of {} blocks{} (Ctrl-C stops)", status.launch, std::floor(100 * share),
                       status.blocks, left);
}

std::shared_ptr<const Trace> run_to_end(const Request& request, bool use_terminal, const InputFeeder& feed) {
    const InterruptScope interrupts;
    StatusLine line;
    process::Runner runner(
        {.use_terminal = use_terminal, .before_output = [&] { line.show(""); }, .folder = feed ? "." : ""});
    runner.submit(request);
    if (!use_terminal && !feed) runner.close_input();
    while (true) {
        if (feed) feed(runner);
        if (auto trace = runner.wait(0.1)) return trace;
        if (InterruptScope::take()) runner.stop();
        const process::RunStatus status = runner.status();
        // Half a line from the program, such as a prompt, must not be drawn over.
        if (status.output.empty() || status.output.ends_with('\n')) line.show(progress_text(status));
    }
}

} // namespace gridlens::command
