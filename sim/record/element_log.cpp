#include "sim/record/element_log.h"

#include "sim/describe/story.h"

#include <algorithm>

namespace gridlens::record {

void log_element(const LaunchSetting& setting, const BlockStory& story, Launch& launch) {
    constexpr std::uint64_t most_logged = 400;
    const Focus focus = setting.request.focus.value_or(Focus{});
    const auto buffer = std::ranges::find(launch.buffers, focus.buffer, &Buffer::name);
    if (buffer == launch.buffers.end()) return;
    if (!launch.element_log)
        launch.element_log = {static_cast<std::uint16_t>(buffer - launch.buffers.begin()), focus.element};
    ElementLog& log = *launch.element_log;
    log.complete = log.complete && story.complete;
    for (const Event& event : story.events) {
        if (event.buffer != log.buffer || !touches(setting.program, *buffer, event, log.element)) continue;
        if (++log.count > most_logged) continue;
        if (log.first.empty() || log.first.back().block != story.block) log.first.push_back({story.block});
        log.first.back().events.push_back(event);
    }
}

} // namespace gridlens::record
