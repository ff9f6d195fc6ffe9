#include "app/cli/marked_run.h"

#include "app/cli/progress.h"
#include "app/lessons/lessons.h"
#include "app/options/marking_options.h"
#include "app/report/text_report.h"
#include "sim/describe/reference.h"
#include "sim/text/text_file.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <utility>

namespace gridlens::command {
namespace {

/// Standard input can be read only once, so each run gets what the runs before it got, and then whatever else comes.
class SharedInput {
public:
    /// For one run.
    InputFeeder feeder(bool is_reference) {
        return [this, is_reference, sent = std::size_t{0}](process::Runner& runner) mutable {
            const process::RunStatus status = runner.status();
            if (is_reference && is_typed_ && status.waits_for_input && !std::exchange(has_asked_, true))
                say("the reference runs first, and waits for input. Both programs get what you type.\n" +
                    status.output);
            read_more(status.waits_for_input);
            if (sent < text_.size()) runner.send_input(text_.substr(std::exchange(sent, text_.size())));
            if (has_ended_) runner.close_input();
        };
    }

private:
    /// Never waits. Input may have no end, and what is typed ahead may be meant for the shell.
    void read_more(bool is_awaited) {
        constexpr std::size_t portion = 16 << 20;
        const std::size_t enough = is_awaited ? text_.size() + portion : is_typed_ ? 0 : portion;
        std::array<char, 1 << 16> piece;
        for (pollfd input{STDIN_FILENO, POLLIN, 0}; !has_ended_ && text_.size() < enough && poll(&input, 1, 5) > 0;) {
            const ssize_t count = read(STDIN_FILENO, piece.data(), piece.size());
            has_ended_ = count <= 0;
            if (count > 0) text_.append(piece.data(), static_cast<std::size_t>(count));
        }
    }

    std::string text_;
    bool is_typed_ = isatty(STDIN_FILENO) != 0;
    // If gridlens was started with no standard input, number 0 is one of its own.
    bool has_ended_ = fcntl(STDIN_FILENO, F_GETFD) != 0, has_asked_ = false;
};

/// Empty if it cannot be read, which the run will then say.
std::string first_source_text(const Sources& sources) {
    const SourceInput& first = sources.files.front();
    try {
        return first.text ? *first.text : read_text_file(first.path, sources.encoding).text;
    } catch (const TextError&) {
        return "";
    }
}

} // namespace

std::shared_ptr<const Trace> run_and_mark(const Request& request, const Options& options) {
    std::error_code ignored;
    const SourceInput& first = request.sources.files.front();
    // A pipe's text would be gone once it was read.
    const bool can_read = first.text || std::filesystem::is_regular_file(first.path, ignored);
    const std::string text = can_read ? first_source_text(request.sources) : "";
    std::string path = options.reference_file;
    std::optional<double> tolerance = options.tolerance;
    if (path.empty()) {
        const Lesson lesson = parse_lesson(text).value_or(Lesson{});
        if (lesson.reference.empty()) return run_to_end(request, true);
        if (alters_a_launch(request) || !request.sources.macro_changes.empty() || request.checks != Checks::All) {
            auto trace = std::make_shared<Trace>(*run_to_end(request, true));
            trace->marking = unmarked_what_if(lesson.reference);
            return trace;
        }
        path = find_reference(first.path, lesson.reference);
        if (!tolerance) tolerance = lesson.tolerance;
    }

    // The reference goes first, so that the program can change neither it nor the files that it reads.
    Reference reference(path, request, tolerance);
    SharedInput input;
    while (const Request* wanted = reference.wanted()) {
        const std::shared_ptr<const Trace> trace = run_to_end(*wanted, false, input.feeder(true));
        if (trace->ending.kind == EndKind::Stopped)
            return std::make_shared<Trace>(
                Trace{.request = request, .ending = {EndKind::Stopped, 0, {}, trace->ending.message}});
        reference.take(trace);
    }
    Request own = reference.request_for(request, text);
    own.keeps_results = true;
    auto trace = std::make_shared<Trace>(
        reference.problem().empty()
            ? *run_to_end(own, true, input.feeder(false))
            : Trace{.request = request, .ending = {.kind = EndKind::CouldNotStart, .message = reference.problem()}});
    reference.mark(*trace);
    return trace;
}

} // namespace gridlens::command
