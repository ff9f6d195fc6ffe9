// The fast engine: it runs vectorised kernels, on every core if the kernel allows.
#pragma once

#include "sim/cpu/fast/block_worker.h"

namespace gridlens::cpu {

/// How much of the order asked for a run must keep.
enum class Ordering : std::uint8_t {
    None,   ///< The threads may race, and the run needs no snapshot.
    Result, ///< Blocks may race, if they run in turn.
    Proof,  ///< No two threads may race.
};

/// Whether a Survey of this launch would hold in the order asked for.
bool can_survey(LaunchRun& run, const KernelTraits& traits);

class FastEngine {
public:
    explicit FastEngine(Machine& machine) : machine_(machine) {}

    /// Compiles it on first use.
    std::variant<GroupKernel, Decline>& kernel_for(const record::LaunchSetting& setting, bool expects_proof);
    /// Whether kernel_for would answer at once.
    bool has_tried(const record::LaunchSetting& setting) const { return kernels_.contains(key_of(setting)); }

    struct Failure {
        Decline why;
        bool may_retry = false; ///< The kernel has learnt something that may get it through.
        bool is_about_order = false;
    };
    /// Returns why the run was given up, if a doubt did so. The caller then undoes it.
    std::optional<Failure> run(LaunchRun& run, GroupKernel& kernel, Ordering ordering);
    void forget(const Allocation& allocation) { marks_.by_allocation.erase(allocation.id); }

private:
    using Key = std::array<std::uint32_t, 4>;
    static Key key_of(const record::LaunchSetting& setting) {
        return {setting.launch.kernel, setting.launch.block.x, setting.launch.block.y, setting.launch.block.z};
    }
    /// Returns one core's seconds for a block.
    double run_on_cores(FastLaunch& launch, std::uint64_t cores);

    Machine& machine_;
    std::map<Key, std::variant<GroupKernel, Decline>> kernels_;
    MarkStore marks_;
};

} // namespace gridlens::cpu
