// Says whether the indices that a guard saw leave out some that it would have let through, and why.
#pragma once

#include "sim/record/guard_span.h"
#include "sim/record/launch_memory.h"

#include <span>

namespace gridlens::record {

struct Shortfall {
    FindingKind kind = FindingKind::GridTooSmall;
    std::string cause;      ///< Follows a colon.
    std::int64_t limit = 0; ///< The indices should have run from 0 to just below this.
    std::int64_t left_out = 0;
    bool has_holes = false; ///< It is not only the last indices that are left out.
};

/// For the writes to `origin` under the guard in `slot`. `spans` is by slot.
std::optional<Shortfall> find_shortfall(const LaunchSetting& setting, const Launch& launch, const LaunchMemory& memory,
                                        std::span<const GuardSpan> spans, std::size_t slot, std::uint32_t origin);

} // namespace gridlens::record
