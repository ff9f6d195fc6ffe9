// The elements that a group's threads touched. While they are evenly spaced, a few numbers stand for many lanes.
#pragma once

#include "sim/cpu/vectorise/group_context.h"
#include "sim/device/rules.h"
#include "sim/trace/launch.h"

#include <span>

namespace gridlens::cpu {

/// As GroupShape has it, in elements.
struct EvenElements {
    std::int64_t first = 0;
    std::int32_t stride = 0, gap = 0;
};

class LaneTouches {
public:
    /// Lanes that have done alike. A test for the border of an image, or a halo, parts a group into a few such.
    struct Part {
        LaneMask lanes = 0;
        EvenElements elements;
        std::int64_t latest_first = 0;
        std::uint16_t buffer = no_buffer, count = 0;
    };

    static constexpr std::size_t most_parts = 16;

    explicit LaneTouches(GroupShape shape) : columns_(shape.columns) {}

    void clear() {
        part_count_ = 0;
        is_even_ = true;
    }

    /// Does nothing, and returns false, unless the lanes are the first to touch anything, or are all that did.
    bool add_if_simple(std::uint16_t buffer, LaneMask lanes, EvenElements elements) {
        Part& part = parts_.front();
        if (!is_even_ || part_count_ > 1) return false;
        if (part_count_ == 0) {
            part = {lanes, elements, elements.first, buffer, 1};
            part_count_ = 1;
            return true;
        }
        if (buffer != part.buffer) return (lanes & ~part.lanes) == 0;
        if (lanes != part.lanes || !are_spaced_alike(elements, part.elements)) return false;
        rules::count_touch(part.count, part.latest_first, elements.first);
        return true;
    }
    void add(std::uint16_t buffer, LaneMask lanes, EvenElements elements) {
        if (!add_if_simple(buffer, lanes, elements)) add_to_parts(buffer, lanes, elements);
    }

    /// Whether an access could change the record.
    bool matters(std::uint16_t buffer, LaneMask lanes) const;
    void add_each(std::uint16_t buffer, LaneMask lanes, const std::array<std::int64_t, most_lanes>& elements);

    bool is_even() const { return is_even_; }
    /// Only while it is even.
    std::span<const Part> parts() const { return {parts_.data(), part_count_}; }
    Touch of_lane(int lane) const;

private:
    static bool are_spaced_alike(EvenElements one, EvenElements other) {
        return one.stride == other.stride && one.gap == other.gap;
    }
    std::int64_t distance_of(EvenElements elements, int lane) const;
    /// Null if the lane has touched nothing.
    const Part* part_of(int lane) const;
    void add_to_parts(std::uint16_t buffer, LaneMask lanes, EvenElements elements);
    void spread();

    std::uint32_t columns_, part_count_ = 0;
    bool is_even_ = true;
    std::array<Part, most_parts> parts_;
    std::array<Touch, most_lanes> touches_;
    std::array<std::int64_t, most_lanes> latest_{};
};

} // namespace gridlens::cpu
