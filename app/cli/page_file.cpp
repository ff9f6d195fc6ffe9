#include "app/cli/page_file.h"

#include "app/cli/interrupt_scope.h"
#include "app/page/other_order.h"
#include "app/report/text_report.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

namespace gridlens::command {
namespace {

/// Taken before any program has read from it.
const off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);

/// What the program could read from standard input. Empty for a pipe or a terminal.
std::optional<std::string> input_again() {
    constexpr off_t most_bytes = 256 << 20;
    struct stat input{}, nothing{};
    if (fstat(STDIN_FILENO, &input) != 0) return "";
    if (S_ISCHR(input.st_mode) && stat("/dev/null", &nothing) == 0 && input.st_rdev == nothing.st_rdev) return "";
    if (!S_ISREG(input.st_mode) || input_start < 0 || input.st_size > most_bytes) return {};
    std::string text(std::max<off_t>(input.st_size - input_start, 0), '\0');
    if (pread(STDIN_FILENO, text.data(), text.size(), input_start) != std::ssize(text)) return {};
    return text;
}

view::SecondRun second_run(const Trace& trace, const Options& options) {
    if (!options.trace_file.empty()) return view::no_second_run_of_trace();
    const InterruptScope interrupts;
    return view::run_in_other_order(trace,
                                    {.folder = ".", .input = input_again(), .should_stop = InterruptScope::take});
}

} // namespace

void write_page(const Trace& trace, const Options& options) {
    const std::string& path = options.outputs.html;
    if (trace.ending.kind == EndKind::CouldNotStart && view::is_worth_keeping(path))
        return say(fmt::format("note: {} is left as it was, since the program could not start", path));
    const ViewChoices& choices = options.view;
    view::PageOptions page{
        .launch = choices.launch, .cost_line = choices.cost_line, .by_warp = choices.by_warp, .theme = choices.theme};
    if (!choices.colour.empty()) page.colour = colour_named(choices.colour);
    if (choices.cost) page.cost_page = view::CostPage::Warp;
    view::export_page(trace, second_run(trace, options), page, path);
}

} // namespace gridlens::command
