// The hooks of sim/device/hooks.h on a GPU. This text is built into gridlens, which compiles it like any
// other CUDA source and links it into the user's kernels.
#include "cuda/recording.h"
#include "sim/device/rules.h"
#include "sim/trace/element_at.h"

using namespace gridlens::gpu::recording;
namespace hooks = gridlens::hooks;
namespace rules = gridlens::rules;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;

#define HOOK extern "C" __device__
#define RARE static __device__ __attribute__((noinline, cold))

extern "C" {
__constant__ Launch __gl_launch;
__constant__ Region __gl_regions[fast_regions];
/// The lowest and highest addresses that malloc has given.
__device__ unsigned long long __gl_heap[2] = {~0ull, 0};
/// Defined for each program, so that the optimiser knows the answer. 0 for an origin outside the plan.
__device__ u32 __gl_planned_facts(u32 origin);
}

namespace {

constexpr u32 no_story = ~0u, no_shape = ~0u, whole_warp = ~0u;

struct Touch {
    i64 element = 0;
    u32 buffer = no_origin, count = 0; ///< The buffer is known by its origin here.
};
static_assert(no_origin == rules::untouched);

struct Thread {
    Touch write, read;
    i64 latest_write = 0, latest_read = 0;
    u64 turned_away = 0, passed = 0, steps = 0;
    u64 faulted_lines = 0;
    Use used{};
    u64 latest_event = no_event;
    u32* step_counts = nullptr;
    u32 story = no_story, ticket = 0, updated_bytes = 0;
    Fault* kept_faults = nullptr;
    u32 kept_count = 0;
    Entry entry = Entry::Plain;
    bool worked = false;
};
static_assert(sizeof(Thread) <= context_bytes);

/// An atomic on a pointer that might be to shared memory takes far more code.
template <class Value>
__device__ Value* in_global_memory(Value* place) {
    using Global = __attribute__((address_space(1))) Value;
    return (Value*)reinterpret_cast<Global*>(reinterpret_cast<u64>(place));
}

template <class Value>
__device__ Value add(Value* place, Value value) {
    return __atomic_fetch_add(in_global_memory(place), value, __ATOMIC_RELAXED);
}

__device__ u32 block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ u32 thread_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__device__ u64 block_number() { return u64{blockIdx.z * gridDim.y + blockIdx.y} * gridDim.x + blockIdx.x; }
__device__ u64 thread_number() { return block_number() * block_size() + thread_in_block(); }

RARE u64 append_event(u32 thread, u32 site, i64 first, u64 second, u32 origin, u32 flags) {
    const u64 number = add<u64>(&__gl_launch.counters->events, 1);
    if (number >= __gl_launch.most_events) return no_event;
    __gl_launch.events[number] = {first, second, site, thread, std::uint16_t(origin), std::uint16_t(flags)};
    return number;
}

__device__ void tell(Thread& thread, u32 site, i64 first, u64 second, u32 origin = no_origin, u32 flags = 0) {
    if (thread.story == no_story) return;
    thread.latest_event = append_event(thread.story, site, first, second, origin, flags);
    if (thread.latest_event == no_event) thread.story = no_story; // The log is full.
}

RARE u64 first_bytes(const void* address, u64 size) {
    const u64 at = reinterpret_cast<u64>(address);
    if (size >= 8 && at % 8 == 0) return *static_cast<const volatile u64*>(address);
    if (size == 4 && at % 4 == 0) return *static_cast<const volatile u32*>(address);
    u64 bits = 0;
    for (u32 byte = 0; byte < 8 && byte < size; ++byte) {
        bits |= u64{static_cast<const volatile std::uint8_t*>(address)[byte]} << 8 * byte;
    }
    return bits;
}

/// Returns `lines` with this fault's line added. Lines 32 apart share a bit, which only matters past `listed_faults`.
__device__ u64 append_fault(u64 lines, u32 site, u32 origin, i64 offset, FaultKind kind) {
    if (kind == FaultKind::Outside && __gl_launch.regions[origin].is_bad_pointer != 0) kind = FaultKind::BadPointer;
    const Fault fault{thread_number(), offset, site, std::uint16_t(origin), kind};
    SiteFaults& sum = in_global_memory(__gl_launch.site_faults)[site];
    const u32 way = kind == FaultKind::Outside ? 0 : 1;
    const u64 line = u64{1} << (sum.line % 32 * 2 + way);
    if ((lines & line) == 0) add<u64>(&sum.threads[way], 1);
    __atomic_fetch_min(&sum.lowest, offset, __ATOMIC_RELAXED);
    __atomic_fetch_max(&sum.highest, offset, __ATOMIC_RELAXED);
    const bool is_lowest = __atomic_fetch_min(&sum.lowest_thread, fault.thread, __ATOMIC_RELAXED) > fault.thread;

    u64 number = add<u64>(&__gl_launch.counters->faults, 1);
    if (number >= listed_faults) number = is_lowest ? listed_faults + add(&__gl_launch.counters->late_faults, 1u) : most_faults;
    if (number < most_faults) __gl_launch.faults[number] = fault;
    return lines | line;
}

RARE u64 call_append_fault(u64 lines, u32 site, u32 origin, i64 offset, FaultKind kind) {
    return append_fault(lines, site, origin, offset, kind);
}

/// Any call costs a kernel registers, even one that is never made. A short kernel keeps its few faults for the end.
__device__ void note_fault(Thread& thread, u32 site, u32 origin, i64 offset, FaultKind kind) {
    if (thread.entry == Entry::Short) {
        thread.kept_faults[thread.kept_count++] = {0, offset, site, std::uint16_t(origin), kind};
    } else {
        thread.faulted_lines = call_append_fault(thread.faulted_lines, site, origin, offset, kind);
    }
}

__device__ void append_kept_faults(const Thread& thread) {
    u64 lines = 0;
#pragma nounroll
    for (u32 index = 0; index < thread.kept_count; ++index) {
        const Fault& fault = thread.kept_faults[index];
        lines = append_fault(lines, fault.site, fault.origin, fault.offset, fault.kind);
    }
}

__device__ void* zeroed_scratch() {
    auto* place = reinterpret_cast<u64*>(__gl_launch.scratch + (1 + thread_number() % scratch_places) * hooks::largest_access);
#pragma nounroll
    for (u32 word = 0; word < hooks::largest_access / 8; ++word) place[word] = 0;
    return place;
}

__device__ void note_use(Thread& thread, u32 origin, u32 bit, bool writes) {
    (writes ? thread.used.written : thread.used.read) |= bit;
    if (bit != 0) return;
    Use& use = in_global_memory(__gl_launch.uses)[origin];
    (writes ? use.written : use.read) = 1;
}

/// All but the first few threads find their bits there already.
__device__ void record_uses(Use own) {
    Use& all = in_global_memory(__gl_launch.counters)->used;
    if (((own.read & ~all.read) | (own.written & ~all.written)) == 0) return;
    __atomic_fetch_or(&all.read, own.read, __ATOMIC_RELAXED);
    __atomic_fetch_or(&all.written, own.written, __ATOMIC_RELAXED);
}

/// Says whether the access may be performed, and sets `offset` to its bytes from element 0.
__device__ bool check(Thread& thread, u32 site, u32 origin, void* base, void* pointer, u32 flags, u64 bytes, i64& offset,
                      bool is_atomic = false) {
    Region region;
    if (origin < fast_regions) {
        region = __gl_regions[origin];
    } else {
        region = __gl_launch.regions[origin];
    }
    const u32 planned = __gl_planned_facts(origin);
    const u32 known = planned != 0 ? planned : region.facts;
    u64 address = reinterpret_cast<u64>(pointer);
    const bool is_aligned = rules::is_aligned(address, flags);
    if ((known & facts::is_based) != 0) address -= reinterpret_cast<u64>(base);
    offset = i64(address - region.address);
    const u32 element_size = known >> facts::size_shift;
    const bool is_inside = bytes == element_size ? address - region.begin < region.element_starts
                                                 : rules::is_inside(address - region.begin, bytes, region.size);

    if (__builtin_expect(!is_inside || !is_aligned, 0)) {
        note_fault(thread, site, origin, offset, is_inside ? FaultKind::Misaligned : FaultKind::Outside);
        return false;
    }
    const bool writes = (flags & hooks::access::writes) != 0;
    note_use(thread, origin, region.use_bit, writes);
    if (is_atomic) note_use(thread, origin, region.use_bit, false);
    if (rules::is_work((known & facts::is_global) != 0, flags)) {
        thread.worked = true;
        // Only the detailed entry passes over some buffers, so that the other knows its elements when it is compiled.
        const bool has_elements = (planned != 0 && thread.entry != Entry::Detailed) || region.has_elements != 0;
        if (!has_elements) return true;
        const i64 element = gridlens::element_at(offset, element_size);
        if (writes) rules::note_touch(thread.write, thread.latest_write, origin, element);
        if (!writes) rules::note_touch(thread.read, thread.latest_read, origin, element);
    }
    return true;
}

__device__ i64 from_lane(u32 members, i64 value, int lane) {
    return __shfl_sync(members, static_cast<long long>(value), lane);
}

/// Makes the lane's elements count from those of two lanes of its group.
__device__ void rebase(u32 members, Lane& lane, Group& group, int writer, int reader) {
    group.write_base = from_lane(members, lane.write, writer);
    group.read_base = from_lane(members, lane.read, reader);
    if (lane.write_origin != no_origin) lane.write -= group.write_base;
    if (lane.read_origin != no_origin) lane.read -= group.read_base;
}

/// A group's hash is the exclusive or of these. Every thread pays for it, so it is a multiply-add for each word.
__device__ u64 hash_of(const Lane& lane, u32 number) {
    u64 sum = 0x9e3779b97f4a7c15;
    const auto mix = [&](u64 value, u32 low_factor, u32 high_factor) {
        sum += u64{u32(value)} * low_factor + u64{u32(value >> 32)} * high_factor;
    };
    mix(lane.write, 0x85ebca6b, 0xc2b2ae35);
    mix(lane.read, 0x27d4eb2f, 0x965667b1);
    mix(lane.turned_away, 0xd6e8feb9, 0x6659fd93);
    mix(lane.steps, 0xa0761d65, 0x78bd642f);
    mix(lane.write_origin | u64{lane.read_origin} << 32, 0xe7037ed1, 0x8ebc6af1);
    mix(lane.write_count | u64{lane.read_count} << 32, 0xbf58476d, 0x9ce4e5b9);
    mix(lane.flags * lanes + number, 0x94d049bb, 0);
    return u64{u32(sum)} * u32(sum >> 32) + sum;
}

__device__ u32 first_slot(u64 hash) { return u32(hash >> 32) & __gl_launch.slot_mask; }

/// For one lane of a group. Returns Group::slot, and sets `new_shape` if the group is the first of its kind.
/// No new shape is made once there are `most_shapes`.
__device__ u32 claim_slot(u64 hash, u32 members, u32 most_shapes, u32& new_shape) {
    constexpr u32 most_probes = 256;
#pragma nounroll
    for (u32 probe = 0; probe < most_probes; ++probe) {
        const u32 number = (first_slot(hash) + probe) & __gl_launch.slot_mask;
        Slot& slot = in_global_memory(__gl_launch.slots)[number];
        u64 holder = *static_cast<volatile u64*>(&slot.hash);
        if (holder == 0) {
            if (*static_cast<volatile u32*>(&__gl_launch.counters->shapes) >= most_shapes) break;
            holder = atomicCAS(reinterpret_cast<unsigned long long*>(&slot.hash), 0, hash);
        }
        if (holder == hash) return number + 1;
        if (holder != 0) continue;
        const u32 shape = add(&__gl_launch.counters->shapes, 1u);
        if (shape >= __gl_launch.most_shapes) break;
        slot.shape = new_shape = shape;
        slot.members = members;
        return number + 1;
    }
    return 0;
}

/// Group::slot for these lanes. The first group of its kind writes them down.
__device__ u32 share_shape(u32 members, const Lane& lane, u32 number, u32 most_shapes) {
    const u64 own = hash_of(lane, number);
    u64 hash = 0;
#pragma nounroll
    for (u32 left = members; left != 0; left &= left - 1) hash ^= from_lane(members, i64(own), __builtin_ctz(left));
    const u32 leader = __builtin_ctz(members);
    u32 slot = 0, shape = no_shape;
    if (number == leader) slot = claim_slot(hash | 1, members, most_shapes, shape);
    shape = __shfl_sync(members, shape, leader);
    if (shape != no_shape) __gl_launch.shapes[u64{shape} * lanes + number] = lane;
    return __shfl_sync(members, slot, leader);
}

__device__ u32 warp_number() { return u32(block_number()) * __gl_launch.block_warps + thread_in_block() / lanes; }

/// The usual case: a whole warp that behaves as an earlier one did. False, with nothing done, for any other.
__device__ bool record_repeat(Lane lane) {
    const u32 number = thread_in_block() % lanes;
    Group group;
    rebase(whole_warp, lane, group, 0, 0);
    unsigned long long hash = hash_of(lane, number);
#pragma unroll
    for (u32 distance = 1; distance < lanes; distance *= 2) hash ^= __shfl_xor_sync(whole_warp, hash, distance);
    group.slot = first_slot(hash) + 1;
    group.warp = warp_number();
    if (!__all_sync(whole_warp, __gl_launch.slots[group.slot - 1].hash == (hash | 1))) return false;
    if (number == 0) __gl_launch.groups[group.warp] = group;
    return true;
}

__device__ int first_lane_with(u32 members, u32 origin) {
    const u32 found = __ballot_sync(members, origin != no_origin);
    return __builtin_ctz(found != 0 ? found : members);
}

__device__ void record_group(u32 members, Lane lane) {
    const u32 number = thread_in_block() % lanes;
    Group group{0, 0, 0, warp_number()};
    rebase(members, lane, group, first_lane_with(members, lane.write_origin), first_lane_with(members, lane.read_origin));
#pragma nounroll
    for (u32 attempt = 0; attempt < 2 && group.slot == 0; ++attempt) {
        group.slot = share_shape(members, lane, number, attempt == 0 ? __gl_launch.shapes_with_elements : __gl_launch.most_shapes);
        lane.write = lane.read = 0;
        lane.write_count = lane.read_count = 0;
        lane.flags |= Lane::lacks_elements;
    }
    if (number == 0) {
        __gl_launch.groups[group.warp] = group;
    } else if (number == u32(__builtin_ctz(members))) {
        const u32 stray = add(&__gl_launch.counters->strays, 1u);
        if (stray < __gl_launch.most_strays) __gl_launch.strays[stray] = group;
    }
}

} // namespace

