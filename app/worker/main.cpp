// gridlens-worker compiles the user's program, keeps the code, and forks a child for each run. The runner starts it.
#include "app/protocol/protocol.h"
#include "app/worker/architectures.h"
#include "app/worker/child.h"
#include "app/worker/program_cache.h"
#include "cuda/probe.h"
#include "sim/os/scratch_folder.h"
#include "sim/text/words.h"

#include <filesystem>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gridlens::process {
namespace {

Ending could_not_start(std::string_view cause) {
    return {.kind = EndKind::CouldNotStart,
            .message = tr("gridlens could not start the program: {}. If this happens again, please report it "
                          "with the file.",
                          cause)};
}

void answer_probe() {
    const gpu::GpuProbe probe = gpu::probe_cuda();
    std::vector<std::string> texts{probe.problem, probe.next_step, probe.driver, probe.libdevice,
                                   probe.built_with_toolkit ? "yes" : ""};
    texts.insert(texts.end(), probe.names.begin(), probe.names.end());
    send_message(worker_socket, MessageKind::Gpus, texts);
}

class Worker {
public:
    Worker() {
        // A child inherits this mask, so a Stop that comes before its handlers do is not lost.
        sigset_t signals;
        sigemptyset(&signals);
        for (const int number : {SIGCHLD, SIGPIPE, stop_signal, halt_signal}) sigaddset(&signals, number);
        sigprocmask(SIG_BLOCK, &signals, nullptr);
        sigemptyset(&signals);
        sigaddset(&signals, SIGCHLD);
        child_signals_ = Descriptor(signalfd(-1, &signals, SFD_CLOEXEC));
        void* page = mmap(nullptr, sizeof(LastWords), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (page == MAP_FAILED || !child_signals_) throw std::system_error(errno, std::generic_category());
        last_words_ = new (page) LastWords;
        prepare_for_crashes();
    }

    void serve() {
        std::string folder;
        while (true) {
            const std::optional<Message> message = reader_.next();
            if (!message) {
                if (reader_.fill(worker_socket) == MessageReader::Fill::Closed) return;
            } else if (message->kind == MessageKind::Folder) {
                folder = message->as<std::string>();
            } else if (message->kind == MessageKind::Run) {
                send_message(worker_socket, MessageKind::Exited, prepare_and_run(message->as<Request>(), folder));
            } else if (message->kind == MessageKind::Probe) {
                answer_probe();
                return;
            }
        }
    }

private:
    Ending prepare_and_run(const Request& request, const std::string& folder) {
        const std::vector<Descriptor> pipes = reader_.take_descriptors();
        if (pipes.size() != RunPipeCount) return could_not_start(tr("too many files are open"));
        Runnable* program = nullptr;
        const Sandbox* sandbox = nullptr;
        try {
            program = compile(request);
            if (request.limits.sandbox) sandbox = &sandboxes_.try_emplace(request.device, request.device).first->second;
        } catch (const std::exception& error) {
            cache_.forget();
            return could_not_start(error.what());
        }
        if (program != nullptr) return run(request, *program, sandbox, pipes, folder);
        return {.kind = EndKind::CouldNotStart, .message = tr("Nothing was run. Fix the first error, and try again.")};
    }

    Runnable* compile(const Request& request) {
        // Nothing watches the socket during a compile, which a bad file can make endless.
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        const Architecture architecture = architectures_.of(request);
        Runnable* program = cache_.find(request.sources, architecture);
        if (program == nullptr) {
            if (!send_message(worker_socket, MessageKind::Compiling)) return nullptr;
            program = &cache_.compile(request.sources, architecture);
        }
        const bool can_run = program->prepare(request);
        prctl(PR_SET_PDEATHSIG, 0);
        send_message(worker_socket, MessageKind::Compiled, program->program());
        if (!can_run) cache_.forget();
        return can_run ? program : nullptr;
    }

    Ending run(const Request& request, Runnable& program, const Sandbox* sandbox, std::span<const Descriptor> pipes,
               const std::string& folder) {
        const ScratchFolder scratch;
        send_message(worker_socket, MessageKind::Scratch, scratch.path());
        *last_words_ = {};
        const ChildPlan plan{request, program, sandbox, pipes, folder, scratch.path(), getpid(), *last_words_};
        const pid_t child = fork();
        if (child < 0) return could_not_start(std::strerror(errno));
        if (child == 0) run_child(plan);
        setpgid(child, child);
        send_message(worker_socket, MessageKind::Started, child);

        watch(child);
        kill(-child, SIGKILL); // With the sandbox lifted, it may have started others.
        kill(child, SIGKILL);
        int status = 0;
        waitpid(child, &status, 0);
        return explain_exit(status, *last_words_);
    }

    /// Returns when the child has ended, or should. It is not reaped, so its pid cannot yet be another's.
    void watch(pid_t child) {
        while (true) {
            while (const std::optional<Message> message = reader_.next()) {
                const auto how = message->as<Interruption>();
                if (how == Interruption::Kill) return;
                kill(child, how == Interruption::Stop ? stop_signal : halt_signal);
            }
            std::array<pollfd, 2> sources{{{worker_socket, POLLIN, 0}, {child_signals_.get(), POLLIN, 0}}};
            poll(sources.data(), sources.size(), -1);
            if (sources[0].revents != 0 && reader_.fill(worker_socket) == MessageReader::Fill::Closed) return;
            if (sources[1].revents != 0 && has_ended(child)) return;
        }
    }

    bool has_ended(pid_t child) const {
        signalfd_siginfo signal{};
        siginfo_t state{};
        return read(child_signals_.get(), &signal, sizeof signal) > 0 &&
               waitid(P_PID, child, &state, WEXITED | WNOHANG | WNOWAIT) == 0 && state.si_pid == child;
    }

    MessageReader reader_;
    Architectures architectures_;
    ProgramCache cache_;
    std::map<DeviceKind, Sandbox> sandboxes_;
    Descriptor child_signals_;
    LastWords* last_words_ = nullptr;
};

} // namespace
} // namespace gridlens::process

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): see run_child.
    using namespace gridlens;
    using namespace gridlens::process;
    int type = 0;
    socklen_t size = sizeof type;
    if (getsockopt(worker_socket, SOL_SOCKET, SO_TYPE, &type, &size) != 0) {
        std::fputs("gridlens-worker is a part of gridlens, which starts it. Run gridlens instead.\n", stderr);
        return 2;
    }
    close_descriptors_above(worker_socket);
    if (argc > 1 && argv[1] != std::string_view(english)) choose_language(argv[1]);
    Worker worker;
    worker.serve();
    _exit(0); // Freeing the compiler's memory would only keep the runner waiting.
}
