#include "sim/cpu/engine/cores.h"

#include <llvm/Support/ThreadPool.h>

#include <algorithm>

namespace gridlens::cpu {

Cores::Cores()
    : count_(llvm::hardware_concurrency().compute_thread_count()), helpers_(std::make_unique<llvm::StdThreadPool>()) {}
Cores::~Cores() = default;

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
