// What happens at every read, write and atomic: the bounds check, the thread's record, and the other checks.
#include "sim/cpu/general/hooks.h"
#include "sim/cpu/general/race_check.h"
#include "sim/device/rules.h"

#include <cstring>

namespace gridlens::cpu {
namespace {

namespace bits = hooks::access;

struct RawAccess {
    std::uint32_t site, origin;
    std::uint64_t base, address, bytes;
    std::uint32_t flags;
    std::optional<std::uint64_t> value; ///< What a plain write stores.
};

std::uint64_t first_bits(const void* place, std::uint64_t bytes) {
    std::uint64_t value = 0;
    std::memcpy(&value, place, std::min<std::uint64_t>(bytes, sizeof value));
    return value;
}

std::uint64_t start_of(const Thread& thread, const Target& target, std::uint64_t base) {
    if (target.space != Space::Shared) return target.begin + base;
    return reinterpret_cast<std::uint64_t>(thread.block->shared) + target.shared_offset;
}

template <Shadow::Kind kind>
void* perform(Thread& thread, const RawAccess& access);

/// Returns null, unless the access turns out to be fine after all.
template <Shadow::Kind kind>
[[gnu::noinline]] void* refuse(Thread& thread, RawAccess access, bool misaligned) {
    LaunchRun& run = *thread.run;
    const Target& target = run.target(access.origin);
    // A loaded pointer may point just outside its array, like `a - 1`, and still be used well.
    if (access.origin == run.memory.host_origin()) {
        access.origin = resolve_address(thread, access.address);
        if (access.origin != run.memory.host_origin()) return perform<kind>(thread, access);
    }
    if (run.options.checks == Checks::None) return run.land_unchecked(target, access.address, access.bytes, misaligned);

    const std::uint64_t element_zero = target.is_based ? start_of(thread, target, access.base) : target.address;
    const auto offset = static_cast<std::int64_t>(access.address - element_zero);
    const ThreadId id = thread.block->id_of(thread);
    thread.record->faulted = true;
    thread.count_once(thread.in_invalid_accesses, run.invalid_accesses,
                      run.invalid_accesses.add({id, access.site, target, offset, misaligned}), id);
    if (thread.story != nullptr) {
        thread.block->tell(thread, {.first = offset,
                                    .second = access.value.value_or(0),
                                    .site = access.site,
                                    .buffer = target.buffer,
                                    .faulted = 1});
    }
    return nullptr;
}

[[gnu::noinline]] void note_unset_read(Thread& thread, const Target& target, const RawAccess& access,
                                       std::uint64_t offset) {
    const ThreadId id = thread.block->id_of(thread);
    const std::size_t entry =
        thread.run->incidents.add({.site = access.site,
                                   .thread = id,
                                   .region = target.region,
                                   .offset = static_cast<std::int64_t>(offset + target.begin - target.address)});
    thread.count_once(thread.in_incidents, thread.run->incidents, entry, id);
}

bool is_unset(const Target& target, const RawAccess& access, std::uint64_t offset) {
    // Copying a struct copies its padding, which nothing sets.
    const bool is_copy = bits::size(access.flags) == 0;
    if (is_copy && access.bytes < 8) return false;
    const std::uint64_t bytes = is_copy ? 1 : access.bytes;
    const auto is_set = [&](std::uint64_t at, std::uint64_t count) {
        return target.allocation->initialized.contains(at, count) ||
               (target.watch != nullptr && target.watch->written.contains(at, count));
    };
    if (is_set(offset, bytes)) return false;
    for (std::uint64_t byte = 0; byte < bytes; ++byte) {
        if (!is_set(offset + byte, 1)) return true;
    }
    return false;
}

template <Shadow::Kind kind>
[[gnu::always_inline]] inline void check(Thread& thread, Target& target, const RawAccess& access, std::uint64_t offset,
                                         const void* place) {
    if (kind != Shadow::Writes && target.may_be_unset && is_unset(target, access, offset))
        note_unset_read(thread, target, access, offset);
    Watch* watch = target.watch;
    if (kind != Shadow::Reads && watch != nullptr) {
        watch->snapshot->before_write(offset, access.bytes);
        watch->written.add(offset, access.bytes);
        if (kind == Shadow::Atomics) watch->has_atomics = true;
    }
    if (!thread.run->tracks_races || (watch == nullptr && target.space != Space::Shared)) return;
    const bool was_set = check_for_races<kind>(thread, {target, access.site, access.flags, offset, access.bytes, place,
                                                        access.value ? &*access.value : nullptr});
    if (!was_set && (bits::size(access.flags) != 0 || access.bytes >= 8))
        note_unset_read(thread, target, access, offset);
}

template <Shadow::Kind kind>
[[gnu::always_inline]] inline void* perform_inline(Thread& thread, const RawAccess& access) {
    Target& target = thread.run->target(access.origin);
    const std::uint64_t offset = access.address - start_of(thread, target, access.base);
    if (!rules::is_inside(offset, access.bytes, target.size)) return refuse<kind>(thread, access, false);
    if (!rules::is_aligned(access.address, access.flags)) return refuse<kind>(thread, access, true);
    void* place = reinterpret_cast<void*>(access.address + target.to_storage);

    if (target.space != Space::Local) {
        const bool is_volatile = (access.flags & bits::is_volatile) != 0;
        if (thread.keeps_step) {
            thread.block->keep_step(thread, place_of_access(access.site));
        } else if (is_volatile) {
            thread.block->give_way(thread);
        }
        if (kind == Shadow::Reads ? is_volatile : (access.flags & bits::result_used) != 0) {
            thread.block->poll(thread, access.site, place, static_cast<std::uint32_t>(access.bytes));
        }
        check<kind>(thread, target, access, offset, place);
    }
    if (kind == Shadow::Reads && target.allocation != nullptr && (access.flags & bits::is_volatile) == 0)
        target.reads.add(offset, access.bytes);
    if (kind != Shadow::Writes) target.was_read = true;
    if (kind != Shadow::Reads) target.was_written = true;
    if (rules::is_work(target.space == Space::Global, access.flags)) {
        record::ThreadRecord& record = *thread.record;
        record.worked = true;
        if (target.gives_elements) {
            rules::note_touch(kind == Shadow::Reads ? record.read : record.write,
                              kind == Shadow::Reads ? thread.latest_read : thread.latest_write, target.buffer,
                              target.element_of(access.address));
        }
    }
    if (thread.story != nullptr && target.buffer != no_buffer) {
        const std::uint64_t value = kind == Shadow::Reads ? first_bits(place, access.bytes) : access.value.value_or(0);
        thread.block->tell(thread, {static_cast<std::int64_t>(offset + target.begin - target.address), value,
                                    access.site, target.buffer});
        if (kind != Shadow::Reads && !access.value && thread.story != nullptr)
            thread.atomic_event = thread.story->events.size();
    }
    return place;
}

template <Shadow::Kind kind>
void* perform(Thread& thread, const RawAccess& access) {
    return perform_inline<kind>(thread, access);
}

void* or_scratch(void* place) {
    alignas(hooks::largest_access) static std::array<std::uint8_t, hooks::largest_access> scratch;
    return place != nullptr ? place : std::memset(scratch.data(), 0, scratch.size());
}

template <Shadow::Kind kind>
void* on_access(ThreadContext* context, std::uint32_t site, std::uint32_t origin, std::uint64_t base,
                std::uint64_t address, std::uint32_t flags) {
    return or_scratch(
        perform_inline<kind>(thread_of(context), {site, origin, base, address, bits::size(flags), flags, {}}));
}

void* on_write(ThreadContext* context, std::uint32_t site, std::uint32_t origin, std::uint64_t base,
               std::uint64_t address, std::uint32_t flags, std::uint64_t value) {
    return or_scratch(perform_inline<Shadow::Writes>(thread_of(context),
                                                     {site, origin, base, address, bits::size(flags), flags, value}));
}

void* on_range(ThreadContext* context, std::uint32_t site, std::uint32_t origin, std::uint64_t base,
               std::uint64_t address, std::uint32_t flags, std::uint64_t bytes) {
    if (bytes == 0) return nullptr;
    const RawAccess access{site, origin, base, address, bytes, flags, {}};
    return (flags & bits::writes) != 0 ? perform<Shadow::Writes>(thread_of(context), access)
                                       : perform<Shadow::Reads>(thread_of(context), access);
}

void after_atomic(ThreadContext* context, const void* place) {
    Thread& thread = thread_of(context);
    const std::size_t event = std::exchange(thread.atomic_event, 0);
    if (event == 0 || thread.story == nullptr) return;
    Event& told = thread.story->events[event - 1];
    told.second = first_bits(place, thread.run->setting.program.sites[told.site].size);
}

std::uint32_t on_resolve(ThreadContext* context, std::uint64_t address) {
    return resolve_address(thread_of(context), address);
}

std::uint32_t on_space(ThreadContext* context, std::uint64_t address) {
    Thread& thread = thread_of(context);
    return static_cast<std::uint32_t>(thread.run->target(resolve_address(thread, address)).space);
}

} // namespace

std::uint32_t resolve_address(Thread& thread, std::uint64_t address) {
    LaunchRun& run = *thread.run;
    if (thread.fiber.holds(address)) return run.memory.unchecked_origin();
    return run.resolve(address, thread.block->shared);
}

void check_printed_bytes(Thread& thread, std::uint32_t site, std::uint32_t origin, std::uint64_t address,
                         std::uint64_t bytes) {
    constexpr std::uint32_t one_byte_each = 1;
    // The story has one event for the printf, with its text.
    BlockStory* const story = std::exchange(thread.story, nullptr);
    if (bytes != 0) perform<Shadow::Reads>(thread, {site, origin, 0, address, bytes, one_byte_each, {}});
    thread.story = story;
}

void* find_access_hook(std::string_view name) {
    if (name == hooks::read) return hook_address(on_access<Shadow::Reads>);
    if (name == hooks::atomic) return hook_address(on_access<Shadow::Atomics>);
    if (name == hooks::write) return hook_address(on_write);
    if (name == cpu_hooks::space) return hook_address(on_space);
    if (name == hooks::range) return hook_address(on_range);
    if (name == hooks::after_atomic) return hook_address(after_atomic);
    return name == hooks::resolve ? hook_address(on_resolve) : nullptr;
}

} // namespace gridlens::cpu
