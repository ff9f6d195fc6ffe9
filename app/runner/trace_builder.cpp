#include "app/runner/trace_builder.h"

#include "sim/text/words.h"
#include "sim/trace/format/validate.h"

#include <algorithm>

namespace gridlens::process {
namespace {

constexpr std::size_t most_notes = 200, most_findings = 10'000;

template <class Part>
void drop_invalid(std::vector<Part>& parts, const Trace& trace, std::string& problem) {
    std::erase_if(parts, [&](const Part& part) {
        try {
            validate(part, trace);
            return false;
        } catch (const BadData& error) {
            problem = error.what();
            return true;
        }
    });
}

/// Only what is new is taken, so that whatever was checked against the program still holds.
Program grown(Program program, const Program& larger) {
    const auto extend = [](auto& ours, const auto& theirs) {
        if (theirs.size() > ours.size()) ours.insert(ours.end(), theirs.begin() + ours.size(), theirs.end());
    };
    extend(program.files, larger.files);
    extend(program.kernels, larger.kernels);
    extend(program.sites, larger.sites);
    validate(program);
    return program;
}

} // namespace

void TraceBuilder::add(const Message& message) {
    switch (message.kind) {
    case MessageKind::DeviceName:
        trace_.device_name = message.as<std::string>();
        break;
    case MessageKind::Launch: {
        auto launch = message.as<Launch>();
        validate(launch, trace_.program);
        trace_.launches.push_back(std::move(launch));
        progress_.reset();
        break;
    }
    case MessageKind::Finding:
        if (trace_.findings.size() < most_findings) add_finding(trace_.findings, message.as<Finding>());
        break;
    case MessageKind::Step:
        trace_.timeline.push_back(message.as<TimelineStep>());
        break;
    case MessageKind::Note:
        add_note(message.as<std::string>());
        break;
    case MessageKind::Progress: {
        const auto progress = message.as<Progress>();
        validate(progress.waiting_at, trace_.program);
        const bool is_timely = progress.seconds >= 0 && progress.seconds < 1e9;
        if (!is_timely || progress.blocks_done > progress.blocks) throw BadData("a launch's progress is out of range");
        progress_ = progress;
        break;
    }
    case MessageKind::End:
        ending_ = message.as<Ending>();
        if (ending_->kind == EndKind::Running) throw BadData("an ending is no ending");
        break;
    case MessageKind::Results: {
        auto results = message.as<RunResults>();
        validate(results, trace_);
        trace_.results = std::move(results);
        break;
    }
    case MessageKind::GuestStarted:
        guest_ = message.as<pid_t>();
        break;
    case MessageKind::ProgramGrew:
        trace_.program = grown(trace_.program, message.as<Program>());
        break;
    default:
        throw BadData("a message is of an unknown kind");
    }
}

void TraceBuilder::add_note(std::string note) {
    if (trace_.notes.size() < most_notes && std::ranges::count(trace_.notes, note) == 0) {
        trace_.notes.push_back(std::move(note));
    }
}

Trace TraceBuilder::finish(Ending ending, std::string output) {
    // Findings and steps may come before their launch, which a crash or a Stop can then keep from coming.
    for (TimelineStep& step : trace_.timeline) {
        if (step.launch >= trace_.launches.size()) step.launch.reset();
    }
    for (Finding& finding : trace_.findings) {
        if (finding.launch < trace_.launches.size()) continue;
        finding.launch.reset();
        finding.threads.clear();
        finding.elements.clear();
    }
    std::string problem;
    drop_invalid(trace_.findings, trace_, problem);
    drop_invalid(trace_.timeline, trace_, problem);
    if (!problem.empty()) {
        ending = {.kind = EndKind::Crashed,
                  .message = tr("Part of the run's record is damaged and was left out: {}. Look for a write out of "
                                "bounds in host code; if there is none, please report this.",
                                problem)};
    }
    try {
        validate(ending.where, trace_.program);
    } catch (const BadData&) {
        ending.where = {};
    }
    trace_.ending = std::move(ending);
    trace_.output = std::move(output);
    return std::move(trace_);
}

} // namespace gridlens::process
