#include "sim/describe/stated_shapes.h"

#include "sim/text/words.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gridlens {

void state_shape(Request& request, const std::string& buffer, std::vector<std::uint64_t> sides) {
    std::erase_if(request.shapes, [&](const StatedShape& known) { return known.buffer == buffer; });
    if (!sides.empty()) request.shapes.push_back({buffer, std::move(sides)});
}

std::string problem_with(const StatedShape& shape, std::span<const Launch> launches) {
    std::uint64_t product = 1;
    for (const std::uint64_t side : shape.sides) {
        if (__builtin_mul_overflow(product, side, &product)) product = UINT64_MAX;
    }
    std::string problem = tr("No launch has a buffer named {}.", shape.buffer);
    for (const Launch& launch : launches) {
        const auto buffer = std::ranges::find(launch.buffers, shape.buffer, &Buffer::name);
        if (buffer == launch.buffers.end()) continue;
        if (shape.sides.size() == 1 || product == buffer->length) return {};
        // TRANSLATORS: "6 × 7 makes 42 elements, but out has 36."
        problem = tr("{} makes {} elements, but {} has {}.", fmt::format("{}", fmt::join(shape.sides, " × ")),
                     grouped(product), shape.buffer, grouped(buffer->length));
    }
    return problem;
}

} // namespace gridlens
