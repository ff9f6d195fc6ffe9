// Reads the values that a user gives for a kernel's parameters: "5", "1,2,3", "iota:100".
#pragma once

#include "sim/trace/program.h"

#include <stdexcept>
#include <string_view>

namespace gridlens::runtime {

/// Its text names the cause and the next step.
struct ArgumentError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

std::size_t find_parameter(const Kernel& kernel, std::string_view name);

/// Sets the fields of a value passed by value from a number each. Pointers inside a struct stay as they are.
void parse_value(const Parameter& parameter, std::string_view text, std::span<std::uint8_t> value);

/// The elements that a pointer parameter is to point to.
class BufferContents {
public:
    BufferContents(const Parameter& parameter, std::string_view text);

    std::uint64_t length() const { return length_; }
    bool is_zero() const { return fill_ == Fill::Zeros; }
    /// The bytes of `count` elements from `first` on. They depend only on the parameter and the text.
    Bytes elements(std::uint64_t first, std::uint64_t count) const;

private:
    enum class Fill : std::uint8_t { Listed, Zeros, Ones, Iota, Random };

    void parse_pattern(const Parameter& parameter, std::string_view pattern, std::string_view length);
    double number_at(std::uint64_t element, std::size_t field) const;

    ValueType type_;
    Fill fill_ = Fill::Listed;
    std::uint64_t length_ = 0, seed_ = 0;
    Bytes listed_;
};

} // namespace gridlens::runtime
