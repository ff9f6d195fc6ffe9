#include "sim/cpu/fast/race_proof.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace gridlens::cpu {
namespace {

using Mark = std::uint32_t;

/// Plain numbers and no branches, so that a loop over lanes compiles to vector code.
struct Judge {
    Mark launch, block, barrier, warp, interval, span;

    bool is_earlier_block(Mark mark) const { return mark - launch < block - launch; }
    /// By a thread that nothing orders before this group: of an earlier block, or of a warp that ran since the barrier.
    bool is_foreign(Mark mark) const {
        const bool by_block = is_earlier_block(mark), by_warp = mark - barrier < warp - barrier;
        return by_block | by_warp;
    }
    bool conflicts(Mark mark, Mark own) const {
        const bool is_anothers = (mark != own) | (own == interval + span - 1);
        const bool is_unordered = is_foreign(mark);
        return is_unordered | ((mark >= interval) & is_anothers);
    }
    bool is_other_writer(Mark mark, Mark own) const { return (mark >= block) & (((mark - own) & (span - 1)) != 0); }
    /// The mark for a location that several threads accessed. An interval (the stretch between two barriers) has more
    /// numbers than the block has threads, so its last is free for this.
    Mark several() const { return interval + span - 1; }
    Mark joined(Mark mark, Mark own) const {
        const Mark of_block = ((mark >= interval) & (mark != own)) ? several() : own;
        return is_foreign(mark) ? mark : of_block;
    }
};

enum Outcome : Mark { in_doubt = 1, signals = 2, contested = 4 };

/// `own` goes up by `step` with each location. Kinds that are not in use are null.
template <Shadow::Kind kind>
[[gnu::always_inline]] inline Mark judge_all(Judge judge, const std::array<Mark*, 3>& marks, std::size_t count,
                                             Mark own, Mark step) {
    Mark* __restrict writes = marks[Shadow::Writes];
    Mark* __restrict reads = marks[Shadow::Reads];
    Mark* __restrict atomics = marks[Shadow::Atomics];
    Mark outcome = 0;
    const auto any_conflict = [&](const Mark* earlier) {
        for (std::size_t at = 0; at < count; ++at)
            outcome |= judge.conflicts(earlier[at], own + static_cast<Mark>(at) * step) ? in_doubt : Outcome{};
    };
    if (writes != nullptr) any_conflict(writes);
    if (kind != Shadow::Reads && reads != nullptr) any_conflict(reads);
    if (kind != Shadow::Atomics && atomics != nullptr) any_conflict(atomics);
    if (kind == Shadow::Writes) {
        for (std::size_t at = 0; at < count; ++at) {
            const Mark thread = own + static_cast<Mark>(at) * step;
            outcome |= judge.is_other_writer(writes[at], thread) ? contested : Outcome{};
            writes[at] = thread;
        }
        return outcome;
    }
    Mark* __restrict joined = kind == Shadow::Reads ? reads : atomics;
    for (std::size_t at = 0; at < count; ++at) {
        if (kind == Shadow::Atomics) outcome |= judge.is_earlier_block(joined[at]) ? signals : Outcome{};
        joined[at] = judge.joined(joined[at], own + static_cast<Mark>(at) * step);
    }
    return outcome;
}

[[gnu::always_inline]] inline Mark judge_kind(Shadow::Kind kind, Judge judge, const std::array<Mark*, 3>& marks,
                                              std::size_t count, Mark own, Mark step) {
    if (kind == Shadow::Reads) return judge_all<Shadow::Reads>(judge, marks, count, own, step);
    return kind == Shadow::Writes ? judge_all<Shadow::Writes>(judge, marks, count, own, step)
                                  : judge_all<Shadow::Atomics>(judge, marks, count, own, step);
}

/// In pieces of a fixed length, each of which becomes a few vector instructions.
[[gnu::always_inline]] inline Mark judge_pieces(Shadow::Kind kind, Judge judge, std::array<Mark*, 3> marks,
                                                std::size_t count, Mark own) {
    constexpr std::size_t piece = 16;
    Mark outcome = 0;
    for (; count >= piece; count -= piece, own += piece) {
        outcome |= judge_kind(kind, judge, marks, piece, own, 1);
        for (Mark*& of_kind : marks) of_kind += of_kind != nullptr ? piece : 0;
    }
    return count == 0 ? outcome : outcome | judge_kind(kind, judge, marks, count, own, 1);
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] Mark judge_with_avx2(Shadow::Kind kind, const Judge& judge, const std::array<Mark*, 3>& marks,
                                             std::size_t count, Mark own) {
    return judge_pieces(kind, judge, marks, count, own);
}
#endif

Mark judge_run(Shadow::Kind kind, const Judge& judge, const std::array<Mark*, 3>& marks, std::size_t count, Mark own) {
#if defined(__x86_64__)
    static const bool has_avx2 = __builtin_cpu_supports("avx2");
    if (has_avx2) return judge_with_avx2(kind, judge, marks, count, own);
#endif
    return judge_pieces(kind, judge, marks, count, own);
}

[[gnu::always_inline]] inline std::array<Mark*, 3> marks_at(const Marks& marks, std::uint64_t offset) {
    std::array<Mark*, 3> found = marks.by_kind;
    for (Mark*& of_kind : found) of_kind += of_kind != nullptr ? offset >> marks.shift : 0;
    return found;
}

/// Whether several threads have read all these bytes in this interval, so that one more read changes nothing.
bool is_widely_read(const Marks& marks, Mark several, std::uint64_t begin, std::uint64_t end) {
    const Mark* at = marks.by_kind[Shadow::Reads] + (begin >> marks.shift);
    const Mark* last = marks.by_kind[Shadow::Reads] + ((end - 1) >> marks.shift);
    if (*last != several) return false;
    Mark others = 0;
    for (; at + 7 <= last; at += 8) {
        for (int index = 0; index < 8; ++index) others |= at[index] ^ several;
    }
    for (; at < last; ++at) others |= *at ^ several;
    return others == 0;
}

void add(ProofResult& result, Mark outcome, LaneMask lanes) {
    result.in_doubt |= (outcome & in_doubt) != 0;
    result.blocks_signal |= (outcome & signals) != 0;
    result.contested |= (outcome & contested) != 0 ? lanes : 0;
}

/// For lanes that each have one location, next to their neighbours'.
ProofResult prove_runs(const Marks& marks, const Judge& judge, const LaneAccess& access) {
    ProofResult result;
    for (LaneMask lanes = access.lanes; lanes != 0; lanes &= lanes + (lanes & -lanes)) {
        const int lane = std::countr_zero(lanes), count = std::countr_one(lanes >> lane);
        const std::array<Mark*, 3> found = marks_at(marks, access.offset_of(lane));
        const Mark own = judge.interval + access.first + lane;
        // Writing forgets the earlier writer, so contested lanes are picked out first. In a block's first interval
        // any other writer is a race.
        LaneMask others = 0;
        if (access.kind == Shadow::Writes && judge.interval != judge.block) {
            for (int at = 0; at < count; ++at)
                others |= LaneMask{judge.is_other_writer(found[Shadow::Writes][at], own + at)} << at;
        }
        add(result, judge_run(access.kind, judge, found, count, own), others << lane);
    }
    return result;
}

} // namespace