HOOK void __gl_begin(Thread& thread, Entry entry, Fault* kept_faults) {
    thread = {};
    thread.kept_faults = kept_faults;
    thread.entry = entry;
    if (thread_in_block() == 0) thread.ticket = add(&__gl_launch.counters->tickets, 1u);
    if (entry != Entry::Detailed) return;
    const u64 story = thread_number() - __gl_launch.first_story_thread;
    if (story < __gl_launch.story_threads) thread.story = u32(story);
    if (__gl_launch.steps != nullptr) thread.step_counts = __gl_launch.steps + thread_number() * __gl_launch.step_count;
}

/// Only in a kernel where no thread waits for another may a lane wait here for the rest of its warp.
static __device__ void record_thread(const Thread& thread, u32 may_wait) {
    const u64 block = block_number();
    if (block >= __gl_launch.recorded_blocks) return;
    const u32 flat = thread_in_block();
    const Lane lane{thread.write.element, thread.read.element, thread.turned_away, thread.steps,
                    thread.write.buffer, thread.write.count, thread.read.buffer, thread.read.count,
                    (thread.worked ? Lane::worked : 0) | ((thread.faulted_lines | thread.kept_count) != 0 ? Lane::faulted : 0)};
    const u32 in_warp = flat < __gl_launch.whole_warp_threads ? whole_warp : __gl_launch.last_warp_lanes;
    const u32 members = may_wait != 0 && __gl_launch.lanes_can_wait != 0 ? in_warp : __activemask();
    if (members != whole_warp || !record_repeat(lane)) record_group(members, lane);
    if (flat == 0) __gl_launch.starts[block] = {thread.ticket, u32(__nvvm_read_ptx_sreg_smid())};
}

