#include "app/options/options.h"

#include "app/options/marking_options.h"
#include "app/options/table.h"
#include "sim/text/file_kind.h"

#include <fmt/core.h>
#include <getopt.h>

#include <algorithm>

namespace gridlens::command {
namespace {

/// The option table in the form that getopt_long reads.
class GetoptTable {
public:
    GetoptTable() {
        for (const OptionGroup& group : option_groups()) {
            for (const OptionRule& rule : group.rules) add(rule);
        }
        words.push_back({});
    }

    const OptionRule* rule_of(int code) const {
        const auto found = std::ranges::find(codes_, code);
        return found == codes_.end() ? nullptr : rules_[found - codes_.begin()];
    }

    std::string letters = "-:"; // Files come back in place as code 1, and a missing value as ':'.
    std::vector<option> words;

private:
    void add(const OptionRule& rule) {
        codes_.push_back(rule.is_letter() ? rule.name[0] : 256 + static_cast<int>(rules_.size()));
        rules_.push_back(&rule);
        if (rule.is_letter()) {
            letters += std::string(rule.name) + (rule.value.empty() ? "" : ":");
            return;
        }
        const int takes = rule.value.empty() ? no_argument : required_argument;
        words.push_back({rule.name, takes, nullptr, codes_.back()});
        if (rule.spelling() == "--colour") words.push_back({"color", takes, nullptr, codes_.back()});
    }

    std::vector<int> codes_;
    std::vector<const OptionRule*> rules_;
};

void apply(const OptionRule& rule, const std::string& value, Options& options) {
    if (!rule.value.empty() && (value.empty() || value.starts_with("--"))) {
        throw UsageError(fmt::format("{} needs a value: {}", rule.spelling(), rule.value));
    }
    try {
        rule.apply(options, value);
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}: {}", rule.spelling(), error.what()));
    }
}

/// Applies the options, and returns the other words before any `--`.
std::vector<std::string> read_options(std::vector<std::string> arguments, Options& options) {
    static const GetoptTable table;
    arguments.insert(arguments.begin(), "gridlens");
    const int count = static_cast<int>(arguments.size());
    std::vector<char*> argv(count + 1);
    std::ranges::transform(arguments, argv.begin(), [](std::string& argument) { return argument.data(); });

    std::vector<std::string> words;
    optind = 0; // Starts afresh.
    while (true) {
        const int position = std::max(optind, 1);
        const int code = getopt_long(count, argv.data(), table.letters.c_str(), table.words.data(), nullptr);
        if (code == -1) break;
        if (code == 1) {
            words.emplace_back(optarg);
        } else if (const OptionRule* rule = table.rule_of(code == ':' ? optopt : code)) {
            apply(*rule, code != ':' && optarg != nullptr ? optarg : "", options);
        } else if (const OptionRule* flag = table.rule_of(optopt)) {
            throw UsageError(fmt::format("{} takes no value", flag->spelling()));
        } else {
            throw UsageError(
                fmt::format("there is no option '{}'. The program's own arguments go after '--'", arguments[position]));
        }
    }
    options.request.program_arguments.assign(arguments.begin() + std::min(optind, count), arguments.end());
    return words;
}

void read_command_and_files(std::span<const std::string> words, Options& options) {
    for (const auto& [name, command] : {std::pair{"run", Command::Run}, std::pair{"doctor", Command::Doctor},
                                        std::pair{"lessons", Command::Lessons}, std::pair{"help", Command::Help}}) {
        if (!words.empty() && words.front() == name) options.command = command;
    }
    if (options.command != Command::Window) words = words.subspan(1);
    if (options.command == Command::Run && words.empty()) throw UsageError("run needs a file: gridlens run FILE.cu");
    if ((options.command == Command::Doctor || options.command == Command::Lessons) && !words.empty()) {
        throw UsageError(fmt::format("this command takes no file, but was given '{}'", words.front()));
    }
    for (const std::string& word : words) {
        if (word.empty()) throw UsageError("a file's name is empty");
        if (file_kind(word) != FileKind::Trace) {
            options.request.sources.files.push_back({word});
        } else if (words.size() == 1) {
            options.trace_file = word;
        } else {
            throw UsageError("a saved trace opens by itself. To follow its block order, give it to --replay");
        }
    }
}

void check_combination(const Options& options) {
    const Request& request = options.request;
    const bool replays = !options.derived.replay_file.empty();
    if (request.device == DeviceKind::Cuda && (options.order_given || replays)) {
        throw UsageError("a GPU chooses its own order. Leave out the order, or --device cuda to use the simulator");
    }
    if (request.device == DeviceKind::Cuda && !request.gpu_model.empty()) {
        throw UsageError("--gpu-model is for the simulator. Leave it out, or leave out --device cuda");
    }
    if (replays && request.block_order != Order{}) throw UsageError("--replay and --order both set the block order");
    if (options.derived.fit_grid && !request.changes.empty() && request.changes.front().grid) {
        throw UsageError("--fit-grid and --set-grid both set the grid");
    }
    const bool derives = options.derived.fit_grid || !options.derived.guard_lines_off.empty();
    if (derives && request.checks == Checks::None) {
        throw UsageError("--fit-grid and --guard-off need the guards, which --checks none does not record");
    }
    const bool marks = !options.reference_file.empty();
    if (marks && (derives || alters_a_launch(request))) {
        throw UsageError("--against marks the file as it is, so it takes no what-if but --set-define, which both get");
    }
    if (marks && request.checks == Checks::None) {
        throw UsageError("--against needs to see what kernels write, which --checks none does not record");
    }
    if (marks && request.sources.files.empty() && options.trace_file.empty())
        throw UsageError("--against needs a file to mark: gridlens FILE.cu --against REFERENCE.cu");
    if (marks && file_kind(options.reference_file) == FileKind::Trace)
        throw UsageError("--against takes the reference's source. A saved trace does not keep all of its results");
    const bool changes_run = marks || request != Request{.detail = request.detail, .cost = request.cost} ||
                             options.order_given || replays || derives;
    if (!options.trace_file.empty() && changes_run) {
        throw UsageError("a saved trace runs no code, so it takes only the options for reports and pictures");
    }
    if (options.source_from_input && (options.command != Command::Run || !options.trace_file.empty())) {
        throw UsageError("--stdin goes with 'run' and a name for the source: gridlens run --stdin NAME.cu");
    }
    if (!options.outputs.trace.empty() && file_kind(options.outputs.trace) != FileKind::Trace) {
        throw UsageError("--save: the name must end in .gltrace, which is how gridlens knows a trace");
    }
}

} // namespace

