// Reads the name of a thread, a block or an element.
#pragma once

#include "app/scene/selection.h"

#include <string_view>

namespace gridlens::view {

/// Takes `out[7][13]`, `out[461]`, or `7,13` and `461` for the buffer that colours the threads; `thread 300` and
/// `thread 17,4`, counted over the whole grid; `block 2,1`, which is its first thread; and `block 2,1 thread 3,0`.
/// An element of shared memory is that of `shared_block`. Throws std::runtime_error, which says what there is instead.
Selection place_named(const Launch& launch, std::string_view typed, std::uint64_t shared_block = 0);

} // namespace gridlens::view
