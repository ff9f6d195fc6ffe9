#include "sim/cpu/executor.h"

#include "sim/cpu/general/grid_run.h"
#include "sim/record/element_log.h"
#include "sim/record/story_budget.h"
#include "sim/text/words.h"

namespace gridlens::cpu {
namespace {

/// Vectorising a kernel takes about this long, so it pays only for launches that take longer without.
constexpr double compile_seconds = 0.1;
constexpr std::uint64_t surely_large = 1 << 20;

/// Only the general engine tells stories.
bool starts_with_stories(const record::LaunchSetting& setting, const RunOptions& options) {
    return setting.request.engine != Engine::Fast && options.records && record::wants_every_story(setting);
}

std::string reason_for(Decline why, const Program& program) {
    if (why.where.line == 0) return tr(why.what);
    // TRANSLATORS: Why the fast engine declined: "printf on line 7".
    if (why.where.file == 0) return tr("{} on line {}", tr(why.what), why.where.line);
    return tr("{} on line {} of {}", tr(why.what), why.where.line, program.files[why.where.file].path);
}

void name_decline(LaunchRun& run, Decline why) {
    run.launch.engine.reason = reason_for(why, run.setting.program);
    run.launch.engine.where = why.where;
}

bool runs_all_at_once(const RunOptions& options) {
    return options.block_order.kind == OrderKind::Parallel && options.thread_order.kind == OrderKind::Forward &&
           options.checks != Checks::All;
}

} // namespace

std::unique_ptr<LaunchRun> Executor::run_general(const record::LaunchSetting& setting, const RunOptions& options) {
    auto run = std::make_unique<LaunchRun>(machine_, setting, options);
    run->launch.engine.kind = Engine::General;
    run_thread_by_thread(*run, fibers_);
    return run;
}

std::unique_ptr<LaunchRun> Executor::fall_back(const record::LaunchSetting& setting, const RunOptions& options,
                                               Decline why) {
    auto run = run_general(setting, options);
    name_decline(*run, why);
    return run;
}

std::unique_ptr<LaunchRun> Executor::survey_and_replay(const record::LaunchSetting& setting, const RunOptions& options,
                                                       GroupKernel& kernel, Ordering ordering) {
    for (;;) {
        auto run = std::make_unique<LaunchRun>(machine_, setting, options);
        run->survey.emplace(setting.launch.grid.count(), run->target_count());
        run->survey->only_barriers_wait = !kernel.traits.has_warp_functions;
        // A replay takes several times as long. If the time limit would end it, the time is better spent on findings.
        run->slow_after = setting.request.limits.seconds / 4;
        const std::optional<FastEngine::Failure> failure = fast_.run(*run, kernel, ordering);
        options.snapshot->restore();
        if (failure && failure->may_retry) continue;
        if (run->is_cut_short()) return nullptr;
        run->slow_after = 0;
        run->restart_progress();
        run->launch.engine = {.kind = Engine::General, .was_surveyed = true};
        run_thread_by_thread(*run, fibers_);
        return run;
    }
}

std::variant<std::unique_ptr<LaunchRun>, Decline> Executor::try_fast(const record::LaunchSetting& setting,
                                                                     RunOptions options, Snapshot& snapshot) {
    auto& compiled = fast_.kernel_for(setting, !runs_all_at_once(options));
    auto* kernel = std::get_if<GroupKernel>(&compiled);
    if (kernel == nullptr) return std::get<Decline>(compiled);
    const KernelTraits& traits = kernel->traits;
    // Resolving a pointer adds to tables that the cores would share, and can end an attempt.
    const bool all_at_once = runs_all_at_once(options) && !traits.resolves_pointers && !traits.needs_undo;
    if (!all_at_once) options.snapshot = &snapshot;

    // A block that races with none sees the same values whenever it runs, so its story can be taken first.
    std::vector<BlockStory> stories;
    const std::optional<Focus>& focus = setting.request.focus;
    const bool has_focus =
        focus && focus->launch == setting.launch.number && focus->block < setting.launch.grid.count();
    if (options.records && options.checks != Checks::None && (setting.request.detail || (has_focus && !all_at_once))) {
        if (!setting.request.detail && traits.first_atomic)
            return Decline{tr_later("a block in focus, and an atomic"), *traits.first_atomic};
        RunOptions telling{options.block_order, options.thread_order, Checks::Bounds, &snapshot};
        if (!setting.request.detail) telling.only_block = focus->block;
        stories = std::move(run_general(setting, telling)->launch.stories);
        snapshot.restore();
    }

    Ordering ordering = options.checks == Checks::All || !stories.empty() ? Ordering::Proof : Ordering::Result;
    if (all_at_once) ordering = Ordering::None;
    for (;;) {
        auto run = std::make_unique<LaunchRun>(machine_, setting, options);
        run->launch.engine.kind = Engine::Fast;
        const std::optional<FastEngine::Failure> failure = fast_.run(*run, *kernel, ordering);
        if (!run->given_up || all_at_once) {
            run->launch.stories = std::move(stories);
            return run;
        }
        snapshot.restore();
        if (!failure) return Decline{tr_later("the time limit")};
        if (failure->may_retry) continue;
        // Every story takes the general engine's every hook.
        const bool tells_all = options.records && (setting.request.detail || record::logs_element(setting));
        if (!failure->is_about_order || tells_all || !can_survey(*run, traits)) return failure->why;
        run = survey_and_replay(setting, options, *kernel, ordering);
        if (run == nullptr) return failure->why;
        name_decline(*run, failure->why);
        return run;
    }
}

std::unique_ptr<LaunchRun> Executor::run(const record::LaunchSetting& setting, const RunOptions& options,
                                         Snapshot& snapshot) {
    const LaunchRequest& request = setting.launch;
    const bool has_guard_off = request.change != nullptr && !request.change->guards_off.empty();
    const bool wants_stories = starts_with_stories(setting, options);
    if (setting.request.engine == Engine::General || (wants_stories && (setting.request.detail || has_guard_off)))
        return run_general(setting, options);
    if (has_guard_off) {
        const std::vector<Site>& sites = setting.program.sites;
        const std::uint32_t guard = request.change->guards_off.front();
        return fall_back(setting, options,
                         {tr_later("a switched-off guard"), guard < sites.size() ? sites[guard].where : Location{}});
    }
    const bool surely_pays = setting.request.engine == Engine::Fast || runs_all_at_once(options) ||
                             fast_.has_tried(setting) || request.grid.count() >= surely_large / request.block.count() ||
                             machine_.seconds_in_kernel[request.kernel] > 2 * compile_seconds;
    // A few threads with long loops lose their stories anyway, and are then as slow as many threads.
    const LaunchSize size{request.kernel, request.grid.count(), request.block.count()};
    if (wants_stories ? !too_long_for_stories_.contains(size) : !surely_pays) {
        // Only running shows how long a thread takes. A kernel that allocates cannot be undone, nor vectorised.
        if (setting.kernel().uses_heap) return run_general(setting, options);
        RunOptions trial = options;
        trial.snapshot = &snapshot;
        trial.slow_after = 2 * compile_seconds;
        auto run = run_general(setting, trial);
        if (!run->given_up || run->ending) return run;
        snapshot.restore();
        if (!run->incidents.probe_hits.empty())
            return fall_back(setting, options, {tr_later("a mistake with a local or shared array")});
        if (wants_stories) too_long_for_stories_.insert(size);
    }
    auto attempt = try_fast(setting, options, snapshot);
    if (const auto* why = std::get_if<Decline>(&attempt)) return fall_back(setting, options, *why);
    return std::get<std::unique_ptr<LaunchRun>>(std::move(attempt));
}

} // namespace gridlens::cpu
