// What a launch was seen to do with a buffer, on either device.
#pragma once

#include "sim/trace/launch.h"

namespace gridlens::record {

/// Only valid accesses count, and an atomic is both.
struct BufferUse {
    bool was_read = false, was_written = false;
};

/// After the launch. `buffer.before` is kept only if `values` differ from it.
inline void describe_buffer(Buffer& buffer, BufferUse use, Bytes values) {
    buffer.is_read = use.was_read;
    buffer.is_written = use.was_written;
    buffer.after = std::move(values);
    if (buffer.before == buffer.after || buffer.before.size() != buffer.after.size()) buffer.before = {};
}

} // namespace gridlens::record
