#include "sim/describe/mark_run.h"

#include "sim/describe/result_output.h"
#include "sim/describe/result_pairs.h"
#include "sim/describe/story.h"
#include "sim/describe/summary.h"
#include "sim/text/strings.h"
#include "sim/text/tokens.h"
#include "sim/text/words.h"

#include <algorithm>
#include <array>

namespace gridlens {
namespace {

/// Null if the array starts no buffer of a launch in the trace.
const Buffer* buffer_of(const Trace& trace, const ResultArray& array) {
    if (!array.launch || array.buffer == no_buffer) return nullptr;
    return &trace.launches.at(*array.launch).buffers.at(array.buffer);
}

/// As the picture has it, where it can.
std::string result_name(const Trace& trace, const ResultArray& array) {
    const Buffer* buffer = buffer_of(trace, array);
    const bool is_users =
        buffer != nullptr && trace.program.kernels.at(trace.launches[*array.launch].kernel).library.empty();
    if (is_users) return buffer->name;
    // TRANSLATORS: Stands for an array that has no name, as in "result[3]".
    return array.name.empty() ? tr("result") : array.name;
}

std::string_view marked_line(std::string_view text, std::uint32_t line) {
    for (; line > 1 && !text.empty(); --line) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    return text.substr(0, text.find('\n'));
}

/// "3, 8 to 11, …"
std::string wrong_ranges_text(const std::vector<Range>& ranges) {
    constexpr std::size_t most = 4;
    std::vector<std::string> parts;
    for (const Range range : std::span(ranges).first(std::min(ranges.size(), most))) {
        parts.push_back(range.end - range.begin == 1 ? std::to_string(range.begin)
                                                     : tr("{} to {}", range.begin, range.end - 1));
    }
    if (ranges.size() > most) parts.emplace_back("…");
    return joined(parts, ", ");
}

/// A long line is cut round the place where it departs from `other`.
std::string output_excerpt(std::string_view line, std::string_view other) {
    constexpr std::size_t before = 40, longest = 100;
    if (line.size() <= longest) return std::string(trimmed(line));
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(line, other).in1 - line.begin());
    const auto whole_character = [&](std::size_t at) {
        while (at < line.size() && (line[at] & 0xc0) == 0x80) ++at;
        return std::min(at, line.size());
    };
    const std::size_t begin = whole_character(same - std::min(same, before)), end = whole_character(begin + longest);
    return fmt::format("{}{}{}", begin > 0 ? "…" : "", line.substr(begin, end - begin), end < line.size() ? "…" : "");
}

class RunMarker {
public:
    RunMarker(Trace& run, const Trace& reference, Marking& marking)
        : run_(run), reference_(reference), marking_(marking) {}

    void mark(const Trace* again, std::optional<double> tolerance) {
        const bool had_errors = std::ranges::count(run_.findings, Severity::Error, &Finding::severity) > 0;
        const std::vector<ResultPair> pairs = pair_results(reference_, run_, tolerance);
        OutputRules rules{tolerance.value_or(usual_tolerance(Scalar::F32))};
        for (const ResultPair& pair : pairs)
            rules.rounding = std::max(rules.rounding, pair.difference.largest_rounding);
        output_ = compare_output(reference_, again, run_, rules);

        const bool has_work = judge_work();
        for (const ResultPair& pair : pairs) {
            if (pair.found != nullptr) judge_pair(pair);
            if (pair.found == nullptr && !pair.is_optional && has_work) judge_missing(*pair.expected);
        }
        judge_output(rules);
        remark_on_left_out(pairs);
        sum_up(had_errors);
    }

private:
    /// At the kernel that was last given the array, or else the last launch.
    Finding finding_about(const ResultArray* array) const {
        Finding finding{.kind = FindingKind::WrongResult, .count = 1};
        if (array != nullptr) finding.launch = array->launch;
        if (!finding.launch && !run_.launches.empty()) finding.launch = run_.launches.size() - 1;
        if (finding.launch) {
            const Launch& launch = run_.launches[*finding.launch];
            const Location kernel = run_.program.kernels.at(launch.kernel).where;
            finding.where = kernel.line != 0 ? kernel : launch.where;
        }
        return finding;
    }

    void add_error(Finding finding, std::string message) {
        if (first_error_.empty()) first_error_ = message;
        finding.message = std::move(message);
        add_finding(run_.findings, std::move(finding));
    }

