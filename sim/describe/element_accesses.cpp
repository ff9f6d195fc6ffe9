#include "sim/describe/story.h"
#include "sim/describe/summary.h"
#include "sim/text/words.h"
#include "sim/trace/element_at.h"

#include <algorithm>

namespace gridlens {
namespace {

constexpr std::size_t most_listed = 400;

void add(Accesses& accesses, Access access) {
    ++accesses.count;
    if (accesses.first.size() < most_listed) accesses.first.push_back(std::move(access));
}

/// Part of a struct reads "{x: 3}".
std::string value_of(const Buffer& buffer, const Site& site, const Event& event) {
    if (event.faulted) return {};
    const std::int64_t offset = event.first - element_of(buffer, event) * buffer.type.size;
    if (site.scalar == Scalar::Opaque) {
        if (site.size != buffer.type.size || site.size > sizeof event.second) return {};
        return format_value(buffer.type, {reinterpret_cast<const std::uint8_t*>(&event.second), site.size});
    }
    const std::string value = format_scalar(site.scalar, event.second);
    const auto field = std::ranges::find(buffer.type.fields, offset, &Field::offset);
    return field == buffer.type.fields.end() || field->name.empty() ? value : "{" + field->name + ": " + value + "}";
}

/// Adds the first write and the first read in a cell that `wanted` accepts.
template <typename Wanted>
void add_touches(Accesses& accesses, const Launch& launch, ThreadId id, Wanted wanted) {
    const ThreadCell cell = launch.cell_of(id);
    for (const auto& [touch, kind] : {std::pair{cell.read, SiteKind::Read}, std::pair{cell.write, SiteKind::Write}}) {
        if (touch.buffer < launch.buffers.size() && wanted(touch)) {
            add(accesses, {.thread = id, .kind = kind, .buffer = touch.buffer, .element = touch.element});
        }
    }
}

template <typename Wanted>
void add_events(Accesses& accesses, const Program& program, const Launch& launch, const BlockStory& story,
                Wanted wanted) {
    accesses.complete = accesses.complete && story.complete;
    std::uint32_t phase = 0;
    for (const Event& event : story.events) {
        if (!wanted(event)) continue;
        if (const Site* site = site_of(program, event); site != nullptr && site->kind == SiteKind::Barrier) ++phase;
        if (event.buffer >= launch.buffers.size()) continue;
        if (accesses.first.size() >= most_listed) {
            ++accesses.count;
        } else if (std::optional<Access> access = access_of(program, launch, story.block, event)) {
            access->phase = phase;
            add(accesses, *access);
        }
    }
}

struct Reach {
    std::int64_t low = INT64_MAX, high = INT64_MIN;

