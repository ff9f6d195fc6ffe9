// Gives a buffer its shape in a launch: the user's, else the source's, else the one that its addresses show.
#pragma once

#include "sim/record/launch_memory.h"

namespace gridlens::record {

/// `pitch` is in elements, and 0 unless the allocation has one.
void find_shape(const LaunchSetting& setting, std::optional<std::uint32_t> origin, std::uint64_t pitch, Buffer& buffer);

} // namespace gridlens::record