    /// Something that neither shows the answer to be wrong, nor lets it count as right.
    void add_doubt(const ResultArray* array, const std::string& message) {
        doubts_.push_back(finding_about(array));
        doubts_.back().severity = Severity::Warning;
        doubts_.back().message = message;
    }

    static bool has_launched(const Trace& trace) {
        return !trace.launches.empty() || std::ranges::count(trace.timeline, StepKind::Launch, &TimelineStep::kind) > 0;
    }

    static bool has_computed(const Trace& trace) {
        // A library's routine is a step with no launch, and may hand its answer straight to the host.
        const auto is_routine = [](const TimelineStep& step) { return step.kind == StepKind::Launch && !step.launch; };
        return !trace.results->kernel_output.empty() || std::ranges::any_of(trace.timeline, is_routine) ||
               std::ranges::any_of(trace.launches, [](const Launch& launch) {
                   return std::ranges::any_of(launch.buffers, [](const Buffer& buffer) {
                       return buffer.allocation != 0 && (buffer.is_written || buffer.is_read);
                   });
               });
    }

    /// Right output proves nothing if the device had no part in it. Says whether it had.
    bool judge_work() {
        if (has_launched(reference_) && !has_launched(run_)) {
            add_error(finding_about(nullptr), tr("The program launches no kernel, and the reference does."));
        } else if (has_computed(reference_) && !has_computed(run_)) {
            idle_ = tr("No kernel writes a result or prints anything.");
        } else {
            return true;
        }
        return false;
    }

    bool output_vouches() const { return output_.line == 0 && output_.compared_lines > 0; }

    void judge_missing(const ResultArray& expected) {
        const std::uint64_t length = expected.size / expected.type.size;
        const std::string fact = trn("The reference gives {}, of {} element, and this program gives no such array.",
                                     "The reference gives {}, of {} elements, and this program gives no such array.",
                                     length, result_name(reference_, expected), grouped(length));
        // The host may have finished the work, as in a sum of the blocks' sums.
        const bool gives_other = !run_.results->kernel_output.empty() ||
                                 std::ranges::any_of(run_.results->arrays, [](const ResultArray& array) {
                                     return array.is_computed && array.reaches_host;
                                 });
        if (output_vouches() && (gives_other || run_.launches.empty() || !expected.reaches_host)) {
            add_doubt(nullptr, fact);
        } else {
            add_error(finding_about(nullptr), fact);
        }
    }

    void judge_pair(const ResultPair& pair) {
        const ResultArray& found = *pair.found;
        const ValueDifference& difference = pair.difference;
        const std::string name = result_name(run_, found);
        marking_.compared += difference.compared;
        marking_.differing += difference.differing;
        const Buffer *own = buffer_of(run_, found), *theirs = buffer_of(reference_, *pair.expected);
        if (own != nullptr && theirs != nullptr) {
            marking_.buffers.push_back(
                {*found.launch, *pair.expected->launch, found.buffer, pair.expected->buffer, difference.ranges});
        }
        if (difference.differing > 0) return report_elements(pair, name);
        if (difference.length < difference.expected_length) {
            Finding finding = finding_about(&found);
            if (found.copied_at.line != 0) finding.where = found.copied_at;
            add_error(finding, tr("The host gets only {} of the {} elements of {}.", grouped(difference.length),
                                  grouped(difference.expected_length), name));
        } else if (difference.rest_differs) {
            add_error(finding_about(&found), tr("{} differs from the reference somewhere after element {}.", name,
                                                grouped(difference.compared)));
        } else if (pair.expected->reaches_host && !found.reaches_host) {
            add_error(finding_about(&found),
                      tr("{} has the right values, but is never copied back to the host.", name));
        } else if (!found.is_computed) {
            add_doubt(&found, tr("{} has the right values, but no kernel wrote them.", name));
        } else if (difference.not_compared > 0) {
            add_doubt(&found,
                      tr("{} is not the reference's bit for bit, and could not all be compared by value.", name));
        }
        if (difference.is_reordered) {
            const std::string fact = tr("{} has the reference's values in another order. In the reference too, their "
                                        "order depends on that of the blocks.",
                                        name);
            // Float sums follow the order as well, and there each value has its own place.
            is_floating(found.type.scalar()) ? add_doubt(&found, fact) : marking_.remarks.push_back(fact);
        }
        if (difference.rounded > 0) {
            marking_.remarks.push_back(tr("{} agrees within the tolerance of {:g}. The largest difference is {:.2g}.",
                                          name, difference.tolerance, difference.largest_rounding));
        }
    }

