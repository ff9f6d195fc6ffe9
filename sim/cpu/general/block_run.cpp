#include "sim/cpu/general/block_run.h"

#include "sim/cpu/engine/sequence.h"
#include "sim/record/cost_log.h"

#include <algorithm>
#include <cstring>

namespace gridlens::cpu {

BlockRun::BlockRun(LaunchRun& run, FiberPool& fibers)
    : run_(run), fibers_(fibers), threads_(run.launch.block.count()), records_(threads_.size()),
      steps_(threads_.size() * run.setting.kernel().steps.size()),
      clocks_(static_cast<std::uint32_t>(threads_.size()),
              run.tracks_races && run.setting.kernel().has_fence ? &run.handovers : nullptr) {
    size = run.launch.block;
    grid = run.launch.grid;
    shared = shared_memory_.start();
    addresses = run.addresses.data();
    if (run.costs != nullptr && !run.survey) costs = run.costs->add_gatherer(shared, 1, false);
    if (run.tracks_races) shared_shadow_.emplace(shared_memory_.bytes(), run.machine.shadow_pool);

    const Sequence order(run.options.thread_order, threads_.size());
    for (std::uint32_t place = 0; place < threads_.size(); ++place) {
        const auto flat = static_cast<std::uint32_t>(order[place]);
        Thread& thread = threads_[flat];
        static_cast<ThreadContext&>(thread) = {size.unflatten(flat), flat, 1 << 16,
                                               steps_.data() + flat * run.setting.kernel().steps.size(), this};
        thread.block = this;
        thread.run = &run;
        thread.record = &records_[flat];
        thread.place = place;
        thread.keeps_step = run.options.thread_order.kind == OrderKind::Warp;
        if (thread.keeps_step) thread.fuel = 0;
        in_order_.push_back(&thread);
    }
}

void BlockRun::start(record::BlockStart start, ThreadKernel kernel, std::uint32_t events_a_thread) {
    start_ = start;
    if (kernel.frame_bytes > kernel_.frame_bytes) {
        frames_ = Frames(threads_.size(), kernel.frame_bytes);
        for (Thread& thread : threads_) thread.frame = frames_[thread.flat];
    }
    kernel_ = kernel;
    index = grid.unflatten(start.block);
    events_a_thread_ = events_a_thread;
    story_ = {start.block};
    clocks_.start(start.rank);
    probes_.start_block();
    if (costs != nullptr) costs->start_block(start.block);
    for (Thread& thread : threads_) {
        static_cast<ThreadProgress&>(thread) = {};
        thread.story = events_a_thread != 0 ? &story_ : nullptr;
    }
    if (!run_.survey || events_a_thread != 0) {
        std::ranges::fill(records_, record::ThreadRecord{});
        std::ranges::fill(steps_, 0);
    }
    ready_ = in_order_;
    head_ = fruitless_rounds_ = 0;
    live_ = static_cast<std::uint32_t>(threads_.size());
    for (std::uint32_t first = 0; first < live_; first += warp_size) {
        live_lanes_[first / warp_size] = live_ - first >= warp_size ? ~0U : (1U << (live_ - first)) - 1;
    }
}

/// One stack serves thread after thread, until one of them has to wait on it.
void BlockRun::run_threads(context::transfer_t from) {
    BlockRun& block = *static_cast<BlockRun*>(from.data);
    block.scheduler_ = from.fctx;
    const std::uint8_t* arguments = block.run_.setting.launch.arguments.data();
    for (Thread* thread = block.running_;;) {
        thread->waiting = Waiting::No;
        block.kernel_.function(thread, arguments);
        if (thread->point == 0) {
            block.retire(*thread);
        } else {
            thread->waiting = Waiting::AtBarrier;
        }
        if (block.head_ == block.ready_.size() || block.ready_[block.head_]->waiting != Waiting::ToStart)
            block.leave_stack();
        Thread* next = block.ready_[block.head_++];
        next->fiber = thread->fiber;
        block.running_ = thread = next;
    }
}

void BlockRun::resume(Thread& thread) {
    if (thread.waiting == Waiting::ToStart) {
        thread.fiber = fibers_.take();
        thread.fiber.start(run_threads);
    }
    running_ = &thread;
    const StackInUse stack(thread.fiber);
    const context::fcontext_t stopped_at = context::jump_fcontext(thread.fiber.resume_at, this).fctx;
    running_->fiber.resume_at = stopped_at;
    if (running_->waiting == Waiting::Exited || running_->point != 0) fibers_.give_back(running_->fiber);
}

void BlockRun::suspend(Thread& thread, Waiting reason) {
    thread.waiting = reason;
    scheduler_ = context::jump_fcontext(scheduler_, nullptr).fctx;
    thread.waiting = Waiting::No;
}

void BlockRun::retire(Thread& thread) {
    thread.waiting = Waiting::Exited;
    --live_;
    progressed_ = true;
    fruitless_rounds_ = 0;
    live_lanes_[thread.flat / warp_size] &= ~(1U << thread.flat % warp_size);
}

void BlockRun::exit(Thread& thread) {
    retire(thread);
    leave_stack();
}

void BlockRun::leave_stack() {
    for (;;) context::jump_fcontext(scheduler_, nullptr);
}

void BlockRun::abandon(Thread& thread) {
    head_ = ready_.size();
    for (;;) suspend(thread, Waiting::No);
}

void BlockRun::wait_at_barrier(Thread& thread) {
    suspend(thread, Waiting::AtBarrier);
}

void BlockRun::give_way(Thread& thread) {
    next_.push_back(&thread);
    suspend(thread, Waiting::No);
}

void BlockRun::poll(Thread& thread, std::uint32_t site, const void* place, std::uint32_t bytes) {
    // A scan of more flags than are remembered below is a spin too.
    constexpr std::uint32_t long_scan = 1 << 18, patience = 16;
    if (thread.polls++ == 0) thread.polled = {};
    should_give_way_ |= thread.polls % long_scan == 0 && run_.setting.program.sites[site].kind == SiteKind::Read;

    std::uint64_t value = 0;
    std::memcpy(&value, place, std::min<std::size_t>(bytes, sizeof value));
    const auto known = std::ranges::find(thread.polled, place, &Thread::Poll::place);
    if (known == thread.polled.end() || known->value != value) {
        if (known == thread.polled.end()) std::rotate(thread.polled.begin(), known - 1, known);
        *(known == thread.polled.end() ? thread.polled.begin() : known) = {place, value};
        thread.unchanged_polls = fruitless_rounds_ = 0;
        progressed_ = true;
    } else if (++thread.unchanged_polls >= patience) {
        thread.call.site = site;
        spinners_.push_back(&thread);
        suspend(thread, Waiting::Spinning);
    }
}

void BlockRun::wake_spinners() {
    next_.insert(next_.end(), spinners_.begin(), spinners_.end());
    spinners_.clear();
}

Location BlockRun::spinning_at() const {
    const auto spinner = std::ranges::find(threads_, Waiting::Spinning, &Thread::waiting);
    return spinner == threads_.end() ? Location{} : run_.setting.program.sites[spinner->call.site].where;
}

BlockRun::Stop BlockRun::advance() {
    // Only a long spin starts other blocks early, since that departs from the block order asked for.
    constexpr std::uint32_t long_spin = 64;
    for (;;) {
        while (head_ < ready_.size()) resume(*ready_[head_++]);
        if (run_.is_cut_short()) return Stop::CutShort;
        print_order_.settle(run_.printed);
        if (++rounds_ % long_spin == 0) wake_spinners();
        if (std::exchange(should_give_way_, false)) return Stop::Spinning;
        ready_.clear();
        head_ = 0;

        if (!next_.empty() || release_step() || (waiting_for_warps_ != 0 && settle_warps(false))) {
            std::swap(ready_, next_);
        } else if (!spinners_.empty()) {
            wake_spinners();
            if (++fruitless_rounds_ >= long_spin) return Stop::Spinning;
        } else if (waiting_for_warps_ != 0) {
            settle_warps(true);
        } else if (live_ != 0) {
            release_barrier();
        } else {
            return Stop::Done;
        }
    }
}

void BlockRun::release_barrier() {
    std::uint64_t votes = 0;
    bool same_site = true;
    for (Thread* thread : in_order_) {
        if (thread->waiting != Waiting::AtBarrier) continue;
        ready_.push_back(thread);
        votes += thread->call.value != 0 ? 1 : 0;
        same_site &= thread->call.site == ready_.front()->call.site;
    }
    if (run_.options.checks == Checks::All && (!same_site || live_ != threads_.size())) note_divergent_barrier();
    for (Thread* thread : ready_) {
        thread->call.result = votes | std::uint64_t{live_} << 32;
        if (thread->point != 0) thread->waiting = Waiting::ToStart;
    }
    clocks_.barrier();
}

void BlockRun::note_divergent_barrier() {
    const Thread& first = *std::ranges::find(threads_, Waiting::AtBarrier, &Thread::waiting);
    const auto is_here = [&](const Thread& thread) {
        return thread.waiting == Waiting::AtBarrier && thread.call.site == first.call.site;
    };
    const auto elsewhere = std::ranges::find_if(
        threads_, [&](const Thread& thread) { return thread.waiting == Waiting::AtBarrier && !is_here(thread); });
    Incident incident{.kind = IncidentKind::BarrierAfterExit,
                      .site = first.call.site,
                      .thread = id_of(first),
                      .arrived = static_cast<std::uint32_t>(std::ranges::count_if(threads_, is_here))};
    if (elsewhere != threads_.end()) {
        incident.kind = IncidentKind::DifferentBarriers;
        incident.other_site = elsewhere->call.site;
    }
    const std::size_t entry = run_.incidents.add(incident);
    for (Thread& thread : threads_) {
        if (!is_here(thread)) thread.count_once(thread.in_incidents, run_.incidents, entry, id_of(thread));
    }
}

void BlockRun::tell(Thread& thread, Event event) {
    if (thread.events == events_a_thread_) {
        story_.complete = false;
        thread.story = nullptr;
        return;
    }
    ++thread.events;
    event.thread = thread.flat;
    story_.events.push_back(event);
}

std::optional<BlockStory> BlockRun::finish() {
    if (!run_.options.records) return {};
    if (costs != nullptr) costs->end_block();
    if (!run_.survey) run_.picture.add_block(start_, run_.picture.add_shape(records_, steps_));
    if (events_a_thread_ == 0) return {};
    story_.lines_run = run_.picture.lines_run(steps_);
    return std::move(story_);
}

} // namespace gridlens::cpu
