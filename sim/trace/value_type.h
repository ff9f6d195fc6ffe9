// The types of kernel arguments and buffer elements, and how their values read.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace gridlens {

using Bytes = std::vector<std::uint8_t>;

enum class Scalar : std::uint8_t { Opaque, Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64, Pointer };

struct Field {
    std::string name; ///< Empty for a plain number; "x" or "pos.x" in a struct.
    std::uint32_t offset = 0;
    Scalar scalar = Scalar::Opaque;
};

struct ValueType {
    std::string name; ///< As the source spells it, without const: "float", "uchar4".
    std::uint32_t size = 1;
    std::vector<Field> fields;

    /// Opaque for a struct.
    Scalar scalar() const { return fields.size() == 1 ? fields.front().scalar : Scalar::Opaque; }
};

std::uint32_t size_of(Scalar scalar);
bool is_floating(Scalar scalar);
ValueType type_of(Scalar scalar);

/// `bits` holds the value in its low bytes.
double to_number(Scalar scalar, std::uint64_t bits);
std::string format_scalar(Scalar scalar, std::uint64_t bits);
std::uint64_t field_bits(const Field& field, std::span<const std::uint8_t> value);
/// "42", or "{1, 2.5}" for a struct.
std::string format_value(const ValueType& type, std::span<const std::uint8_t> value);

} // namespace gridlens
