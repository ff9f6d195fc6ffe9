#include "sim/cpu/executor.h"

#include "sim/cpu/general/grid_run.h"
#include "sim/record/story_budget.h"

namespace gridlens::cpu {
namespace {

/// Vectorising a kernel takes about this long, so it pays only for launches that take longer without.
constexpr double compile_seconds = 0.1;
constexpr std::uint64_t surely_large = 1 << 20;

bool may_go_fast(const record::LaunchSetting& setting, const RunOptions& options) {
    const LaunchChange* change = setting.launch.change;
    if (setting.request.engine == Engine::General || (change != nullptr && !change->guards_off.empty())) return false;
    return setting.request.engine == Engine::Fast || !options.records || !record::wants_every_story(setting);
}

bool runs_all_at_once(const RunOptions& options) {
    return options.block_order.kind == OrderKind::Parallel && options.thread_order.kind == OrderKind::Forward &&
           options.checks != Checks::All;
}

} // namespace

std::unique_ptr<LaunchRun> Executor::run_general(const record::LaunchSetting& setting, const RunOptions& options) {
    auto run = std::make_unique<LaunchRun>(machine_, setting, options);
    run_thread_by_thread(*run, fibers_);
    return run;
}

std::unique_ptr<LaunchRun> Executor::try_fast(const record::LaunchSetting& setting, RunOptions options,
                                              Snapshot& snapshot) {
    const GroupKernel* kernel = fast_.kernel_for(setting);
    if (kernel == nullptr) return nullptr;
    const AtomicUse atomics = kernel->traits.atomics;
    // Resolving a pointer adds to tables that the cores would share, and can end an attempt.
    const bool all_at_once = runs_all_at_once(options) && !kernel->traits.resolves_pointers;
    const bool keeps_order = atomics <= AtomicUse::AnyOrder ||
                             (atomics == AtomicUse::OnceEach && options.thread_order.kind == OrderKind::Forward);
    if (!all_at_once && !keeps_order) return nullptr;
    if (!all_at_once) options.snapshot = &snapshot;

    // A block that races with none sees the same values whenever it runs, so its story can be taken first.
    std::vector<BlockStory> stories;
    const std::optional<Focus>& focus = setting.request.focus;
    const bool has_focus =
        focus && focus->launch == setting.launch.number && focus->block < setting.launch.grid.count();
    if (options.records && options.checks != Checks::None && (setting.request.detail || (has_focus && !all_at_once))) {
        if (!setting.request.detail && atomics != AtomicUse::None) return nullptr;
        RunOptions telling{options.block_order, options.thread_order, Checks::Bounds, &snapshot};
        if (!setting.request.detail) telling.only_block = focus->block;
        stories = std::move(run_general(setting, telling)->launch.stories);
        snapshot.restore();
    }

    auto run = std::make_unique<LaunchRun>(machine_, setting, options);
    run->launch.stories = std::move(stories);
    fast_.run(*run, *kernel, all_at_once);
    if (!run->given_up || all_at_once) {
        ++machine_.code.vectorised_runs;
        return run;
    }
    snapshot.restore();
    return nullptr;
}

std::unique_ptr<LaunchRun> Executor::run(const record::LaunchSetting& setting, const RunOptions& options,
                                         Snapshot& snapshot) {
    if (!may_go_fast(setting, options)) return run_general(setting, options);
    const LaunchRequest& request = setting.launch;
    const bool surely_pays = setting.request.engine == Engine::Fast || runs_all_at_once(options) ||
                             fast_.has_tried(setting) || request.grid.count() >= surely_large / request.block.count() ||
                             machine_.seconds_in_kernel[request.kernel] > 2 * compile_seconds;
    if (!surely_pays) {
        // Only running shows how long a thread takes. A kernel that allocates cannot be undone, nor vectorised.
        if (setting.kernel().uses_heap) return run_general(setting, options);
        RunOptions trial = options;
        trial.snapshot = &snapshot;
        trial.slow_after = 2 * compile_seconds;
        auto run = run_general(setting, trial);
        if (!run->given_up || run->ending) return run;
        snapshot.restore();
    }
    if (auto run = try_fast(setting, options, snapshot)) return run;
    return run_general(setting, options);
}

} // namespace gridlens::cpu
