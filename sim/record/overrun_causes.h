// Why an access left its array, as far as the run and the source show.
#pragma once

#include "sim/record/invalid_accesses.h"

namespace gridlens::record {

/// Empty where nothing shows a cause. Adds the lines that it speaks of to `finding`.
std::string cause_of_overrun(const LaunchSetting& setting, const Launch& launch, const InvalidAccessLog::Entry& entry,
                             const Buffer& buffer, Finding& finding);

} // namespace gridlens::record