HOOK void __gl_end(Thread& thread, u32 may_wait) {
    record_thread(thread, may_wait);
    record_uses(thread.used);
    append_kept_faults(thread);
}

HOOK void* __gl_read(Thread& thread, u32 site, u32 origin, void* base, void* address, u32 flags) {
    i64 offset = 0;
    const bool is_valid = check(thread, site, origin, base, address, flags, hooks::access::size(flags), offset);
    if (thread.story != no_story) {
        tell(thread, site, offset, is_valid ? first_bytes(address, hooks::access::size(flags)) : 0, origin,
             is_valid ? 0 : Event::faulted);
    }
    return is_valid ? address : __gl_launch.scratch;
}

HOOK void* __gl_write(Thread& thread, u32 site, u32 origin, void* base, void* address, u32 flags, u64 value) {
    i64 offset = 0;
    const bool is_valid = check(thread, site, origin, base, address, flags, hooks::access::size(flags), offset);
    tell(thread, site, offset, value, origin, is_valid ? 0 : Event::faulted);
    return is_valid ? address : __gl_launch.scratch + hooks::largest_access;
}

HOOK void* __gl_atomic(Thread& thread, u32 site, u32 origin, void* base, void* address, u32 flags) {
    i64 offset = 0;
    const bool is_valid = check(thread, site, origin, base, address, flags, hooks::access::size(flags), offset, true);
    tell(thread, site, offset, 0, origin, is_valid ? 0 : Event::faulted);
    thread.updated_bytes = hooks::access::size(flags);
    return is_valid ? address : zeroed_scratch();
}

