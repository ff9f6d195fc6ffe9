#include "sim/runtime/argument_values.h"

#include "sim/text/strings.h"
#include "sim/text/words.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <optional>

namespace gridlens::runtime {
namespace {

constexpr std::uint64_t longest_buffer = std::uint64_t{1} << 36;

std::string quoted(std::string_view text) {
    constexpr std::size_t longest = 40;
    return text.size() <= longest ? fmt::format("'{}'", text) : fmt::format("'{}...'", text.substr(0, longest));
}

std::string_view unpadded(std::string_view text) {
    return trimmed(text, " \t(){}[]");
}

/// At its commas, or if it has none, at its spaces.
std::vector<std::string_view> split_list(std::string_view text) {
    const char separator = text.find(',') == std::string_view::npos ? ' ' : ',';
    std::vector<std::string_view> items;
    text = unpadded(text);
    for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        items.push_back(unpadded(text.substr(0, end)));
        text = unpadded(text.substr(end + 1));
    }
    items.push_back(text);
    return items;
}

template <class Number, class... Base>
std::optional<Number> read_whole(std::string_view text, Base... base) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return number;
}

std::optional<std::uint64_t> read_magnitude(std::string_view text) {
    text = text.substr(0, text.find_last_not_of("uUlL") + 1); // 10u, 10UL
    if (text.starts_with("0x") || text.starts_with("0X")) return read_whole<std::uint64_t>(text.substr(2), 16);
    if (const auto plain = read_whole<std::uint64_t>(text)) return plain;
    const auto number = read_whole<double>(text); // 1e6
    if (!number || !(*number >= 0 && *number <= 0x1p53) || *number != std::floor(*number)) return std::nullopt;
    return static_cast<std::uint64_t>(*number);
}

std::uint64_t half_bits(double number) {
    const std::uint64_t sign = std::signbit(number) ? 0x8000 : 0;
    const double magnitude = std::fabs(number);
    if (std::isnan(number)) return 0x7fff;
    if (magnitude >= 65520) return sign | 0x7c00;
    const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
    const auto steps = static_cast<std::uint64_t>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
    return sign | ((static_cast<std::uint64_t>(exponent + 14) << 10) + steps);
}

/// A whole number must not be negative.
std::uint64_t bits_of(Scalar scalar, double number) {
    if (scalar == Scalar::F16) return half_bits(number);
    if (scalar == Scalar::F32) return std::bit_cast<std::uint32_t>(static_cast<float>(number));
    if (scalar == Scalar::F64) return std::bit_cast<std::uint64_t>(number);
    const auto whole = static_cast<std::uint64_t>(number);
    return scalar == Scalar::Bool ? whole % 2 : whole;
}

std::uint64_t parse_floating(const Parameter& parameter, Scalar scalar, std::string_view text) {
    auto number = read_whole<double>(text);
    if (!number && (text.ends_with('f') || text.ends_with('F')))
        number = read_whole<double>(text.substr(0, text.size() - 1));
    if (!number) throw ArgumentError(tr("{} needs a number, such as 2.5, not {}.", parameter.name, quoted(text)));
    const double largest = scalar == Scalar::F16 ? 65504 : scalar == Scalar::F32 ? 0x1.ffffffp127 : INFINITY;
    if (std::isfinite(*number) && std::fabs(*number) > largest) {
        throw ArgumentError(tr("{} does not fit in {}, whose type is {}. Give a smaller number.", quoted(text),
                               parameter.name, type_of(scalar).name));
    }
    return bits_of(scalar, *number);
}

std::uint64_t parse_integer(const Parameter& parameter, Scalar scalar, std::string_view text) {
    if (const std::string word = lower_case(text); word == "true" || word == "false") return word == "true" ? 1 : 0;
    const bool negative = text.starts_with('-');
    const auto magnitude = read_magnitude(text.substr(negative ? 1 : 0));
    const bool is_signed = to_number(scalar, ~std::uint64_t{0}) < 0;
    const std::uint64_t all_bits = scalar == Scalar::Bool ? 1 : ~std::uint64_t{0} >> (64 - 8 * size_of(scalar));
    const std::uint64_t most = is_signed ? all_bits / 2 : all_bits;
    const std::uint64_t least = is_signed ? most + 1 : 0;
    if (!magnitude || *magnitude > (negative ? least : most)) {
        throw ArgumentError(tr("{} needs a whole number from {} to {}, not {}.", parameter.name,
                               (is_signed ? "-" : "") + std::to_string(least), most, quoted(text)));
    }
    return negative ? 0 - *magnitude : *magnitude;
}

void store(const Field& field, std::uint64_t bits, std::span<std::uint8_t> value) {
    if (field.offset + size_of(field.scalar) <= value.size()) {
        std::memcpy(value.data() + field.offset, &bits, size_of(field.scalar));
    }
}

void parse_field(const Parameter& parameter, const Field& field, std::string_view text, std::span<std::uint8_t> value) {
    if (field.scalar == Scalar::Pointer) return;
    if (text.starts_with('+')) text.remove_prefix(1);
    const auto parse = is_floating(field.scalar) ? parse_floating : parse_integer;
    store(field, parse(parameter, field.scalar, text), value);
}

