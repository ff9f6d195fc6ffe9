// What a thread that worked has to do with the buffer that colours the grid.
#pragma once

#include "sim/trace/launch.h"

namespace gridlens {

enum class ThreadRole : std::uint8_t {
    Handler,   ///< It has an element there.
    Helper,    ///< It has none: it only loaded a tile, say.
    Elsewhere, ///< It began with another buffer, and only a thread's first is recorded.
};

/// The launch must have a colour buffer.
inline ThreadRole role_of(const Launch& launch, const ThreadCell& cell) {
    const Touch& touch = launch.colour_by_read ? cell.read : cell.write;
    if (touch.buffer == launch.colour_buffer) return ThreadRole::Handler;
    return touch.buffer == no_buffer && cell.write.buffer == no_buffer ? ThreadRole::Helper : ThreadRole::Elsewhere;
}

/// For a trace from before roles were counted. Leaves them unknown unless every thread's cell was kept.
void count_roles(Launch& launch);

} // namespace gridlens