HOOK void __gl_after_atomic(Thread& thread, void* address) {
    if (thread.latest_event == no_event || address == nullptr) return;
    __gl_launch.events[thread.latest_event].second = first_bytes(address, thread.updated_bytes);
}

HOOK void* __gl_range(Thread& thread, u32 site, u32 origin, void* base, void* address, u32 flags, u64 bytes) {
    if (bytes == 0) return nullptr;
    thread.updated_bytes = bytes < 8 ? u32(bytes) : 8;
    i64 offset = 0;
    const bool is_valid = check(thread, site, origin, base, address, flags, bytes, offset);
    if (thread.story != no_story) {
        const bool has_value = is_valid && (flags & hooks::access::writes) == 0;
        tell(thread, site, offset, has_value ? first_bytes(address, bytes) : 0, origin, is_valid ? 0 : Event::faulted);
    }
    return is_valid ? address : nullptr;
}

HOOK u32 __gl_resolve(Thread&, void* pointer) {
    constexpr u64 null_page = 1 << 16;
    const u64 address = reinterpret_cast<u64>(pointer);
    // First: where LLVM can see that the pointer is shared, it compares the address within shared memory, which is low.
    if (__nvvm_isspacep_local(pointer) || __nvvm_isspacep_shared(pointer)) return __gl_launch.unchecked_origin;
    if (address < null_page) return __gl_launch.null_origin;

    u32 after = 0;
    for (u32 end = __gl_launch.stretch_count; after < end;) {
        const u32 middle = (after + end) / 2;
        if (__gl_launch.stretches[middle].begin <= address) {
            after = middle + 1;
        } else {
            end = middle;
        }
    }
    const Stretch none{~u64{0}, 0, 0, 0};
    const Stretch below = after > 0 ? __gl_launch.stretches[after - 1] : none;
    if (address < below.end) return below.origin;
    const volatile unsigned long long* heap = __gl_heap;
    if (address >= heap[0] && address <= heap[1]) return __gl_launch.heap_origin;
    const Stretch above = after < __gl_launch.stretch_count ? __gl_launch.stretches[after] : none;
    if (address - below.end < below.reach && address - below.end <= above.begin - address) return below.origin;
    return above.begin - address < above.reach ? above.origin : __gl_launch.host_origin;
}

