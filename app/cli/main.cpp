// `gridlens`: everything but the window, which is a program of its own so that this one needs no graphics library.
#include "app/cli/commands.h"
#include "app/report/text_report.h"
#include "sim/text/language.h"

#include <fmt/core.h>

namespace gridlens::command {
namespace {

ExitCode dispatch(const Options& options, char** argv) {
    if (!options.language.empty()) choose_language(options.language);
    switch (options.command) {
    case Command::Window:
        return window_command(options, argv);
    case Command::Run:
        return run_command(options);
    case Command::Doctor:
        return doctor_command();
    case Command::Lessons:
        return lessons_command();
    case Command::Version:
        fmt::print("gridlens {}\n", GRIDLENS_VERSION);
        break;
    case Command::Help:
        fmt::print("{}", help_text());
        break;
    }
    return ExitCode::Ran;
}

} // namespace
} // namespace gridlens::command

int main(int argc, char** argv) {
    using namespace gridlens;
    using namespace gridlens::command;
    try {
        return static_cast<int>(dispatch(parse_options({argv + 1, argv + argc}), argv));
    } catch (const UsageError& error) {
        say(fmt::format("error: {}\n'gridlens --help' lists the options.", error.what()));
    } catch (const std::exception& error) {
        say(fmt::format("error: {}", error.what()));
    }
    return static_cast<int>(ExitCode::CouldNotStart);
}
