// A mutex that cores hold only briefly. To sleep on it and be woken would take longer than to wait awake.
#pragma once

#include "sim/os/stopwatch.h"

#include <mutex>
#include <thread>

namespace gridlens {

class BriefMutex {
public:
    void lock() {
        if (try_lock()) return;
        constexpr double seconds_awake = 5e-4;
        for (const Stopwatch watch; watch.seconds() < seconds_awake;) {
            std::this_thread::yield();
            if (try_lock()) return;
        }
        mutex_.lock();
    }
    bool try_lock() { return mutex_.try_lock(); }
    void unlock() { mutex_.unlock(); }

private:
    std::mutex mutex_;
};

} // namespace gridlens
