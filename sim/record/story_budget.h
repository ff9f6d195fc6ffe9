// Which launches have every thread's steps recorded, on either device.
#pragma once

#include "sim/record/launch_memory.h"

namespace gridlens {

inline constexpr std::uint64_t most_story_threads = 1 << 14;

/// Whether the launch is small enough, or the user has asked, for every block's story.
inline bool wants_every_story(const LaunchSetting& setting) {
    const LaunchRequest& request = setting.request;
    if (setting.run.checks == Checks::None) return false;
    return setting.run.detail || (request.keep == Keep::Stories && setting.run.engine != Engine::Fast &&
                                  request.grid.count() <= most_story_threads / request.block.count());
}

} // namespace gridlens
