#include "sim/describe/reference.h"

#include "sim/describe/mark_run.h"
#include "sim/describe/result_output.h"
#include "sim/describe/result_pairs.h"
#include "sim/text/tokens.h"
#include "sim/text/words.h"

#include <algorithm>

namespace gridlens {
namespace {

Request reference_request(const std::string& path, const Request& own) {
    Request request{.sources = own.sources,
                    .device = own.device,
                    .device_number = own.device_number,
                    .checks = own.checks,
                    .keeps_results = true,
                    .gpu_model = own.gpu_model,
                    .bare = own.bare,
                    .program_arguments = own.program_arguments,
                    .limits = own.limits};
    request.sources.files.at(0) = {path};
    return request;
}

/// Two runs within one second would agree, so this is told from the source.
bool is_seeded_by_clock(const Program& program) {
    for (const SourceFile& file : program.files) {
        bool is_seeding = false;
        for (const SourceToken& token : cpp_code_tokens(file.text)) {
            const std::string_view word = token.text;
            if (word == "random_device" || (is_seeding && (word == "time" || word == "clock"))) return true;
            is_seeding = (is_seeding && word != ";") || word == "srand" || word == "srand48" || word == "srandom";
        }
    }
    return false;
}

std::string placed(const Trace& trace, Location where, const std::string& message) {
    if (where.line == 0) return message;
    return fmt::format("{}:{}: {}", trace.program.files.at(where.file).path, where.line, message);
}

/// Empty for a run that ended well.
std::string failure_of(const Trace& trace) {
    const std::vector<Diagnostic>& diagnostics = trace.program.diagnostics;
    const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    if (error != diagnostics.end()) return placed(trace, error->where, error->message);
    const auto finding = std::ranges::find(trace.findings, Severity::Error, &Finding::severity);
    if (finding != trace.findings.end()) return placed(trace, finding->where, finding->message);
    if (trace.ending.kind == EndKind::Finished && trace.ending.exit_status != 0)
        return tr("The program returned {}.", trace.ending.exit_status);
    if (trace.ending.kind == EndKind::Finished && trace.results) return "";
    return placed(trace, trace.ending.where,
                  trace.ending.message.empty() ? tr("The run did not finish") : trace.ending.message);
}

} // namespace

Reference::Reference(const std::string& path, const Request& own, std::optional<double> tolerance)
    : path_(path), tolerance_(tolerance), asked_(reference_request(path, own)), request_(asked_) {}

bool Reference::serves(const Request& own) const {
    return reference_request(path_, own) == asked_;
}

void Reference::take(std::shared_ptr<const Trace> trace) {
    // The other files may be a harness that both share, or the program's own.
    if (trace->ending.kind == EndKind::CouldNotStart && request_.sources.files.size() > 1) {
        request_.sources.files.resize(1);
        return;
    }
    (first_ ? again_ : first_) = std::move(trace);
    const std::string cause = find_problem();
    // A second run shows which of the printed numbers are times.
    is_done_ = !cause.empty() || again_ || !reads_a_clock(first_->program);
    if (!cause.empty()) // TRANSLATORS: A file's path; then the reason, as a sentence.
        problem_ = tr("The reference {} cannot be used, so nothing was marked. {}", path_, cause);
}

std::string Reference::find_problem() const {
    if (std::string failure = failure_of(again_ ? *again_ : *first_); !failure.empty()) return failure;
    const RunResults& results = *first_->results;
    if (results.standard_output.find_first_not_of(" \t\r\n") == std::string::npos &&
        std::ranges::none_of(results.arrays, &ResultArray::is_computed))
        return tr("It prints nothing, and its kernels write nothing.");
    const auto changes = [](const ResultPair& pair) { return !pair.is_optional && pair.difference.differing > 0; };
    if (is_seeded_by_clock(first_->program) ||
        (again_ && std::ranges::any_of(pair_results(*first_, *again_, tolerance_), changes)))
        return tr("Its data change from run to run. Give its random numbers a fixed seed.");
    return "";
}

bool Reference::is_bare() const {
    return (!first_->program.has_main || !first_->request.bare.kernel.empty()) && !first_->launches.empty();
}

Request Reference::request_for(Request own, std::string_view own_text) const {
    if (run() == nullptr || !is_bare()) return own;
    const Launch& launch = first_->launches.front();
    const Kernel& kernel = first_->program.kernels.at(launch.kernel);
    BareLaunch& bare = own.bare;
    // Under a what-if, the data follow the arguments as they always do.
    const bool is_as_asked = bare == asked_.bare;
    if (is_as_asked) bare.arguments.clear();
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const Parameter& parameter = kernel.parameters[index];
        bare.reference_parameters.push_back({parameter.name, parameter.is_pointer});
        if (is_as_asked) bare.arguments.push_back({parameter.name, launch.arguments[index].spec});
    }
    if (bare.kernel.empty()) bare.kernel = kernel.name;
    // Each kernel gets a launch that suits it, but one block would excuse a kernel that forgets the others.
    const std::vector<SourceToken> code = cpp_code_tokens(own_text);
    if (is_as_asked && !code.empty() && std::ranges::count(code, "blockIdx", &SourceToken::text) == 0) {
        bare.grid = launch.grid;
        bare.block = launch.block;
    }
    return own;
}

void Reference::mark(Trace& trace) const {
    if (problem_.empty()) {
        mark_run(trace, *first_, again_.get(), tolerance_);
    } else {
        trace.marking = {path_, Grade::BadReference, problem_};
    }
    trace.results.reset();
    trace.request.keeps_results = false;
}

Marking unmarked_what_if(const std::string& reference) {
    return {
        reference, Grade::Unmarked,
        tr("A what-if does not count, and nor does a run with fewer checks. Only the source as it stands is marked.")};
}

Trace without_code(const Trace& reference) {
    Trace shown{.request = {.device = reference.request.device},
                .program = {.kernels = reference.program.kernels},
                .device_name = reference.device_name,
                .launches = reference.launches,
                .ending = reference.ending};
    for (Kernel& kernel : shown.program.kernels) kernel.where = {};
    for (const Site& site : reference.program.sites)
        shown.program.sites.push_back({.kind = site.kind, .scalar = site.scalar, .size = site.size});
    for (Launch& launch : shown.launches) {
        launch.where = {};
        launch.guards.clear();
        launch.lines.clear();
        for (BlockStory& story : launch.stories) {
            story.lines_run.clear();
            std::erase_if(story.events, [&](const Event& event) {
                const SiteKind kind = shown.program.sites.at(event.site).kind;
                return kind == SiteKind::Compare || kind == SiteKind::Assign;
            });
        }
    }
    return shown;
}

} // namespace gridlens
