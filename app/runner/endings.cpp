#include "app/runner/endings.h"

#include "sim/text/words.h"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>
#include <sys/wait.h>

namespace gridlens::process {
namespace {

std::string size_text(std::uint64_t bytes) {
    if (bytes >= 1 << 30) return tr("{:.4g} GiB", static_cast<double>((bytes * 10) >> 30) / 10);
    if (bytes >= 1 << 20) return tr("{} MiB", bytes >> 20);
    return trn("{} byte", "{} bytes", bytes, bytes);
}

std::string long_time_text(double seconds) {
    constexpr double minute = 60, hour = 60 * minute, day = 24 * hour, year = 365.25 * day;
    const auto in = [&](double unit) { return static_cast<std::uint64_t>(std::min(std::round(seconds / unit), 1e19)); };
    if (seconds >= 2 * year) return trn("{} year", "{} years", in(year), in(year));
    if (seconds >= 2 * day) return trn("{} day", "{} days", in(day), in(day));
    if (seconds >= 2 * hour) return trn("{} hour", "{} hours", in(hour), in(hour));
    if (seconds >= 2 * minute) return trn("{} minute", "{} minutes", in(minute), in(minute));
    return tr("{} s", in(1));
}

Ending hit_limit(std::string message, Location where = {}) {
    return {EndKind::HitLimit, 0, where, std::move(message)};
}

std::string cause_of_delay(const Activity& activity) {
    if (activity.launch) {
        const Progress& launch = *activity.launch;
        if (launch.waiting_at.line != 0) {
            return tr("The kernel's threads were waiting for a flag or a lock that no thread releases. Check that some "
                      "thread sets it on every path.");
        }
        if (launch.blocks == 0) {
            return tr("The kernel was still running on the GPU. Try it on the simulator, which can tell an endless "
                      "loop from a long one; if it only needs longer, raise --timeout.");
        }
        if (launch.blocks_done == 0) {
            return tr("No block of the kernel had finished. Look for a loop in the kernel that never ends; if it only "
                      "needs longer, raise --timeout.");
        }
        return sentences({trn("The kernel had finished {} of {} block.", "The kernel had finished {} of {} blocks.",
                              launch.blocks, launch.blocks_done, launch.blocks),
                          tr("Try a smaller size, --checks bounds --order parallel, or a higher --timeout; or look for "
                             "a loop that never ends in some threads.")});
    }
    if (activity.wait == Wait::Input) {
        return tr("It was waiting for input that never came. Type or pipe it in, or give it none with < /dev/null.");
    }
    if (activity.wait == Wait::Sleep) return tr("It was sleeping. Shorten the sleep, or raise --timeout.");
    if (activity.wait == Wait::Thread) {
        return tr("It was waiting for a lock or another thread. Look for a deadlock, or a loop that never ends.");
    }
    const std::size_t count = activity.launches_done;
    return sentences({count > 100 ? trn("It had made {} launch.", "It had made {} launches.", count, count) : "",
                      tr("Look for a loop that never ends; if it only needs longer, raise --timeout.")});
}

} // namespace

std::optional<double> seconds_left(const Progress& progress) {
    if (progress.blocks_done == 0) return std::nullopt;
    return progress.seconds * static_cast<double>(progress.blocks - progress.blocks_done) /
           static_cast<double>(progress.blocks_done);
}

Ending stopped_by_user(const Activity& activity) {
    Ending ending{.kind = EndKind::Stopped, .message = tr("The run was stopped.")};
    if (activity.wait == Wait::Input) ending.message = tr("The run was stopped while the program waited for input.");
    if (activity.launch) {
        ending.where = activity.launch->waiting_at;
        ending.message = ending.where.line != 0 ? sentences({tr("The run was stopped."), cause_of_delay(activity)})
                                                : tr("The run was stopped part way through a launch.");
    }
    return ending;
}

Ending out_of_time(double limit, const Activity& activity) {
    return hit_limit(sentences({tr("The program reached the time limit of {:g} s.", limit), cause_of_delay(activity)}),
                     activity.launch ? activity.launch->waiting_at : Location{});
}

Ending hopeless_launch(double limit, const Progress& progress) {
    const std::string time = long_time_text(seconds_left(progress).value_or(0));
    const std::string what =
        // TRANSLATORS: The second placeholder is as "3 days".
        trn("A launch of {} block was stopped: it would take about {}, and the time limit is {:g} s.",
            "A launch of {} blocks was stopped: it would take about {}, and the time limit is {:g} s.", progress.blocks,
            progress.blocks, time, limit);
    return hit_limit(
        sentences({what, tr("Check the grid's size; if it is meant, use --device cuda or raise --timeout.")}));
}

Ending out_of_memory(std::uint64_t limit) {
    return hit_limit(tr("The program reached the memory limit of {}. Check its sizes, and look for a loop "
                        "that allocates and never frees. --checks bounds needs less; --max-memory raises "
                        "the limit.",
                        size_text(limit)));
}

Ending too_much_output(std::uint64_t limit) {
    return hit_limit(tr("The program reached the output limit of {}. Look for a loop that prints and never "
                        "ends; if it is meant, write to a file or raise --max-output.",
                        size_text(limit)));
}

Ending too_large_trace(std::uint64_t limit, std::size_t launches) {
    const std::string what =
        // TRANSLATORS: The first placeholder is as "256 MiB".
        trn("The record of the run reached its limit of {} after {} launch.",
            "The record of the run reached its limit of {} after {} launches.", launches, size_text(limit), launches);
    return hit_limit(sentences({what, tr("Look for a loop that launches and never ends, or leave out --detail.")}));
}

Ending output_failed(int error) {
    return {.kind = EndKind::Stopped,
            .message = error == EPIPE ? tr("The run was stopped, because nothing reads its output any more.")
                                      : tr("The run was stopped, because its output could not be written: "
                                           "{}. Send the output somewhere else.",
                                           std::strerror(error))};
}

Ending damaged_record(const std::string& problem) {
    return {.kind = EndKind::Crashed,
            .message = tr("The record of the run is damaged: {}. Look for a write out of bounds in host "
                          "code; if there is none, please report this with the file.",
                          problem)};
}

Ending compile_too_long(double limit) {
    return {.kind = EndKind::CouldNotStart,
            .message = tr("Compiling took more than {:g} s. Look for a macro or a template that expands "
                          "without end, or an #include of something that is not a file.",
                          limit)};
}

Ending compile_too_large(std::uint64_t limit) {
    return {.kind = EndKind::CouldNotStart,
            .message = tr("Compiling took more than {} of memory. Look for a huge array with an "
                          "initialiser, or a macro or a template that expands without end.",
                          size_text(limit))};
}

Ending worker_died(int wait_status, bool was_compiling) {
    const int number = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
    if (number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP) {
        return {.kind = EndKind::Crashed,
                .message = tr("gridlens's worker process was killed, by someone or because the machine ran out of "
                              "memory. Run the program again.")};
    }
    const std::string cause = number != 0 ? strsignal(number) : tr("exit status {}", WEXITSTATUS(wait_status));
    const std::string what = was_compiling ? tr("gridlens's compiler failed ({}).", cause)
                                           : tr("gridlens's worker process failed ({}).", cause);
    return {.kind = was_compiling ? EndKind::CouldNotStart : EndKind::Crashed,
            .message = sentences({what, tr("That is a fault in gridlens, not in your program: check it with `gridlens "
                                           "doctor`, and please report it with the file.")})};
}

Ending worker_not_started(const std::string& path, const std::string& cause) {
    return {.kind = EndKind::CouldNotStart,
            .message = tr("Cannot start {}: {}. If it is missing, build or install gridlens again.", path, cause)};
}

} // namespace gridlens::process