    void include(const Touch& touch, std::uint16_t buffer) {
        if (touch.buffer != buffer) return;
        low = std::min(low, touch.element);
        high = std::max(high, touch.element);
    }
    bool holds(std::int64_t element, std::int64_t base) const {
        const auto relative =
            static_cast<std::int64_t>(static_cast<std::uint64_t>(element) - static_cast<std::uint64_t>(base));
        return low <= relative && relative <= high;
    }
};

} // namespace

bool is_access(SiteKind kind) {
    return kind == SiteKind::Read || kind == SiteKind::Write || kind == SiteKind::Atomic;
}

const Site* site_of(const Program& program, const Event& event) {
    return event.site < program.sites.size() ? &program.sites[event.site] : nullptr;
}

std::int64_t element_of(const Buffer& buffer, const Event& event) {
    return element_at(event.first, std::max(buffer.type.size, 1U));
}

bool touches(const Program& program, const Buffer& buffer, const Event& event, std::int64_t element) {
    const Site* site = site_of(program, event);
    const std::int64_t first = element_of(buffer, event);
    if (site == nullptr || first >= element || event.faulted) return first == element;
    return first >= 0 && element - first < site->size / std::max(buffer.type.size, 1U);
}

bool has_all_stories(const Launch& launch) {
    return launch.stories.size() == launch.grid.count() && std::ranges::all_of(launch.stories, &BlockStory::complete);
}

std::optional<Access> access_of(const Program& program, const Launch& launch, std::uint64_t block, const Event& event) {
    const Site* site = site_of(program, event);
    if (site == nullptr || !is_access(site->kind)) return {};
    Access access{.thread = {block, event.thread}, .kind = site->kind, .where = site->where};
    access.faulted = event.faulted;
    if (event.buffer >= launch.buffers.size()) return access.faulted ? std::optional(access) : std::nullopt;
    access.buffer = event.buffer;
    access.element = element_of(launch.buffers[event.buffer], event);
    access.value = value_of(launch.buffers[event.buffer], *site, event);
    return access;
}

Accesses accesses_by(const Program& program, const Launch& launch, ThreadId id) {
    Accesses accesses;
    if (const BlockStory* story = launch.story_of(id.block)) {
        add_events(accesses, program, launch, *story, [&](const Event& event) { return event.thread == id.thread; });
    } else {
        accesses.complete = false;
        add_touches(accesses, launch, id, [](const Touch&) { return true; });
    }
    return accesses;
}

Accesses accesses_to(const Program& program, const Launch& launch, std::uint16_t buffer, std::int64_t element,
                     std::uint64_t block) {
    Accesses accesses;
    if (buffer >= launch.buffers.size()) return accesses;
    if (const auto& log = launch.element_log; log && log->buffer == buffer && log->element == element) {
        for (const BlockStory& story : log->first)
            add_events(accesses, program, launch, story, [](const Event&) { return true; });
        accesses.count = log->count;
        accesses.complete = log->complete && launch.finished;
        return accesses;
    }
    const bool one_block = launch.buffers[buffer].space == Space::Shared;
    for (const BlockStory& story : launch.stories) {
        if (one_block && story.block != block) continue;
        add_events(accesses, program, launch, story, [&](const Event& event) {
            return event.buffer == buffer && touches(program, launch.buffers[buffer], event, element);
        });
    }
    if (one_block ? launch.story_of(block) != nullptr : launch.stories.size() == launch.grid.count()) return accesses;
    accesses.complete = false;

    // A pattern's reach lets most blocks be passed over without looking at their threads.
    std::vector<std::pair<Reach, Reach>> reaches(launch.patterns.size());
    for (std::size_t pattern = 0; pattern < reaches.size(); ++pattern) {
        for (const ThreadCell& cell : launch.patterns[pattern].threads) {
            reaches[pattern].first.include(cell.read, buffer);
            reaches[pattern].second.include(cell.write, buffer);
        }
    }
    for (std::uint64_t number = 0; number < launch.blocks.size() && accesses.count < most_listed; ++number) {
        const BlockRecord& record = launch.blocks[number];
        if (record.pattern >= reaches.size()) continue;
        const auto& [reads, writes] = reaches[record.pattern];
        if (!reads.holds(element, record.read_base) && !writes.holds(element, record.write_base)) continue;
        if (launch.story_of(number) != nullptr) continue;
        for (std::uint32_t thread = 0; thread < launch.block.count(); ++thread) {
            add_touches(accesses, launch, {number, thread},
                        [&](const Touch& touch) { return touch.buffer == buffer && touch.element == element; });
        }
    }
    return accesses;
}

std::string access_text(const Launch& launch, const Access& access) {
    if (access.buffer >= launch.buffers.size()) return tr("uses a pointer that is not valid on the device");
    const Buffer& buffer = launch.buffers[access.buffer];
    std::string place = element_name(buffer, access.element);
    if (access.faulted) {
        const bool outside = access.element < 0 || static_cast<std::uint64_t>(access.element) >= buffer.length;
        const std::string why = outside && buffer.length > 0 ? tr("out of bounds") : tr("invalid");
        // TRANSLATORS: An element, such as a[21]; "out of bounds" or "invalid". The spaces line the two up.
        return access.kind == SiteKind::Read ? tr("reads  {}: {}", place, why) : tr("writes {}: {}", place, why);
    }
    if (!access.value.empty()) place += " = " + access.value;
    // TRANSLATORS: An element and its value, such as a[4] = 7, which an atomic operation updates.
    if (access.kind == SiteKind::Atomic) return tr("atomic {}", place);
    // TRANSLATORS: An element and its value, such as a[4] = 7. The spaces line the two up.
    return access.kind == SiteKind::Read ? tr("reads  {}", place) : tr("writes {}", place);
}

} // namespace gridlens