    void report_elements(const ResultPair& pair, const std::string& name) {
        const ResultArray& found = *pair.found;
        const ValueDifference& difference = pair.difference;
        const Buffer* buffer = buffer_of(run_, found);
        Buffer named{.name = name};
        if (buffer != nullptr && buffer->name == name) named = *buffer;
        std::vector<std::string> parts;
        if (difference.compared > 1) {
            // TRANSLATORS: Two numbers; an array's name; a list of elements such as "3, 8 to 11".
            parts.push_back(trn("{} of the {} elements of {} differs from the reference: {}.",
                                "{} of the {} elements of {} differ from the reference: {}.", difference.differing,
                                grouped(difference.differing), grouped(difference.compared), name,
                                wrong_ranges_text(difference.ranges)));
        }
        Finding finding = finding_about(&found);
        finding.count = difference.differing;
        for (const WrongElement& wrong : difference.examples) {
            const std::string element = element_name(named, static_cast<std::int64_t>(wrong.element), true);
            parts.push_back(wrong.found.empty()
                                ? tr("{} was never written, and should be {}.", element, wrong.expected)
                                : tr("{} is {}, and should be {}.", element, wrong.found, wrong.expected));
        }
        if (!found.is_computed) parts.push_back(tr("No kernel writes to {}.", name));
        if (buffer != nullptr) point_at_writes(finding, found, difference);
        if (finding.launch) finding.related.push_back(launched_here(run_.launches[*finding.launch].where));
        if (found.copied_at.line != 0) finding.related.push_back({found.copied_at, tr("copied here")});
        add_error(std::move(finding), sentences(parts));
    }

    /// The kernel's last write that names the buffer, for an element whose own write is missing or was not recorded.
    Location usual_write(const Launch& launch, std::uint16_t buffer) const {
        const Kernel& kernel = run_.program.kernels.at(launch.kernel);
        Location last;
        for (const Site& site : run_.program.sites) {
            const Location where = site.where;
            if ((site.kind != SiteKind::Write && site.kind != SiteKind::Atomic) || kernel.where.line == 0 ||
                where.file != kernel.where.file || where.line < kernel.where.line || where.line > kernel.last_line)
                continue;
            const std::string_view line = marked_line(run_.program.files.at(where.file).text, where.line);
            // A write is placed at its operator, and an atomic at its function's name.
            const std::size_t column = std::min<std::size_t>(where.column, line.size());
            const std::string_view target = site.kind == SiteKind::Write ? line.substr(0, column) : line.substr(column);
            if (std::ranges::count(cpp_code_tokens(target), launch.buffers[buffer].name, &SourceToken::text) > 0)
                last = std::max(last, where);
        }
        return last;
    }

    /// The line that last wrote the first wrong element, and the threads that wrote the first few.
    void point_at_writes(Finding& finding, const ResultArray& found, const ValueDifference& difference) const {
        const Launch& launch = run_.launches[*found.launch];
        for (const Range range : difference.ranges) finding.elements.push_back({found.buffer, range});
        if (const Location write = usual_write(launch, found.buffer); write.line != 0) finding.where = write;
        for (const WrongElement& wrong : difference.examples) {
            const auto element = static_cast<std::int64_t>(wrong.element);
            for (const Access& access : accesses_to(run_.program, launch, found.buffer, element, 0).first) {
                if (access.kind == SiteKind::Read) continue;
                if (&wrong == difference.examples.data() && access.where.line != 0) finding.where = access.where;
                if (std::ranges::count(finding.threads, access.thread) == 0) finding.threads.push_back(access.thread);
            }
        }
    }

    void judge_output(OutputRules rules) {
        if (!idle_.empty() && first_error_.empty()) add_error(finding_about(nullptr), idle_);
        if (output_.line == 0) {
            if (output_.is_rounded)
                marking_.remarks.push_back(
                    tr("The printed numbers agree within the tolerance of {:g}.", rules.tolerance));
            if (output_.is_reordered)
                marking_.remarks.push_back(tr("The kernels printed the same lines in another order, as CUDA allows."));
            return;
        }
        const std::string line = grouped(output_.line);
        const std::string found = output_excerpt(output_.found.value_or(""), output_.expected.value_or(""));
        const std::string expected = output_excerpt(output_.expected.value_or(""), output_.found.value_or(""));
        add_error({.kind = FindingKind::WrongOutput, .where = output_.where, .count = 1},
                  !output_.found ? tr("Line {} of the output is missing, and should be \"{}\".", line, expected)
                  : !output_.expected
                      ? tr("Line {} of the output is \"{}\", and the reference prints no more.", line, found)
                      : tr("Line {} of the output is \"{}\", and should be \"{}\".", line, found, expected));
    }

