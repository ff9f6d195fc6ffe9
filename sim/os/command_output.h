// Runs another program, and collects what it prints.
#pragma once

#include "sim/os/descriptor.h"

#include <string>
#include <sys/types.h>
#include <vector>

namespace gridlens {

struct CommandOutput {
    static constexpr int not_found = 127;
    int status = 0;   ///< 128 + N after signal N.
    std::string text; ///< Standard output and error together.
};

/// The program is looked for on the PATH. It ends if this thread does.
class StartedCommand {
public:
    /// `settings` are "NAME=VALUE", on top of this process's environment. Throws std::system_error.
    explicit StartedCommand(std::vector<std::string> words, std::vector<std::string> settings = {});
    StartedCommand(const StartedCommand&) = delete;
    StartedCommand& operator=(const StartedCommand&) = delete;
    ~StartedCommand();

    /// Call it once.
    CommandOutput finish();

private:
    pid_t process_ = 0;
    Descriptor output_;
};

/// For a process that has just been forked: replaces it, with no signal blocked. Returns only on failure.
class ExecPlan {
public:
    ExecPlan(std::vector<std::string> words, std::vector<std::string> settings);
    void exec() const;

private:
    std::vector<std::string> words_, settings_;
    std::vector<char*> arguments_, environment_;
};

} // namespace gridlens
