#include "app/report/text_report.h"

#include "app/report/cost_report.h"
#include "app/report/escape.h"
#include "sim/describe/cost_summary.h"
#include "sim/describe/library_launches.h"
#include "sim/describe/mark_run.h"
#include "sim/describe/summary.h"
#include "sim/text/words.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>

namespace gridlens::command {
namespace {

constexpr std::size_t most_launches_shown = 8, most_values_shown = 32, longest_source_line = 200;
constexpr std::string_view bold = "1", red = "1;31", magenta = "1;35", cyan = "1;36", green = "32";

std::string_view line_of(std::string_view text, std::uint32_t line) {
    for (; line > 1; --line) {
        const std::size_t end = text.find('\n');
        if (end == std::string_view::npos) return {};
        text.remove_prefix(end + 1);
    }
    return text.substr(0, text.find('\n'));
}

/// Later lines are indented, so that they cannot pass for a message of their own.
std::string paragraph(std::string_view text) {
    while (text.ends_with('\n')) text.remove_suffix(1);
    std::string result;
    for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
        result += printable(text.substr(0, end)) + "\n  ";
    }
    return result + printable(text);
}

/// Launches from one line with one verdict, which a loop makes many of.
struct LaunchGroup {
    std::uint32_t first = 0;
    std::uint64_t count = 0;
};

std::uint64_t waste_of(const Launch& launch) {
    const SiteCost* worst = launch.cost ? all_sites(*launch.cost).worst() : nullptr;
    return worst != nullptr ? worst->totals.cost - worst->totals.ideal : 0;
}

std::vector<LaunchGroup> group_launches(const Trace& trace) {
    const std::vector<Launch>& launches = trace.launches;
    std::vector<LaunchGroup> groups;
    std::map<std::tuple<std::uint32_t, Location, Verdict, bool, bool, std::uint32_t, std::uint64_t>, std::size_t>
        positions;
    for (std::uint32_t i = 0; i < launches.size(); ++i) {
        const Launch& launch = launches[i];
        if (is_library_launch(trace.program, launch)) continue;
        const bool stands_alone = launches.size() <= most_launches_shown / 2 || !launch.finished;
        const std::tuple key{launch.kernel,          launch.where,
                             launch.order.verdict,   launch.counts.faulted > 0,
                             launch.refusal.empty(), stands_alone ? i + 1 : 0,
                             waste_of(launch)};
        const auto [position, is_new] = positions.emplace(key, groups.size());
        if (is_new) groups.push_back({i});
        ++groups[position->second].count;
    }
    return groups;
}

class TextReport {
public:
    TextReport(const Trace& trace, TextStyle style) : trace_(trace), style_(style) {}

    std::string write() {
        for (const Diagnostic& diagnostic : trace_.program.diagnostics) {
            add_message(diagnostic.severity, diagnostic.where, diagnostic.message);
            if (!diagnostic.explanation.empty()) add_line(diagnostic.explanation);
        }
        if (style_.with_summary) add_launches();
        for (const Finding& finding : trace_.findings) add_finding(finding);
        for (const std::string& note : trace_.notes) {
            if (style_.with_summary) add_message(Severity::Note, {}, note);
        }
        add_ending();
        if (trace_.marking && style_.with_summary) add_marking(*trace_.marking);
        return text_;
    }

private:
    std::string paint(std::string_view colour, const std::string& text) const {
        return style_.colour ? fmt::format("\x1b[{}m{}\x1b[0m", colour, text) : text;
    }

    void add_line(std::string_view line) { text_ += "  " + paragraph(line) + "\n"; }

    void add_message(Severity severity, Location where, std::string_view message) {
        const bool is_known = where.line != 0 && where.file < trace_.program.files.size();
        const std::string place = is_known ? fmt::format("{}:{}:{}:", printable(trace_.program.files[where.file].path),
                                                         where.line, std::max(where.column, 1U))
                                           : "gridlens:";
        const auto colour = severity == Severity::Error ? red : severity == Severity::Warning ? magenta : cyan;
        text_ += fmt::format("{} {} {}\n", paint(bold, place), paint(colour, std::string(name_of(severity)) + ":"),
                             paragraph(message));
        if (is_known) add_source_line(where);
    }

    void add_source_line(Location where) {
        const std::string_view line = line_of(trace_.program.files[where.file].text, where.line);
        if (line.empty() || line.size() > longest_source_line) return;
        text_ += fmt::format("{:>5} | {}\n", where.line, printable(line));
        if (where.column == 0) return;
        text_ += fmt::format("      | {}{}\n", blanks_under(line.substr(0, where.column - 1)), paint(green, "^"));
    }

    void add_finding(const Finding& finding) {
        add_message(finding.severity, finding.where,
                    fmt::format("{} [{}{}]", finding.message, kind_name(finding),
                                finding.from_simulator ? ", found on the simulator" : ""));
        for (const auto& [where, label] : finding.related) {
            if (where.line != 0 && !on_same_line(where, finding.where)) add_message(Severity::Note, where, label);
        }
    }

    void add_launches() {
        const std::vector<LaunchGroup> groups = group_launches(trace_);
        std::uint64_t left = 0;
        for (const LaunchGroup& group : groups) left += group.count;
        for (const LaunchGroup& group : std::span(groups).first(std::min(groups.size(), most_launches_shown))) {
            add_launch(group);
            left -= group.count;
        }
        if (left > 0)
            text_ += fmt::format("Of {} launches, {} are not shown; --json lists all.\n", trace_.launches.size(), left);
        if (const std::string folded = library_summary(trace_); !folded.empty())
            text_ += printable(folded) + "; --json lists them.\n";
        if (const auto counted = std::ranges::find_if(trace_.launches, counted_cost); counted != trace_.launches.end())
            text_ += cost_caveat(*counted->cost) + "\n";
        if (trace_.launches.empty() && trace_.ending.kind == EndKind::Finished) {
            add_message(Severity::Note, {}, "the program launched no kernel");
        }
    }

