#include "sim/cpu/engine/cores.h"

#include <llvm/Support/ThreadPool.h>

#include <algorithm>

namespace gridlens::cpu {

Cores::Cores()
    : count_(llvm::hardware_concurrency().compute_thread_count()), helpers_(std::make_unique<llvm::StdThreadPool>()) {}
Cores::~Cores() = default;

std::uint64_t Cores::worth_using(std::uint64_t blocks, double seconds_a_block) const {
    constexpr double worth_a_thread = 1e-4;
    const std::uint64_t most = std::clamp<std::uint64_t>(blocks, 1, count_);
    if (seconds_a_block == 0) return most;
    const double shares = seconds_a_block * static_cast<double>(blocks) / worth_a_thread;
    return static_cast<std::uint64_t>(std::clamp(shares, 1.0, static_cast<double>(most)));
}

void Cores::run(std::uint64_t cores, const std::function<void(std::uint64_t)>& work) {
    llvm::ThreadPoolTaskGroup others(*helpers_);
    std::vector<std::shared_future<void>> ends;
    for (std::uint64_t core = 1; core < cores; ++core) ends.push_back(others.async([&work, core] { work(core); }));
    work(0);
    others.wait();
    for (const std::shared_future<void>& end : ends) end.get();
}

std::uint64_t Shares::size_at(std::uint64_t first) const {
    return std::clamp<std::uint64_t>((count_ - std::min(first, count_)) / (4 * cores_), 1, largest_);
}

Shares::Share Shares::within(std::uint64_t first, std::uint64_t size) const {
    return {std::min(first, count_), std::min(first + size, count_)};
}

Shares::Share Shares::next() {
    const std::uint64_t size = size_at(next_);
    return within(next_.fetch_add(size), size);
}

} // namespace gridlens::cpu
