// Ties the origins of a kernel's pointers to the program's allocations, for one launch on either device.
#pragma once

#include "sim/device/plan.h"
#include "sim/trace/element_at.h"

#include <deque>
#include <unordered_map>

namespace gridlens::record {

/// A launch and everything that describes it.
struct LaunchSetting {
    const Program& program;
    const DeviceCode& code;
    const Request& request;
    const LaunchRequest& launch;
    AllocationTable& allocations;

    const DevicePlan& plan() const { return *code.plan; }
    const KernelPlan& kernel() const { return code.plan->kernels[launch.kernel]; }
    /// The value of an integer argument.
    std::optional<std::int64_t> integer_argument(std::size_t parameter) const;
    /// The name of an integer parameter that has this value; else empty.
    std::string parameter_equal_to(std::int64_t value) const;
};

enum class PointerProblem : std::uint8_t { None, Null, Host, Freed };

/// What an origin stands for in this launch. An access is valid if it lies within `size` bytes from `begin`.
struct Region {
    std::uint64_t begin = 0, size = 0;
    std::uint64_t address = 0;   ///< Of element 0.
    bool is_based = false;       ///< `begin` and `address` count from the hook's `base`.
    bool may_be_written = false; ///< The kernel can store to this memory, under this name or another.
    bool is_resolved = false;    ///< Found by address, not by the code.
    PointerProblem problem = PointerProblem::None;
    Space space = Space::Global;
    std::uint16_t buffer = no_buffer;
    std::uint32_t element_size = 1;
    const Allocation* allocation = nullptr;

    std::int64_t element_at(std::int64_t offset) const { return gridlens::element_at(offset, element_size); }
};

class LaunchMemory {
public:
    /// Describes the launch and its buffers in `launch`, which must outlive this.
    LaunchMemory(const LaunchSetting& setting, Launch& launch);

    /// The plan's origins, then the three below, then one for each allocation that `resolve` has met.
    std::size_t size() const { return regions_.size(); }
    const Region& operator[](std::uint32_t origin) const { return regions_[origin]; }
    /// Any address is valid there: a thread's own stack, or a literal.
    std::uint32_t unchecked_origin() const { return first_resolved_; }
    std::uint32_t null_origin() const { return first_resolved_ + 1; }
    std::uint32_t host_origin() const { return first_resolved_ + 2; }

    /// The origin for a global address. A parameter that points into the same allocation lends its name.
    std::uint32_t resolve(std::uint64_t address);

    /// Whether the user asked to record elements in another buffer than this one.
    bool is_passed_over(std::uint16_t buffer) const { return colour_buffer_ != no_buffer && buffer != colour_buffer_; }

private:
    void bind(const OriginUse& use);
    /// `base` is the pointer that the address was computed from, where that is known.
    void bind_pointer(Region& region, std::uint64_t address, std::uint64_t base = 0) const;
    std::uint16_t add_buffer(const Region& region, std::string name, ValueType type,
                             std::optional<std::uint32_t> origin);

    const LaunchSetting& setting_;
    Launch& launch_;
    std::deque<Region> regions_;
    std::uint32_t first_resolved_;
    std::unordered_map<std::uint32_t, std::uint32_t> origin_of_allocation_;
    std::uint16_t colour_buffer_ = no_buffer;
};

/// How many of a buffer's bytes a trace keeps.
std::uint64_t bytes_to_keep(const LaunchSetting& setting, const Buffer& buffer);

} // namespace gridlens::record