std::string field_names(const ValueType& type) {
    std::string names;
    for (const Field& field : type.fields) names += (names.empty() ? "" : ",") + field.name;
    return names;
}

/// SplitMix64's finaliser.
std::uint64_t mixed(std::uint64_t value) {
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

} // namespace

std::size_t find_parameter(const Kernel& kernel, std::string_view name) {
    std::string names;
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        if (kernel.parameters[index].name == name) return index;
        names += (index == 0 ? "" : ", ") + kernel.parameters[index].name;
    }
    throw ArgumentError(names.empty()
                            ? tr("{} has no parameter named {}. It takes no arguments.", kernel.name, quoted(name))
                            : tr("{} has no parameter named {}. It has: {}.", kernel.name, quoted(name), names));
}

void parse_value(const Parameter& parameter, std::string_view text, std::span<std::uint8_t> value) {
    const std::vector<Field>& fields = parameter.type.fields;
    if (fields.empty() && unpadded(text).empty()) return;
    const std::vector<std::string_view> items = split_list(text);
    if (fields.size() == 1 && (items.size() > 1 || text.find(':') != std::string_view::npos)) {
        throw ArgumentError(tr("{} is not a pointer, so it takes one number, not {}.", parameter.name, quoted(text)));
    }
    if (items.size() != fields.size()) {
        throw ArgumentError(tr("{} is a {}, so it takes {} numbers ({}), not {}.", parameter.name, parameter.type.name,
                               fields.size(), field_names(parameter.type), items.size()));
    }
    for (std::size_t index = 0; index < items.size(); ++index)
        parse_field(parameter, fields[index], items[index], value);
}

BufferContents::BufferContents(const Parameter& parameter, std::string_view text) : type_(parameter.type) {
    if (type_.fields.empty()) type_.fields.emplace_back();
    for (const char letter : parameter.name) seed_ = mixed(seed_ + static_cast<unsigned char>(letter));
    if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
        parse_pattern(parameter, unpadded(text.substr(0, colon)), unpadded(text.substr(colon + 1)));
        return;
    }
    const std::string word = lower_case(unpadded(text));
    if (word == "zeros" || word == "ones" || word == "iota" || word == "random") parse_pattern(parameter, word, "");

    const std::vector<std::string_view> items = split_list(text);
    const std::size_t fields = type_.fields.size();
    if (items.size() % fields != 0) {
        throw ArgumentError(tr("Each {} of {} takes {} numbers ({}), and {} do not make whole elements.", type_.name,
                               parameter.name, fields, field_names(type_), items.size()));
    }
    length_ = items.size() / fields;
    listed_.resize(length_ * type_.size);
    for (std::size_t index = 0; index < items.size(); ++index) {
        parse_field(parameter, type_.fields[index % fields], items[index],
                    std::span(listed_).subspan(index / fields * type_.size, type_.size));
    }
}

void BufferContents::parse_pattern(const Parameter& parameter, std::string_view pattern, std::string_view length) {
    const std::string word = lower_case(pattern);
    if (word == "zeros") fill_ = Fill::Zeros;
    if (word == "ones") fill_ = Fill::Ones;
    if (word == "iota") fill_ = Fill::Iota;
    if (word == "random") fill_ = Fill::Random;
    if (fill_ == Fill::Listed) {
        throw ArgumentError(tr("{} cannot be filled with {}. Give a list such as 1,2,3, or zeros:N, ones:N, "
                               "iota:N or random:N.",
                               parameter.name, quoted(pattern)));
    }
    length_ = read_magnitude(length).value_or(0);
    if (length_ == 0 || length_ > longest_buffer) {
        throw ArgumentError(tr("{} needs a length from 1 to {}, as in {}:100, not {}.", parameter.name, longest_buffer,
                               pattern, quoted(length)));
    }
}

double BufferContents::number_at(std::uint64_t element, std::size_t field) const {
    if (fill_ == Fill::Ones) return 1;
    if (fill_ == Fill::Iota) return static_cast<double>(element);
    // Two digits are easy to check by eye.
    const auto digits = static_cast<double>(mixed(seed_ + element * type_.fields.size() + field) % 100);
    return is_floating(type_.fields[field].scalar) ? digits / 100 : digits;
}

Bytes BufferContents::elements(std::uint64_t first, std::uint64_t count) const {
    Bytes bytes(count * type_.size);
    if (fill_ == Fill::Listed) std::copy_n(listed_.data() + first * type_.size, bytes.size(), bytes.data());
    if (fill_ == Fill::Listed || fill_ == Fill::Zeros) return bytes;
    for (std::size_t index = 0; index < type_.fields.size(); ++index) {
        const Field& field = type_.fields[index];
        for (std::uint64_t element = 0; element < count && field.scalar != Scalar::Pointer; ++element) {
            store(field, bits_of(field.scalar, number_at(first + element, index)),
                  std::span(bytes).subspan(element * type_.size, type_.size));
        }
    }
    return bytes;
}

} // namespace gridlens::runtime
