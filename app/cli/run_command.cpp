#include "app/cli/commands.h"
#include "app/cli/marked_run.h"
#include "app/cli/output_files.h"
#include "app/cli/progress.h"
#include "app/options/derived_changes.h"
#include "app/options/missing_parts.h"
#include "app/options/shell_words.h"
#include "app/report/text_report.h"
#include "sim/text/text_file.h"
#include "sim/trace/format/trace_file.h"

#include <fmt/core.h>

#include <cstdio>

namespace gridlens::command {
namespace {

std::string source_from_input(const std::string& encoding) {
    std::string bytes(largest_source_bytes + 1, '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stdin));
    if (bytes.size() > largest_source_bytes) throw UsageError("--stdin: the input is too large to be a source file");
    if (bytes.empty()) throw UsageError("--stdin: the input is empty. Pipe the source in, or leave out --stdin");
    // Otherwise a program that rewinds its input would read its own source.
    if (std::freopen("/dev/null", "r", stdin) == nullptr) throw std::system_error(errno, std::generic_category());
    return decode_text(bytes, encoding).text;
}

std::shared_ptr<const Trace> run_sources(const Options& options) {
    Request request = options.request;
    if (options.source_from_input) request.sources.files.front().text = source_from_input(request.sources.encoding);
    const DerivedChanges& derived = options.derived;
    if (!derived.replay_file.empty()) follow_block_order(load_trace(derived.replay_file), request);
    // A picture shows the first block's shared memory, and may show every value.
    const OutputFiles& files = options.outputs;
    if (!files.png.empty() || !files.svg.empty() || !files.gif.empty() || !files.html.empty())
        request.focus = {options.view.launch.value_or(0)};
    if (derived.fit_grid || !derived.guard_lines_off.empty()) {
        auto unchanged = run_to_end(request, false);
        if (unchanged->ending.kind == EndKind::CouldNotStart || unchanged->ending.kind == EndKind::Stopped) {
            return unchanged;
        }
        derive_changes(*unchanged, derived, options.view.launch.value_or(0), request);
    }
    return run_and_mark(request, options);
}

void name_missing_parts(const Trace& trace) {
    for (const MissingPart& part : find_missing_parts(trace)) {
        std::error_code ignored;
        const std::string near = std::filesystem::proximate(part.supplier, ignored), whole = part.supplier;
        const std::string path = join_shell_words({near.empty() || near.size() > whole.size() ? whole : near});
        say(part.is_header ? fmt::format("note: {} is in a folder nearby. Add: -I {}", part.name, path)
                           : fmt::format("note: a file nearby defines {}. Add: {}", part.name, path));
    }
}

} // namespace

ExitCode run_command(const Options& options) {
    check_output_files(options);
    const std::shared_ptr<const Trace> trace =
        options.trace_file.empty() ? run_sources(options) : std::make_shared<Trace>(load_trace(options.trace_file));

    TextStyle style = TextStyle::of_standard_error();
    style.with_summary = !options.quiet;
    const bool mid_line = options.trace_file.empty() && !trace->output.empty() && !trace->output.ends_with('\n');
    const std::string report = text_report(*trace, style);
    if (mid_line && !report.empty()) std::fputs("\n", stderr);
    std::fputs(report.c_str(), stderr);
    if (options.trace_file.empty()) name_missing_parts(*trace);

    const bool all_written = write_output_files(*trace, options);
    for (const std::string& warning : unused_options(*trace, options)) say("warning: " + warning);
    const ExitCode code = exit_code_of(*trace);
    return code == ExitCode::Ran && !all_written ? ExitCode::CouldNotStart : code;
}

} // namespace gridlens::command
