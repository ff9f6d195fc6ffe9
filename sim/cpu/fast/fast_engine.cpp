#include "sim/cpu/fast/fast_engine.h"

#include <algorithm>

namespace gridlens::cpu {
namespace {

bool takes_turns_in(const Order& threads) {
    return threads.kind == OrderKind::Forward || threads.kind == OrderKind::Reverse ||
           threads.kind == OrderKind::Shuffle || threads.kind == OrderKind::Listed;
}

/// Whether threads can see what another block's atomics leave, so that blocks must run one after another.
bool sees_atomics(FastLaunch& launch) {
    for (std::uint32_t origin = 0; origin < launch.run.target_count(); ++origin) {
        const Target& target = launch.run.target(origin);
        if (target.watch == nullptr) continue;
        const MemoryUse& use = launch.footprint.plan_for(target).use;
        if (use.atomic && !use.only_accumulates()) return true;
    }
    return false;
}

std::uint64_t cores_for(FastLaunch& launch) {
    const GroupKernel& kernel = launch.kernel;
    // Resolving a pointer adds to tables that the cores would share.
    const bool had_doubts = kernel.needs_one_core && !launch.run.survey;
    if (launch.proves() && (had_doubts || kernel.traits.resolves_pointers || sees_atomics(launch))) return 1;
    return launch.run.cores_for(launch.order.size(), kernel.seconds_a_block);
}

/// Large enough that cores seldom meet at the lock, or in a page of memory.
std::uint64_t blocks_a_batch(const GroupKernel& kernel) {
    constexpr double seconds_a_batch = 4e-4, most = 1024;
    if (kernel.seconds_a_block == 0) return kernel.traits.has_loops ? 16 : 256;
    return static_cast<std::uint64_t>(std::clamp(seconds_a_batch / kernel.seconds_a_block, 1.0, most));
}

} // namespace

FastLaunch::FastLaunch(LaunchRun& its_run, const GroupKernel& its_kernel, MarkStore* store)
    : run(its_run), kernel(its_kernel), order(run.options.block_order, run.launch.grid.count()),
      places(run.launch.block.count()), is_forward(run.options.thread_order.kind == OrderKind::Forward),
      takes_turns(takes_turns_in(run.options.thread_order)), footprint(run, kernel.traits, store, !kernel.rewrites),
      log(run, places) {
    const Sequence threads(run.options.thread_order, places.size());
    for (std::uint32_t place = 0; place < places.size(); ++place) places[threads[place]] = place;
    if (store == nullptr) return;
    clock = {.next_number = &store->next_number,
             .span = MarkClock::span_for(places.size()),
             .launch = static_cast<std::uint32_t>(store->next_number)};
}

bool can_survey(LaunchRun& run, const KernelTraits& traits) {
    const auto is_fixed = [&](std::uint32_t origin) {
        const Target& target = run.target(origin);
        return target.allocation != nullptr ? !target.may_be_written
                                            : origin < traits.uses.size() && !traits.uses[origin].writes &&
                                                  run.setting.plan().origins[origin].kind == OriginKind::ReadOnly;
    };
    // The general engine takes a result that is used, or a fence, for a signal, and must see every access around it.
    const bool may_signal = run.setting.kernel().has_fence || traits.unknown_use.uses_results ||
                            std::ranges::any_of(traits.uses, &MemoryUse::uses_results);
    return traits.steering && std::ranges::all_of(*traits.steering, is_fixed) && !may_signal &&
           !traits.resolves_pointers && takes_turns_in(run.options.thread_order) &&
           run.launch.grid.count() <= Survey::most_blocks;
}

std::variant<GroupKernel, Decline>& FastEngine::kernel_for(const record::LaunchSetting& setting, bool expects_proof) {
    const auto [known, is_new] = kernels_.try_emplace(key_of(setting));
    if (is_new) {
        const Stopwatch watch;
        auto result = vectorise(setting.plan(), setting.launch.kernel, setting.launch.block, expects_proof);
        if (auto* made = std::get_if<VectorisedKernel>(&result)) {
            void* function = machine_.code.add(std::move(made->module), "", ir::Jit::Effort::Full, group_kernel_symbol,
                                               find_group_hook);
            known->second = GroupKernel{reinterpret_cast<GroupFunction>(function), std::move(made->traits)};
        } else {
            known->second = std::get<Decline>(result);
        }
        machine_.code.compile_seconds += watch.seconds();
    }
    return known->second;
}

double FastEngine::run_on_cores(FastLaunch& launch, std::uint64_t cores) {
    Shares shares(launch.order.size(), cores, blocks_a_batch(launch.kernel));
    double seconds_a_block = 0;
    machine_.cores.run(cores, [&](std::uint64_t core) {
        // Made on its own thread, so that its memory shares no cache line with another's.
        BlockWorker worker(launch);
        const Stopwatch watch;
        std::uint64_t count = 0;
        for (auto share = shares.first_of(core); share.first != share.end && !launch.is_over; share = shares.next()) {
            worker.run_blocks(share.first, share.end);
            count += share.end - share.first;
        }
        if (core == 0) seconds_a_block = watch.seconds() / static_cast<double>(std::max<std::uint64_t>(count, 1));
        worker.finish();
    });
    return seconds_a_block;
}

std::optional<FastEngine::Failure> FastEngine::run(LaunchRun& run, GroupKernel& kernel, Ordering ordering) {
    // Start the numbers again while a launch still has most of them to use.
    if (marks_.next_number > 1U << 29) {
        marks_.by_allocation.clear();
        marks_.next_number = 1;
    }
    FastLaunch launch(run, kernel, ordering == Ordering::None ? nullptr : &marks_);
    const std::uint64_t cores = cores_for(launch);
    launch.has_several_workers = cores > 1;
    launch.clock.forgets_blocks = ordering == Ordering::Result && cores == 1;
    const double seconds_a_block = run_on_cores(launch, cores);
    if (!launch.doubt) launch.log.finish();

    // The proof keeps no scopes, so it cannot tell whether it is this atomic that blocks meet at.
    if (!launch.doubt && ordering == Ordering::Proof && launch.block_atomic_site && run.blocks_signal) {
        run.given_up = true;
        return Failure{
            {tr_later("an atomic of block scope"), run.setting.program.sites[*launch.block_atomic_site].where}};
    }
    if (!launch.doubt) {
        launch.footprint.finish();
        run.any_order_will_do = ordering == Ordering::Proof && !run.survey && launch.any_order_will_do;
        kernel.seconds_a_block = seconds_a_block;
        return {};
    }
    // Only one core gives the first doubt of the order, and some doubts do not arise there.
    const bool is_rewrite = launch.doubt->is_rewrite;
    kernel.rewrites |= is_rewrite;
    if (!is_rewrite && !run.survey) kernel.needs_one_core = cores > 1;
    return Failure{launch.doubt->why, is_rewrite || (cores > 1 && !run.survey), launch.doubt->is_about_order};
}

} // namespace gridlens::cpu
