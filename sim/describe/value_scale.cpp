#include "sim/describe/value_scale.h"

#include "sim/describe/compare.h"
#include "sim/describe/story.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace gridlens {
namespace {

void widen(std::optional<ValueScale>& scale, std::optional<double> value) {
    if (!value) return;
    scale =
        scale ? ValueScale{std::min(scale->low, *value), std::max(scale->high, *value)} : ValueScale{*value, *value};
}

std::optional<ValueScale> own_scale(const Program& program, const Launch& launch, std::uint16_t number) {
    const Buffer& buffer = launch.buffers[number];
    std::optional<ValueScale> scale;
    const std::size_t fields = std::max<std::size_t>(colour_fields(buffer.type), 1);
    for (std::uint64_t element = 0; element < buffer.after.size() / buffer.type.size; ++element) {
        if (overlaps(buffer.unset, {element, element + 1})) continue;
        for (std::size_t field = 0; field < fields; ++field)
            widen(scale, number_in(buffer.type, buffer.after, element, field));
    }
    if (buffer.space != Space::Shared) return scale;
    for (const BlockStory& story : launch.stories) {
        for (const Event& event : story.events) {
            const Site* site = event.buffer == number && !event.faulted ? site_of(program, event) : nullptr;
            if (site == nullptr || site->kind == SiteKind::Read || site->size != buffer.type.size) continue;
            widen(scale, number_in(buffer.type, {reinterpret_cast<const std::uint8_t*>(&event.second), 8}));
        }
    }
    return scale;
}

} // namespace

double ValueScale::place(double value) const {
    // Halved, so that the widest doubles do not overflow.
    return high > low ? std::clamp((value / 2 - low / 2) / (high / 2 - low / 2), 0.0, 1.0) : 0.5;
}

std::optional<double> number_in(const ValueType& type, std::span<const std::uint8_t> values, std::uint64_t element,
                                std::size_t field) {
    if (field >= type.fields.size() || element >= values.size() / type.size) return {};
    const Field& part = type.fields[field];
    if (part.scalar == Scalar::Opaque || part.scalar == Scalar::Pointer) return {};
    const double number = to_number(part.scalar, field_bits(part, values.subspan(element * type.size, type.size)));
    return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::size_t colour_fields(const ValueType& type) {
    const bool is_pixel = (type.size == 3 || type.size == 4) && type.fields.size() == type.size;
    return is_pixel && type.fields.front().scalar == Scalar::U8 ? 3 : 0;
}

ValueScale value_scale(const Program& program, const Launch& launch, std::uint16_t buffer) {
    const std::optional<ValueScale> own = own_scale(program, launch, buffer);
    if (!own) return {};
    std::optional<ValueScale> common = own;
    const Buffer& shown = launch.buffers[buffer];
    for (std::size_t other = 0; other < launch.buffers.size(); ++other) {
        const Buffer& peer = launch.buffers[other];
        if (other == buffer || peer.length != shown.length || peer.type.name != shown.type.name) continue;
        if (const auto scale = own_scale(program, launch, static_cast<std::uint16_t>(other))) {
            widen(common, scale->low);
            widen(common, scale->high);
        }
    }
    const ValueScale both = common.value_or(*own);
    return 4 * (own->high - own->low) >= both.high - both.low ? both : *own;
}

std::string short_number(double value) {
    return value == std::floor(value) && std::abs(value) < 1e7 ? fmt::format("{:.0f}", value)
                                                               : fmt::format("{:.3g}", value);
}

} // namespace gridlens
