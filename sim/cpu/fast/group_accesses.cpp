// The checks and records of general/access_hooks.cpp, for all the lanes of a group at once.
#include "sim/cpu/fast/block_worker.h"
#include "sim/cpu/fast/lane_atomics.h"
#include "sim/device/rules.h"

#include <cstring>

namespace gridlens::cpu {
namespace {

namespace bits = hooks::access;

using Addresses = std::array<std::uint64_t, most_lanes>;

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

/// An index that is clamped, chosen or loaded is often evenly spaced after all, in most groups.
std::optional<std::int64_t> common_stride(const Addresses& addresses, LaneMask lanes, std::uint32_t flags) {
    if (is_one_lane(lanes)) return 0;
    const int first = std::countr_zero(lanes), second = std::countr_zero(lanes & (lanes - 1));
    auto stride = static_cast<std::int64_t>(addresses[second] - addresses[first]);
    if (stride != static_cast<std::int32_t>(stride)) return {};
    if (second != first + 1) stride /= second - first;
    if (!rules::is_aligned(static_cast<std::uint64_t>(stride), flags)) return {};
    const std::uint64_t start = addresses[first] - first * stride;
    if (addresses[last_lane(lanes)] != start + last_lane(lanes) * stride) return {};
    if (are_neighbours(lanes)) {
        std::uint64_t differences = 0;
        for (int lane = first, last = last_lane(lanes); lane < last; ++lane)
            differences |= (addresses[lane + 1] - addresses[lane]) ^ stride;
        return differences == 0 ? std::optional(stride) : std::nullopt;
    }
    for (; lanes != 0; lanes &= lanes - 1) {
        if (addresses[std::countr_zero(lanes)] != start + std::countr_zero(lanes) * stride) return {};
    }
    return stride;
}

template <class Bits>
void perform_lanes(std::uint32_t flags, LaneMask lanes, LaneValues& scratch, std::int64_t to_storage,
                   bool is_contended) {
    const auto for_each_place = [&](auto perform) {
        for_each_lane(lanes, [&](int lane) {
            perform(reinterpret_cast<Bits*>(scratch.addresses[lane] + to_storage),
                    &scratch.values[lane * sizeof(Bits)]);
        });
    };
    const Shadow::Kind kind = kind_of(flags);
    if (kind == Shadow::Reads) {
        for_each_place([](const void* place, void* own) { std::memcpy(own, place, sizeof(Bits)); });
    } else if (kind == Shadow::Writes) {
        for_each_place([](void* place, const void* own) { std::memcpy(place, own, sizeof(Bits)); });
    } else if constexpr (sizeof(Bits) >= 4) {
        const auto operation = static_cast<LaneAtomic>(flags >> group_hooks::operation_shift);
        for_each_place([&](Bits* place, void* own) {
            Bits value = 0;
            std::memcpy(&value, own, sizeof value);
            value = perform_atomic(operation, *place, value, is_contended);
            std::memcpy(own, &value, sizeof value);
        });
    }
}

/// A larger gap comes from an index that has wrapped round. `size` is a power of two.
bool is_small_multiple(std::int64_t gap, std::uint64_t size) {
    return gap == static_cast<std::int32_t>(gap) && (gap & (size - 1)) == 0;
}

/// Copying a struct copies its padding, which nothing sets. So short copies are let off.
constexpr std::uint64_t shortest_checked_copy = 8;

} // namespace

void BlockWorker::note_use(OwnTarget& target, Shadow::Kind kind) {
    target.was_read |= kind != Shadow::Writes;
    target.was_written |= kind != Shadow::Reads;
    if (target.gives_elements) target.is_usual = {target.was_written, target.was_read};
    if (target.needs_checks) return;
    // Where later accesses need only a bounds check, open a window, so that the generated code checks them inline.
    if (target.origin >= windows_.size() / 2) return;
    if (target.space == Space::Global && run_.setting.plan().origins[target.origin].kind != OriginKind::Parameter)
        return;
    windows_[2 * target.origin + (kind == Shadow::Reads ? 0 : 1)] = {target.begin, target.size, target.to_storage};
}

LaneMask BlockWorker::accept(const SharedProof::Result& result) {
    if (result.in_doubt) doubt_memory(Space::Shared, possible_race, access_site_);
    if (result.unset.partly == 0) return 0;
    // It holds what the block before left there, and only one core runs the blocks one after another.
    saw_leftovers_ = true;
    if (launch_.has_several_workers || run_.survey)
        doubt_memory(Space::Shared, tr_later("a read of memory that may be unset"), access_site_);
    return run_.options.checks == Checks::All && !run_.survey ? result.unset.wholly : 0;
}

LaneMask BlockWorker::check_shared(const OwnTarget& target, LaneAccess access, std::int64_t gap, bool is_copy) {
    access.offset += target.begin;
    const LaneMask unset = accept(shared_proof_->check(access_site_, access, gap));
    return is_copy && access.size < shortest_checked_copy ? 0 : unset;
}

LaneMask BlockWorker::find_unset_global(const OwnTarget& target, LaneAccess access, bool is_copy) const {
    const ByteSet& initialized = target.allocation->initialized;
    const LocationSet& written = target.memory->used.written;
    if (is_copy && access.size < shortest_checked_copy) return 0;
    if (is_copy) access.size = 1;
    const std::uint64_t begin = access.begin(), end = access.end();
    if (const std::optional<Range>& set = target.memory->plan.set_range) {
        if (begin >= set->begin && end <= set->end) return 0;
        if (written.empty() && (begin >= set->end || end <= set->begin) && access.kind == Shadow::Reads)
            return access.lanes;
    }
    if (access.has_no_gaps() && (written.holds_bytes(begin, end) || initialized.contains(begin, end - begin))) return 0;
    // Of the atomics at one place, only the first finds it unset.
    if (access.kind == Shadow::Atomics && access.stride == 0) access.lanes &= -access.lanes;
    return lanes_that(access.lanes, [&](int lane) {
        const std::uint64_t offset = access.offset_of(lane);
        if (initialized.contains(offset, access.size)) return false;
        for (std::uint64_t byte = offset; byte < offset + access.size; ++byte) {
            if (!written.holds_byte(byte) && !initialized.contains(byte, 1)) return true;
        }
        return false;
    });
}

// This and `check` are inlined, so that the access stays in registers. To read it back from memory would wait for the
// kernel's own stores, which mostly miss the cache.
[[gnu::always_inline]] inline void BlockWorker::prove_global(OwnMemory& memory, const LaneAccess& access) {
    const AllocationPlan& plan = memory.plan;
    if (access.kind != Shadow::Reads) {
        if (static_cast<std::uint64_t>(std::abs(access.stride)) <= AllocationSnapshot::page_bytes) {
            plan.watch->snapshot->before_write(access.begin(), access.end() - access.begin());
        } else {
            for_each_lane(access.lanes,
                          [&](int lane) { plan.watch->snapshot->before_write(access.offset_of(lane), access.size); });
        }
    }
    if (((access.offset | access.stride | access.size) & ((1U << plan.use.shift) - 1)) != 0)
        return doubt(possible_race, access_site_);
    if (access.kind == Shadow::Reads) {
        if (launch_.has_several_workers) memory.used.read.add(access);
    } else if (memory.used.written.add(access) && plan.marks == nullptr && !doubt_) [[unlikely]] {
        doubt_ = Doubt{{possible_race}, true};
    }
    if (plan.marks != nullptr && !doubts_global_) prove_by_marks(memory, access);
}

void BlockWorker::prove_by_marks(OwnMemory& memory, LaneAccess access) {
    const ProofResult result = prove(*memory.plan.marks, clock_, access);
    if (result.in_doubt) doubt_memory(Space::Global, possible_race, access_site_);
    blocks_signal_ |= result.blocks_signal;
    if (result.contested == 0) return;
    access.lanes = result.contested;
    memory.used.contested.add(access);
}

[[gnu::always_inline]] inline LaneMask BlockWorker::check(Group& group, OwnTarget& target, const LaneAccess& access,
                                                          std::int64_t gap, bool is_copy) {
    LaneAccess unset = access;
    unset.lanes = 0;
    if (target.space == Space::Shared) {
        unset.lanes = check_shared(target, access, gap, is_copy);
    } else {
        for_each_piece(traits_.group, access, gap, [&](const LaneAccess& row) __attribute__((always_inline)) {
            if (row.kind != Shadow::Writes && target.may_be_unset)
                unset.lanes |= find_unset_global(target, row, is_copy);
            if (target.watch != nullptr) prove_global(*target.memory, row);
        });
    }
    if (unset.lanes == 0 || run_.options.checks != Checks::All) return 0;
    note_unset_reads(group, target, unset, gap);
    return unset.lanes;
}

void BlockWorker::note_unset_reads(Group& group, const OwnTarget& target, LaneAccess unset, std::int64_t gap) {
    for_each_piece(traits_.group, unset, gap,
                   [&](const LaneAccess& row) { note_access_fault(group, target, row, FaultKind::UnsetRead); });
}

/// What access_whole does, for the usual case alone: all lanes take an element each, or share one.
template <Shadow::Kind kind, bool is_one_place, bool has_gap>
void* BlockWorker::access_work(Group& group, std::uint32_t origin, std::uint64_t base, std::uint64_t address,
                               std::uint64_t site_and_flags, LaneMask lanes, std::int64_t gap) {
    if (!has_gap) gap = 0;
    BlockWorker& worker = *group.worker;
    OwnTarget& target = worker.targets_[origin];
    const auto flags = static_cast<std::uint32_t>(site_and_flags);
    const std::uint64_t offset = address - target.begin, size = bits::size(flags);
    const AccessStep step{address, lanes, gap, work_tag(origin, flags) | group.first.flat};
    if (!worker.repeats_work(step)) {
        const std::uint64_t across = is_one_place ? 0 : size * (has_gap ? group.shape.columns : group.threads);
        const std::uint64_t last_row = has_gap ? offset + (group.shape.rows - 1) * (across + gap) : offset;
        const std::uint64_t bytes = is_one_place ? size : across;
        const bool has_element_each = lanes == group.lanes && size == target.element_size;
        LaneTouches& touches = kind == Shadow::Reads ? group.record->read : group.record->write;
        if (!target.is_usual[kind] || worker.work_.is_keeping() || !((is_one_place && !has_gap) || has_element_each) ||
            !is_small_multiple(gap, size) || !rules::is_inside(std::max(offset, last_row), bytes, target.size) ||
            !rules::is_aligned(address | gap, flags) ||
            !touches.add_if_simple(target.buffer, lanes,
                                   {target.element_of(address), is_one_place ? 0 : 1,
                                    static_cast<std::int32_t>(gap >> std::countr_zero(size))})) [[unlikely]] {
            return access_whole(group, origin, base, address, site_and_flags, lanes, gap);
        }
        group.record->worked |= lanes;
        if (kind == Shadow::Reads) target.reads.add(offset, gap == 0 ? last_row - offset + bytes : bytes);
        if (kind == Shadow::Reads && gap != 0) target.reads.add(last_row, bytes);
    }
    void* place = reinterpret_cast<void*>(address + target.to_storage);
    if (!target.needs_checks) return place;
    // As `sum[i] += x` does in a loop. Whatever the access races with is found beside its first time.
    auto& [checked, ticks] = target.checked[kind];
    if (checked == step && ticks == worker.ticks_) return place;
    worker.access_site_ = static_cast<std::uint32_t>(site_and_flags >> 32);
    const LaneAccess access{kind, group.first.flat, lanes, offset, is_one_place ? 0 : static_cast<std::int64_t>(size),
                            size};
    if (worker.check(group, target, access, gap, false) == 0) target.checked[kind] = {step, worker.ticks_};
    return place;
}

void* find_work_hook(std::string_view name) {
    const auto among = [&](const auto& names, auto* plain, auto* with_gap) {
        return reinterpret_cast<void*>(name == names[0] ? plain : name == names[1] ? with_gap : nullptr);
    };
    using enum Shadow::Kind;
    for (void* found : {among(group_hooks::read_run, BlockWorker::access_work<Reads, false, false>,
                              BlockWorker::access_work<Reads, false, true>),
                        among(group_hooks::read_one, BlockWorker::access_work<Reads, true, false>,
                              BlockWorker::access_work<Reads, true, true>),
                        among(group_hooks::write_run, BlockWorker::access_work<Writes, false, false>,
                              BlockWorker::access_work<Writes, false, true>)}) {
        if (found != nullptr) return found;
    }
    return nullptr;
}

inline bool BlockWorker::record_whole(Group& group, OwnTarget& target, std::uint32_t flags, const LaneAccess& access,
                                      std::int64_t gap) {
    const std::uint64_t address = access.offset + target.begin;
    if (is_work(target, flags)) {
        if (target.gives_elements) {
            const auto element_gap = static_cast<std::int32_t>(target.element_at(gap));
            if ((access.stride != 0 && access.stride != target.element_size) ||
                element_gap * std::int64_t{target.element_size} != gap)
                return false;
            touches_of(group, flags)
                .add(target.buffer, access.lanes,
                     {target.element_of(address), access.stride != 0 ? 1 : 0, element_gap});
        }
        group.record->worked |= access.lanes;
    }
    const bool reads = access.kind == Shadow::Reads;
    if (!(reads ? target.was_read : target.was_written)) note_use(target, access.kind);
    if (reads && target.allocation != nullptr)
        for_each_piece(group.shape, access, gap, [&](const LaneAccess& row) { row.add_to(target.reads); });
    return true;
}

void BlockWorker::depart_from_model() {
    work_.depart([&](const AccessStep& step) {
        const auto [first, flags, origin] = read_work_tag(step.tag);
        OwnTarget& target = targets_[origin];
        record_whole(groups_[first / traits_.group.lanes()], target, flags,
                     whole_access(flags, first, step.lanes, step.address - target.begin), step.gap);
    });
}

void* BlockWorker::access_whole(Group& group, std::uint32_t origin, std::uint64_t base, std::uint64_t address,
                                std::uint64_t site_and_flags, LaneMask lanes, std::int64_t gap) {
    BlockWorker& worker = *group.worker;
    OwnTarget& target = worker.targets_[origin];
    const auto flags = static_cast<std::uint32_t>(site_and_flags);
    const LaneAccess access = whole_access(flags, group.first.flat, lanes,
                                           address - target.begin - (target.space == Space::Local ? base : 0));
    const AccessStep step{address, lanes, gap, work_tag(origin, flags) | group.first.flat};
    if (!is_work(target, flags) || !worker.repeats_work(step)) {
        const bool is_crowded = access.kind == Shadow::Writes && access.stride == 0 && !is_one_lane(lanes);
        bool is_valid = !is_crowded && is_small_multiple(gap, access.size) && rules::is_aligned(address | gap, flags);
        for_each_piece(group.shape, access, is_valid ? gap : 0, [&](const LaneAccess& row) {
            is_valid &= rules::is_inside(row.begin(), row.end() - row.begin(), target.size);
        });
        if (!is_valid || !worker.record_whole(group, target, flags, access, gap)) return nullptr;
        if (worker.work_.is_keeping() && is_work(target, flags)) worker.work_.keep(step, target, target.needs_checks);
    }
    if (target.needs_checks) {
        worker.access_site_ = static_cast<std::uint32_t>(site_and_flags >> 32);
        worker.check(group, target, access, gap, false);
    }
    return reinterpret_cast<void*>(address + target.to_storage);
}

LaneMask BlockWorker::refuse(Group& group, const OwnTarget& target, const LaneAccess& access, FaultKind kind) {
    // A loaded pointer such as `a - 1` can still give valid accesses. Only the general engine looks each one up again.
    if (target.problem == record::PointerProblem::Host && target.is_resolved)
        doubt(tr_later("a loaded pointer that lies in no buffer"), access_site_);
    if (run_.options.checks != Checks::None) {
        depart_from_model();
        group.record->faulted |= access.lanes;
        note_access_fault(group, target, access, kind);
        return 0;
    }
    // Unchecked, an invalid access is performed and may hit another buffer, where the race proof would miss it.
    if (launch_.proves()) {
        doubt(tr_later("an invalid access with checks off"), access_site_);
        return 0;
    }
    const std::scoped_lock lock(launch_.mutex);
    return lanes_that(access.lanes, [&](int lane) {
        std::uint64_t& address = scratch_.addresses[lane];
        void* place = run_.land_unchecked(*target.region, address, access.size, kind == FaultKind::Misaligned);
        address = reinterpret_cast<std::uint64_t>(place) - target.to_storage;
        return place != nullptr;
    });
}

void BlockWorker::note_work(Group& group, const OwnTarget& target, std::uint32_t flags, LaneMask lanes,
                            std::optional<std::int64_t> stride) {
    if (work_.is_following() || work_.is_keeping()) depart_from_model();
    group.record->worked |= lanes;
    LaneTouches& touches = touches_of(group, flags);
    if (!target.gives_elements || !touches.matters(target.buffer, lanes)) return;
    if (stride && *stride % target.element_size == 0) {
        const int lane = std::countr_zero(lanes);
        const std::int64_t step = *stride / target.element_size;
        return touches.add(
            target.buffer, lanes,
            {target.element_of(scratch_.addresses[lane]) - lane * step, static_cast<std::int32_t>(step)});
    }
    std::array<std::int64_t, most_lanes> elements{};
    for_each_lane(lanes, [&](int lane) { elements[lane] = target.element_of(scratch_.addresses[lane]); });
    touches.add_each(target.buffer, lanes, elements);
}

void BlockWorker::access_lanes(Group& group, OwnTarget& target, std::uint64_t base, std::uint64_t base_stride,
                               std::uint32_t flags, std::uint64_t bytes, LaneMask lanes,
                               std::optional<std::int64_t> stride) {
    Addresses& addresses = scratch_.addresses;
    const Shadow::Kind kind = kind_of(flags);
    const bool is_copy = bits::size(flags) == 0;
    if (target.space != Space::Local) base = base_stride = 0;
    const auto offset_of = [&](int lane) { return addresses[lane] - target.begin - base - lane * base_stride; };
    const auto is_inside = [&](int lane) { return rules::is_inside(offset_of(lane), bytes, target.size); };
    // Evenly spaced lanes go as one access, and others one by one.
    const auto for_each_part = [&](LaneMask some, auto visit) {
        if (stride && !is_one_lane(some)) {
            const std::int64_t step = *stride - static_cast<std::int64_t>(base_stride);
            const int lane = std::countr_zero(some);
            visit(LaneAccess{kind, group.first.flat, some, offset_of(lane) - lane * step, step, bytes});
        } else {
            for_each_lane(some, [&](int lane) {
                visit(LaneAccess{kind, group.first.flat, LaneMask{1} << lane, offset_of(lane), 0, bytes});
            });
        }
    };

    LaneMask valid = lanes, landed = 0;
    const int lowest = std::countr_zero(lanes), highest = last_lane(lanes);
    const bool are_on_one_side = static_cast<std::int64_t>(offset_of(lowest) ^ offset_of(highest)) >= 0;
    const bool all_outside = stride && are_on_one_side && !is_inside(lowest) && !is_inside(highest);
    if (all_outside) {
        valid = 0;
    } else if (!stride || !is_inside(lowest) || !is_inside(highest) || !rules::is_aligned(addresses[lowest], flags)) {
        const std::uint64_t starts = rules::starts_inside(bytes, target.size), begin = target.begin + base;
        for_each_lane(lanes, [&](int lane) {
            if (addresses[lane] - begin - lane * base_stride >= starts || !rules::is_aligned(addresses[lane], flags))
                valid &= ~(LaneMask{1} << lane);
        });
    }
    if (valid != lanes) [[unlikely]] {
        const LaneMask misaligned = all_outside ? 0 : lanes_that(lanes & ~valid, is_inside);
        for (const FaultKind fault : {FaultKind::OutOfBounds, FaultKind::Misaligned}) {
            for_each_part(fault == FaultKind::Misaligned ? misaligned : lanes & ~valid & ~misaligned,
                          [&](const LaneAccess& access) { landed |= refuse(group, target, access, fault); });
        }
    }

    LaneMask performed = valid | landed;
    if (valid != 0) {
        if (!target.was_read || !target.was_written) note_use(target, kind);
        if (records_ && is_work(target, flags)) note_work(group, target, flags, valid, stride);
        if (kind == Shadow::Reads && target.allocation != nullptr) {
            target.reads.add(offset_of(std::countr_zero(valid)), bytes);
            target.reads.add(offset_of(last_lane(valid)), bytes);
        }
        LaneMask unset = 0;
        if (target.needs_checks && target.space == Space::Shared && kind == Shadow::Atomics && !stride &&
            shared_proof_->is_one_location(bytes)) {
            unset = accept(shared_proof_->check_scattered_atomics(group.first.flat, valid, scratch_));
            for_each_part(unset, [&](const LaneAccess& access) {
                note_access_fault(group, target, access, FaultKind::UnsetRead);
            });
        } else if (target.needs_checks) {
            for_each_part(valid, [&](const LaneAccess& access) { unset |= check(group, target, access, 0, is_copy); });
        }
        if (kind == Shadow::Atomics && target.memory != nullptr) {
            target.memory->had_atomics = true;
            if ((flags & bits::block_scope) != 0 && target.space == Space::Global) block_atomic_site_ = access_site_;
            if (target.defers_atomics) {
                defer_atomics(group, target, flags, valid);
                performed = landed;
            } else if (launch_.keeps_order()) {
                follow_atomic_order(group, *target.memory, valid, unset != 0);
            }
        }
    }

    if (is_copy) {
        for_each_lane(lanes, [&](int lane) {
            addresses[lane] = (performed >> lane & 1) != 0 ? addresses[lane] + target.to_storage : 0;
        });
        return;
    }
    for (LaneMask left = lanes & ~(valid | landed); left != 0; left &= left + (left & -left)) {
        const int lane = std::countr_zero(left);
        std::memset(&scratch_.values[lane * bytes], 0, std::countr_one(left >> lane) * bytes);
    }
    if (kind != Shadow::Atomics && stride == static_cast<std::int64_t>(bytes) && valid == lanes &&
        are_neighbours(lanes)) {
        void *place = reinterpret_cast<void*>(addresses[lowest] + target.to_storage),
             *own = &scratch_.values[lowest * bytes];
        if (kind == Shadow::Writes) std::swap(place, own);
        std::memcpy(own, place, std::popcount(lanes) * bytes);
        return;
    }
    static constexpr std::array performers{perform_lanes<std::uint8_t>, perform_lanes<std::uint16_t>,
                                           perform_lanes<std::uint32_t>, perform_lanes<std::uint64_t>};
    performers[std::countr_zero(bytes)](flags, performed, scratch_, target.to_storage,
                                        launch_.has_several_workers && target.space == Space::Global);
}

void BlockWorker::access_rows(Group& group, OwnTarget& target, std::uint64_t base, std::uint64_t base_stride,
                              std::uint32_t flags, std::uint64_t bytes, LaneMask lanes) {
    const std::optional<std::int64_t> stride = common_stride(scratch_.addresses, lanes, flags);
    if (stride || group.shape.rows == 1)
        return access_lanes(group, target, base, base_stride, flags, bytes, lanes, stride);
    for_each_row(group.shape, lanes, [&](LaneMask row, std::uint32_t /*number*/) {
        access_lanes(group, target, base, base_stride, flags, bytes, row,
                     common_stride(scratch_.addresses, row, flags));
    });
}

void BlockWorker::access_each(Group& group, std::uint32_t site, std::uint32_t origin, std::uint64_t base,
                              std::uint64_t base_stride, std::uint32_t flags, LaneMask lanes) {
    access_site_ = site;
    const bool is_mixed = (flags & group_hooks::mixed_origins) != 0;
    if (!is_mixed && bits::size(flags) != 0)
        return access_rows(group, targets_[origin], base, base_stride, flags, bits::size(flags), lanes);

    const auto key_of = [&](int lane) {
        std::uint64_t bytes = bits::size(flags);
        if (bytes == 0) std::memcpy(&bytes, &scratch_.values[lane * sizeof bytes], sizeof bytes);
        return is_mixed ? std::tuple(scratch_.words[lane], scratch_.bases[lane], bytes)
                        : std::tuple(origin, base, bytes);
    };
    while (lanes != 0) {
        const auto key = key_of(std::countr_zero(lanes));
        const LaneMask alike = lanes_that(lanes, [&](int lane) { return key_of(lane) == key; });
        const auto [its_origin, its_base, bytes] = key;
        if (bytes == 0) {
            for_each_lane(alike, [&](int lane) { scratch_.addresses[lane] = 0; });
        } else {
            access_rows(group, targets_[its_origin], its_base, is_mixed ? 0 : base_stride, flags, bytes, alike);
        }
        lanes &= ~alike;
    }
}

} // namespace gridlens::cpu
