#include "sim/cpu/general/race_check.h"

#include <bit>

namespace gridlens::cpu {
namespace {

/// An atomic such as atomicAdd_block.
template <Shadow::Kind own_kind>
bool is_block_scoped(const CheckedAccess& access) {
    return own_kind == Shadow::Atomics && (access.flags & hooks::access::block_scope) != 0;
}

template <Shadow::Kind own_kind>
class LocationCheck {
public:
    LocationCheck(Thread& thread, const CheckedAccess& access)
        : thread_(thread), access_(access), clocks_(thread.block->clocks()),
          is_shared_(access.target.space == Space::Shared),
          own_{clocks_.block(),
               clocks_.now(),
               access.site,
               thread.flat,
               access.is_volatile(),
               own_kind == Shadow::Atomics ||
                   (access.is_volatile() && (own_kind == Shadow::Reads || clocks_.has_fenced(thread.flat)))} {}

    /// Returns whether something had set the location.
    [[gnu::always_inline]] bool check(const Shadow::Page& page, std::size_t location, std::uint64_t offset) {
        offset_ = offset;
        Stamp* write = page.stamps[Shadow::Writes] != nullptr ? page.stamps[Shadow::Writes] + location : nullptr;
        reads_ = page.stamps[Shadow::Reads] != nullptr ? page.stamps[Shadow::Reads] + 2 * location : nullptr;
        Stamp* atomics =
            page.stamps[Shadow::Atomics] != nullptr ? page.stamps[Shadow::Atomics] + 2 * location : nullptr;
        const bool was_written = write != nullptr && exists(*write);
        if (was_written) against(*write, Shadow::Writes);
        if (reads_ != nullptr && own_kind != Shadow::Reads) against_both(reads_, Shadow::Reads);
        if (atomics != nullptr) against_both(atomics, Shadow::Atomics);
        bool was_set = was_written || (atomics != nullptr && exists(atomics[0]));
        if (page.stamps[Shadow::BlockAtomics] != nullptr) [[unlikely]] {
            Stamp* of_block_scope = page.stamps[Shadow::BlockAtomics] + 2 * location;
            against_both(of_block_scope, Shadow::BlockAtomics);
            was_set |= exists(of_block_scope[0]);
            if (is_block_scoped<own_kind>(access_)) atomics = of_block_scope;
        }

        if (own_kind != Shadow::Writes) {
            remember(own_kind == Shadow::Reads ? reads_ : atomics);
            return was_set;
        }
        if (was_written && !is_shared_ && !is_own(*write))
            access_.target.watch->contested.add(offset, 1U << page.shift);
        *write = own_;
        return true;
    }

private:
    /// Blocks take turns with one piece of shared memory, and nothing carries over between them.
    bool exists(Stamp stamp) const { return is_shared_ ? stamp.block == own_.block : stamp.block != 0; }
    bool is_own(Stamp stamp) const { return stamp.block == own_.block && stamp.thread == own_.thread; }

    /// To another block, an atomic of block scope is a plain read and write.
    bool is_out_of_scope(Stamp earlier, Shadow::Kind kind) const {
        return (kind == Shadow::BlockAtomics || is_block_scoped<own_kind>(access_)) && earlier.block != own_.block;
    }

    [[gnu::always_inline]] void against(Stamp earlier, Shadow::Kind kind) {
        if (!clocks_.plainly_precedes(earlier, thread_.flat)) examine(earlier, kind);
    }

    [[gnu::always_inline]] void against_both(const Stamp* pair, Shadow::Kind kind) {
        for (const Stamp earlier : {pair[0], pair[1]}) {
            if (!exists(earlier)) continue;
            if (kind >= Shadow::Atomics && own_kind == Shadow::Atomics && !is_out_of_scope(earlier, kind)) {
                thread_.run->blocks_signal |= earlier.block != own_.block;
            } else {
                against(earlier, kind);
            }
        }
    }

    /// Keeps two that are as far apart as can be: in two blocks, else two warps, else two threads.
    [[gnu::always_inline]] void remember(Stamp* pair) const {
        if (!exists(pair[0]) || clocks_.plainly_precedes(pair[0], thread_.flat)) {
            pair[0] = own_;
        } else if (pair[0].block != own_.block || !exists(pair[1]) || clocks_.plainly_precedes(pair[1], thread_.flat) ||
                   (pair[1].block == own_.block && pair[1].thread / warp_size == pair[0].thread / warp_size)) {
            pair[1] = own_;
        }
    }

