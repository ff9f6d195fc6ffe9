#include "app/worker/guest_process.h"

#include "app/stand_in/calls.h"
#include "app/worker/child.h"
#include "sim/os/command_output.h"
#include "sim/text/text_file.h"
#include "sim/text/words.h"

#include <cstring>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gridlens::process {
namespace {

/// The end to read from, then the end to write to. Both are past the numbers that the guest will have them under.
std::pair<Descriptor, Descriptor> guest_pipe() {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category());
    const Descriptor from(ends[0]), to(ends[1]);
    return {Descriptor(fcntl(from.get(), F_DUPFD, guest_reply_pipe + 1)),
            Descriptor(fcntl(to.get(), F_DUPFD, guest_reply_pipe + 1))};
}

} // namespace

GuestProcess::GuestProcess(const GuestBuild& build, const Request& request, const std::string& scratch_folder) {
    namespace fs = std::filesystem;
    const fs::path file = fs::path(scratch_folder) / "program";
    save_file(file, build.file);
    fs::permissions(file, fs::perms::owner_all);
    std::vector<std::string> words = build.command, settings = build.settings;
    words.push_back(file);
    if (!build.command.empty()) words.push_back(request.sources.files.front().path);
    words.insert(words.end(), request.program_arguments.begin(), request.program_arguments.end());
    // A program that asks for the driver by this name must not find the real one.
    const fs::path aliases = fs::path(scratch_folder) / "driver";
    fs::create_directory(aliases);
    fs::create_symlink(stand_in_folder() / "libcuda.so.1", aliases / "libcuda.so");
    const char* libraries = std::getenv("LD_LIBRARY_PATH");
    settings.push_back("LD_LIBRARY_PATH=" + stand_in_folder().string() + ":" + aliases.string() +
                       (libraries != nullptr && *libraries != '\0' ? std::string(":") + libraries : ""));
    const ExecPlan plan(words, settings);
    std::optional<Sandbox> sandbox;
    if (request.limits.sandbox) sandbox.emplace(DeviceKind::Cpu, words.front());

    auto [our_calls, their_calls] = guest_pipe();
    auto [their_replies, our_replies] = guest_pipe();
    id = fork();
    if (id < 0) throw std::system_error(errno, std::generic_category());
    if (id != 0) {
        calls = std::move(our_calls);
        replies = std::move(our_replies);
        return;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(their_calls.get(), guest_call_pipe);
    dup2(their_replies.get(), guest_reply_pipe);
    close_descriptors_above(guest_reply_pipe);
    std::string cause;
    try {
        if (sandbox) sandbox->enter(scratch_folder);
        plan.exec();
        cause = std::strerror(errno);
    } catch (const std::exception& error) {
        cause = error.what();
    }
    std::fputs(
        (tr("gridlens could not start {}: {}. If you trust the program, try --no-sandbox.", words.front(), cause) +
         "\n")
            .c_str(),
        stderr);
    _exit(CommandOutput::not_found);
}

Ending GuestProcess::ending() const {
    int status = 0;
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) continue;
    if (WIFEXITED(status)) return {.kind = EndKind::Finished, .exit_status = WEXITSTATUS(status)};
    const int signal = WTERMSIG(status);
    const bool is_bad_address = signal == SIGSEGV || signal == SIGBUS;
    return {
        .kind = EndKind::Crashed,
        .message = sentences(
            {tr("The program's host code crashed ({}). Look at what it printed last.", strsignal(signal)),
             is_bad_address ? tr("Host code cannot read or write a device buffer; copy it to the host first.") : ""})};
}

} // namespace gridlens::process