void Marks::start_launch(std::uint64_t bytes, const MemoryUse& use) {
    shift = use.shift;
    const std::uint64_t needed = ((bytes >> shift) + 1) * sizeof(Mark);
    const std::array<bool, 3> is_used{use.writes, use.reads, use.atomic.has_value()};
    static_assert(Shadow::Writes == 0 && Shadow::Reads == 1 && Shadow::Atomics == 2);
    for (std::size_t kind = 0; kind < is_used.size(); ++kind) {
        if (is_used[kind] && capacity_[kind] < needed) {
            const bool is_large = needed >= PagePool::chunk_bytes;
            large_[kind] = is_large ? Mapping(needed, true) : Mapping();
            small_[kind] = is_large ? ZeroedArray<Mark>() : ZeroedArray<Mark>(needed / sizeof(Mark));
            capacity_[kind] = needed;
        }
        Mark* marks =
            small_[kind].data() != nullptr ? small_[kind].data() : reinterpret_cast<Mark*>(large_[kind].data());
        by_kind[kind] = is_used[kind] ? marks : nullptr;
    }
}

void MarkClock::renumber() {
    touched = false;
    if (end - interval > span) {
        interval += span;
        return;
    }
    const std::uint32_t count = 64 * span;
    const std::uint64_t first = next_number->fetch_add(count, std::memory_order_relaxed);
    has_run_out = first + count > 0xffff0000;
    if (has_run_out) return;
    interval = static_cast<std::uint32_t>(first);
    end = interval + count;
}

