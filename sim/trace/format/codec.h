// Turns the structs of sim/trace into bytes and back, for files and for messages between processes.
#pragma once

#include "sim/trace/format/schema.h"
#include "sim/trace/trace.h"

namespace gridlens {

// Between processes of one build, which need no schema. For the types that codec.cpp lists.

/// Appends to `bytes`.
template <class T>
void encode(const T& value, Bytes& bytes);

/// Takes any bytes, and memory in proportion to their number. Checks lengths, enums and bools, and throws BadData;
/// indices are for validate.h.
template <class T>
T decode(std::span<const std::uint8_t> bytes);

// What a file holds, before compression.

inline constexpr std::uint32_t format_version = 2;

Bytes encode_contents(const Trace& trace);
/// As `decode`, for any version up to `format_version`.
Trace decode_contents(std::uint32_t version, std::span<const std::uint8_t> contents);

} // namespace gridlens
