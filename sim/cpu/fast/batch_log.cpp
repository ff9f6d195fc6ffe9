#include "sim/cpu/fast/batch_log.h"

#include "sim/cpu/fast/lane_access.h"
#include "sim/cpu/fast/lane_atomics.h"
#include "sim/cpu/general/print_order.h"

#include <algorithm>
#include <tuple>

namespace gridlens::cpu {
namespace {

void append(ReadSample& sample, const ReadSample& later) {
    if (sample.end == 0) sample.run = later.run;
    if (later.run.begin <= sample.run.end) sample.run.end = std::max(sample.run.end, later.run.end);
    sample.lowest = std::min(sample.lowest, later.lowest);
    sample.end = std::max(sample.end, later.end);
}

} // namespace

void BatchLog::hand_in(Batch& batch) {
    if (batch.blocks.empty()) return;
    if (batch.first_rank != next_rank_) {
        waiting_bytes_ += batch.bytes();
        if (spare_.empty()) spare_.emplace_back();
        const std::uint64_t rank = batch.first_rank;
        waiting_.emplace(rank, std::exchange(batch, std::move(spare_.back())));
        spare_.pop_back();
        return;
    }
    take_in(batch);
    while (!waiting_.empty() && waiting_.begin()->first == next_rank_) {
        Batch& next = spare_.emplace_back(std::move(waiting_.begin()->second));
        waiting_.erase(waiting_.begin());
        waiting_bytes_ -= next.bytes();
        take_in(next);
    }
}

void BatchLog::finish() {
    for (auto& [rank, batch] : waiting_) take_in(batch);
    waiting_.clear();
}

void BatchLog::take_in(Batch& batch) {
    const Batch::Block none;
    const Batch::Block* previous = &none;
    for (const Batch::Block& block : batch.blocks) {
        const auto part = [&](auto& list, std::size_t Batch::Block::* end) {
            return std::span(list).subspan(previous->*end, block.*end - previous->*end);
        };
        const std::span<Fault> faults = part(batch.faults, &Batch::Block::faults_end);
        faults_.clear();
        if (!faults.empty()) faults_.assign(faults.begin(), faults.end());
        if (block.atomics_end != previous->atomics_end)
            perform(block.start, part(batch.atomics, &Batch::Block::atomics_end));
        if (run_.survey) {
            note_in_survey(block);
        } else {
            if (!faults_.empty()) log_faults(block.start.block);
            if (block.prints_end != previous->prints_end) print(batch, part(batch.prints, &Batch::Block::prints_end));
            if (block.shape) run_.picture.add_block(block.start, *block.shape);
        }
        run_.blocks_done += block.has_ended ? 1 : 0;
        previous = &block;
    }
    if (run_.survey) batch.reaches.clear();
    constexpr ThreadId no_witness{~std::uint64_t{0}, 0};
    for (const auto& [key, lowest, highest] : batch.reaches) {
        for (const std::int64_t offset : {lowest, highest}) {
            run_.invalid_accesses.add(
                {no_witness, key.site, *run_.target(key.origin).region, offset, key.kind == FaultKind::Misaligned});
        }
    }
    for (std::size_t slot = 0; slot < batch.spans.size(); ++slot) {
        const record::GuardSpan& span = batch.spans[slot];
        if (span.lowest > span.highest) continue;
        run_.guard_spans[slot].add(span.lowest, span.limit);
        run_.guard_spans[slot].add(span.highest, span.limit);
    }
    for (const auto& [origin, sample] : batch.reads) append(run_.target(origin).reads, sample);
    next_rank_ = batch.first_rank + batch.blocks.size();
    batch.clear();
}

void BatchLog::note_in_survey(const Batch::Block& block) {
    run_.survey->blocks[block.start.rank] = {block.shape.value_or(record::Picture::Shape{}), block.shared_pattern,
                                             !faults_.empty()};
    for (const Fault& fault : faults_) {
        if (fault.key.kind <= FaultKind::UnsetRead) run_.survey->has_faults[fault.key.origin] = true;
    }
}

void BatchLog::note_first_use(Target& target, const DeferredAtomic& atomic, std::uint64_t offset) {
    target.watch->snapshot->before_write(offset, 4);
    target.watch->written.add(offset, 4);
    if (!target.may_be_unset || target.allocation->initialized.contains(offset, 4)) return;
    const Moment moment = atomic.moment - places_[atomic.thread];
    faults_.push_back({.key = {FaultKind::UnsetRead, atomic.site, atomic.origin},
                       .first = atomic.thread,
                       .lanes = 1,
                       .offset = static_cast<std::int64_t>(atomic.offset + target.begin - target.address),
                       .moments = {moment}});
}

void BatchLog::perform(record::BlockStart start, std::span<const DeferredAtomic> atomics) {
    const std::uint32_t own = start.rank + 1;
    bool signals = false;
    for (auto atomic = atomics.begin(); atomic != atomics.end();) {
        const std::uint32_t origin = atomic->origin;
        Target& target = run_.target(origin);
        std::uint32_t* first_users = nullptr;
        if (target.watch != nullptr)
            first_users = first_users_.try_emplace(target.allocation->id, target.size / 4 + 1).first->second.data();
        for (; atomic != atomics.end() && atomic->origin == origin; ++atomic) {
            for (std::uint64_t at = atomic->offset; first_users != nullptr && at < atomic->offset + atomic->size;
                 at += 4) {
                std::uint32_t& first = first_users[at / 4];
                if (first == 0) {
                    first = own;
                    note_first_use(target, *atomic, at);
                }
                signals |= first != own;
            }
            void* place = target.allocation->storage + atomic->offset;
            if (atomic->size == 4) {
                perform_atomic(atomic->operation, *static_cast<std::uint32_t*>(place),
                               static_cast<std::uint32_t>(atomic->value), false);
            } else {
                perform_atomic(atomic->operation, *static_cast<std::uint64_t*>(place), atomic->value, false);
            }
        }
    }
    run_.blocks_signal |= signals;
}

void BatchLog::print(const Batch& batch, std::span<PrintedText> prints) {
    std::ranges::sort(prints, {}, [](const PrintedText& print) { return std::pair(print.moment, print.begin); });
    PrintOrder order;
    Moment latest = 0;
    for (const PrintedText& print : prints) {
        if (!in_one_round(std::exchange(latest, print.moment), print.moment)) order.settle(run_.printed);
        const std::size_t start = run_.printed.size();
        run_.printed.append(batch.text, print.begin, print.end - print.begin);
        order.note(print.thread, print.site, start, run_.printed.size());
    }
    order.settle(run_.printed);
}

void BatchLog::log_faults(std::uint64_t block) {
    counted_.clear();
    if (std::ranges::all_of(faults_,
                            [&](const Fault& fault) { return std::ranges::count(well_known_, fault.key) != 0; })) {
        for (const Fault& fault : faults_) log(fault, block, fault.lanes);
        return;
    }
    std::vector<std::tuple<Moment, std::size_t, int>> in_turn;
    for (std::size_t number = 0; number < faults_.size(); ++number) {
        const Fault& fault = faults_[number];
        for_each_lane(fault.lanes, [&](int lane) {
            const std::uint32_t thread = fault.first + lane;
            const std::uint32_t place = fault.key.kind == FaultKind::MissedBarrier ? thread : places_[thread];
            in_turn.emplace_back(fault.moments[lane / warp_size] + place, number, lane);
        });
    }
    std::ranges::sort(in_turn);
    for (const auto& [moment, number, lane] : in_turn) log(faults_[number], block, LaneMask{1} << lane);
}

std::size_t BatchLog::add_entry(const Fault& fault, std::uint64_t block, int lane) {
    const auto& [kind, site, origin] = fault.key;
    const ThreadId thread{block, fault.first + lane};
    if (kind == FaultKind::MissedBarrier) {
        return run_.incidents.add({.kind = IncidentKind::BarrierAfterExit,
                                   .site = site,
                                   .thread = {block, fault.first_arrived},
                                   .arrived = fault.arrived});
    }
    if (kind == FaultKind::Assert) {
        const char* condition = fault.failed.condition != nullptr ? fault.failed.condition : "";
        return run_.incidents.add(
            {.kind = IncidentKind::Assert, .site = site, .thread = thread, .condition = condition});
    }
    const record::Region* region = run_.target(origin).region;
    const auto offset = static_cast<std::int64_t>(static_cast<std::uint64_t>(fault.offset) + lane * fault.stride);
    if (kind == FaultKind::UnsetRead)
        return run_.incidents.add({.site = site, .thread = thread, .region = region, .offset = offset});
    return run_.invalid_accesses.add({thread, site, *region, offset, kind == FaultKind::Misaligned});
}

record::Culprits& BatchLog::culprits(FaultKey key, std::size_t entry) {
    return key.is_invalid_access() ? run_.invalid_accesses[entry].threads : run_.incidents[entry].threads;
}

void BatchLog::log(const Fault& fault, std::uint64_t block, LaneMask lanes) {
    const FaultKey key = fault.key;
    const int lane = std::countr_zero(lanes);
    if (key.kind == FaultKind::Assert) tell_failure(run_, fault.failed, {block, fault.first + lane});
    if (run_.options.checks == Checks::None) return;

    const std::size_t entry = add_entry(fault, block, lane);
    auto counted = std::ranges::find_if(counted_, [&](const Counted& known) {
        return known.entry == entry && known.is_invalid_access == key.is_invalid_access();
    });
    if (counted == counted_.end()) counted = counted_.insert(counted, {key.is_invalid_access(), entry});
    std::uint64_t& known = counted->threads[fault.first / 64];
    const std::uint64_t fresh = lanes << fault.first % 64 & ~known;
    known |= fresh;
    record::Culprits& threads = culprits(key, entry);
    if (threads.count == threads.first.size()) {
        for_each_lane(fresh, [&](int bit) { threads.add({block, fault.first / 64 * 64 + bit}); });
        return;
    }
    threads.count += std::popcount(fresh);
    if (key.kind != FaultKind::Assert && std::ranges::count(well_known_, key) == 0) well_known_.push_back(key);
}

} // namespace gridlens::cpu
