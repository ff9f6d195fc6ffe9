#include "sim/cpu/fast/lane_touches.h"

#include "sim/cpu/fast/lane_access.h"

#include <algorithm>

namespace gridlens::cpu {

std::int64_t LaneTouches::distance_of(EvenElements elements, int lane) const {
    return std::int64_t{lane} * elements.stride + std::int64_t{lane >> std::countr_zero(columns_)} * elements.gap;
}

const LaneTouches::Part* LaneTouches::part_of(int lane) const {
    const auto found = std::ranges::find_if(parts(), [&](const Part& part) { return (part.lanes >> lane & 1) != 0; });
    return found != parts().end() ? &*found : nullptr;
}

Touch LaneTouches::of_lane(int lane) const {
    if (!is_even_) return touches_[lane];
    const Part* part = part_of(lane);
    if (part == nullptr) return {};
    return {part->elements.first + distance_of(part->elements, lane), part->buffer, part->count};
}

bool LaneTouches::matters(std::uint16_t buffer, LaneMask lanes) const {
    if (!is_even_) return true;
    for (const Part& part : parts()) lanes &= part.buffer != buffer ? ~part.lanes : ~LaneMask{0};
    return lanes != 0;
}

void LaneTouches::spread() {
    if (!is_even_) return;
    for (int lane = 0; lane < static_cast<int>(most_lanes); ++lane) {
        touches_[lane] = of_lane(lane);
        if (const Part* part = part_of(lane)) latest_[lane] = part->latest_first + distance_of(part->elements, lane);
    }
    is_even_ = false;
}

void LaneTouches::add_to_parts(std::uint16_t buffer, LaneMask lanes, EvenElements elements) {
    for (std::uint32_t number = 0, known = is_even_ ? part_count_ : 0; number < known; ++number) {
        Part& part = parts_[number];
        const LaneMask both = part.lanes & lanes;
        if (both != 0 && part.buffer == buffer) {
            if (!are_spaced_alike(elements, part.elements) || (both != part.lanes && part_count_ == parts_.size())) {
                spread();
                break;
            }
            if (both != part.lanes) {
                (parts_[part_count_++] = part).lanes ^= both;
                part.lanes = both;
            }
            rules::count_touch(part.count, part.latest_first, elements.first);
        }
        lanes ^= both;
    }
    if (lanes == 0) return;
    if (is_even_ && part_count_ < parts_.size()) {
        parts_[part_count_++] = {lanes, elements, elements.first, buffer, 1};
        return;
    }
    spread();
    for_each_lane(lanes, [&](int lane) {
        rules::note_touch(touches_[lane], latest_[lane], buffer, elements.first + distance_of(elements, lane));
    });
}

void LaneTouches::add_each(std::uint16_t buffer, LaneMask lanes, const std::array<std::int64_t, most_lanes>& elements) {
    // A column of a matrix, or a field of an array of structs, is evenly spaced too.
    const int lowest = std::countr_zero(lanes), highest = last_lane(lanes);
    const std::int64_t stride = lowest == highest ? 0 : (elements[highest] - elements[lowest]) / (highest - lowest);
    const std::int64_t first = elements[lowest] - lowest * stride;
    bool is_strided = is_even_ && stride == static_cast<std::int32_t>(stride);
    for (LaneMask left = lanes; is_strided && left != 0; left &= left - 1) {
        is_strided = elements[std::countr_zero(left)] == first + std::countr_zero(left) * stride;
    }
    if (is_strided) return add(buffer, lanes, {first, static_cast<std::int32_t>(stride)});
    spread();
    for_each_lane(lanes, [&](int lane) { rules::note_touch(touches_[lane], latest_[lane], buffer, elements[lane]); });
}

} // namespace gridlens::cpu
