// Numbers the ways in which a launch's blocks use shared memory, for a Survey.
#pragma once

#include "sim/cpu/vectorise/group_context.h"

#include <map>
#include <mutex>
#include <vector>

namespace gridlens::cpu {

class SharedPatterns {
public:
    /// 0 once there are too many to keep. Several cores may call it at once, each with its own `memory`.
    std::uint32_t number_of(std::vector<AccessStep> steps, std::uint64_t memory) {
        constexpr std::size_t most_steps = 1 << 20;
        for (AccessStep& step : steps) step.address -= step.lanes != 0 ? memory : 0;
        const std::scoped_lock lock(mutex_);
        if (const auto known = numbers_.find(steps); known != numbers_.end()) return known->second;
        if (steps_kept_ > most_steps) return 0;
        steps_kept_ += steps.size();
        return numbers_.emplace(std::move(steps), numbers_.size() + 1).first->second;
    }

private:
    std::mutex mutex_;
    std::map<std::vector<AccessStep>, std::uint32_t> numbers_;
    std::size_t steps_kept_ = 0;
};

} // namespace gridlens::cpu
