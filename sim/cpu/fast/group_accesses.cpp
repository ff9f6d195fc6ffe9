// The checks and records of general/access_hooks.cpp, for all the lanes of a group at once.
#include "sim/cpu/fast/block_worker.h"
#include "sim/cpu/fast/lane_atomics.h"
#include "sim/device/rules.h"
#include "sim/text/words.h"

#include <cstring>

namespace gridlens::cpu {
namespace {

namespace bits = hooks::access;

constexpr const char* unset_read = tr_later("a read of memory that may be unset");

Shadow::Kind kind_of(std::uint32_t flags) {
    if ((flags & group_hooks::is_atomic) != 0) return Shadow::Atomics;
    return (flags & bits::writes) != 0 ? Shadow::Writes : Shadow::Reads;
}

bool is_work(const Target& target, std::uint32_t flags) {
    return rules::is_work(target.space == Space::Global, flags);
}

LaneTouches& touches_of(const Group& group, std::uint32_t flags) {
    return (flags & bits::writes) != 0 ? group.record->write : group.record->read;
}

template <class Bits>
void perform_lanes(std::uint32_t flags, LaneMask lanes, const std::array<void*, most_lanes>& places,
                   std::uint8_t* values, bool is_contended) {
    const Shadow::Kind kind = kind_of(flags);
    for (; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        std::uint8_t* own = values + lane * sizeof(Bits);
        if (places[lane] == nullptr) {
            std::memset(own, 0, sizeof(Bits));
        } else if (kind == Shadow::Reads) {
            std::memcpy(own, places[lane], sizeof(Bits));
        } else if (kind == Shadow::Writes) {
            std::memcpy(places[lane], own, sizeof(Bits));
        } else if constexpr (sizeof(Bits) >= 4) {
            Bits value = 0;
            std::memcpy(&value, own, sizeof value);
            value = perform_atomic(static_cast<LaneAtomic>(flags >> group_hooks::operation_shift),
                                   *static_cast<Bits*>(places[lane]), value, is_contended);
            std::memcpy(own, &value, sizeof value);
        }
    }
}

} // namespace

void BlockWorker::note_use(OwnTarget& target, std::uint32_t origin, std::uint32_t flags) {
    const Shadow::Kind kind = kind_of(flags);
    target.was_read |= kind != Shadow::Writes;
    target.was_written |= kind != Shadow::Reads;
    // Where later accesses need only a bounds check, open a window, so that the generated code checks them inline.
    if (origin >= windows_.size() / 2 || target.marks != nullptr || target.may_be_unset) return;
    if (target.space == Space::Global && run_.setting.plan().origins[origin].kind != OriginKind::Parameter) return;
    windows_[2 * origin + (kind == Shadow::Reads ? 0 : 1)] = {target.begin, target.size, target.to_storage};
}

void BlockWorker::watch(OwnTarget& target, Shadow::Kind kind, std::uint64_t offset, std::uint64_t bytes) {
    if (kind != Shadow::Writes && target.may_be_unset && !target.allocation->initialized.contains(offset, bytes) &&
        (target.watch == nullptr || !target.watch->written.contains(offset, bytes))) {
        doubt(unset_read, access_site_);
    }
    if (kind == Shadow::Reads || target.watch == nullptr) return;
    target.watch->snapshot->before_write(offset, bytes);
    target.watch->written.add(offset, bytes);
    target.watch->has_atomics |= kind == Shadow::Atomics;
}

/// It runs for each lane of a gather, where a call shows in the benchmarks.
[[gnu::always_inline]] inline void BlockWorker::accept(const OwnTarget& target, const ProofResult& result,
                                                       std::uint64_t offset, std::uint32_t stride,
                                                       std::uint32_t bytes) {
    if (result.in_doubt) doubt(tr_later("a possible race"), access_site_);
    if (result.unset != 0 && target.space == Space::Shared) doubt(unset_read, access_site_);
    run_.blocks_signal |= result.blocks_signal;
    if (target.watch == nullptr) return;
    for (LaneMask lanes = result.contested; lanes != 0; lanes &= lanes - 1) {
        target.watch->contested.add(offset + static_cast<std::uint64_t>(std::countr_zero(lanes)) * stride, bytes);
    }
}

void* BlockWorker::access_whole(Group& group, std::uint32_t origin, std::uint64_t base, std::uint64_t address,
                                std::uint32_t flags, LaneMask lanes, std::uint32_t site) {
    access_site_ = site;
    OwnTarget& target = targets_[origin];
    const std::uint32_t bytes = bits::size(flags), stride = (flags & group_hooks::same_address) != 0 ? 0 : bytes;
    const std::uint64_t offset = address - target.begin - (target.space == Space::Local ? base : 0);
    const std::uint64_t lowest = offset + static_cast<std::uint64_t>(std::countr_zero(lanes)) * stride;
    const std::uint64_t end = offset + static_cast<std::uint64_t>(std::bit_width(lanes) - 1) * stride + bytes;
    if (!rules::is_inside(lowest, end - lowest, target.size) || !rules::is_aligned(address, flags)) return nullptr;
    if (is_work(target, flags)) {
        if (target.gives_elements) {
            if (stride != 0 && stride != target.element_size) return nullptr;
            touches_of(group, flags).add_strided(target.buffer, lanes, target.element_of(address), stride != 0 ? 1 : 0);
        }
        group.record->worked |= lanes;
    }
    const Shadow::Kind kind = kind_of(flags);
    if (!(kind == Shadow::Reads ? target.was_read : target.was_written)) note_use(target, origin, flags);
    if (kind == Shadow::Reads && target.allocation != nullptr) {
        const bool is_unbroken = (lanes & (lanes + (lanes & -lanes))) == 0;
        target.reads.add(lowest, is_unbroken ? end - lowest : bytes);
    }

    if (target.watch != nullptr || target.may_be_unset) {
        if (stride == 0 || (lanes & (lanes + (lanes & -lanes))) == 0) {
            watch(target, kind, lowest, end - lowest);
        } else {
            for (LaneMask left = lanes; left != 0; left &= left - 1)
                watch(target, kind, offset + static_cast<std::uint64_t>(std::countr_zero(left)) * stride, bytes);
        }
    }
    if (target.marks != nullptr &&
        (kind != Shadow::Reads || !is_widely_read(*target.marks, *target.clock, lowest, end))) {
        const auto prove = stride != 0 ? prove_contiguous : prove_same_place;
        accept(target, prove(*target.marks, *target.clock, kind, group.first.flat, lanes, offset, bytes), offset,
               stride, bytes);
    }
    return reinterpret_cast<void*>(address + target.to_storage);
}

void* BlockWorker::refuse(Group& group, int lane, record::InvalidAccess access, std::uint64_t address,
                          std::uint32_t bytes) {
    // A loaded pointer such as `a - 1` can still give valid accesses. Only the general engine looks each one up again.
    if (access.region.problem == record::PointerProblem::Host && access.region.is_resolved)
        doubt(tr_later("a loaded pointer that lies in no buffer"), access.site);
    const std::scoped_lock lock(launch_.mutex);
    if (run_.options.checks == Checks::None) {
        // Unchecked, an invalid access is performed and may hit another buffer, where the race proof would miss it.
        if (launch_.marks != nullptr) doubt(tr_later("an invalid access with checks off"), access.site);
        return launch_.marks != nullptr ? nullptr
                                        : run_.land_unchecked(access.region, address, bytes, access.misaligned);
    }
    const LaneMask own = LaneMask{1} << lane;
    group.record->faulted |= own;
    access.thread = {block_, group.first.flat + lane};
    const std::size_t entry = run_.invalid_accesses.add(access);
    if (entry >= group.in_invalid_accesses.size()) group.in_invalid_accesses.resize(entry + 1);
    if ((group.in_invalid_accesses[entry] & own) == 0) run_.invalid_accesses[entry].threads.add(access.thread);
    group.in_invalid_accesses[entry] |= own;
    return nullptr;
}

void BlockWorker::access_each(Group& group, std::uint32_t site, std::uint32_t origin, std::uint64_t base,
                              std::uint64_t base_stride, std::uint32_t flags, LaneMask lanes) {
    access_site_ = site;
    OwnTarget& target = targets_[origin];
    const std::uint32_t bytes = bits::size(flags);
    const Shadow::Kind kind = kind_of(flags);
    if (target.space != Space::Local) base = base_stride = 0;
    const bool is_watched = target.watch != nullptr || target.may_be_unset;
    std::array<void*, most_lanes> places;
    LaneMask valid = lanes;
    for (LaneMask left = lanes; left != 0; left &= left - 1) {
        const int lane = std::countr_zero(left);
        const std::uint64_t address = scratch_.addresses[lane], start = base + lane * base_stride,
                            offset = address - target.begin - start;
        const bool is_inside = rules::is_inside<std::uint64_t>(offset, bytes, target.size);
        if (!is_inside || !rules::is_aligned(address, flags)) [[unlikely]] {
            valid &= ~(LaneMask{1} << lane);
            places[lane] = refuse(
                group, lane,
                {{}, site, *target.region, static_cast<std::int64_t>(address - target.address - start), is_inside},
                address, bytes);
            continue;
        }
        places[lane] = reinterpret_cast<void*>(address + target.to_storage);
        if (is_watched) watch(target, kind, offset, bytes);
        if (target.marks != nullptr) {
            accept(target,
                   prove_same_place(*target.marks, *target.clock, kind, group.first.flat, LaneMask{1} << lane, offset,
                                    bytes),
                   offset, 0, bytes);
        }
    }

    // The marks keep no scopes, so they cannot tell whether it is this atomic that blocks meet at.
    if ((flags & bits::block_scope) != 0 && target.space == Space::Global) block_atomic_site_ = site;
    if (block_atomic_site_ && run_.blocks_signal) doubt(tr_later("an atomic of block scope"), block_atomic_site_);

    if (valid != 0) note_use(target, origin, flags);
    if (valid != 0 && kind == Shadow::Reads && target.allocation != nullptr) {
        target.reads.add(scratch_.addresses[std::countr_zero(valid)] - target.begin, bytes);
        target.reads.add(scratch_.addresses[std::bit_width(valid) - 1] - target.begin, bytes);
    }
    if (valid != 0 && records_ && is_work(target, flags)) {
        group.record->worked |= valid;
        if (LaneTouches& touches = touches_of(group, flags);
            target.gives_elements && touches.matters(target.buffer, valid)) {
            std::array<std::int64_t, most_lanes> elements{};
            for (LaneMask left = valid; left != 0; left &= left - 1)
                elements[std::countr_zero(left)] = target.element_of(scratch_.addresses[std::countr_zero(left)]);
            touches.add_each(target.buffer, valid, elements);
        }
    }
    constexpr std::array performers{perform_lanes<std::uint8_t>, perform_lanes<std::uint16_t>,
                                    perform_lanes<std::uint32_t>, perform_lanes<std::uint64_t>};
    performers[std::countr_zero(bytes)](flags, lanes, places, scratch_.values.data(),
                                        launch_.has_several_workers && target.space == Space::Global);
}

} // namespace gridlens::cpu
