#include "app/scene/barrier_rows.h"

#include "app/scene/playback.h"
#include "sim/describe/story.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <utility>

namespace gridlens::view {
namespace {

constexpr std::size_t most_rows = 26;
constexpr std::uint64_t most_row_elements = 1 << 14;

struct RowWrite {
    std::uint16_t thread = 0;
    std::uint64_t element = 0, bits = 0;
    std::vector<std::uint64_t> sources;
};

/// A phase, and a step within it: a warp may finish a reduction with no barriers.
using RowKey = std::pair<std::uint32_t, std::uint32_t>;

struct Gathered {
    std::map<RowKey, std::vector<RowWrite>> writes;
    std::uint64_t first = UINT64_MAX, end = 0;
    bool is_plain = true; ///< Every access is to one whole element, and no write has many sources.
};

bool combines(const RowWrite& write) {
    return std::ranges::any_of(write.sources, [&](std::uint64_t source) { return source != write.element; });
}

Gathered gather(const Program& program, const BlockStory& story, const Buffer& buffer, std::uint16_t number) {
    struct Progress {
        RowKey key;
        std::vector<std::uint64_t> read;
        std::set<std::uint64_t> written;
    };
    // More sources than a tree has are a stencil, which reads better in its own shape.
    const std::size_t most_sources = buffer.row_length > 1 ? 2 : 8;
    std::map<std::uint16_t, Progress> threads;
    Gathered gathered;
    for_each_event(program, story, [&](const Event& event, const Site& site, std::uint32_t phase) {
        // What was read has gone into that write, and not into this array's next.
        if (event.buffer != number && site.kind == SiteKind::Write && threads.contains(event.thread))
            threads[event.thread].read.clear();
        if (event.buffer != number || event.faulted || !is_access(site.kind) || !gathered.is_plain) return;
        const auto element = static_cast<std::uint64_t>(element_of(buffer, event));
        gathered.is_plain = site.size == buffer.type.size && site.size <= sizeof event.second &&
                            site.kind != SiteKind::Atomic && element < buffer.length;
        gathered.first = std::min(gathered.first, element);
        gathered.end = std::max(gathered.end, element + 1);
        Progress& own = threads[event.thread];
        if (site.kind == SiteKind::Read) {
            if (own.read.size() <= most_sources && std::ranges::count(own.read, element) == 0)
                own.read.push_back(element);
            return;
        }
        RowWrite write{event.thread, element, event.second, std::exchange(own.read, {})};
        gathered.is_plain = gathered.is_plain && write.sources.size() <= most_sources;
        if (own.key.first != phase || (own.written.contains(element) && combines(write))) {
            own.key = {phase, own.key.first == phase ? own.key.second + 1 : 0};
            own.written.clear();
        }
        own.written.insert(element);
        gathered.writes[own.key].push_back(std::move(write));
    });
    return gathered;
}

void add_writes(BarrierRow& row, const std::vector<RowWrite>& writes, std::uint64_t first, std::uint32_t size) {
    std::set<std::uint16_t> lanes, warps;
    for (const RowWrite& write : writes) {
        const auto to = static_cast<std::uint32_t>(write.element - first);
        std::memcpy(&row.values[std::size_t{to} * size], &write.bits, size);
        row.known[to] = true;
        row.writers[to] = write.thread;
        lanes.insert(write.thread);
        warps.insert(write.thread / warp_size);
        for (const std::uint64_t source : write.sources) {
            row.read[source - first] = true;
            row.arrows.push_back({static_cast<std::uint32_t>(source - first), to, write.thread});
        }
    }
    row.lanes = static_cast<std::uint32_t>(lanes.size());
    row.warps = static_cast<std::uint32_t>(warps.size());
}

} // namespace

BarrierRows barrier_rows(const Program& program, const Launch& launch, std::uint16_t number, std::uint64_t block) {
    const Buffer& buffer = launch.buffers[number];
    const BlockStory* story = launch.story_of(block);
    const bool is_own = buffer.space == Space::Shared || launch.order.verdict != Verdict::Conflict;
    if (story == nullptr || !story->complete || !buffer.is_written || !buffer.is_read || !is_own) return {};
    if (buffer.is_subscripted) return {};
    const Gathered gathered = gather(program, *story, buffer, number);
    const auto steps = std::ranges::count_if(gathered.writes,
                                             [](const auto& row) { return std::ranges::any_of(row.second, combines); });
    if (!gathered.is_plain || steps < 2 || gathered.writes.size() > most_rows ||
        (buffer.space != Space::Shared && gathered.writes.rbegin()->first.first == 0) ||
        gathered.end - gathered.first > most_row_elements) {
        return {};
    }

    BarrierRows result{gathered.first, gathered.end - gathered.first};
    const std::uint32_t size = buffer.type.size;
    BarrierRow row{.is_start = true,
                   .values = Bytes(result.count * size),
                   .known = std::vector<bool>(result.count),
                   .read = std::vector<bool>(result.count),
                   .writers = std::vector(result.count, BarrierRow::nobody)};
    if (buffer.space != Space::Shared) {
        for (std::uint64_t at = 0; at < result.count && (result.first + at + 1) * size <= buffer.before.size(); ++at) {
            std::memcpy(&row.values[at * size], &buffer.before[(result.first + at) * size], size);
            row.known[at] = true;
        }
        result.rows.push_back(row);
    }
    for (const auto& [key, writes] : gathered.writes) {
        row = {key.first,
               false,
               row.values,
               row.known,
               std::vector<bool>(result.count),
               std::vector(result.count, BarrierRow::nobody)};
        add_writes(row, writes, result.first, size);
        result.rows.push_back(row);
    }
    return result;
}

} // namespace gridlens::view
