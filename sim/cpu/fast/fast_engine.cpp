#include "sim/cpu/fast/fast_engine.h"

#include "sim/cpu/engine/sequence.h"

#include <sched.h>

#include <algorithm>
#include <thread>

namespace gridlens::cpu {
namespace {

std::uint64_t usable_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<std::uint64_t>(CPU_COUNT(&cores)) : 1;
}

} // namespace

const std::variant<GroupKernel, Decline>& FastEngine::kernel_for(const record::LaunchSetting& setting) {
    const auto [known, is_new] = kernels_.try_emplace(key_of(setting));
    if (is_new) {
        const Stopwatch watch;
        auto result = vectorise(setting.plan(), setting.launch.kernel, setting.launch.block);
        if (auto* made = std::get_if<VectorisedKernel>(&result)) {
            void* function = machine_.code.add(std::move(made->module), group_kernel_passes, ir::Jit::Effort::Full,
                                               group_kernel_symbol, find_group_hook);
            known->second = GroupKernel{reinterpret_cast<decltype(GroupKernel::function)>(function), made->traits};
        } else {
            known->second = std::get<Decline>(result);
        }
        machine_.code.compile_seconds += watch.seconds();
    }
    return known->second;
}

void FastEngine::prepare_marks(const LaunchRun& run) {
    // Start the numbers again while a launch still has most of them to use.
    if (marks_.clock.interval > 1U << 29) marks_ = {};
    marks_.clock.start_launch(static_cast<std::uint32_t>(run.launch.block.count()));
}

std::optional<Decline> FastEngine::run(LaunchRun& run, const GroupKernel& kernel, bool all_at_once) {
    const Sequence order(run.options.block_order, run.launch.grid.count());
    const std::uint64_t cores = all_at_once ? std::min(usable_cores(), order.size()) : 1;
    if (!all_at_once) prepare_marks(run);
    FastLaunch launch{run, kernel, all_at_once ? nullptr : &marks_, cores > 1, {}};
    constexpr std::uint64_t spill_bytes = 256 << 10;
    fibers_.reset(2 * most_lanes * run.setting.kernel().frame_bytes + spill_bytes);

    const std::uint64_t batch =
        std::clamp<std::uint64_t>(order.size() / (16 * cores), 1, kernel.traits.has_loops ? 16 : 128);
    std::atomic<std::uint64_t> next = 0;
    const auto work = [&] {
        // Made on its own thread, so that its memory shares no cache line with another's.
        std::unique_lock lock(launch.mutex);
        BlockWorker worker(launch, fibers_);
        lock.unlock();
        for (std::uint64_t first = next.fetch_add(batch); first < order.size() && !launch.is_over;
             first = next.fetch_add(batch)) {
            for (std::uint64_t rank = first; rank < std::min(first + batch, order.size()) && !launch.is_over; ++rank) {
                worker.run_block({order[rank], static_cast<std::uint32_t>(rank)});
            }
            worker.report();
        }
        lock.lock();
        worker.finish();
    };
    {
        std::vector<std::jthread> others;
        for (std::size_t core = 1; core < cores; ++core) others.emplace_back(work);
        work();
    }

    for (std::uint32_t origin = 0; origin < run.target_count(); ++origin) {
        const Allocation* allocation = run.target(origin).allocation;
        const auto used = marks_.by_allocation.find(allocation != nullptr ? allocation->id : 0);
        if (used != marks_.by_allocation.end()) used->second.in_use = {};
    }
    // Marks as coarse as an earlier kernel's accesses may be what failed.
    if (run.given_up) marks_ = {};
    return launch.doubt;
}

} // namespace gridlens::cpu
