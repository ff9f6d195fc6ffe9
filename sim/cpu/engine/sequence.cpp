#include "sim/cpu/engine/sequence.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <unordered_set>

namespace gridlens::cpu {

Sequence::Sequence(const Order& order, std::uint64_t size) : kind_(order.kind), size_(size) {
    if (kind_ == OrderKind::Listed) {
        std::unordered_set<std::uint64_t> seen;
        for (const std::uint64_t number : order.listed) {
            if (number < size && seen.insert(number).second) first_.push_back(number);
        }
        sorted_first_ = first_;
        std::ranges::sort(sorted_first_);
    }
    if (kind_ != OrderKind::Shuffle) return;
    // The engine's output is fixed by the standard, but std::shuffle's use of it is not: a seed must mean one order.
    std::mt19937_64 random(order.seed);
    constexpr std::uint64_t most_listed = 1 << 22;
    if (size > most_listed) {
        start_ = random() % size;
        for (step_ = size / 3 + random() % (size / 3); std::gcd(step_, size) != 1;) ++step_;
        return;
    }
    first_.resize(size);
    std::iota(first_.begin(), first_.end(), 0);
    for (std::uint64_t left = size; left > 1; --left) std::swap(first_[left - 1], first_[random() % left]);
}

std::uint64_t Sequence::operator[](std::uint64_t rank) const {
    if (rank < first_.size()) return first_[rank];
    switch (kind_) {
    case OrderKind::Reverse:
        return size_ - 1 - rank;
    case OrderKind::Shuffle:
        return static_cast<std::uint64_t>((static_cast<__uint128_t>(rank) * step_ + start_) % size_);
    case OrderKind::Listed: {
        std::uint64_t number = rank - first_.size();
        for (const std::uint64_t listed : sorted_first_) number += listed <= number ? 1 : 0;
        return number;
    }
    default:
        return rank;
    }
}

} // namespace gridlens::cpu
