// The fast engine: it runs vectorised kernels, on every core if the order allows.
#pragma once

#include "sim/cpu/fast/block_worker.h"

namespace gridlens::cpu {

class FastEngine {
public:
    explicit FastEngine(Machine& machine) : machine_(machine) {}

    /// Compiles it on first use.
    const std::variant<GroupKernel, Decline>& kernel_for(const record::LaunchSetting& setting);
    /// Whether kernel_for would answer at once.
    bool has_tried(const record::LaunchSetting& setting) const { return kernels_.contains(key_of(setting)); }

    /// Unless the threads may run all at once, the run needs a snapshot, and is given up if they might have raced.
    /// Returns the doubt that gave it up, if one did.
    std::optional<Decline> run(LaunchRun& run, const GroupKernel& kernel, bool all_at_once);
    void forget(const Allocation& allocation) { marks_.by_allocation.erase(allocation.id); }

private:
    using Key = std::array<std::uint32_t, 4>;
    static Key key_of(const record::LaunchSetting& setting) {
        return {setting.launch.kernel, setting.launch.block.x, setting.launch.block.y, setting.launch.block.z};
    }
    void prepare_marks(const LaunchRun& run);

    Machine& machine_;
    std::map<Key, std::variant<GroupKernel, Decline>> kernels_;
    FiberPool fibers_;
    MarkStore marks_;
};

} // namespace gridlens::cpu