Options parse_options(const std::vector<std::string>& arguments) {
    Options options;
    const std::vector<std::string> words = read_options(arguments, options);
    if (options.command != Command::Window) return options;
    read_command_and_files(words, options);
    for (LaunchChange& change : options.request.changes) change.launch = options.view.launch.value_or(0);
    // A colour is one of the grid's, and divergence is counted with the costs.
    options.view.cost &= options.view.colour.empty();
    options.request.cost |= options.view.colour == "divergence";
    check_combination(options);
    return options;
}

std::string help_text() {
    std::string text = "gridlens shows what a CUDA launch does.\n\n"
                       "  gridlens [FILE.cu | FILE.gltrace] [options]    the window; with no file, the first lesson\n"
                       "  gridlens run FILE.cu... [options] [-- ARGS]    no window\n"
                       "  gridlens [run] FILE.py | FILE.mojo [options]   the same for a Numba or Mojo program\n"
                       "  gridlens run FILE.gltrace [options]            report on a saved trace; runs no code\n"
                       "  gridlens lessons                               list the lessons and their files\n"
                       "  gridlens doctor                                what was found, and what is missing\n";
    for (const OptionGroup& group : option_groups()) {
        text += fmt::format("\n{}\n", group.title);
        for (const OptionRule& rule : group.rules) {
            text += fmt::format("  {:<28}{}\n", fmt::format("{} {}", rule.spelling(), rule.value), rule.help);
        }
    }
    return text + "\nExit status: 0 it ran; 1 a finding is an error; 2 it could not start;\n"
                  "3 the program crashed, was stopped or returned non-zero.\n";
}

LaunchChange& change_of(Request& request, std::uint32_t launch) {
    const auto found = std::ranges::find(request.changes, launch, &LaunchChange::launch);
    return found != request.changes.end() ? *found : request.changes.emplace_back(LaunchChange{.launch = launch});
}

} // namespace gridlens::command
