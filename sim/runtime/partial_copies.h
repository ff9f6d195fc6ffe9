// Finds copies whose size was given in elements where CUDA wants bytes.
#pragma once

#include "sim/device/allocation.h"
#include "sim/trace/finding.h"

#include <array>

namespace gridlens::runtime {

/// The judgement waits until an allocation is freed: only a launch shows its type, and a later copy may do the rest.
class PartialCopies {
public:
    struct Copy {
        Location where;
        const char* function = "";
        bool to_device = false;
        Range bytes;
    };

    explicit PartialCopies(const Program& program) : program_(program) {}

    void note_copy(const Allocation& allocation, const Copy& copy);
    /// A launch used the allocation as an array of `type`. `buffer` is its place among the launch's buffers.
    void note_use(const Allocation& allocation, const ValueType& type, std::uint32_t launch, std::uint16_t buffer);
    /// 0 until a launch has shown it.
    std::uint32_t element_size(const Allocation& allocation) const;
    /// Forgets the allocation.
    std::vector<Finding> settle(const Allocation& allocation);

private:
    struct History {
        std::array<ByteSet, 2> copied; ///< By Copy::to_device.
        std::vector<Copy> suspects;
        std::optional<ValueType> type;
        std::uint32_t launch = 0;
        std::uint16_t buffer = no_buffer;
    };

    History& history_of(const Allocation& allocation);
    std::optional<Finding> judge(const Allocation& allocation, const History& history, const Copy& copy) const;

    const Program& program_;
    std::map<std::uint32_t, History> histories_;
};

} // namespace gridlens::runtime
