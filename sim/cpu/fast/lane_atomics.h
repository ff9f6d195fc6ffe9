// Performs one lane's atomic operation.
#pragma once

#include "sim/cpu/vectorise/group_context.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

namespace gridlens::cpu {

template <class Bits>
Bits combine(LaneAtomic operation, Bits old, Bits value) {
    using Signed = std::make_signed_t<Bits>;
    using Real = std::conditional_t<sizeof(Bits) == 4, float, double>;
    switch (operation) {
    case LaneAtomic::Exchange:
        return value;
    case LaneAtomic::Add:
        return old + value;
    case LaneAtomic::Subtract:
        return old - value;
    case LaneAtomic::And:
        return old & value;
    case LaneAtomic::Or:
        return old | value;
    case LaneAtomic::Xor:
        return old ^ value;
    case LaneAtomic::Max:
        return static_cast<Bits>(std::max(static_cast<Signed>(old), static_cast<Signed>(value)));
    case LaneAtomic::Min:
        return static_cast<Bits>(std::min(static_cast<Signed>(old), static_cast<Signed>(value)));
    case LaneAtomic::UnsignedMax:
        return std::max(old, value);
    case LaneAtomic::UnsignedMin:
        return std::min(old, value);
    case LaneAtomic::AddFloat:
        return std::bit_cast<Bits>(std::bit_cast<Real>(old) + std::bit_cast<Real>(value));
    case LaneAtomic::Increment:
        return old >= value ? 0 : old + 1;
    case LaneAtomic::Decrement:
        return old == 0 || old > value ? value : old - 1;
    }
    return old;
}

/// Returns the old value. Only memory that another core can reach needs the CPU's own atomics.
template <class Bits>
[[gnu::always_inline]] inline Bits perform_atomic(LaneAtomic operation, Bits& place, Bits value, bool is_contended) {
    if (!is_contended && operation == LaneAtomic::Add) return std::exchange(place, place + value);
    if (!is_contended) return std::exchange(place, combine(operation, place, value));
    const std::atomic_ref<Bits> shared(place);
    if (operation == LaneAtomic::Add) return shared.fetch_add(value, std::memory_order_relaxed);
    Bits old = shared.load(std::memory_order_relaxed);
    while (!shared.compare_exchange_weak(old, combine(operation, old, value), std::memory_order_relaxed)) {
    }
    return old;
}

} // namespace gridlens::cpu
