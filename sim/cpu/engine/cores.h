// Shares a launch's blocks out among the processor's cores.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>

namespace llvm {
class StdThreadPool;
}

namespace gridlens::cpu {

class Cores {
public:
    Cores();
    ~Cores();

    std::uint64_t count() const { return count_; }
    /// Calls `work` with each number below `cores`, all at once. Number 0 is the caller's thread.
    void run(std::uint64_t cores, const std::function<void(std::uint64_t)>& work);

private:
    std::uint64_t count_;
    std::unique_ptr<llvm::StdThreadPool> helpers_; ///< Kept, since to start them takes as long as a short launch.
};

/// Hands out consecutive numbers in batches. They shrink towards the end, so that the cores end together.
class Shares {
public:
    struct Share {
        std::uint64_t first = 0, end = 0;
    };

    Shares(std::uint64_t count, std::uint64_t cores, std::uint64_t largest)
        : count_(count), cores_(cores), largest_(largest), first_size_(size_at(0)), next_(cores * first_size_) {}

    /// Each core has one, however late it starts.
    Share first_of(std::uint64_t core) const { return within(core * first_size_, first_size_); }
    /// Empty once all are taken.
    Share next();

private:
    std::uint64_t size_at(std::uint64_t first) const;
    Share within(std::uint64_t first, std::uint64_t size) const;

    std::uint64_t count_, cores_, largest_, first_size_;
    std::atomic<std::uint64_t> next_;
};

} // namespace gridlens::cpu
