// A running gridlens-worker, and what it is doing.
#pragma once

#include "app/protocol/protocol.h"
#include "sim/text/language.h"

#include <chrono>
#include <filesystem>

namespace gridlens::process {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point time) {
    return std::chrono::duration<double>(Clock::now() - time).count();
}

/// Use it on one thread that outlives it, with SIGPIPE blocked: the worker dies with that thread.
class WorkerProcess {
public:
    /// Throws std::system_error.
    WorkerProcess();
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess() { end(); }

    static std::filesystem::path path();

    void start(const Request& request, const std::string& folder, std::span<const int> pipes);
    void interrupt(Interruption how) const { send_message(socket_.get(), MessageKind::Interrupt, how); }

    int socket() const { return socket_.get(); }
    /// Reads from the socket, which must be ready. False if the worker has died.
    bool receive() { return reader_.fill(socket_.get()) != MessageReader::Fill::Closed; }
    std::optional<Message> next();
    /// Ends the worker and its child, and gives its status as waitpid does.
    int end();

    bool is_busy() const { return is_busy_; }
    /// Busy, with no child yet.
    bool is_preparing() const { return is_busy_ && child_ == 0; }
    bool is_compiling() const { return is_compiling_; }
    /// Whether it was last started on these sources, and their files have not been saved since.
    bool works_on(const Sources& sources) const;
    double seconds_busy() const { return seconds_since(start_); }
    /// That of its findings, and of what it says about the code that it keeps.
    const std::string& language() const { return language_; }
    pid_t pid() const { return pid_; }
    pid_t child() const { return child_; }

private:
    std::string language_ = current_language();
    Descriptor socket_;
    MessageReader reader_;
    pid_t pid_ = 0, child_ = 0;
    bool is_busy_ = false, is_compiling_ = false;
    Clock::time_point start_;
    Sources sources_;
    std::vector<std::filesystem::file_time_type> save_times_;
    std::string scratch_folder_;
};

} // namespace gridlens::process
