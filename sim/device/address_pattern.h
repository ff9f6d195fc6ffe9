// What the code says of a buffer's shape, in terms that only a launch gives values to.
#pragma once

#include <cstdint>
#include <vector>

namespace gridlens {

/// A whole number that is the same for all threads of a launch, as steps in postfix order.
struct LaunchValue {
    enum class Operation : std::uint8_t { Constant, Int32, Int64, BlockDim, GridDim, Add, Subtract, Multiply, Divide };
    struct Step {
        Operation operation = Operation::Constant;
        std::int64_t operand = 0; ///< The constant, an integer's place in the argument block, or an axis.
        bool operator==(const Step&) const = default;
    };
    std::vector<Step> steps;

    static LaunchValue constant(std::int64_t value) { return {{{Operation::Constant, value}}}; }
    bool operator==(const LaunchValue&) const = default;
};

/// One addend of an address: something that varies, times factors that do not.
struct AddressTerm {
    enum class Index : std::uint8_t {
        Thread,
        Block,
        Loop,
        Computed, ///< A clamp, a quotient or a loaded value.
    };
    Index index = Index::Computed;
    std::uint8_t axes = 0;            ///< Bit 0, 1, 2: the index depends on x, y, z.
    std::int64_t bytes = 1;           ///< The stride that the pointer's type gives.
    std::vector<LaunchValue> factors; ///< The outermost first: for `(y * w + x) * 3`, those of `y` are 3 and `w`.
    bool operator==(const AddressTerm&) const = default;
};

using AddressPattern = std::vector<AddressTerm>;

} // namespace gridlens
