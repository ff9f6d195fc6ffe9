// What a thread's steps mean. The passes, both engines and the GPU's recorder all use these, so they cannot disagree.
//
// The recorder compiles this text as device code, so it holds only constexpr functions of plain numbers. The vectoriser
// calls the templates with cpu::Emitted, whose operators emit the same rule as IR.
#pragma once

#include "sim/device/hooks.h"

#include <cstdint>

namespace gridlens::rules {

/// An access is work if it writes global memory, or reads it at an address that depends on the thread's position.
constexpr bool is_work(bool is_global, std::uint32_t flags) {
    return is_global && (flags & (hooks::access::writes | hooks::access::by_position)) != 0;
}

/// Whether `bytes` from `offset` lie within `size`. The numbers are unsigned, so an offset before the start is huge.
template <class Number>
constexpr auto is_inside(Number offset, Number bytes, Number size) {
    return bytes <= size && offset <= size - bytes;
}

/// is_inside holds for just the offsets below this, which makes a check of a known size one comparison.
constexpr std::uint64_t starts_inside(std::uint64_t bytes, std::uint64_t size) {
    return bytes <= size ? size - bytes + 1 : 0;
}

template <class Number>
constexpr auto is_aligned(Number address, std::uint32_t flags) {
    return (address & std::uint64_t{hooks::access::alignment_mask(flags)}) == 0;
}

/// The outcome that lets a thread through a guard. A guard that is switched off always gives it.
constexpr std::uint32_t passing_outcome(std::uint32_t flags) {
    return (flags & hooks::test::stops_if_true) != 0 ? 0 : 1;
}

/// Those of the `active` threads that fail a guard. `Threads` has a bit for each: one thread is 0 or 1.
template <class Threads>
constexpr Threads fails_guard(std::uint32_t flags, Threads active, Threads found_true) {
    return passing_outcome(flags) == 0 ? found_true : active ^ found_true;
}

/// Failing a guard skips work, unless it only ends a loop that the thread has been through.
template <class Threads>
constexpr Threads turned_away(std::uint32_t flags, Threads failed, Threads passed_before) {
    return (flags & hooks::test::ends_loop) != 0 ? failed & ~passed_before : failed;
}

/// The buffer of a touch before its first access.
inline constexpr std::uint16_t untouched = 0xffff;

/// Counts a further access to a thread's first buffer, unless it repeats the latest element. The count saturates.
template <class Count>
constexpr void count_touch(Count& count, std::int64_t& latest, std::int64_t element) {
    if (element == latest) return;
    count += count != 0xffff ? 1 : 0;
    latest = element;
}

/// A thread's element is the first that it touches. `touch` has the fields of gridlens::Touch.
template <class Record>
constexpr void note_touch(Record& touch, std::int64_t& latest, decltype(Record::buffer) buffer, std::int64_t element) {
    if (touch.buffer == untouched) {
        touch = {element, buffer, 1};
        latest = element;
    } else if (touch.buffer == buffer) {
        count_touch(touch.count, latest, element);
    }
}

/// What a barrier returns when `votes` of the `voters` that reached it gave a true predicate.
constexpr std::uint32_t barrier_result(BarrierOperation operation, std::uint32_t votes, std::uint32_t voters) {
    if (operation == BarrierOperation::All) return votes == voters ? 1 : 0;
    return operation == BarrierOperation::Any && votes != 0 ? 1 : votes;
}

} // namespace gridlens::rules