ProofResult prove(const Marks& marks, MarkClock& clock, const LaneAccess& access) {
    clock.touched = true;
    const Judge judge{clock.launch, clock.block, clock.barrier, clock.warp, clock.interval, clock.span};
    const Shadow::Kind kind = access.kind;
    if (kind == Shadow::Reads && access.has_no_gaps() &&
        is_widely_read(marks, judge.several(), access.begin(), access.end())) {
        return {};
    }
    const std::size_t width = access.size >> marks.shift;
    if (access.is_contiguous() && width == 1) return prove_runs(marks, judge, access);

    ProofResult result;
    const auto prove_place = [&](std::uint64_t offset, Mark own, LaneMask lanes) {
        const std::array<Mark*, 3> found = marks_at(marks, offset);
        add(result,
            width == 1 ? judge_kind(kind, judge, found, 1, own, 0) : judge_kind(kind, judge, found, width, own, 0),
            lanes);
    };
    const bool is_crowded = access.stride == 0 && !is_one_lane(access.lanes);
    if (is_crowded && kind == Shadow::Writes) return {.in_doubt = true};
    for_each_lane(is_crowded ? 1 : access.lanes, [&](int lane) {
        prove_place(access.offset_of(lane), is_crowded ? judge.several() : clock.interval + access.first + lane,
                    LaneMask{1} << lane);
    });
    return result;
}

bool prove_scattered_atomics(const Marks& marks, MarkClock& clock, std::uint32_t first, LaneMask lanes,
                             const LaneValues& scratch, std::uint64_t start, LaneMask& unset) {
    clock.touched = true;
    const Judge judge{clock.launch, clock.block, clock.barrier, clock.warp, clock.interval, clock.span};
    const auto [writes, reads, atomics] = marks.by_kind;
    const int shift = marks.shift;
    bool conflicts = false;
    for (; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        const std::uint64_t at = (scratch.addresses[lane] - start) >> shift;
        const Mark own = judge.interval + first + lane;
        const Mark write = writes != nullptr ? writes[at] : 0, read = reads != nullptr ? reads[at] : 0;
        // Marks from before the barrier are ordered, or an earlier block's, and so nothing to this one.
        if (std::max(write, read) >= judge.barrier) [[unlikely]]
            conflicts = conflicts || judge.conflicts(write, own) || judge.conflicts(read, own);
        if (std::max(write, atomics[at]) < judge.block) [[unlikely]]
            unset |= lanes & -lanes;
        atomics[at] = judge.joined(atomics[at], own);
    }
    return conflicts;
}

UnsetLanes find_unset(const Marks& marks, const MarkClock& clock, const LaneAccess& access) {
    const Mark* writes = marks.by_kind[Shadow::Writes];
    const Mark* atomics = marks.by_kind[Shadow::Atomics];
    const auto count_unset = [&](std::uint64_t begin, std::uint64_t end) {
        std::uint64_t count = 0;
        for (std::uint64_t at = begin >> marks.shift; at < end >> marks.shift; ++at) {
            const bool is_set =
                (writes != nullptr && writes[at] >= clock.block) || (atomics != nullptr && atomics[at] >= clock.block);
            count += is_set ? 0 : 1;
        }
        return count;
    };
    if (access.has_no_gaps() && count_unset(access.begin(), access.end()) == 0) return {};
    UnsetLanes unset;
    // Of the atomics at one place, only the first finds it unset.
    const bool has_first = access.kind == Shadow::Atomics && access.stride == 0;
    for_each_lane(has_first ? access.lanes & -access.lanes : access.lanes, [&](int lane) {
        const std::uint64_t count = count_unset(access.offset_of(lane), access.offset_of(lane) + access.size);
        unset.partly |= count != 0 ? LaneMask{1} << lane : 0;
        unset.wholly |= count == access.size >> marks.shift ? LaneMask{1} << lane : 0;
    });
    return unset;
}

} // namespace gridlens::cpu
