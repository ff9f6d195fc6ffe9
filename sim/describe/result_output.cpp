#include "sim/describe/result_output.h"

#include "sim/text/strings.h"
#include "sim/text/tokens.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>
#include <utility>

namespace gridlens {
namespace {

/// A number, a run of letters, or one other character. Spaces only divide them.
struct OutputWord {
    std::string_view text;
    std::optional<double> number;
    bool varies = false; ///< A time or an address, which no two runs need share.

    bool is_whole() const { return text.find_first_not_of("+-0123456789") == std::string_view::npos; }
};

struct OutputLine {
    std::string_view text;
    std::uint64_t number = 0;
    std::vector<OutputWord> words;
    bool is_only_time = false; ///< It has times and no other number, so one program may have it and the other not.
};

bool is_output_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_output_letter(char letter) {
    return ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') || (letter & 0x80) != 0;
}

OutputWord first_output_word(std::string_view text) {
    const auto length_of = [&](std::size_t from, auto holds) {
        return static_cast<std::size_t>(std::find_if_not(text.begin() + from, text.end(), holds) - text.begin());
    };
    if (text.starts_with("0x"))
        return {
            text.substr(0, length_of(2, [](char next) { return is_output_digit(next) || is_output_letter(next); }))};
    // The sign of a NaN depends on how it came about.
    if (text.starts_with("-nan")) return {text.substr(0, 4), NAN};
    if (text.starts_with("nan") && length_of(0, is_output_letter) == 3) return {text.substr(0, 3), NAN};
    const std::size_t sign = text.starts_with('-') ? 1 : 0;
    if (sign < text.size() && is_output_digit(text[sign])) {
        double number = 0;
        const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
        return {{text.begin(), end}, error == std::errc() ? std::optional(number) : std::nullopt};
    }
    return {text.substr(0, std::max<std::size_t>(length_of(0, is_output_letter), 1))};
}

std::vector<std::string_view> output_line_texts(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
    }
    return lines;
}

/// Blank lines are left out.
std::vector<OutputLine> output_lines(std::string_view text) {
    std::vector<OutputLine> lines;
    std::uint64_t number = 0;
    for (const std::string_view whole : output_line_texts(text)) {
        OutputLine line{whole, ++number};
        for (std::string_view rest = trimmed(whole); !rest.empty();) {
            line.words.push_back(first_output_word(rest));
            rest = trimmed(rest.substr(line.words.back().text.size()));
        }
        if (!line.words.empty()) lines.push_back(std::move(line));
    }
    return lines;
}

bool source_has_name(const Program& program, const std::set<std::string_view>& names) {
    return std::ranges::any_of(program.files, [&](const SourceFile& file) {
        return std::ranges::any_of(cpp_code_tokens(file.text),
                                   [&](const SourceToken& token) { return names.contains(token.text); });
    });
}

/// A number is a time, or a rate, by the unit after it or by the words since the number before.
void mark_times(OutputLine& line) {
    static const std::set<std::string> units{"s",       "ms",     "us",           "µs",           "μs",
                                             "ns",      "sec",    "secs",         "msec",         "usec",
                                             "seconds", "cycles", "milliseconds", "microseconds", "nanoseconds",
                                             "gflop",   "gflops", "tflop",        "tflops",       "mflops"},
        labels{"time", "elapsed", "took", "duration", "speedup", "bandwidth", "throughput", "ms", "gflops"};
    const std::vector<OutputWord>& words = line.words;
    const auto word_at = [&](std::size_t at) { return at < words.size() ? lower_case(words[at].text) : ""; };
    bool is_labelled = false;
    for (std::size_t at = 0; at < words.size(); ++at) {
        if (!words[at].number && word_at(at) != "inf") {
            is_labelled |= labels.contains(word_at(at)) && (at == 0 || !words[at - 1].varies);
            continue;
        }
        const std::size_t unit = word_at(at + 1) == "(" || word_at(at + 1) == "[" ? at + 2 : at + 1;
        line.words[at].varies |= std::exchange(is_labelled, false) || units.contains(word_at(unit)) ||
                                 (word_at(unit + 1) == "/" && units.contains(word_at(unit + 2)));
    }
}

/// With what varies marked. `timed` counts the lines that have any.
std::vector<OutputLine> lines_to_compare(const Trace& trace, const Trace* again, std::uint64_t& timed) {
    std::vector<OutputLine> lines = output_lines(trace.results->standard_output);
    const std::vector<OutputLine> second =
        output_lines(again != nullptr ? again->results->standard_output : std::string_view());
    const bool has_clock = reads_a_clock(trace.program);
    const bool prints_addresses = std::ranges::any_of(
        trace.program.files, [](const SourceFile& file) { return file.text.find("%p") != std::string::npos; });
    timed = 0;
    for (std::size_t number = 0; number < lines.size(); ++number) {
        std::vector<OutputWord>& words = lines[number].words;
        if (has_clock) mark_times(lines[number]);
        const bool is_only_time =
            std::ranges::any_of(words, &OutputWord::varies) &&
            std::ranges::all_of(words, [](const OutputWord& word) { return word.varies || !word.number; });
        const bool has_twin = second.size() == lines.size() && second[number].words.size() == words.size();
        for (std::size_t at = 0; at < words.size(); ++at) {
            words[at].varies |= (has_twin && second[number].words[at].text != words[at].text) ||
                                (prints_addresses && words[at].text.starts_with("0x") && words[at].text.size() > 10);
        }
        timed += std::ranges::any_of(words, &OutputWord::varies) ? 1 : 0;
        lines[number].is_only_time = is_only_time;
    }
    return lines;
}

/// CUDA promises no order for the lines of a launch's threads.
void sort_kernel_lines(std::vector<OutputLine>& lines, const RunResults& results) {
    const std::vector<std::string_view> printed = output_line_texts(results.kernel_output);
    const std::set<std::string_view> from_kernel(printed.begin(), printed.end());
    const auto is_kernels = [&](const OutputLine& line) { return from_kernel.contains(line.text); };
    for (auto begin = lines.begin(); begin != lines.end();) {
        begin = std::find_if(begin, lines.end(), is_kernels);
        const auto end = std::find_if_not(begin, lines.end(), is_kernels);
        std::ranges::sort(begin, end, [](const OutputLine& one, const OutputLine& other) {
            return std::ranges::lexicographical_compare(one.words, other.words, {}, &OutputWord::text,
                                                        &OutputWord::text);
        });
        begin = end;
    }
}

/// 0.01 for "3.14".
double last_digit_of(std::string_view number) {
    const std::size_t point = number.find('.'), end = std::min(number.find_first_of("eE"), number.size());
    int exponent = 0;
    const std::string_view power = trimmed(number.substr(end), "eE+");
    std::from_chars(power.begin(), power.end(), exponent);
    return std::pow(10.0, exponent - (point < end ? static_cast<double>(end - point - 1) : 0));
}

bool words_agree(const OutputWord& wanted, const OutputWord& given, OutputRules rules, bool& is_rounded) {
    if (wanted.varies || wanted.text == given.text) return true;
    if (!wanted.number || !given.number) return false;
    const double expected = *wanted.number, found = *given.number;
    if (std::isnan(expected) || std::isnan(found)) return std::isnan(expected) && std::isnan(found);
    // Long integers are not all doubles.
    if (wanted.is_whole() && given.is_whole() && (rules.rounding == 0 || std::abs(expected) < 1 / rules.tolerance))
        return expected == found && std::abs(expected) < 0x1p53;
    if (expected == found) return true;
    const double digit = std::min(last_digit_of(wanted.text), last_digit_of(given.text));
    const double slack = rules.rounding == 0 ? 0 : 2 * rules.rounding + 1.001 * digit;
    const bool is_close = std::abs(found - expected) <= rules.tolerance * std::abs(expected) + slack;
    is_rounded |= is_close;
    return is_close;
}

void find_first_difference(const std::vector<OutputLine>& wanted, const std::vector<OutputLine>& given,
                           OutputRules rules, OutputDifference& result) {
    const auto lines_agree = [&](const OutputLine& one, const OutputLine& other) {
        return std::ranges::equal(one.words, other.words, [&](const OutputWord& first, const OutputWord& second) {
            return words_agree(first, second, rules, result.is_rounded);
        });
    };
    auto one = wanted.begin(), other = given.begin();
    while (one != wanted.end() || other != given.end()) {
        const bool has_one = one != wanted.end(), has_other = other != given.end();
        if (has_one && has_other && lines_agree(*one, *other)) {
            result.compared_lines += one->is_only_time ? 0 : 1;
            ++one;
            ++other;
        } else if (has_other && other->is_only_time) {
            ++other;
        } else if (has_one && one->is_only_time) {
            ++one;
        } else {
            if (has_one) result.expected = one->text;
            if (has_other) result.found = other->text;
            result.line = has_other ? other->number : given.empty() ? 1 : given.back().number + 1;
            return;
        }
    }
}

/// The timeline has each call's count of bytes and the start of its text, but not every way of printing is in it.
Location printer_of(const Trace& run, std::uint64_t line) {
    const std::string& output = run.results->standard_output;
    const std::vector<std::string_view> lines = output_line_texts(output);
    if (lines.empty()) return {};
    const std::string_view text = lines[std::min<std::uint64_t>(line, lines.size()) - 1];
    const auto offset = static_cast<std::uint64_t>(text.data() - output.data()) + text.size() / 2;
    std::uint64_t total = 0;
    Location by_count, by_text;
    for (const TimelineStep& step : run.timeline) {
        if (step.kind != StepKind::HostPrint && step.kind != StepKind::DevicePrint) continue;
        if (total <= offset) by_count = step.where;
        if (by_text.line == 0 && !step.text.empty() && text.starts_with(step.text)) by_text = step.where;
        total += step.bytes;
    }
    return total == output.size() ? by_count : by_text;
}

} // namespace

bool reads_a_clock(const Program& program) {
    return source_has_name(program, {"cudaEventElapsedTime", "chrono", "clock", "clock64", "clock_gettime",
                                     "gettimeofday", "timespec_get", "omp_get_wtime", "time", "timeit", "perf_counter",
                                     "perf_counter_ns", "event_elapsed_time", "elapsed_time"});
}

OutputDifference compare_output(const Trace& reference, const Trace* again, const Trace& run, OutputRules rules) {
    std::uint64_t timed = 0, own_timed = 0;
    std::vector<OutputLine> wanted = lines_to_compare(reference, again, timed);
    std::vector<OutputLine> given = lines_to_compare(run, nullptr, own_timed);
    OutputDifference result;
    find_first_difference(wanted, given, rules, result);
    if (result.line != 0 && !reference.results->kernel_output.empty()) {
        sort_kernel_lines(wanted, *reference.results);
        sort_kernel_lines(given, *run.results);
        OutputDifference sorted{.is_reordered = true};
        find_first_difference(wanted, given, rules, sorted);
        if (sorted.line == 0) result = sorted;
    }
    result.timed_lines = std::max(timed, own_timed);
    if (result.line != 0) result.where = printer_of(run, result.line);
    return result;
}

} // namespace gridlens
