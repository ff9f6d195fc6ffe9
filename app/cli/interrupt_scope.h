// Lets Ctrl-C stop a run, and not gridlens with it.
#pragma once

#include <array>
#include <atomic>
#include <csignal>

namespace gridlens::command {

/// While it lives, the first Ctrl-C is only noted; a second ends the process as usual.
class InterruptScope {
public:
    InterruptScope() {
        struct sigaction action{};
        action.sa_handler = [](int) { interrupted = true; };
        action.sa_flags = SA_RESETHAND | SA_RESTART;
        for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &action, &previous_[i]);
    }
    InterruptScope(const InterruptScope&) = delete;
    InterruptScope& operator=(const InterruptScope&) = delete;
    ~InterruptScope() {
        for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &previous_[i], nullptr);
    }

    /// Whether there was one since this was last asked.
    static bool take() { return interrupted.exchange(false); }

private:
    static inline std::atomic<bool> interrupted = false;
    static constexpr std::array signals{SIGINT, SIGTERM};
    std::array<struct sigaction, signals.size()> previous_{};
};

} // namespace gridlens::command
