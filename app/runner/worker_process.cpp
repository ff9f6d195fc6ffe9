#include "app/runner/worker_process.h"

#include "sim/os/resources.h"
#include "sim/text/language.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gridlens::process {
namespace {

/// Gives 0, or the number of the error.
int spawn(pid_t& pid, std::string program, std::string language, int socket) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, worker_socket);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (fcntl(STDERR_FILENO, F_GETFD) != 0) posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);

    // In a session of its own, Ctrl-C reaches only the app, and the program can still read the terminal.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);

    std::array<char*, 3> arguments{program.data(), language.data(), nullptr};
    const int error = posix_spawn(&pid, program.c_str(), &files, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

std::vector<std::filesystem::file_time_type> save_times_of(const Sources& sources) {
    std::vector<std::filesystem::file_time_type> times;
    times.reserve(sources.files.size());
    std::error_code missing;
    for (const SourceInput& file : sources.files) times.push_back(std::filesystem::last_write_time(file.path, missing));
    return times;
}

} // namespace

std::filesystem::path WorkerProcess::path() {
    return program_folder() / "gridlens-worker";
}

WorkerProcess::WorkerProcess() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
    socket_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    // A dup2 onto itself would leave it to be closed on exec.
    const Descriptor copy(fcntl(theirs.get(), F_DUPFD_CLOEXEC, worker_socket + 1));
    if (const int error = spawn(pid_, path(), language_, copy.get()))
        throw std::system_error(error, std::generic_category());
}

void WorkerProcess::start(const Request& request, const std::string& folder, std::span<const int> pipes) {
    is_busy_ = true;
    start_ = Clock::now();
    sources_ = request.sources;
    save_times_ = save_times_of(sources_);
    send_message(socket_.get(), MessageKind::Folder, folder);
    send_message(socket_.get(), MessageKind::Run, request, pipes);
}

bool WorkerProcess::works_on(const Sources& sources) const {
    return sources == sources_ && save_times_of(sources) == save_times_;
}

std::optional<Message> WorkerProcess::next() {
    const std::optional<Message> message = reader_.next();
    if (!message) return message;
    is_compiling_ = message->kind == MessageKind::Compiling;
    if (message->kind == MessageKind::Scratch) scratch_folder_ = message->as<std::string>();
    if (message->kind == MessageKind::Started) child_ = message->as<pid_t>();
    if (message->kind == MessageKind::Exited) {
        is_busy_ = false;
        child_ = 0;
        scratch_folder_.clear();
    }
    return message;
}

int WorkerProcess::end() {
    if (pid_ == 0) return 0;
    // Given the chance, the worker reaps its child, so that nothing is left once this returns.
    constexpr int patience_ms = 5000;
    shutdown(socket_.get(), SHUT_WR);
    pollfd readable{socket_.get(), POLLIN, 0};
    while (is_busy_ && !is_compiling_ && poll(&readable, 1, patience_ms) > 0 && receive()) {
        while (next()) continue;
    }
    kill(pid_, SIGKILL);
    int status = 0;
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
    pid_ = 0;
    std::error_code ignored;
    std::filesystem::remove_all(scratch_folder_, ignored);
    return status;
}

} // namespace gridlens::process