HOOK u32 __gl_guard(Thread& thread, u32 site, u32 flags, u32 outcome, i64 left, i64 right) {
    const u64 slot = u64{1} << (flags & hooks::test::slot_mask);
    const bool is_on = (__gl_launch.guards_switched_off & slot) == 0;
    const u32 acted_on = is_on ? outcome : rules::passing_outcome(flags);
    const u32 failed = rules::fails_guard(flags, 1u, acted_on);
    const bool skips_work = rules::turned_away(flags, failed, u32((thread.passed & slot) != 0)) != 0;
    thread.turned_away |= skips_work ? slot : 0;
    thread.passed |= failed != 0 ? 0 : slot;
    const u32 turned_away = skips_work && (__gl_launch.guards & slot) != 0 ? Event::turned_away : 0;
    if (is_on) tell(thread, site, left, u64(right), no_origin, (outcome != 0 ? Event::outcome : 0) | turned_away);
    return acted_on;
}

HOOK void __gl_compare(Thread& thread, u32 site, u32 outcome, i64 left, i64 right) {
    tell(thread, site, left, u64(right), no_origin, outcome != 0 ? Event::outcome : 0);
}

HOOK void __gl_assign(Thread& thread, u32 site, u64 value) { tell(thread, site, 0, value); }

HOOK void __gl_mark(Thread& thread, u32 site) { tell(thread, site, 0, 0); }

HOOK void __gl_print(Thread& thread, u32 site) {
    thread.worked = true;
    tell(thread, site, -1, 0);
}

/// Printed before a printf's own text, so that the host can give that text to its thread.
HOOK u64 __gl_print_tag(Thread& thread) { return thread.latest_event; }

HOOK void __gl_step(Thread& thread, u32 step) {
    if (step < most_marked_steps) thread.steps |= u64{1} << step;
    if (thread.step_counts != nullptr) ++thread.step_counts[step];
}

/// A real failed assert would take the recording down with the kernel, so it ends only its thread.
HOOK void __gl_fail(Thread& thread, u32 site) {
    call_append_fault(0, site, no_origin, 0, FaultKind::Assert);
    __gl_end(thread, 0);
    __nvvm_exit();
}

HOOK void* __gl_malloc(Thread&, u64 bytes) {
    void* const block = malloc(bytes);
    if (block == nullptr) return nullptr;
    atomicMin(&__gl_heap[0], reinterpret_cast<u64>(block));
    atomicMax(&__gl_heap[1], reinterpret_cast<u64>(block) + bytes);
    __threadfence();
    return block;
}
