// The order in which a grid's blocks, or a block's threads, are run.
#pragma once

#include "sim/trace/request.h"

namespace gridlens::cpu {

class Sequence {
public:
    Sequence(const Order& order, std::uint64_t size);

    std::uint64_t size() const { return size_; }
    /// The flat number that comes at this place in the order.
    std::uint64_t operator[](std::uint64_t rank) const;

private:
    OrderKind kind_;
    std::uint64_t size_;
    std::vector<std::uint64_t> first_, sorted_first_;
    std::uint64_t step_ = 1, start_ = 0; ///< Shuffles a grid that is too large to list.
};

} // namespace gridlens::cpu
