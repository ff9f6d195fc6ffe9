#include "sim/cpu/fast/launch_footprint.h"

namespace gridlens::cpu {

MemoryUse LaunchFootprint::use_where(const std::function<bool(const Target&)>& test) const {
    MemoryUse use = traits_.unknown_use;
    for (std::uint32_t origin = 0; origin < traits_.uses.size(); ++origin) {
        if (test(run_.target(origin))) use.add(traits_.uses[origin]);
    }
    return use;
}

const AllocationPlan& LaunchFootprint::plan_for(const Target& target) {
    const Allocation& allocation = *target.allocation;
    const auto [known, is_new] = plans_.try_emplace(allocation.id);
    AllocationPlan& plan = known->second;
    if (is_new) {
        plan.use = use_where([&](const Target& other) { return other.allocation == &allocation; });
        const std::vector<Range> set = allocation.initialized.ranges(2);
        if (set.size() <= 1) plan.set_range = set.empty() ? Range{} : set.front();
    }
    if (plan.watch != nullptr || target.watch == nullptr) return plan;
    plan.watch = target.watch;
    const bool is_written_once = expects_single_writes_ && !plan.use.reads && !plan.use.atomic;
    if (store_ != nullptr && !is_written_once && !plan.use.only_accumulates()) {
        Marks& marks = store_->by_allocation[allocation.id];
        marks.start_launch(allocation.size, plan.use);
        plan.marks = &marks;
    }
    return plan;
}

bool LaunchFootprint::add(std::uint32_t allocation, UsedLocations used) {
    UsedLocations& all = used_[allocation];
    const bool met = used.written.meets(all.written) || used.written.meets(all.read) || used.read.meets(all.written);
    all.written.take(std::move(used.written));
    all.contested.take(std::move(used.contested));
    all.read.take(std::move(used.read));
    return !met;
}

void LaunchFootprint::finish() {
    for (const auto& [allocation, used] : used_) {
        Watch* watch = plans_.at(allocation).watch;
        if (watch == nullptr) continue;
        used.written.copy_to(watch->written);
        used.contested.copy_to(watch->contested);
    }
}

} // namespace gridlens::cpu
