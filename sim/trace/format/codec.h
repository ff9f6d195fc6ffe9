// Turns the structs of sim/trace into bytes and back, for files and for messages between processes.
#pragma once

#include "sim/trace/trace.h"

#include <stdexcept>

namespace gridlens {

/// Bytes or values that no run could have made. The text is a phrase for a longer message: "a list is cut short".
class BadData : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A struct has more fields than this version knows.
class NewerData : public BadData {
public:
    NewerData() : BadData("a record has fields that this version does not know") {}
};

/// Appends to `bytes`. For the types that the end of codec.cpp lists.
template <class T>
void encode(const T& value, Bytes& bytes);

/// Takes any bytes, and memory in proportion to their number. Checks lengths, enums and bools, and throws BadData;
/// indices are for validate.h.
template <class T>
T decode(std::span<const std::uint8_t> bytes);

} // namespace gridlens