    RaceKind kind_of(Stamp earlier, Shadow::Kind kind) const {
        const bool same_warp = earlier.block == own_.block && earlier.thread / warp_size == own_.thread / warp_size;
        if (kind >= Shadow::Atomics && own_kind == Shadow::Atomics) return RaceKind::BlockScope;
        if (kind >= Shadow::Atomics || own_kind == Shadow::Atomics) return RaceKind::WithAtomic;
        if (kind != own_kind) {
            return same_warp && earlier.is_volatile != 0 && access_.is_volatile() ? RaceKind::WarpSynchronous
                                                                                  : RaceKind::ReadWrite;
        }
        const std::vector<Site>& sites = thread_.run->setting.program.sites;
        const auto is_own_read = [&](Stamp read) {
            return is_own(read) && sites[read.site].where.line <= sites[access_.site].where.line;
        };
        const bool has_read = thread_.latest_checked_read[is_shared_ ? 1 : 0] ==
                                  access_.target.begin + access_.target.shared_offset + access_.offset + 1 ||
                              (reads_ != nullptr && (is_own_read(reads_[0]) || is_own_read(reads_[1])));
        // Lanes in step all read the same old value, and so all write the same new one.
        const bool updates_in_step =
            has_read && thread_.keeps_step && thread_.run->races.has_error_in(*access_.target.region);
        if (access_.keeps_value() && !updates_in_step) return RaceKind::SameValue;
        return has_read ? RaceKind::LostUpdate : RaceKind::WriteWrite;
    }

    [[gnu::noinline]] void examine(Stamp earlier, Shadow::Kind kind) {
        LaunchRun& run = *thread_.run;
        const Target& target = access_.target;
        const std::uint64_t address = offset_ + (is_shared_ ? 0 : target.begin);
        if (is_out_of_scope(earlier, kind)) earlier.signals = 0;
        if ((earlier.signals != 0 && own_.signals != 0) || clocks_.otherwise_precedes(earlier, thread_.flat, address)) {
            run.blocks_signal |= earlier.block != own_.block;
            return;
        }
        const bool first_writes = own_kind == Shadow::Reads || (own_kind == Shadow::Atomics && kind == Shadow::Writes);
        const auto offset = static_cast<std::int64_t>(address - (is_shared_ ? target.shared_offset : target.address));
        Race race{.kind = kind_of(earlier, kind),
                  .region = target.region,
                  .offset = offset,
                  .writer_is_first = first_writes,
                  .second_has_polled = thread_.polls != 0};
        const ThreadId id = thread_.block->id_of(thread_);
        const std::uint64_t block = earlier.block == own_.block ? id.block : thread_.block->block_of(earlier);
        (first_writes ? race.writer : race.other) = {{block, earlier.thread}, earlier.site};
        (first_writes ? race.other : race.writer) = {id, access_.site};
        thread_.count_once(thread_.in_races, run.races, run.races.add(race), id);
    }

    Thread& thread_;
    const CheckedAccess& access_;
    const BlockClocks& clocks_;
    bool is_shared_;
    Stamp own_;
    std::uint64_t offset_ = 0;
    Stamp* reads_ = nullptr;
};

} // namespace

template <Shadow::Kind own_kind>
bool check_for_races(Thread& thread, const CheckedAccess& access) {
    const Target& target = access.target;
    const bool is_shared = target.space == Space::Shared;
    if (!is_shared && !target.watch->shadow) target.watch->shadow.emplace(target.size, thread.run->machine.shadow_pool);
    Shadow& shadow = is_shared ? thread.block->shared_shadow() : *target.watch->shadow;
    const std::uint64_t start = access.offset + target.shared_offset;
    if (own_kind == Shadow::Atomics || access.is_volatile()) {
        thread.block->clocks().signal(thread.flat, start + target.begin, own_kind != Shadow::Writes,
                                      own_kind != Shadow::Reads);
    }

    if (own_kind == Shadow::Reads) thread.latest_checked_read[is_shared ? 1 : 0] = start + target.begin + 1;
    LocationCheck<own_kind> check(thread, access);
    const auto shift = static_cast<std::uint8_t>(std::countr_zero(start | access.bytes | 8));
    bool was_set = false;
    for (std::uint64_t at = start; at < start + access.bytes;) {
        const Shadow::Page& page =
            shadow.page(at, is_block_scoped<own_kind>(access) ? Shadow::BlockAtomics : own_kind, shift);
        const bool is_set = check.check(page, at % Shadow::page_bytes >> page.shift, at);
        if (is_shared && !is_set) thread.run->saw_leftovers = true;
        was_set |= is_set;
        at += std::uint64_t{1} << page.shift;
    }
    return was_set || !is_shared;
}

template bool check_for_races<Shadow::Writes>(Thread&, const CheckedAccess&);
template bool check_for_races<Shadow::Reads>(Thread&, const CheckedAccess&);
template bool check_for_races<Shadow::Atomics>(Thread&, const CheckedAccess&);

} // namespace gridlens::cpu
