// Which launches have every thread's steps recorded, on either device.
#pragma once

#include "sim/record/launch_memory.h"

namespace gridlens::record {

inline constexpr std::uint64_t most_story_threads = 1 << 14;

/// Whether the user has asked for every access to one element, which takes every block's story in passing.
inline bool logs_element(const LaunchSetting& setting) {
    const std::optional<Focus>& focus = setting.request.focus;
    return focus && focus->launch == setting.launch.number && !focus->buffer.empty() &&
           setting.request.device == DeviceKind::Cpu;
}

/// Whether the launch is small enough, or the user has asked, for every block's story.
inline bool wants_every_story(const LaunchSetting& setting) {
    const LaunchRequest& request = setting.launch;
    if (setting.request.checks == Checks::None) return false;
    return setting.request.detail || logs_element(setting) ||
           (request.keep == Keep::Stories && setting.request.engine != Engine::Fast &&
            request.grid.count() <= most_story_threads / request.block.count());
}

} // namespace gridlens::record
