#include "app/scene/unread_writes.h"

#include "app/scene/playback.h"
#include "sim/describe/story.h"

#include <algorithm>

namespace gridlens::view {
namespace {

constexpr std::uint64_t most_followed = 1 << 20;

/// The elements of `buffer` that a valid access reaches into, if it is `shift` bytes further on.
Range elements_reached(const Buffer& buffer, const Site& site, const Event& event, std::int64_t shift = 0) {
    const std::int64_t start = event.first + shift;
    if (event.faulted || start < 0 || !is_access(site.kind)) return {};
    const std::uint64_t size = std::max(buffer.type.size, 1U), first = start;
    return {first / size, std::min(buffer.length, (first + std::clamp(site.size, 1U, 4096U) + size - 1) / size)};
}

bool reads_an_unknown_amount(const Site& site) {
    return site.kind == SiteKind::Print || (site.kind == SiteKind::Read && site.size == 0);
}

} // namespace

UnreadWrites unread_in_block(const Program& program, const Launch& launch, std::uint16_t number, std::uint64_t block) {
    const BlockStory* story = launch.story_of(block);
    const Buffer& buffer = launch.buffers[number];
    if (story == nullptr || !story->complete || !buffer.is_read) return {};
    // A GPU's story is in order only within each thread, so another thread's read in the same phase may be the later.
    struct Use {
        std::uint32_t phase = 0;
        std::uint16_t writer = 0;
        bool is_read = false;
    };
    std::map<std::uint64_t, Use> last_writes;
    bool is_known = true;
    for (const bool finds_writes : {true, false}) {
        for_each_event(program, *story, [&](const Event& event, const Site& site, std::uint32_t phase) {
            if (event.buffer != number) return;
            is_known = is_known && !reads_an_unknown_amount(site);
            const Range range = elements_reached(buffer, site, event);
            for (std::uint64_t element = range.begin; element < range.end; ++element) {
                const auto known = last_writes.find(element);
                const bool is_latest = known == last_writes.end() || phase >= known->second.phase;
                if (!is_latest) continue;
                if (finds_writes && site.kind != SiteKind::Read) {
                    last_writes[element] = {phase, event.thread};
                } else if (known != last_writes.end()) {
                    const bool is_own = phase == known->second.phase && event.thread == known->second.writer;
                    known->second.is_read |= site.kind == SiteKind::Read && is_own == finds_writes;
                }
            }
        });
    }
    UnreadWrites unread;
    for (const auto& [element, use] : last_writes) {
        if (is_known && !use.is_read) unread[element] = use.phase;
    }
    return unread;
}

std::vector<Range> unread_by_later_launches(const Trace& trace, std::uint32_t launch, std::uint16_t number) {
    const Buffer& buffer = trace.launches[launch].buffers[number];
    if (buffer.allocation == 0 || buffer.written.empty() || buffer.is_read || buffer.length > most_followed) return {};
    const auto bytes_to_end = [](const Buffer& one) { return static_cast<std::int64_t>(one.length * one.type.size); };
    std::vector<bool> is_read;
    bool is_replaced = false, is_known = true;
    for (std::size_t next = launch + 1; next < trace.launches.size() && !is_replaced && is_known; ++next) {
        const Launch& later = trace.launches[next];
        for (std::size_t alias = 0; alias < later.buffers.size(); ++alias) {
            const Buffer& same = later.buffers[alias];
            if (same.allocation != buffer.allocation) continue;
            is_replaced = is_replaced || same.is_written;
            if (!same.is_read) continue;
            is_known = is_known && has_all_stories(later);
            is_read.resize(buffer.length);
            for (const BlockStory& story : later.stories) {
                for_each_event(trace.program, story, [&](const Event& event, const Site& site, std::uint32_t) {
                    if (event.buffer != alias || site.kind == SiteKind::Write) return;
                    is_known = is_known && !reads_an_unknown_amount(site);
                    const Range range =
                        elements_reached(buffer, site, event, bytes_to_end(buffer) - bytes_to_end(same));
                    for (std::uint64_t element = range.begin; element < range.end; ++element) is_read[element] = true;
                });
            }
        }
    }
    std::vector<Range> unread;
    if (is_read.empty() || !is_known) return unread;
    for (const Range written : buffer.written) {
        for (std::uint64_t element = written.begin; element < written.end; ++element) {
            if (is_read[element]) continue;
            if (unread.empty() || unread.back().end != element) unread.push_back({element, element});
            ++unread.back().end;
        }
    }
    return unread;
}

} // namespace gridlens::view