    void add_launch(LaunchGroup group) {
        const Launch& launch = trace_.launches[group.first];
        const std::string number = trace_.launches.size() > 1 ? fmt::format("Launch {}: ", group.first) : "";
        std::string repeats = launch.parent ? fmt::format(", a child of launch {}", *launch.parent) : "";
        if (group.count > 1) repeats += fmt::format(", first of {} from this line", group.count);
        text_ += fmt::format("{}{} ({}){}\n", number, paint(bold, printable(launch_text(trace_.program, launch))),
                             printable(run_name(trace_, group.first)), repeats);
        const bool is_bare = !trace_.program.has_main || !trace_.request.bare.kernel.empty();
        if (is_bare) add_defaults(launch);
        add_line(summary_sentence(trace_.program, launch));
        if (!launch.refusal.empty()) add_line(launch.refusal);
        if (const std::string verdict = verdict_line(launch); !verdict.empty()) add_line(verdict);
        if (trace_.request.engine == Engine::Fast && !launch.engine.reason.empty())
            add_line(
                tr("The general engine ran this launch. The fast one declined because of {}.", launch.engine.reason));
        for (const std::string& line : cost_lines(trace_, launch)) add_line(line);
        if (!is_bare) return;
        for (const Buffer& buffer : launch.buffers) {
            if (buffer.is_written && buffer.space == Space::Global && !buffer.after.empty()) add_values(buffer);
        }
    }

    void add_defaults(const Launch& launch) {
        const BareLaunch& given = trace_.request.bare;
        std::string defaults;
        const auto is_changed = [&](std::optional<Dim3> LaunchChange::* size) {
            return std::ranges::any_of(trace_.request.changes,
                                       [&](const LaunchChange& change) { return (change.*size).has_value(); });
        };
        if (!given.grid && !is_changed(&LaunchChange::grid)) defaults += " --grid " + dim3_option(launch.grid);
        if (!given.block && !is_changed(&LaunchChange::block)) defaults += " --block " + dim3_option(launch.block);
        if (!given.shared_bytes && launch.shared_bytes > 0)
            defaults += fmt::format(" --shared {}", launch.shared_bytes);
        const std::vector<Parameter>& parameters = trace_.program.kernels.at(launch.kernel).parameters;
        for (std::size_t i = 0; i < std::min(parameters.size(), launch.arguments.size()); ++i) {
            const Argument& argument = launch.arguments[i];
            if (argument.is_default) defaults += fmt::format(" --arg {}={}", parameters[i].name, argument.spec);
        }
        if (!defaults.empty()) add_line("By default:" + defaults);
    }

    static std::string dim3_option(Dim3 size) {
        if (size.z != 1) return fmt::format("{},{},{}", size.x, size.y, size.z);
        return size.y != 1 ? fmt::format("{},{}", size.x, size.y) : std::to_string(size.x);
    }

    void add_values(const Buffer& buffer) {
        const std::size_t size = std::max(buffer.type.size, 1U);
        const std::size_t shown =
            std::min(buffer.after.size() / size, buffer.length > most_values_shown ? 8 : most_values_shown);
        std::string values;
        for (std::size_t i = 0; i < shown; ++i) {
            values += (i == 0 ? "" : ", ") + format_value(buffer.type, std::span(buffer.after).subspan(i * size, size));
        }
        if (shown < buffer.length) values += fmt::format(", ... ({} in all)", buffer.length);
        add_line(fmt::format("{} = {}", buffer.name, values));
    }

    void add_marking(const Marking& marking) {
        // The ending may have told of a bad reference already.
        if (marking.grade == Grade::BadReference && trace_.ending.message == marking.summary) return;
        const std::string title = fmt::format("Against {}: {}.", printable(marking.reference), name_of(marking.grade));
        text_ += fmt::format("{} {}\n", paint(bold, title), paragraph(marking.summary));
        for (const std::string& remark : marking.remarks) add_line(remark);
    }

    void add_ending() {
        const Ending& ending = trace_.ending;
        if (!ending.message.empty()) {
            const bool is_fine =
                ending.kind == EndKind::Stopped || (ending.kind == EndKind::Finished && ending.exit_status == 0);
            add_message(is_fine ? Severity::Note : Severity::Error, ending.where, ending.message);
        } else if (ending.kind == EndKind::Finished && ending.exit_status != 0) {
            add_message(Severity::Error, {}, fmt::format("the program returned {}", ending.exit_status));
        }
    }

    const Trace& trace_;
    TextStyle style_;
    std::string text_;
};

} // namespace

TextStyle TextStyle::of_standard_error() {
    const char* terminal = std::getenv("TERM");
    const char* no_colour = std::getenv("NO_COLOR");
    return {.colour = isatty(STDERR_FILENO) != 0 && terminal != nullptr && std::string_view(terminal) != "dumb" &&
                      (no_colour == nullptr || *no_colour == '\0')};
}

std::string text_report(const Trace& trace, TextStyle style) {
    return TextReport(trace, style).write();
}

void say(std::string_view message) {
    std::fputs(fmt::format("gridlens: {}\n", paragraph(message)).c_str(), stderr);
}

} // namespace gridlens::command
