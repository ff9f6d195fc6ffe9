// Runs a GPU launch's snapshot on the simulator too, for the checks that a GPU cannot make.
#pragma once

#include "cuda/leeway.h"
#include "sim/cpu/simulator.h"
#include "sim/record/launch_memory.h"

namespace gridlens::gpu {

class CrossCheck {
public:
    /// `gpu` reads the GPU's memory. `code` is null for a program that the simulator cannot run.
    CrossCheck(Device& gpu, const std::vector<Leeway>& leeway, const std::shared_ptr<cpu::SimulatorCode>& code,
               const Program& program, const Request& request, RunControl& control);

    /// Before the GPU runs the launch. `reaches_anything` if the kernel may follow pointers that it loads.
    /// Returns an outcome only if the kernel would never end, and so must not go to the GPU.
    std::optional<LaunchOutcome> run(const record::LaunchSetting& setting, const record::LaunchMemory& memory,
                                     bool reaches_anything);
    /// Adds the verdict, the findings and the comparison of results to the GPU's outcome.
    void merge(const record::LaunchSetting& setting, const record::LaunchMemory& memory, LaunchOutcome& outcome);

    void set_limit(int number, std::uint64_t value);
    void release(Allocation& allocation);
    std::vector<Finding> finish(const AllocationTable& allocations);

private:
    std::string reason_to_skip(const record::LaunchSetting& setting, const std::vector<Allocation*>& reachable) const;
    LaunchOutcome simulate(const record::LaunchSetting& setting, const std::vector<Allocation*>& reachable);
    void watch(const Progress& progress);
    std::uint64_t count_differences(const record::LaunchSetting& setting, const Launch& launch);

    Device& gpu_;
    const std::vector<Leeway>& leeway_; ///< By kernel.
    RunControl& outer_control_;
    Request request_;
    RunControl control_;
    std::unique_ptr<Device> simulator_;
    bool only_counts_; ///< The checks are off, and the simulator runs for the costs alone.

    double seconds_ = 0;
    std::map<std::uint32_t, double> kernel_seconds_;
    std::map<std::uint32_t, std::uint64_t> too_many_threads_; ///< For each kernel that took too long.
    bool heap_differs_ = false;

    // Of the launch under way.
    std::map<std::uint32_t, Bytes> mirrors_; ///< By allocation.
    std::optional<LaunchOutcome> simulated_;
    std::string skipped_because_;
};

} // namespace gridlens::gpu
