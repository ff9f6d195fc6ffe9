#include "sim/cpu/fast/block_worker.h"

#include "sim/cpu/engine/count_calls.h"
#include "sim/device/rules.h"
#include "sim/record/cost_log.h"
#include "sim/text/words.h"

#include <bit>

namespace gridlens::cpu {
namespace {

constexpr const char* divergent_barrier = tr_later("a barrier that not all threads reach");

} // namespace

BlockWorker::BlockWorker(FastLaunch& launch, FiberPool& fibers)
    : launch_(launch), run_(launch.run),
      groups_((run_.launch.block.count() + launch.kernel.traits.lanes - 1) / launch.kernel.traits.lanes),
      recorder_(run_.setting, launch.kernel.traits), windows_(2 * run_.setting.plan().origins.size()),
      shared_memory_(run_.setting.plan().dynamic_shared_offset + run_.launch.shared_bytes + 128),
      records_(run_.options.records && run_.options.checks != Checks::None) {
    size = run_.launch.block;
    grid = run_.launch.grid;
    shared = shared_memory_.data() + -reinterpret_cast<std::uintptr_t>(shared_memory_.data()) % 128;
    addresses = run_.addresses.data();
    shared_clock_.start_launch(static_cast<std::uint32_t>(size.count()));
    add_targets();

    const std::uint32_t lanes = launch.kernel.traits.lanes;
    if (run_.costs != nullptr) costs = run_.costs->add_gatherer(shared, lanes, true);
    for (std::uint32_t number = 0; number < groups_.size(); ++number) {
        Group& group = groups_[number];
        group.first = {size.unflatten(number * lanes), number * lanes, 1 << 14, nullptr, this};
        for (std::uint32_t lane = 0; lane < lanes && group.first.flat + lane < size.count(); ++lane) {
            const Dim3 position = size.unflatten(group.first.flat + lane);
            group.lanes |= LaneMask{1} << lane;
            group.index[0][lane] = position.x;
            group.index[1][lane] = position.y;
            group.index[2][lane] = position.z;
        }
        group.masks = recorder_.masks_of(number);
        group.spans = run_.options.checks == Checks::All ? run_.guard_spans.data() : nullptr;
        group.windows = windows_.data();
        group.scratch = &scratch_;
        group.worker = this;
        group.record = &recorder_.record_of(number);
        group.fiber = fibers.take();
    }
}

void BlockWorker::add_targets() {
    while (targets_.size() < run_.target_count()) {
        OwnTarget& target = targets_.emplace_back(OwnTarget{run_.target(static_cast<std::uint32_t>(targets_.size()))});
        if (target.space == Space::Shared)
            target.begin = target.address = reinterpret_cast<std::uint64_t>(shared) + target.shared_offset;
        if (launch_.marks == nullptr) continue;
        if (target.space == Space::Shared) {
            target.marks = &shared_marks_[target.shared_offset];
            target.clock = &shared_clock_;
        } else if (target.watch != nullptr) {
            target.marks = &launch_.marks->by_allocation[target.allocation->id];
            target.marks->notes_writers = true;
            target.clock = &launch_.marks->clock;
        }
        if (target.marks != nullptr) target.marks->bytes = target.size;
    }
}

std::uint32_t BlockWorker::resolve(std::uint64_t address) {
    const std::uint32_t origin = run_.resolve(address, shared);
    add_targets();
    return origin;
}

/// One stack serves group after group, until one of them waits at a barrier.
void BlockWorker::run_groups(context::transfer_t from) {
    BlockWorker& worker = *static_cast<BlockWorker*>(from.data);
    *worker.leaving_ = from.fctx;
    const std::uint8_t* arguments = worker.run_.setting.launch.arguments.data();
    for (;;) {
        Group& group = *worker.running_;
        worker.launch_.kernel.function(&group, arguments);
        group.is_done = true;
        if (worker.started_ == worker.groups_.size()) break;
        worker.running_ = &worker.groups_[worker.started_++];
        std::swap(worker.running_->fiber, group.fiber);
    }
    for (;;) worker.suspend();
}

void BlockWorker::switch_to(context::fcontext_t target, context::fcontext_t& own) {
    leaving_ = &own;
    const context::fcontext_t left_at = context::jump_fcontext(target, this).fctx;
    *leaving_ = left_at;
}

void BlockWorker::resume(Group& group) {
    running_ = &group;
    switch_to(group.fiber.resume_at, scheduler_);
}

void BlockWorker::suspend() {
    switch_to(scheduler_, running_->fiber.resume_at);
}

std::uint32_t BlockWorker::wait_at_barrier(std::uint32_t site, BarrierOperation operation, LaneMask lanes,
                                           LaneMask votes) {
    if (gathering_.groups++ != 0 && gathering_.site != site && launch_.marks != nullptr) doubt(divergent_barrier, site);
    gathering_.site = site;
    gathering_.threads += std::popcount(lanes);
    gathering_.votes += votes == 0 ? 0 : std::popcount(votes);
    // Switching straight to the next group halves the context switches. It waits at the same call depth, so the CPU's
    // return-address predictor stays right.
    if (resumed_ < groups_.size() && !groups_[resumed_].is_done) {
        Group& own = *std::exchange(running_, &groups_[resumed_++]);
        switch_to(running_->fiber.resume_at, own.fiber.resume_at);
    } else {
        suspend();
    }
    return rules::barrier_result(operation, released_.votes, released_.threads);
}

void BlockWorker::poll(Group& group) {
    group.first.fuel = 1 << 14;
    report();
    is_abandoned_ = launch_.is_over;
    if (is_abandoned_) suspend();
}

void BlockWorker::doubt(const char* what, std::optional<std::uint32_t> site) {
    if (!doubt_) doubt_ = Decline{what, site ? run_.setting.program.sites[*site].where : Location{}};
}

void BlockWorker::next_interval(bool starts_block) {
    if (launch_.marks == nullptr) return;
    MarkClock& global = launch_.marks->clock;
    if (!global.advance() || !shared_clock_.advance())
        doubt(tr_later("more blocks and barriers than the race proof can count"));
    if (!starts_block) return;
    global.block = global.interval;
    if (shared_clock_.interval > 1U << 31) {
        for (auto& [place, marks] : shared_marks_) marks = {marks.bytes};
        shared_clock_.interval = 1;
    }
    shared_clock_.launch = shared_clock_.block = shared_clock_.interval;
}

void BlockWorker::run_on_fibers() {
    for (Group& group : groups_) group.is_done = false;
    resumed_ = groups_.size();
    for (started_ = 0; started_ < groups_.size() && !is_abandoned_;) {
        Group& group = groups_[started_++];
        group.fiber.start(run_groups);
        resume(group);
    }
    while (gathering_.groups != 0 && !is_abandoned_ && !doubt_) {
        if (gathering_.threads != size.count() && launch_.marks != nullptr) doubt(divergent_barrier, gathering_.site);
        released_ = std::exchange(gathering_, {});
        next_interval(false);
        for (resumed_ = 0; resumed_ < groups_.size() && !is_abandoned_;) {
            if (Group& group = groups_[resumed_++]; !group.is_done) resume(group);
        }
    }
}

void BlockWorker::run_block(record::BlockStart start) {
    block_ = start.block;
    index =
        grid.y == 1 && grid.z == 1 ? Dim3{static_cast<std::uint32_t>(start.block), 0, 0} : grid.unflatten(start.block);
    recorder_.clear();
    if (costs != nullptr) costs->start_block(start.block);
    next_interval(true);
    for (Group& group : groups_) group.in_invalid_accesses.clear();
    const GroupKernel& kernel = launch_.kernel;
    // With no barrier to wait at, and no loop to be stopped in, a group needs no stack of its own.
    if (kernel.traits.has_barriers || kernel.traits.has_loops) {
        run_on_fibers();
    } else {
        for (Group& group : groups_) kernel.function(&group, run_.setting.launch.arguments.data());
    }
    if (doubt_) report();
    if (doubt_ || is_abandoned_) return;

    ++blocks_unreported_;
    if (costs != nullptr) costs->end_block();
    if (!records_) return;
    std::optional<record::Picture::Shape> shape = recorder_.known_shape();
    if (!shape) {
        const std::scoped_lock lock(launch_.mutex);
        shape = recorder_.add_shape(run_.picture);
    }
    unreported_.emplace_back(start, *shape);
}

void BlockWorker::report() {
    const std::scoped_lock lock(launch_.mutex);
    for (const auto& [start, shape] : unreported_) run_.picture.add_block(start, shape);
    unreported_.clear();
    run_.blocks_done += std::exchange(blocks_unreported_, 0);
    if (!launch_.doubt) launch_.doubt = doubt_;
    run_.given_up |= doubt_.has_value();
    if (!run_.may_continue({run_.setting.program.kernels[run_.launch.kernel].where})) launch_.is_over = true;
}

void BlockWorker::finish() {
    for (std::uint32_t origin = 0; origin < targets_.size(); ++origin) {
        run_.target(origin).was_read |= targets_[origin].was_read;
        run_.target(origin).was_written |= targets_[origin].was_written;
        run_.target(origin).reads.add(targets_[origin].reads);
    }
}

void* find_group_hook(std::string_view name) {
    const auto address = [](auto* function) { return reinterpret_cast<void*>(function); };
    if (void* counter = find_count_hook(name)) return counter;
    if (name == group_hooks::whole) {
        return address(+[](Group* group, std::uint32_t origin, std::uint64_t base, std::uint64_t at,
                           std::uint32_t flags, LaneMask lanes, std::uint32_t site) {
            return group->worker->access_whole(*group, origin, base, at, flags, lanes, site);
        });
    }
    if (name == group_hooks::each) {
        return address(+[](Group* group, std::uint32_t site, std::uint32_t origin, std::uint64_t base,
                           std::uint64_t base_stride, std::uint32_t flags, LaneMask lanes) {
            group->worker->access_each(*group, site, origin, base, base_stride, flags, lanes);
        });
    }
    if (name == group_hooks::barrier) {
        return address(+[](Group* group, std::uint32_t site, std::uint32_t operation, LaneMask lanes, LaneMask votes) {
            return group->worker->wait_at_barrier(site, static_cast<BarrierOperation>(operation), lanes, votes);
        });
    }
    if (name == hooks::resolve)
        return address(+[](Group* group, std::uint64_t at) { return group->worker->resolve(at); });
    return name == cpu_hooks::poll ? address(+[](Group* group) { group->worker->poll(*group); }) : nullptr;
}

} // namespace gridlens::cpu
