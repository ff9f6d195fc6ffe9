#include "sim/cpu/fast/race_proof.h"

#include <bit>

namespace gridlens {
namespace {

using Mark = std::uint32_t;

/// Plain numbers and no branches, so that a loop over lanes compiles to vector code.
struct Judge {
    Mark launch, block, interval, span;

    bool is_foreign(Mark mark) const { return mark - launch < block - launch; }
    bool conflicts(Mark mark, Mark own) const { return is_foreign(mark) | ((mark >= interval) & (mark != own)); }
    bool is_other_writer(Mark mark, Mark own) const { return (mark >= block) & (((mark - own) & (span - 1)) != 0); }
    /// The interval's last number is no thread's: it stands for several.
    Mark several() const { return interval + span - 1; }
    Mark joined(Mark mark, Mark own) const {
        const Mark of_block = ((mark >= interval) & (mark != own)) ? several() : own;
        return is_foreign(mark) ? mark : of_block;
    }
};

enum Outcome : Mark { in_doubt = 1, signals = 2, unset = 4, contested = 8 };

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
    if (writes == nullptr) outcome |= unset;
    for (std::size_t at = 0; writes != nullptr && at < count; ++at)
        outcome |= writes[at] < judge.block ? unset : Outcome{};
    for (std::size_t at = 0; at < count; ++at) {
        if (kind == Shadow::Atomics) outcome |= judge.is_foreign(joined[at]) ? signals : Outcome{};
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

#if defined(__x86_64__)
[[gnu::target("avx2")]] Mark judge_with_avx2(Shadow::Kind kind, Judge judge, const std::array<Mark*, 3>& marks,
                                             std::size_t count, Mark own) {
    return judge_kind(kind, judge, marks, count, own, 1);
}
#endif

Mark judge_run(Shadow::Kind kind, Judge judge, const std::array<Mark*, 3>& marks, std::size_t count, Mark own) {
#if defined(__x86_64__)
    static const bool has_avx2 = __builtin_cpu_supports("avx2");
    if (has_avx2) return judge_with_avx2(kind, judge, marks, count, own);
#endif
    return judge_kind(kind, judge, marks, count, own, 1);
}

/// False if the access is finer than the marks.
bool prepare(Marks& marks, MarkClock& clock, Shadow::Kind kind, std::uint64_t offset, std::uint32_t size) {
    const int shift = std::countr_zero(offset | size);
    if (marks.shift < 0) marks.shift = shift;
    if (!marks.in_use[kind]) {
        const std::uint64_t bytes = ((marks.bytes >> marks.shift) + 1) * sizeof(Mark);
        if (marks.by_kind[kind].data() == nullptr) marks.by_kind[kind] = Mapping(bytes, bytes >= PagePool::chunk_bytes);
        marks.in_use[kind] = true;
    }
    clock.touched = true;
    return shift >= marks.shift;
}

std::array<Mark*, 3> marks_at(const Marks& marks, std::uint64_t offset) {
    std::array<Mark*, 3> found{};
    for (std::size_t kind = 0; kind < found.size(); ++kind) {
        if (marks.in_use[kind])
            found[kind] = reinterpret_cast<Mark*>(marks.by_kind[kind].data()) + (offset >> marks.shift);
    }
    return found;
}

void add(ProofResult& result, Mark outcome, LaneMask lanes) {
    result.in_doubt |= (outcome & in_doubt) != 0;
    result.blocks_signal |= (outcome & signals) != 0;
    result.unset |= (outcome & unset) != 0 ? lanes : 0;
    result.contested |= (outcome & contested) != 0 ? lanes : 0;
}

} // namespace

void MarkClock::start_launch(std::uint32_t threads) {
    advance();
    launch = block = interval;
    span = std::bit_ceil(threads + 1);
}

bool MarkClock::advance() {
    if (std::exchange(touched, false)) interval += span;
    return interval < 0xffff0000;
}

ProofResult prove_same_place(Marks& marks, MarkClock& clock, Shadow::Kind kind, std::uint32_t first, LaneMask lanes,
                             std::uint64_t offset, std::uint32_t size) {
    const bool is_alone = std::has_single_bit(lanes);
    if (!prepare(marks, clock, kind, offset, size) || (kind == Shadow::Writes && !is_alone)) return {.in_doubt = true};
    const Judge judge{clock.launch, clock.block, clock.interval, clock.span};
    const std::array<Mark*, 3> found = marks_at(marks, offset);
    const std::size_t count = size >> marks.shift;
    // The first and the last lane speak for all: any earlier access is by another thread than one of the two.
    const Mark lowest = clock.interval + first + std::countr_zero(lanes),
               highest = clock.interval + first + std::bit_width(lanes) - 1;
    Mark outcome =
        count == 1 ? judge_kind(kind, judge, found, 1, lowest, 0) : judge_kind(kind, judge, found, count, lowest, 0);
    if (!is_alone)
        outcome |= count == 1 ? judge_kind(kind, judge, found, 1, highest, 0)
                              : judge_kind(kind, judge, found, count, highest, 0);
    ProofResult result;
    add(result, outcome, lanes);
    return result;
}

ProofResult prove_contiguous(Marks& marks, MarkClock& clock, Shadow::Kind kind, std::uint32_t first, LaneMask lanes,
                             std::uint64_t offset, std::uint32_t size) {
    if (!prepare(marks, clock, kind, offset, size)) return {.in_doubt = true};
    const Judge judge{clock.launch, clock.block, clock.interval, clock.span};
    const std::size_t width = size >> marks.shift;
    ProofResult result;
    while (lanes != 0) {
        const int lane = std::countr_zero(lanes), count = width == 1 ? std::countr_one(lanes >> lane) : 1;
        const LaneMask run = (~LaneMask{0} >> (most_lanes - count)) << lane;
        const std::array<Mark*, 3> found = marks_at(marks, offset + static_cast<std::uint64_t>(lane) * size);
        const Mark own = clock.interval + first + lane;
        // Writing forgets the earlier writer, so contested lanes are picked out first.
        const auto writers = [&] {
            LaneMask others = 0;
            for (int at = 0; at < count; ++at)
                others |= LaneMask{judge.is_other_writer(found[Shadow::Writes][at], own + at)} << at;
            return others << lane;
        };
        const LaneMask others =
            kind == Shadow::Writes && clock.interval != clock.block && marks.notes_writers ? writers() : run;
        const Mark outcome =
            width == 1 ? judge_run(kind, judge, found, count, own) : judge_kind(kind, judge, found, width, own, 0);
        add(result, outcome & ~contested, run);
        add(result, outcome & contested, others);
        lanes &= ~run;
    }
    return result;
}

} // namespace gridlens
