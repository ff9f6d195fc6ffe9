// Values that threads write and no thread reads, as when a reduction drops a partial sum. Correct programs have some
// too, so they are marks in the picture and no finding.
#pragma once

#include "sim/trace/trace.h"

#include <map>

namespace gridlens::view {

/// For each element whose last write by the block it never reads, the phase of that write. Empty without a whole story.
using UnreadWrites = std::map<std::uint64_t, std::uint32_t>;
UnreadWrites unread_in_block(const Program& program, const Launch& launch, std::uint16_t buffer, std::uint64_t block);

/// What a launch wrote to a global buffer, of which later launches read some and not this. The host may copy it still.
/// Empty unless those launches have all their stories.
std::vector<Range> unread_by_later_launches(const Trace& trace, std::uint32_t launch, std::uint16_t buffer);

} // namespace gridlens::view
