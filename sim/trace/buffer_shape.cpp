#include "sim/trace/buffer_shape.h"

namespace gridlens {

std::vector<std::uint64_t> sides_of(const Buffer& buffer) {
    if (!buffer.sides.empty()) return buffer.sides;
    if (buffer.row_length <= 1 || buffer.row_length >= buffer.length) return {buffer.length};
    return {(buffer.length - 1) / buffer.row_length + 1, buffer.row_length};
}

void set_shape(Buffer& buffer, std::span<const std::uint64_t> inner, bool may_have_channels) {
    constexpr std::uint64_t most_channels = 4;
    buffer.sides.clear();
    buffer.row_length = 0;
    buffer.has_channels = false;
    std::uint64_t slice = 1;
    for (const std::uint64_t side : inner) {
        if (__builtin_mul_overflow(slice, side, &slice)) return;
    }
    if (inner.size() >= most_sides || slice <= 1 || slice > buffer.length ||
        (slice == buffer.length && inner.size() == 1))
        return;
    buffer.sides.push_back((buffer.length - 1) / slice + 1);
    buffer.sides.insert(buffer.sides.end(), inner.begin(), inner.end());
    buffer.has_channels = may_have_channels && inner.size() > 1 && inner.back() <= most_channels;
    buffer.row_length = inner.back() * (buffer.has_channels ? inner[inner.size() - 2] : 1);
}

std::optional<std::uint64_t> element_with(const Buffer& buffer, std::span<const std::uint64_t> subscripts) {
    const std::vector<std::uint64_t> sides = subscripts.size() == 1 ? std::vector{buffer.length} : sides_of(buffer);
    if (subscripts.size() != sides.size()) return {};
    std::uint64_t element = 0;
    for (std::size_t axis = 0; axis < sides.size(); ++axis) {
        if (subscripts[axis] >= sides[axis]) return {};
        element = element * sides[axis] + subscripts[axis];
    }
    return element < buffer.length ? std::optional(element) : std::nullopt;
}

std::vector<std::uint64_t> subscripts_of(const Buffer& buffer, std::uint64_t element) {
    std::vector<std::uint64_t> subscripts = sides_of(buffer);
    for (std::size_t axis = subscripts.size(); axis-- > 1;) {
        const std::uint64_t side = subscripts[axis];
        subscripts[axis] = element % side;
        element /= side;
    }
    subscripts.front() = element;
    return subscripts;
}

} // namespace gridlens
