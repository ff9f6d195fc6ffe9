#include "tests/support/command.h"

#include "sim/os/resources.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <thread>

namespace gridlens::testing {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void become(Words command, const CommandOptions& options, const TempFolder& files) {
    setpgid(0, 0);
    dup2(open((files / "in").c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(open((files / "out").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDOUT_FILENO);
    dup2(open((files / "err").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDERR_FILENO);
    Words environment = options.environment;
    for (std::string& setting : environment) putenv(setting.data()); // With no "=", glibc removes the variable.
    std::vector<char*> argv;
    for (std::string& word : command) argv.push_back(word.data());
    argv.push_back(nullptr);
    if (chdir(options.folder.empty() ? (files / "work").c_str() : options.folder.c_str()) == 0) {
        execvp(argv[0], argv.data());
    }
    std::perror(argv[0]);
    _exit(127);
}

int wait_for(pid_t child, const CommandOptions& options, const TempFolder& files) {
    const auto deadline = std::chrono::steady_clock::now() + options.patience;
    bool will_interrupt = !options.interrupt_when.empty();
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (std::chrono::steady_clock::now() > deadline) {
            kill(-child, SIGKILL);
            waitpid(child, &status, 0);
            throw std::runtime_error("the command did not end in time. It said: " + read_file(files / "err"));
        }
        if (will_interrupt && contains(read_file(files / "out"), options.interrupt_when)) {
            kill(-child, SIGINT);
            will_interrupt = false;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(3));
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/// Empty if a kernel runs on the GPU.
std::string gpu_problem() {
    for (const std::string& line : split(run_gridlens({"doctor"}).out, '\n')) {
        if (line.starts_with("missing") && contains(line, "  GPU  ")) return line;
    }
    return {};
}

} // namespace

TempFolder::TempFolder() {
    std::string name = fs::temp_directory_path() / "gridlens-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path_ = name;
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string TempFolder::write(const std::string& name, std::string_view text) const {
    const fs::path file = path_ / name;
    fs::create_directories(file.parent_path());
    if (!(std::ofstream(file, std::ios::binary) << text << std::flush))
        throw std::runtime_error("cannot write " + name);
    return file;
}

CommandResult run_program(const Words& command, const CommandOptions& options) {
    const TempFolder files;
    files.write("in", options.input);
    const std::string out = files.write("out", ""), err = files.write("err", "");
    fs::create_directory(files / "work");
    const pid_t child = fork();
    if (child < 0) throw std::runtime_error("cannot start " + command.front());
    if (child == 0) become(command, options, files);
    const int exit_code = wait_for(child, options, files);
    return {exit_code, read_file(out), read_file(err)};
}

CommandResult run_gridlens(Words arguments, const CommandOptions& options) {
    arguments.insert(arguments.begin(), program_folder() / "gridlens");
    return run_program(arguments, options);
}

std::string read_file(const fs::path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path.string());
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

Words split(const std::string& text, char separator) {
    Words words;
    std::istringstream stream(text);
    for (std::string word; std::getline(stream, word, separator);) words.push_back(word);
    return words;
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

fs::path cases_folder() {
    return resource_folder() / "cases";
}

bool skip_without_gpu() {
    static const std::string problem = gpu_problem();
    if (problem.empty()) return false;
    if (std::getenv("GRIDLENS_REQUIRE_GPU") != nullptr) throw std::runtime_error(problem);
    std::printf("SKIPPED: %s\n", problem.c_str());
    return true;
}

} // namespace gridlens::testing
