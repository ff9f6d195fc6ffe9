#include "sim/os/command_output.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <fcntl.h>
#include <string_view>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace gridlens {

ExecPlan::ExecPlan(std::vector<std::string> words, std::vector<std::string> settings)
    : words_(std::move(words)), settings_(std::move(settings)) {
    for (std::string& word : words_) arguments_.push_back(word.data());
    for (std::string& setting : settings_) environment_.push_back(setting.data());
    for (char** inherited = environ; *inherited != nullptr; ++inherited) {
        const std::string_view entry = *inherited, name = entry.substr(0, entry.find('=') + 1);
        if (std::ranges::none_of(settings_, [&](const std::string& setting) { return setting.starts_with(name); }))
            environment_.push_back(*inherited);
    }
    arguments_.push_back(nullptr);
    environment_.push_back(nullptr);
}

void ExecPlan::exec() const {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    execvpe(arguments_.front(), arguments_.data(), environment_.data());
}

StartedCommand::StartedCommand(std::vector<std::string> words, std::vector<std::string> settings) {
    const ExecPlan plan(std::move(words), std::move(settings));
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
    output_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    process_ = fork();
    if (process_ < 0) throw std::system_error(errno, std::generic_category());
    if (process_ != 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(theirs.get(), STDOUT_FILENO);
    dup2(theirs.get(), STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    plan.exec();
    _exit(CommandOutput::not_found);
}

StartedCommand::~StartedCommand() {
    if (process_ == 0) return;
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
}

CommandOutput StartedCommand::finish() {
    CommandOutput output;
    std::array<char, 4096> piece{};
    for (ssize_t size = 0; (size = read(output_.get(), piece.data(), piece.size())) != 0;) {
        if (size < 0 && errno != EINTR) break;
        if (size > 0) output.text.append(piece.data(), size);
    }
    int status = 0;
    waitpid(std::exchange(process_, 0), &status, 0);
    output.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    return output;
}

} // namespace gridlens
