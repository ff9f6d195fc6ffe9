#include "sim/trace/value_type.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace gridlens {
namespace {

struct ScalarFacts {
    const char* name;
    std::uint32_t size;
    bool is_signed;
};

const ScalarFacts& facts_of(Scalar scalar) {
    static constexpr std::array<ScalarFacts, 14> table{{{"byte", 1, false},
                                                        {"bool", 1, false},
                                                        {"char", 1, true},
                                                        {"unsigned char", 1, false},
                                                        {"short", 2, true},
                                                        {"unsigned short", 2, false},
                                                        {"int", 4, true},
                                                        {"unsigned", 4, false},
                                                        {"long long", 8, true},
                                                        {"unsigned long long", 8, false},
                                                        {"__half", 2, true},
                                                        {"float", 4, true},
                                                        {"double", 8, true},
                                                        {"pointer", 8, false}}};
    return table.at(static_cast<std::size_t>(scalar));
}

double half_to_double(std::uint64_t bits) {
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const auto fraction = static_cast<double>(bits & 1023);
    double magnitude = std::ldexp(1024 + fraction, exponent - 25);
    if (exponent == 0) magnitude = std::ldexp(fraction, -24);
    if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
    return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

std::int64_t as_signed(Scalar scalar, std::uint64_t bits) {
    const std::uint32_t unused = 64 - 8 * size_of(scalar);
    return static_cast<std::int64_t>(bits << unused) >> unused;
}

std::uint64_t as_unsigned(Scalar scalar, std::uint64_t bits) {
    const std::uint32_t unused = 64 - 8 * size_of(scalar);
    return bits << unused >> unused;
}

} // namespace

std::uint32_t size_of(Scalar scalar) {
    return facts_of(scalar).size;
}

bool is_floating(Scalar scalar) {
    return scalar == Scalar::F16 || scalar == Scalar::F32 || scalar == Scalar::F64;
}

ValueType type_of(Scalar scalar) {
    return {facts_of(scalar).name, size_of(scalar), {{"", 0, scalar}}};
}

double to_number(Scalar scalar, std::uint64_t bits) {
    if (scalar == Scalar::F16) return half_to_double(bits);
    if (scalar == Scalar::F32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    if (scalar == Scalar::F64) return std::bit_cast<double>(bits);
    return facts_of(scalar).is_signed ? static_cast<double>(as_signed(scalar, bits))
                                      : static_cast<double>(as_unsigned(scalar, bits));
}

std::string format_scalar(Scalar scalar, std::uint64_t bits) {
    switch (scalar) {
    case Scalar::Bool:
        return (bits & 0xff) != 0 ? "true" : "false";
    case Scalar::F16:
        return fmt::format("{:.4g}", to_number(scalar, bits));
    case Scalar::F32:
        return fmt::format("{}", static_cast<float>(to_number(scalar, bits)));
    case Scalar::F64:
        return fmt::format("{}", to_number(scalar, bits));
    case Scalar::Opaque:
    case Scalar::Pointer:
        return fmt::format("{:#x}", bits);
    default:
        return facts_of(scalar).is_signed ? std::to_string(as_signed(scalar, bits))
                                          : std::to_string(as_unsigned(scalar, bits));
    }
}

std::uint64_t field_bits(const Field& field, std::span<const std::uint8_t> value) {
    std::uint64_t bits = 0;
    if (field.offset < value.size()) {
        std::memcpy(&bits, value.data() + field.offset,
                    std::min<std::size_t>(size_of(field.scalar), value.size() - field.offset));
    }
    return bits;
}

std::string format_value(const ValueType& type, std::span<const std::uint8_t> value) {
    std::string text;
    for (const Field& field : type.fields) {
        text += (text.empty() ? "" : ", ") + format_scalar(field.scalar, field_bits(field, value));
    }
    return type.fields.size() == 1 ? text : "{" + text + "}";
}

} // namespace gridlens
