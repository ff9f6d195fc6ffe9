#include "sim/cpu/fast/block_worker.h"

#include "sim/cpu/engine/count_calls.h"
#include "sim/device/rules.h"
#include "sim/record/cost_log.h"
#include "sim/text/words.h"

#include <bit>
#include <thread>

namespace gridlens::cpu {
namespace {

constexpr const char* divergent_barrier = tr_later("a barrier that not all threads reach");

} // namespace

BlockWorker::BlockWorker(FastLaunch& launch)
    : launch_(launch), run_(launch.run), traits_(launch.kernel.traits),
      groups_((run_.launch.block.count() + traits_.group.lanes() - 1) / traits_.group.lanes()),
      recorder_(run_.setting, traits_), work_(run_.setting.plan().origins.size(), traits_.group),
      spans_(run_.guard_spans.size()), windows_(2 * run_.setting.plan().origins.size()), clock_(launch.clock),
      records_(run_.options.records && run_.options.checks != Checks::None) {
    size = run_.launch.block;
    grid = run_.launch.grid;
    shared = shared_memory_.start();
    addresses = run_.addresses.data();
    const auto is_shared = [](const Target& target) { return target.space == Space::Shared; };
    std::unique_lock lock(launch.mutex);
    add_targets();
    if (run_.costs != nullptr) costs = run_.costs->add_gatherer(shared, traits_.group.lanes(), true);
    const MemoryUse shared_use = launch.footprint.use_where(is_shared);
    lock.unlock();
    if (launch.proves() && std::ranges::any_of(targets_, is_shared))
        shared_proof_.emplace(shared, shared_memory_.bytes(), shared_use, size.count(), traits_.group,
                              run_.survey ? &launch.shared_patterns : nullptr);

    const std::uint32_t lanes = traits_.group.lanes();
    // Groups that never wait can take turns with one frame.
    frames_ = Frames(traits_.has_barriers ? groups_.size() : 1, traits_.frame_bytes);
    for (std::uint32_t number = 0; number < groups_.size(); ++number) {
        Group& group = groups_[number];
        group.first = {size.unflatten(number * lanes), number * lanes, 1 << 14, nullptr, this};
        for (std::uint32_t lane = 0; lane < lanes && group.first.flat + lane < size.count(); ++lane) {
            const Dim3 position = size.unflatten(group.first.flat + lane);
            group.lanes |= LaneMask{1} << lane;
            ++group.threads;
            group.index[0][lane] = position.x;
            group.index[1][lane] = position.y;
            group.index[2][lane] = position.z;
        }
        group.masks = recorder_.masks_of(number);
        group.spans = run_.options.checks == Checks::All ? spans_.data() : nullptr;
        group.windows = windows_.data();
        group.scratch = &scratch_;
        group.expected_step = shared_proof_ ? shared_proof_->expected_step() : &no_step_;
        group.expected_work = work_.expected_step();
        group.shifts = work_.shifts();
        group.worker = this;
        group.shape = traits_.group;
        group.record = &recorder_.record_of(number);
        group.first.frame = frames_[traits_.has_barriers ? number : 0];
    }
}

void BlockWorker::add_targets() {
    while (targets_.size() < run_.target_count()) {
        const auto origin = static_cast<std::uint32_t>(targets_.size());
        OwnTarget& target = targets_.emplace_back(OwnTarget{run_.target(origin), origin});
        target.reads = {};
        target.was_read = target.was_written = false;
        if (target.space == Space::Shared) {
            target.begin = target.address = reinterpret_cast<std::uint64_t>(shared) + target.shared_offset;
            target.memory = &shared_arrays_[target.shared_offset];
            target.memory->plan.use = launch_.footprint.use_where([&](const Target& other) {
                return other.space == Space::Shared && other.shared_offset == target.shared_offset;
            });
            target.needs_checks = launch_.proves();
        } else if (target.allocation != nullptr && target.problem == record::PointerProblem::None) {
            const AllocationPlan& plan = launch_.footprint.plan_for(target);
            const auto [memory, is_new] = allocations_.try_emplace(target.allocation->id);
            if (is_new) memory->second.used = UsedLocations(target.size, plan.use.shift);
            memory->second.plan = plan;
            target.memory = &memory->second;
            target.defers_atomics = plan.use.only_accumulates();
            target.needs_checks = !target.defers_atomics && (target.watch != nullptr || target.may_be_unset);
        }
    }
}

std::uint32_t BlockWorker::resolve(std::uint64_t address) {
    const std::uint32_t origin = run_.resolve(address, shared);
    add_targets();
    return origin;
}

[[gnu::always_inline]] inline void BlockWorker::arrive_at_barrier(const Group& group, Barrier& barrier) {
    const auto& [lanes, votes, elsewhere, site] = group.arrival;
    const bool differs = barrier.threads != 0 && barrier.site != site;
    if ((differs || elsewhere != 0) && launch_.proves()) doubt(divergent_barrier, site);
    barrier.site = site;
    barrier.threads += lanes == group.lanes ? group.threads : std::popcount(lanes);
    if (votes != 0) [[unlikely]]
        barrier.votes += std::popcount(votes);
}

std::uint32_t BlockWorker::barrier_result(BarrierOperation operation) const {
    return rules::barrier_result(operation, released_.votes, released_.threads);
}

void BlockWorker::note_missed_barrier() {
    // Lanes that have left take their last step with the others here, and apart on the general engine.
    if (costs != nullptr && launch_.proves()) doubt(divergent_barrier, released_.site);
    if (run_.options.checks != Checks::All) return;
    const Group& first = *std::ranges::find_if(groups_, [](const Group& group) { return group.first.point != 0; });
    for (Group& group : groups_) {
        note_fault(group, {.key = {FaultKind::MissedBarrier, released_.site},
                           .lanes = group.first.point != 0 ? group.lanes & ~group.arrival.lanes : group.lanes,
                           .first_arrived = first.first.flat + std::countr_zero(first.arrival.lanes),
                           .arrived = released_.threads});
    }
}

bool BlockWorker::poll(Group& group) {
    group.first.fuel = 1 << 14;
    if (std::unique_lock lock(launch_.mutex, std::try_to_lock); lock) hand_in_kept(lock);
    is_abandoned_ = launch_.is_over;
    return is_abandoned_;
}

void BlockWorker::doubt(const char* what, std::optional<std::uint32_t> site) {
    if (!doubt_) doubt_ = Doubt{{what, site ? run_.setting.program.sites[*site].where : Location{}}};
}

void BlockWorker::doubt_order(const char* what, std::optional<std::uint32_t> site) {
    if (run_.survey || doubt_) return;
    doubt(what, site);
    doubt_->is_about_order = true;
}

void BlockWorker::doubt_memory(Space space, const char* what, std::optional<std::uint32_t> site) {
    if (run_.survey) (space == Space::Shared ? doubts_shared_ : doubts_global_) = true;
    doubt_order(what, site);
}

void BlockWorker::tick(Tick kind) {
    if (!launch_.proves()) return;
    ++ticks_;
    clock_.tick(kind);
    if (shared_proof_ && kind == Tick::Block) shared_proof_->start_block();
    if (shared_proof_ && kind != Tick::Block) shared_proof_->tick(kind);
    if (clock_.has_run_out || (shared_proof_ && shared_proof_->has_run_out()))
        doubt(tr_later("more blocks and barriers than the race proof can count"));
}

inline void BlockWorker::end_interval() {
    ++intervals_;
    if (!order_.first_thread && !order_.has_rounds) return;
    const bool is_known = order_.has_rounds ? order_.parted_warps == 0 && launch_.is_forward : launch_.takes_turns;
    if (order_.second_site && !is_known)
        doubt_order(tr_later("output, an atomic or a mistake whose order depends on how warps run"),
                    order_.second_site);
    if (order_.has_rounds) order_ = {};
    order_.first_thread = order_.second_site = std::nullopt;
}

void BlockWorker::run_groups() {
    const GroupFunction kernel = launch_.kernel.function;
    const std::uint8_t* arguments = run_.setting.launch.arguments.data();
    const bool syncs_warps = traits_.syncs_warps;
    const std::size_t threads = launch_.places.size();
    for (Group& group : groups_) group.first.point = 0;
    for (bool is_start = true;; is_start = false) {
        Barrier barrier;
        for (Group& group : groups_) {
            if (!is_start && group.first.point == 0) continue;
            if (syncs_warps) tick(Tick::NextWarp);
            kernel(&group, arguments);
            if (group.first.point != 0) arrive_at_barrier(group, barrier);
            if (is_abandoned_ || doubt_) return;
        }
        if (barrier.threads == 0) return;
        released_ = barrier;
        if (barrier.threads != threads) note_missed_barrier();
        end_interval();
        ++barriers_;
        if (launch_.proves()) tick(Tick::Barrier);
    }
}

void BlockWorker::find_shape(record::Picture::Shape& shape) {
    const auto note_read = [&](std::uint32_t origin, std::uint64_t offset, std::uint64_t bytes) {
        targets_[origin].reads.add(offset, bytes);
    };
    if (work_.conclude(recorder_, shape, note_read)) return;
    const bool is_model = work_.is_keeping();
    depart_from_model();
    recorder_.find_shape(shape, run_.picture, launch_.mutex);
    if (is_model) work_.adopt(recorder_, shape);
}

void BlockWorker::run_block(record::BlockStart start) {
    start_ = start;
    index =
        grid.y == 1 && grid.z == 1 ? Dim3{static_cast<std::uint32_t>(start.block), 0, 0} : grid.unflatten(start.block);
    recorder_.clear();
    if (records_) work_.start_block();
    if (costs != nullptr) costs->start_block(start.block);
    barriers_ = 0;
    tick(Tick::Block);
    run_groups();
    end_interval();
    if (!batch_.faults.empty()) {
        for (Group& group : groups_) group.faulted.clear();
    }
    if (std::exchange(sorts_atomics_, false)) {
        const std::span own = std::span(batch_.atomics).subspan(first_atomic_of_block());
        const auto turn = [](const DeferredAtomic& atomic) { return std::pair(atomic.moment, atomic.serial); };
        if (!std::ranges::is_sorted(own, {}, turn)) std::ranges::sort(own, {}, turn);
    }

    Batch::Block& block = batch_.blocks.emplace_back();
    block.start = start;
    block.has_ended = !doubt_ && !is_abandoned_;
    block.atomics_end = batch_.atomics.size();
    block.faults_end = batch_.faults.size();
    block.prints_end = batch_.prints.size();
    if (block.has_ended && run_.survey && shared_proof_) block.shared_pattern = shared_proof_->pattern();
    if (block.has_ended && costs != nullptr) costs->end_block();
    if (block.has_ended && records_) find_shape(block.shape.emplace());
}

void BlockWorker::run_blocks(std::uint64_t first_rank, std::uint64_t end_rank) {
    constexpr std::size_t most_bytes = 4 << 20;
    batch_.blocks.reserve(end_rank - first_rank);
    for (std::uint64_t rank = first_rank; rank < end_rank && !launch_.is_over; ++rank) {
        if (batch_.blocks.empty()) batch_.first_rank = rank;
        run_block({launch_.order[rank], static_cast<std::uint32_t>(rank)});
        if (doubt_ || batch_.bytes() > most_bytes) hand_in();
    }
    if (!batch_.blocks.empty()) hand_in();
}

void BlockWorker::hand_in() {
    batch_.spans = spans_;
    std::ranges::fill(spans_, record::GuardSpan{});
    for (OwnTarget& target : targets_) {
        if (target.reads.end != 0) batch_.reads.emplace_back(target.origin, std::exchange(target.reads, {}));
    }
    // Sleeping on the lock costs more than a batch does, so a core keeps a few small ones while another has it.
    constexpr std::size_t most_kept = 8, most_kept_bytes = 256 << 10;
    const bool may_keep = !doubt_ && kept_ < most_kept && batch_.bytes() < most_kept_bytes;
    if (kept_ == kept_batches_.size()) kept_batches_.emplace_back();
    std::swap(batch_, kept_batches_[kept_++]);
    std::unique_lock lock(launch_.mutex, std::try_to_lock);
    if (!lock && !may_keep) lock.lock();
    if (lock) hand_in_kept(lock);
}

void BlockWorker::hand_in_kept(std::unique_lock<BriefMutex>& lock) {
    for (Batch& batch : std::span(kept_batches_).first(std::exchange(kept_, 0))) {
        while (launch_.log.is_far_ahead(batch) && !doubt_ && !launch_.is_over) {
            lock.unlock();
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            lock.lock();
        }
        if (!doubt_) launch_.log.hand_in(batch);
        batch.clear();
    }
    if (run_.printed.size() > most_printed_bytes) doubt(too_much_output);
    report();
}

void BlockWorker::report() {
    if (!launch_.doubt) launch_.doubt = doubt_;
    run_.given_up |= doubt_.has_value();
    if (!run_.may_continue({run_.setting.program.kernels[run_.launch.kernel].where})) launch_.is_over = true;
}

void BlockWorker::finish() {
    for (auto& [allocation, memory] : allocations_) {
        if (memory.plan.used != nullptr && !memory.plan.used->add(memory.used))
            doubt_memory(Space::Global, possible_race);
    }
    std::unique_lock lock(launch_.mutex);
    hand_in_kept(lock);
    atomic_totals_.for_each([&](std::uint32_t rank, const DeferredAtomic& total) {
        launch_.log.perform({launch_.order[rank], rank}, std::span(&total, 1));
    });
    for (const OwnTarget& target : targets_) {
        run_.target(target.origin).was_read |= target.was_read;
        run_.target(target.origin).was_written |= target.was_written;
    }
    for (auto& [allocation, memory] : allocations_) {
        if (memory.plan.watch != nullptr) memory.plan.watch->has_atomics |= memory.had_atomics;
        launch_.any_order_will_do &= !memory.had_atomics || memory.plan.use.commutes;
    }
    if (run_.survey) {
        run_.survey->doubts_global |= doubts_global_;
        run_.survey->doubts_shared |= doubts_shared_;
    }
    launch_.any_order_will_do &= !saw_leftovers_;
    run_.blocks_signal |= blocks_signal_ || atomic_totals_.blocks_met();
    if (block_atomic_site_) launch_.block_atomic_site = block_atomic_site_;
}

void* find_group_hook(std::string_view name) {
    const auto address = [](auto* function) { return reinterpret_cast<void*>(function); };
    if (void* counter = find_count_hook(name)) return counter;
    if (name == group_hooks::whole) return address(BlockWorker::access_whole);
    if (void* work = find_work_hook(name)) return work;
    if (name == group_hooks::each) {
        return address(+[](Group* group, std::uint32_t site, std::uint32_t origin, std::uint64_t base,
                           std::uint64_t base_stride, std::uint32_t flags, LaneMask lanes) {
            group->worker->access_each(*group, site, origin, base, base_stride, flags, lanes);
        });
    }
    if (name == group_hooks::vote) {
        return address(+[](Group* group, std::uint32_t operation) {
            return group->worker->barrier_result(static_cast<BarrierOperation>(operation));
        });
    }
    if (name == group_hooks::warp) {
        return address(+[](Group* group, std::uint32_t site, std::uint32_t flags, LaneMask lanes, LaneMask elsewhere) {
            group->worker->meet_in_warps(*group, site, flags, lanes, elsewhere);
        });
    }
    if (name == group_hooks::print) {
        return address(+[](Group* group, std::uint32_t site, LaneMask lanes, std::uint64_t argument_bytes) {
            group->worker->print(*group, site, lanes, argument_bytes);
        });
    }
    if (name == group_hooks::fail) {
        return address(+[](Group* group, std::uint32_t site, LaneMask lanes, const char* condition, const char* file,
                           std::uint32_t line, const char* function) {
            group->worker->fail(*group, site, lanes, {condition, file, line, function});
        });
    }
    if (name == hooks::resolve)
        return address(+[](Group* group, std::uint64_t at) { return group->worker->resolve(at); });
    if (name != group_hooks::poll) return nullptr;
    return address(+[](Group* group) -> std::uint32_t { return group->worker->poll(*group) ? 1 : 0; });
}

} // namespace gridlens::cpu
