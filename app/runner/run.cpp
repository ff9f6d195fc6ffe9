#include "app/runner/run.h"

#include "app/runner/limits.h"

#include <algorithm>
#include <array>
#include <fcntl.h>

namespace gridlens::process {
namespace {

constexpr int trace_pipe_bytes = 1 << 20;

std::uint64_t trace_limit(const Limits& limits) {
    return std::clamp<std::uint64_t>(limits.memory_bytes / 8, 256 << 20, std::uint64_t{2} << 30);
}

/// A window's own folder is an accident of how it was opened, and is often the home folder.
std::string folder_of(const Sources& sources) {
    std::error_code missing;
    const std::filesystem::path folder =
        sources.files.empty() ? "" : std::filesystem::path(sources.files.front().path).parent_path();
    return std::filesystem::is_directory(folder, missing) ? folder : "";
}

} // namespace

Run::Run(Request request, const RunnerOptions& options)
    : builder_(std::move(request)), limits_(with_defaults(builder_.trace().request.limits)),
      folder_(options.use_terminal || !options.folder.empty() ? options.folder
                                                              : folder_of(builder_.trace().request.sources)),
      streams_(options, builder_.trace().request.keeps_results) {
    fcntl(trace_pipe_.ours.get(), F_SETPIPE_SZ, trace_pipe_bytes);
}

void Run::start(WorkerProcess& worker) {
    worker_ = &worker;
    const std::array<Descriptor, RunPipeCount> theirs{std::move(streams_.input.theirs),
                                                      std::move(streams_.output.theirs),
                                                      std::move(streams_.error.theirs), std::move(trace_pipe_.theirs)};
    std::array<int, RunPipeCount> numbers{};
    std::ranges::transform(theirs, numbers.begin(), &Descriptor::get);
    Request complete = request();
    complete.limits = limits_;
    worker.start(complete, folder_, numbers);
}

void Run::on_worker_message(const Message& message) {
    if (message.kind == MessageKind::Compiled) builder_.set_program(message.as<Program>());
    if (message.kind == MessageKind::Exited) end(message.as<Ending>());
    if (message.kind == MessageKind::Started) {
        child_ = message.as<pid_t>();
        phase_start_ = last_check_ = Clock::now();
    }
}

void Run::add_sources(std::vector<pollfd>& sources) const {
    if (child_ == 0) return;
    for (const Pipe* pipe : {&streams_.output, &streams_.error, &trace_pipe_}) {
        sources.push_back({pipe->ours.get(), POLLIN, 0});
    }
    if (streams_.has_unsent_input()) sources.push_back({streams_.input.ours.get(), POLLOUT, 0});
}

void Run::pump() {
    if (child_ == 0 || has_ended()) return;
    streams_.pump();
    read_trace();
    if (streams_.write_error() != 0) interrupt(output_failed(streams_.write_error()), Interruption::Kill);
    if (streams_.log().size() > limits_.output_bytes)
        interrupt(too_much_output(limits_.output_bytes), Interruption::Halt);
    // The trace need not wait for the kernel to take the process apart.
    if (builder_.ending()) end(*builder_.ending());
}

bool Run::read_trace() {
    if (!trace_pipe_.ours) return false;
    const MessageReader::Fill result = reader_.fill(trace_pipe_.ours.get());
    if (result == MessageReader::Fill::Closed) trace_pipe_.ours = {};
    if (result != MessageReader::Fill::More) return false;
    const auto give_up = [this](Ending reason) {
        interrupt(std::move(reason), Interruption::Kill);
        trace_pipe_.ours = {};
    };
    try {
        while (const std::optional<Message> message = reader_.next()) {
            trace_bytes_ += message->body.size();
            builder_.add(*message);
        }
        if (reader_.awaited() >> 40 != 0) throw BadData("a message has an impossible size");
        if (trace_bytes_ + reader_.awaited() > trace_limit(limits_)) {
            give_up(too_large_trace(trace_limit(limits_), builder_.trace().launches.size()));
        }
    } catch (const BadData& error) {
        give_up(damaged_record(error.what()));
    }
    return true;
}

Activity Run::activity() const {
    const pid_t host = builder_.guest() != 0 ? builder_.guest() : child_;
    return {host != 0 ? waits_for(host) : Wait::None, builder_.progress(), builder_.trace().launches.size()};
}

void Run::check_limits() {
    if (child_ == 0 || has_ended()) return;
    const Activity now = activity();
    waits_for_input_ = now.wait == Wait::Input;
    // A long gap means that the app or the machine was suspended.
    const double waited = streams_.seconds_blocked() - std::exchange(seconds_blocked_, streams_.seconds_blocked());
    const double passed = std::clamp(seconds_since(std::exchange(last_check_, Clock::now())) - waited, 0.0, 5.0);
    if (!waits_for_input_ || !streams_.is_interactive()) seconds_used_ += passed;

    if (!inherited_memory_) inherited_memory_ = memory_in_use(worker_->pid());
    const std::uint64_t memory = memory_in_use(child_) + (builder_.guest() != 0 ? memory_in_use(builder_.guest()) : 0);
    if (memory > *inherited_memory_ && memory - *inherited_memory_ > limits_.memory_bytes) {
        interrupt(out_of_memory(limits_.memory_bytes), Interruption::Halt);
    }

    constexpr double seconds_to_judge = 2, hopeless_factor = 100;
    if (seconds_used_ > limits_.seconds) {
        interrupt(out_of_time(limits_.seconds, now), Interruption::Stop);
    } else if (now.launch && now.launch->seconds > seconds_to_judge &&
               seconds_left(*now.launch) > hopeless_factor * limits_.seconds) {
        interrupt(hopeless_launch(limits_.seconds, *now.launch), Interruption::Stop);
    }
    if (reason_) escalate();
}

void Run::stop() {
    const Activity now = activity();
    if (child_ == 0) return end(stopped_by_user(now));
    interrupt(stopped_by_user(now), Interruption::Stop);
}

void Run::interrupt(Ending reason, Interruption how) {
    if (reason_ && how <= interruption_) return;
    if (!reason_) reason_ = std::move(reason);
    interruption_ = how;
    interrupted_at_ = Clock::now();
    worker_->interrupt(how);
}

void Run::escalate() {
    // A long launch may need a while to sum up and send what it has.
    const double handing_in = reader_.awaited() != 0 ? 60 : builder_.progress() ? 10 : 1;
    if (seconds_since(interrupted_at_) < (interruption_ == Interruption::Stop ? handing_in : 0.5)) return;
    interrupt({}, interruption_ == Interruption::Stop ? Interruption::Halt : Interruption::Kill);
}

void Run::end(Ending ending) {
    if (has_ended()) return;
    if (child_ != 0) {
        // Bounded, because a process that escaped a lifted sandbox could write on for ever.
        constexpr int most_reads = 64;
        for (int i = 0; i < most_reads && read_trace(); ++i) continue;
        for (int i = 0; i < most_reads && streams_.pump(); ++i) continue;
    }
    if (streams_.write_error() != 0 && !reason_) reason_ = output_failed(streams_.write_error());
    ending_ = builder_.ending().value_or(std::move(ending));
    if (!reason_) return;
    if (reason_->where.line == 0) reason_->where = ending_->where;
    ending_ = reason_;
}

/// A quick run is never copied, and a long one spends at most a twentieth of its time on it.
void Run::copy_launches_so_far() {
    constexpr double least_interval = 0.5, time_share = 0.05;
    constexpr std::uint64_t most_bytes = 128 << 20;
    const std::size_t launches = builder_.trace().launches.size();
    if (launches == (so_far_ ? so_far_->launches.size() : 0) || (so_far_ && trace_bytes_ > most_bytes)) return;
    const double waited = seconds_since(so_far_ ? copied_at_ : phase_start_);
    if (!waits_for_input_ && waited < std::max(least_interval, copy_seconds_ / time_share)) return;
    copied_at_ = Clock::now();
    so_far_ = std::make_shared<const Trace>(TraceBuilder(builder_).finish({}, streams_.log().last_part()));
    copy_seconds_ = seconds_since(copied_at_);
}

RunStatus Run::status() const {
    RunStatus status{.phase = child_ != 0 ? Phase::Running : Phase::Compiling,
                     .seconds = seconds_since(phase_start_),
                     .launch = static_cast<std::uint32_t>(builder_.trace().launches.size()),
                     .waits_for_input = waits_for_input_,
                     .output = streams_.log().last_part(),
                     .so_far = so_far_};
    if (const std::optional<Progress>& progress = builder_.progress()) {
        status.blocks_done = progress->blocks_done;
        status.blocks = progress->blocks;
        status.seconds_left = seconds_left(*progress);
    }
    return status;
}

Trace Run::take_trace() {
    Trace trace = builder_.finish(std::move(*ending_), streams_.log().text());
    if (trace.results) trace.results->standard_output = streams_.take_standard_output();
    return trace;
}

} // namespace gridlens::process
