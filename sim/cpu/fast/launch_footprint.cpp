#include "sim/cpu/fast/launch_footprint.h"

namespace gridlens::cpu {

AllUsed::AllUsed(std::uint64_t bytes, int shift) : all_(bytes, shift) {
    for (LocationSet* set : {&all_.written, &all_.contested, &all_.read}) set->make_room();
}

bool AllUsed::add(UsedLocations& used) {
    bool met = false;
    for (std::size_t page = 0; page < used.written.page_count(); ++page) {
        if (!used.written.has_page(page) && !used.read.has_page(page)) continue;
        const std::scoped_lock lock(mutexes_[page % mutexes_.size()]);
        met = met || used.written.meets_in(page, all_.written) || used.written.meets_in(page, all_.read) ||
              used.read.meets_in(page, all_.written);
        all_.written.take_page(page, used.written);
        all_.contested.take_page(page, used.contested);
        all_.read.take_page(page, used.read);
    }
    return !met;
}

void AllUsed::tell(Watch& watch) const {
    all_.written.copy_to(watch.written);
    all_.contested.copy_to(watch.contested);
}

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
    plan.used = &used_.try_emplace(allocation.id, allocation.size, plan.use.shift).first->second;
    const bool is_written_once = expects_single_writes_ && !plan.use.reads && !plan.use.atomic;
    if (store_ != nullptr && !is_written_once && !plan.use.only_accumulates()) {
        Marks& marks = store_->by_allocation[allocation.id];
        marks.start_launch(allocation.size, plan.use);
        plan.marks = &marks;
    }
    return plan;
}

void LaunchFootprint::finish() {
    for (const auto& [allocation, used] : used_) used.tell(*plans_.at(allocation).watch);
}

} // namespace gridlens::cpu
