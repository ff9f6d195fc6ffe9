#include "app/page/other_order.h"

#include "app/runner/runner.h"
#include "sim/describe/summary.h"
#include "sim/os/scratch_folder.h"
#include "sim/text/file_kind.h"
#include "sim/text/strings.h"
#include "sim/text/tokens.h"
#include "sim/text/words.h"

#include <algorithm>
#include <set>

namespace gridlens::view {
namespace {

namespace fs = std::filesystem;

/// How much longer a whole second run may take than the launches of the first.
constexpr double slack = 4;
constexpr std::uintmax_t most_copied_bytes = 256 << 20;

/// Its arguments and its quoted strings, any of which may be a file's name.
std::set<std::string> possible_paths(const Trace& trace) {
    std::set<std::string> names(trace.request.program_arguments.begin(), trace.request.program_arguments.end());
    for (const SourceFile& file : trace.program.files) {
        const auto first_token = is_guest(file_kind(file.path)) ? first_python_token : first_cpp_token;
        std::string_view previous;
        for (std::string_view rest = file.text; !rest.empty();) {
            const SourceToken token = first_token(rest);
            rest.remove_prefix(token.text.size());
            if (token.kind == TokenKind::Quoted && previous != "include") names.emplace(trimmed(token.text, "\"'"));
            if (token.kind != TokenKind::Space) previous = token.text;
        }
    }
    return names;
}

/// Copies the files that the program names into `scratch`. Says why the program may not run there, if so.
std::string copy_named_files(const Trace& trace, const fs::path& folder, const fs::path& scratch) {
    std::uintmax_t copied = 0;
    for (const std::string& name : possible_paths(trace)) {
        const fs::path path = fs::path(name).lexically_normal();
        std::error_code error;
        if (!fs::is_regular_file(folder / path, error)) continue;
        if (path.is_absolute() || *path.begin() == "..")
            return tr("The program names {}, outside its folder, and a second run might change that file.", name);
        copied += fs::file_size(folder / path, error);
        fs::create_directories((scratch / path).parent_path(), error);
        if (copied <= most_copied_bytes)
            fs::copy_file(folder / path, scratch / path, fs::copy_options::skip_existing, error);
        if (error || copied > most_copied_bytes) return tr("The file {} could not be copied for a second run.", name);
    }
    return {};
}

std::string why_not_again(const Trace& first, const FirstRunSetting& setting) {
    if (first.request.device != DeviceKind::Cpu) return tr("A GPU chooses the order of its blocks itself.");
    const auto has_no_more = [](const Launch& launch) { return launch.grid.count() == 1 && launch.cost; };
    if (std::ranges::all_of(first.launches, has_no_more)) return tr("A launch of one block has only one order.");
    if (first.ending.kind != EndKind::Finished && first.ending.kind != EndKind::Crashed)
        return tr("The run did not finish, so it was not repeated.");
    if (!first.request.limits.sandbox) return tr("With no sandbox, a program is not run a second time.");
    double seconds = 0;
    for (const Launch& launch : first.launches) seconds += launch.seconds;
    // Where there was input, the time may have been the user's own.
    if (setting.input == "" && !first.timeline.empty()) seconds = std::max(seconds, first.timeline.back().end / slack);
    return seconds > setting.most_seconds ? tr("The program takes too long to run a second time.") : "";
}

} // namespace

bool have_same_source(const Trace& one, const Trace& other) {
    return std::ranges::equal(one.program.files, other.program.files, {}, &SourceFile::text, &SourceFile::text);
}

SecondRun no_second_run_of_trace() {
    return {.why_not = tr("It was made from a saved trace, which holds one run. Make it from the source instead.")};
}

SecondRun run_in_other_order(const Trace& first, const FirstRunSetting& setting) {
    std::string why_not = why_not_again(first, setting);
    const ScratchFolder scratch;
    if (why_not.empty() && scratch.path().empty()) why_not = tr("There is no temporary folder for a second run.");
    if (why_not.empty()) why_not = copy_named_files(first, setting.folder, scratch.path());
    if (!why_not.empty()) return {.why_not = why_not};

    Request request = first.request;
    const auto changed = std::ranges::find_if(
        request.changes, [](const LaunchChange& change) { return change.block_order.has_value(); });
    const Order own = order_of(request, changed == request.changes.end() ? 0 : changed->launch);
    request.block_order = {own.kind == OrderKind::Forward ? OrderKind::Reverse : OrderKind::Forward};
    for (LaunchChange& change : request.changes) change.block_order.reset();
    request.cost = true;
    request.limits.seconds = slack * setting.most_seconds;

    process::Runner runner({.folder = scratch.path()});
    runner.submit(request);
    if (setting.input) {
        runner.send_input(*setting.input);
        runner.close_input();
    }
    std::shared_ptr<const Trace> second;
    while (!(second = runner.wait(0.05))) {
        if (setting.should_stop && setting.should_stop()) return {.why_not = tr("The second run was stopped.")};
        if (!setting.input && runner.status().waits_for_input) {
            return {.why_not = tr("The program reads input, which a pipe or a terminal gives only once. Give it from a "
                                  "file, as in: < input.txt")};
        }
    }
    if (second->ending.kind == EndKind::HitLimit)
        return {.why_not = tr("The program takes too long to run a second time.")};
    if (!have_same_source(first, *second)) return {.why_not = tr("The source has changed since this run.")};
    if (second->launches.empty())
        return {.why_not = sentences(
                    {tr("A second run, in a folder of its own, launched no kernel."), second->ending.message})};
    return {second, order_name(own), order_name(request.block_order), {}, true};
}

} // namespace gridlens::view
