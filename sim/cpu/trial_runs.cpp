#include "sim/cpu/trial_runs.h"

#include "sim/cpu/general/grid_run.h"
#include "sim/record/story_budget.h"
#include "sim/record/wording.h"

namespace gridlens::cpu {
namespace {

std::string first_changed_element(LaunchRun& run, const Allocation* allocation, const std::vector<Range>& bytes) {
    for (std::uint32_t origin = 0; origin < run.target_count(); ++origin) {
        const Target& target = run.target(origin);
        if (target.allocation != allocation || target.buffer == no_buffer) continue;
        const std::vector<Range> elements = record::elements_in(bytes, target);
        if (elements.empty()) continue;
        return record::place_name(record::buffer_of(run.launch, target), target,
                                  static_cast<std::int64_t>(elements.front().begin));
    }
    return "";
}

} // namespace

bool TrialRuns::probes_find_mistake(const record::LaunchSetting& setting, const RunOptions& options) {
    constexpr double most_seconds = 0.005;
    const Engine engine = setting.request.engine;
    const bool may_go_fast =
        engine == Engine::Fast || (engine == Engine::Automatic && !record::wants_every_story(setting));
    if (options.checks != Checks::All || !may_go_fast || setting.kernel().uses_heap ||
        !setting.plan().evidence->kernels[setting.launch.kernel].has_probes ||
        !probed_.insert(setting.launch.kernel).second) {
        return false;
    }
    const Request plain{.engine = Engine::General};
    const record::LaunchSetting quiet{setting.program, setting.code, plain, setting.launch, setting.allocations};
    LaunchRun trial(machine_, quiet,
                    {.checks = Checks::Bounds,
                     .snapshot = options.snapshot,
                     .records = false,
                     .only_block = 0,
                     .time_limit = most_seconds});
    run_thread_by_thread(trial, fibers_);
    options.snapshot->restore();
    return !trial.incidents.probe_hits.empty();
}

std::unique_ptr<LaunchRun> TrialRuns::run_with_probes(const record::LaunchSetting& setting, const RunOptions& options) {
    auto run = std::make_unique<LaunchRun>(machine_, setting, options);
    // TRANSLATORS: Why the fast engine declined.
    run->launch.engine = {Engine::General, tr("a mistake with a local or shared array")};
    run_thread_by_thread(*run, fibers_);
    return run;
}

void TrialRuns::check_absent_lanes(LaunchRun& run) {
    constexpr std::size_t most_lines = 8;
    constexpr int most_launches = 4;
    std::vector<Location> lines = run.incidents.lines_with_absent_lanes();
    // Running again would repeat the kernel's malloc and free.
    if (lines.empty() || run.is_cut_short() || run.setting.kernel().uses_heap ||
        ++lane_checks_[run.launch.kernel] > most_launches)
        return;
    const RunOptions quiet{.block_order = run.options.block_order,
                           .thread_order = run.options.thread_order,
                           .checks = Checks::Bounds,
                           .snapshot = run.options.snapshot,
                           .records = false,
                           .time_limit = 2 + 5 * run.seconds()};
    lines.resize(std::min(lines.size(), most_lines));

    Snapshot& snapshot = *run.options.snapshot;
    const Snapshot::Result asked = snapshot.capture();
    const auto change_from = [&](std::optional<Location> line) -> std::string {
        snapshot.restore();
        LaunchRun other(machine_, run.setting, quiet);
        other.incidents.scrambled_line = line;
        run_thread_by_thread(other, fibers_);
        if (other.is_cut_short()) return "";
        for (const auto& [allocation, bytes] : snapshot.differences(asked, snapshot.capture())) {
            if (std::string name = first_changed_element(run, allocation, bytes); !name.empty()) return name;
        }
        return other.printed != run.printed ? tr("what is printed") : "";
    };
    // A kernel that reads the clock gives another result each time.
    if (!change_from(Location{}).empty() && change_from(std::nullopt).empty()) {
        for (const Location line : lines) {
            const std::string changed = change_from(line);
            if (changed.empty()) continue;
            run.incidents.confirm_absent_lanes(line, changed);
            break;
        }
    }
    snapshot.restore(asked);
}

} // namespace gridlens::cpu
