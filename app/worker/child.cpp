#include "app/worker/child.h"

#include "app/protocol/protocol.h"
#include "app/worker/refusals.h"
#include "sim/text/words.h"

#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <filesystem>
#include <mutex>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace gridlens::process {
namespace {

constexpr int trace_pipe = TracePipe;

class PipeSink : public TraceSink {
public:
    void set_device_name(std::string name) override { send(MessageKind::DeviceName, name); }
    void add_launch(Launch launch) override { send(MessageKind::Launch, launch); }
    void add_finding(Finding finding) override { send(MessageKind::Finding, finding); }
    void add_step(TimelineStep step) override { send(MessageKind::Step, step); }
    void add_note(std::string note) override { send(MessageKind::Note, note); }
    void set_results(RunResults results) override { send(MessageKind::Results, results); }
    void report(const Progress& progress) { send(MessageKind::Progress, progress); }

    [[noreturn]] void end(Ending ending) override {
        flush_output();
        send(MessageKind::End, ending);
        _exit(0);
    }

private:
    template <class T>
    void send(MessageKind kind, const T& value) {
        // With the sandbox lifted, the program's own children come through here too.
        if (getpid() != owner_) return;
        const std::lock_guard lock(mutex_);
        if (!send_message(trace_pipe, kind, value)) _exit(1);
    }

    std::mutex mutex_;
    pid_t owner_ = getpid();
};

void connect_streams(std::span<const Descriptor> pipes) {
    for (int number = 0; number < RunPipeCount; ++number) dup2(pipes[number].get(), number);
    close_descriptors_above(trace_pipe);
    fcntl(trace_pipe, F_SETFD, FD_CLOEXEC);
    // As on a terminal: a crash loses no whole line, and a prompt appears before its answer is read.
    setvbuf(stdout, nullptr, _IOLBF, 0);
    setvbuf(stdin, nullptr, _IOLBF, 0);
}

void lower_limit(decltype(RLIMIT_CORE) resource, rlim_t value) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_max);
    setrlimit(resource, &limit);
}

/// The runner enforces the limits. These hold even while it is suspended, or memory runs out between its looks.
void set_backstops(const Limits& limits) {
    const double every_core = (limits.seconds + 60) * static_cast<double>(sysconf(_SC_NPROCESSORS_CONF));
    lower_limit(RLIMIT_CPU, static_cast<rlim_t>(std::min(every_core, 1e9)));
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_FSIZE, most_file_bytes);
    const Descriptor first_to_go(open("/proc/self/oom_score_adj", O_WRONLY));
    write_all(first_to_go.get(), "1000", 4);
}

void set_up(const ChildPlan& plan, TraceSink& sink) {
    if (!plan.folder.empty()) std::filesystem::current_path(plan.folder);
    if (!plan.scratch_folder.empty()) setenv("TMPDIR", plan.scratch_folder.c_str(), 1);
    set_backstops(plan.request.limits);
    plan.program.start_processes(plan.request, plan.scratch_folder);
    if (plan.sandbox == nullptr) return;
    plan.sandbox->enter(plan.scratch_folder);
    note_refusals(sink);
}

} // namespace

void close_descriptors_above(int last_kept) {
    std::vector<int> numbers;
    std::error_code no_proc;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", no_proc)) {
        numbers.push_back(std::stoi(entry.path().filename()));
    }
    for (const int number : numbers) {
        if (number > last_kept) close(number);
    }
}

void run_child(const ChildPlan& plan) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != plan.worker) _exit(1);
    connect_streams(plan.pipes);

    PipeSink sink;
    RunControl control;
    control.report = [&sink](const Progress& progress) { sink.report(progress); };
    catch_signals(plan.program, control, plan.last_words);
    try {
        set_up(plan, sink);
    } catch (const std::exception& error) {
        sink.end({.kind = EndKind::CouldNotStart,
                  .message = tr("The program's process could not be set up: {}. If you trust the program, "
                                "try --no-sandbox.",
                                error.what())});
    }
    const int status = plan.program.run(plan.request, sink, control);
    sink.end({.kind = EndKind::Finished, .exit_status = status});
}

} // namespace gridlens::process