    void remark_on_left_out(const std::vector<ResultPair>& pairs) {
        std::vector<std::string> steps;
        std::uint64_t earlier = reference_.results->replaced_left_out;
        for (const ResultPair& pair : pairs) {
            const std::string name = result_name(reference_, *pair.expected);
            const bool has_rest = pair.expected->has_leftovers && pair.expected->size > pair.expected->type.size;
            if (pair.found != nullptr && has_rest && !pair.is_optional) steps.push_back(name + "[1…]");
            if (!pair.is_optional || pair.found != nullptr) continue;
            earlier += pair.expected->is_replaced ? 1 : 0;
            if (!pair.expected->is_replaced && std::ranges::count(steps, name) == 0) steps.push_back(name);
        }
        std::vector<std::string>& remarks = marking_.remarks;
        if (!steps.empty()) // TRANSLATORS: A list of arrays' names.
            remarks.push_back(tr("Not compared: the reference's working memory ({}).", joined(steps, ", ")));
        if (earlier > 0) {
            remarks.push_back(trn("Not compared: {} earlier result that a later one replaced.",
                                  "Not compared: {} earlier results that later ones replaced.", earlier,
                                  grouped(earlier)));
        }
        if (const std::uint64_t timed = output_.timed_lines; timed > 0) {
            remarks.push_back(trn("Not compared: times or addresses on {} line of the output.",
                                  "Not compared: times or addresses on {} lines of the output.", timed,
                                  grouped(timed)));
        }
        if (reference_.results->others_left_out > 0)
            add_doubt(nullptr, tr("There are too many results to compare all."));
    }

    void sum_up(bool had_errors) {
        const std::uint64_t compared = marking_.compared, differing = marking_.differing;
        if (!first_error_.empty()) {
            marking_.grade = Grade::Differs;
            marking_.summary = differing == 0 || compared == 1 ? first_error_
                                                               : trn("{} of {} elements differs from the reference.",
                                                                     "{} of {} elements differ from the reference.",
                                                                     differing, grouped(differing), grouped(compared));
        } else if (had_errors) {
            marking_.grade = Grade::HasErrors;
            marking_.summary = tr("Nothing differs from the reference, but an error was found, so that may be luck.");
        } else if (!doubts_.empty()) {
            marking_.grade = Grade::Unsure;
            marking_.summary = sentences({doubts_.front().message, tr("Nothing else differs, so check this by hand.")});
            doubts_.front().message = marking_.summary;
            for (Finding& doubt : doubts_) add_finding(run_.findings, std::move(doubt));
        } else {
            marking_.grade = Grade::Solved;
            marking_.summary =
                sentences({compared == 0 ? ""
                                         : trn("The result agrees with the reference in {} element.",
                                               "The result agrees with the reference in all {} elements.", compared,
                                               grouped(compared)),
                           output_.compared_lines == 0 ? "" : tr("The output agrees with the reference.")});
        }
    }

    Trace& run_;
    const Trace& reference_;
    Marking& marking_;
    OutputDifference output_;
    std::string first_error_, idle_;
    std::vector<Finding> doubts_;
};

} // namespace

void mark_run(Trace& run, const Trace& reference, const Trace* again, std::optional<double> tolerance) {
    Marking& marking = run.marking.emplace(Marking{reference.request.sources.files.at(0).path, Grade::Unfinished});
    if (run.ending.kind != EndKind::Finished || !run.results) {
        marking.summary = run.ending.kind == EndKind::CouldNotStart
                              ? tr("The program could not start, so nothing was compared.")
                              : tr("The program did not finish, so nothing was compared.");
        return;
    }
    RunMarker(run, reference, marking).mark(again, tolerance);
    if (run.ending.exit_status != 0 && marking.grade != Grade::Differs) {
        marking.grade = Grade::HasErrors;
        marking.summary = tr("The program returned {}.", run.ending.exit_status);
    }
}

std::string_view name_of(Grade grade) {
    return std::array{"unmarked", "solved", "differs", "has-errors", "unsure", "unfinished", "bad-reference", "other"}
        .at(static_cast<std::size_t>(grade));
}

} // namespace gridlens
