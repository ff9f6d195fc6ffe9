// A buffer's values as numbers, and the range that colours and bars are drawn over.
#pragma once

#include "sim/trace/trace.h"

namespace gridlens {

struct ValueScale {
    double low = 0, high = 0;

    /// From 0 to 1.
    double place(double value) const;
};

/// The first field, for a struct. Empty if `values` end before the element, or it is no finite number.
std::optional<double> number_in(const ValueType& type, std::span<const std::uint8_t> values, std::uint64_t element = 0,
                                std::size_t field = 0);

/// 3 for a `uchar3` or `uchar4`, whose fields are red, green and blue; else 0.
std::size_t colour_fields(const ValueType& type);

/// Buffers of one type and length share a scale, unless that would flatten one of them.
ValueScale value_scale(const Program& program, const Launch& launch, std::uint16_t buffer);

/// With few enough digits for a label.
std::string short_number(double value);

} // namespace gridlens
