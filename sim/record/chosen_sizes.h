// Explains an overrun that comes from a size that the source did not choose: a what-if's, or a default of gridlens.
#pragma once

#include "sim/record/launch_memory.h"

namespace gridlens::record {

/// Empty if the source itself is the likelier cause. `highest` is the last element that was reached for.
std::string cause_in_chosen_sizes(const LaunchSetting& setting, const Launch& launch, const Buffer& buffer,
                                  std::int64_t highest);

} // namespace gridlens::record
