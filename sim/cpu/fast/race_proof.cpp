#include "sim/cpu/fast/race_proof.h"

#include <bit>

namespace gridlens::cpu {
namespace {

using Mark = std::uint32_t;

/// Plain numbers and no branches, so that a loop over lanes compiles to vector code.
struct Judge {
    Mark launch, block, interval, span;

    bool is_foreign(Mark mark) const { return mark - launch < block - launch; }
    bool conflicts(Mark mark, Mark own) const {
        const bool is_anothers = (mark != own) | (own == interval + span - 1);
        const bool is_earlier_block = is_foreign(mark);
        return is_earlier_block | ((mark >= interval) & is_anothers);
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

[[gnu::noinline]] void start_using(Marks& marks, Shadow::Kind kind, int shift) {
    if (marks.shift < 0) marks.shift = shift;
    const std::uint64_t bytes = ((marks.bytes >> marks.shift) + 1) * sizeof(Mark);
    if (marks.by_kind[kind].data() == nullptr) marks.by_kind[kind] = Mapping(bytes, bytes >= PagePool::chunk_bytes);
    marks.in_use[kind] = true;
}

/// False if the access is finer than the marks.
[[gnu::always_inline]] inline bool prepare(Marks& marks, MarkClock& clock, Shadow::Kind kind, std::uint64_t offset,
                                           std::uint32_t size) {
    const int shift = std::countr_zero(offset | size);
    if (!marks.in_use[kind]) start_using(marks, kind, shift);
    clock.touched = true;
    return shift >= marks.shift;
}

[[gnu::always_inline]] inline std::array<Mark*, 3> marks_at(const Marks& marks, std::uint64_t offset) {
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
    const Mark own = is_alone ? clock.interval + first + std::countr_zero(lanes) : judge.several();
    const Mark outcome =
        count == 1 ? judge_kind(kind, judge, found, 1, own, 0) : judge_kind(kind, judge, found, count, own, 0);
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

} // namespace gridlens::cpu
