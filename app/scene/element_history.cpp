#include "app/scene/element_history.h"

#include "app/scene/cell.h"
#include "sim/describe/colour_mode.h"
#include "sim/describe/compare.h"
#include "sim/describe/story.h"

#include <algorithm>
#include <cstring>

namespace gridlens::view {
namespace {

constexpr std::uint64_t small_launch = 1 << 17, most_indexed = 1 << 22, most_shared_bytes = 1 << 18;
constexpr std::int64_t stray_reach = 8;

Owner make_owner(std::uint64_t block, std::uint32_t thread, std::uint32_t phase, bool wrote) {
    return {static_cast<std::uint32_t>(block), static_cast<std::uint16_t>(thread),
            static_cast<std::uint16_t>(std::min(phase, 0x7fffU)), wrote};
}

Bytes slice(const Bytes& bytes, std::uint64_t element, std::uint32_t size) {
    if (size == 0 || element >= bytes.size() / size) return {};
    const std::uint8_t* first = bytes.data() + element * size;
    return {first, first + size};
}

/// The elements that a valid access covers.
Range covered(const Buffer& buffer, const Site& site, const Event& event) {
    if (event.faulted || event.first < 0 || !is_access(site.kind)) return {};
    const std::uint64_t size = std::max(buffer.type.size, 1U), start = event.first;
    return {start / size, std::min(buffer.length, (start + std::clamp(site.size, 1U, 4096U) + size - 1) / size)};
}

std::vector<Range> merged(std::vector<Range> ranges) {
    std::ranges::sort(ranges, {}, &Range::begin);
    std::vector<Range> result;
    for (const Range& range : ranges) {
        if (result.empty() || result.back().end < range.begin) result.push_back(range);
        result.back().end = std::max(result.back().end, range.end);
    }
    return result;
}

} // namespace

Colour element_colour(const Buffer& buffer, std::uint64_t element) {
    const Shade shade = element_shade(buffer, element);
    return element_ramp(shade.place, shade.across);
}

ElementHistory::ElementHistory(const Trace& trace, std::uint32_t launch, const Playback& playback)
    : trace_(trace), launch_number_(launch), program_(trace.program), launch_(trace.launches[launch]),
      playback_(playback), has_all_stories_(has_all_stories(launch_)) {
    for (const Buffer& buffer : launch_.buffers) never_written_.push_back(buffer.unset);
    for (const Finding& finding : trace.findings) {
        const bool misses = finding.kind == FindingKind::GridTooSmall || finding.kind == FindingKind::UnwrittenOutput;
        if (!misses || finding.launch != launch) continue;
        for (const ElementRange& range : finding.elements) {
            if (range.buffer < never_written_.size()) never_written_[range.buffer].push_back(range.elements);
        }
    }
    for (std::vector<Range>& ranges : never_written_) ranges = merged(std::move(ranges));
}

bool ElementHistory::is_complete(std::uint16_t buffer) const {
    return has_all_stories_ && launch_.buffers[buffer].length <= most_indexed;
}

bool ElementHistory::is_small() const {
    return launch_.blocks.size() * launch_.block.count() <= small_launch;
}

void ElementHistory::find_owners() {
    owners_.resize(launch_.buffers.size());
    if (launch_.blocks.size() * launch_.block.count() > most_indexed) return;
    const bool has_colourless = launch_.handled != launch_.counts.worked;
    const auto claim = [&](std::uint16_t buffer, std::uint64_t element, Owner owner) {
        if (buffer >= owners_.size() || element >= std::min(launch_.buffers[buffer].length, most_indexed)) return;
        std::vector<Owner>& owners = owners_[buffer];
        if (element >= owners.size()) owners.resize(element + 1);
        Owner& known = owners[element];
        // The lowest thread with a colour wins among readers, so that colours do not change with the order.
        const auto rank = [&](ThreadId id) {
            return std::pair(has_colourless && coloured_touch(launch_, launch_.cell_of(id)).buffer == no_buffer, id);
        };
        const bool earlier_reader = !owner.wrote && !known.wrote && rank(owner.id()) < rank(known.id());
        if (!known.exists() || (owner.wrote && !known.wrote) || earlier_reader) known = owner;
    };
    for (std::uint64_t rank = 0; rank < playback_.block_count(); ++rank) {
        const std::uint64_t block = playback_.block_at(rank);
        if (const BlockStory* story = has_all_stories_ ? launch_.story_of(block) : nullptr) {
            for_each_event(program_, *story, [&](const Event& event, const Site& site, std::uint32_t phase) {
                if (event.buffer >= owners_.size()) return;
                const Range range = covered(launch_.buffers[event.buffer], site, event);
                for (std::uint64_t element = range.begin; element < range.end; ++element) {
                    claim(event.buffer, element, make_owner(block, event.thread, phase, site.kind != SiteKind::Read));
                }
            });
            continue;
        }
        for (std::uint32_t thread = 0; thread < launch_.block.count(); ++thread) {
            const ThreadCell cell = launch_.cell_of({block, thread});
            claim(cell.write.buffer, cell.write.element, make_owner(block, thread, 0, true));
            claim(cell.read.buffer, cell.read.element, make_owner(block, thread, 0, false));
        }
    }
}

Owner ElementHistory::reader_in_stories(std::uint16_t buffer, std::uint64_t element) const {
    const auto [entry, is_new] = story_readers_.try_emplace(buffer);
    std::unordered_map<std::uint64_t, Owner>& readers = entry->second;
    for (std::size_t story = 0; is_new && !has_all_stories_ && story < launch_.stories.size(); ++story) {
        for_each_event(program_, launch_.stories[story], [&](const Event& event, const Site& site, std::uint32_t) {
            if (event.buffer != buffer || site.kind != SiteKind::Read) return;
            const Range range = covered(launch_.buffers[buffer], site, event);
            for (std::uint64_t at = range.begin; at < range.end; ++at)
                readers.try_emplace(at, make_owner(launch_.stories[story].block, event.thread, 0, false));
        });
    }
    const auto found = readers.find(element);
    return found == readers.end() ? Owner{} : found->second;
}

Owner ElementHistory::search_owner(std::uint16_t buffer, std::uint64_t element) const {
    const ThreadId id{element / launch_.block.count(), static_cast<std::uint32_t>(element % launch_.block.count())};
    const ThreadCell cell = launch_.cell_of(id);
    const auto is_it = [&](const Touch& touch) {
        return touch.buffer == buffer && static_cast<std::uint64_t>(touch.element) == element;
    };
    return is_it(cell.write) || is_it(cell.read) ? make_owner(id.block, id.thread, 0, is_it(cell.write))
                                                 : reader_in_stories(buffer, element);
}

Owner ElementHistory::owner_of(std::uint16_t buffer, std::uint64_t element) {
    if (owners_.empty()) find_owners();
    if (element < owners_[buffer].size() && (owners_[buffer][element].exists() || has_all_stories_))
        return owners_[buffer][element];
    return search_owner(buffer, element);
}

bool ElementHistory::has_unowned(std::uint16_t buffer) {
    const auto [known, is_new] = has_unowned_.try_emplace(buffer, true);
    const std::uint64_t length = launch_.buffers[buffer].length;
    if (!is_new || (!is_complete(buffer) && !is_small()) || length > most_indexed) return known->second;
    std::uint64_t element = 0;
    while (element < length && owner_of(buffer, element).exists()) ++element;
    return known->second = element < length;
}

bool ElementHistory::has_only_read(std::uint16_t buffer) {
    const auto [known, is_new] = has_only_read_.try_emplace(buffer, true);
    const Buffer& shown = launch_.buffers[buffer];
    if (!is_new || (!is_complete(buffer) && !is_small()) || shown.length > most_indexed) return known->second;
    for (std::uint64_t element = 0; element < shown.length; ++element) {
        const Owner owner = owner_of(buffer, element);
        if (owner.exists() && !owner.wrote && !overlaps(shown.written, {element, element + 1})) return true;
    }
    return known->second = false;
}

const ValueScale& ElementHistory::scale(std::uint16_t buffer) {
    const auto [known, is_new] = scales_.try_emplace(buffer);
    if (is_new) known->second = value_scale(program_, launch_, buffer);
    return known->second;
}

const BarrierRows& ElementHistory::barriers(std::uint16_t buffer, std::uint64_t block) {
    const auto [known, is_new] = barriers_.try_emplace(buffer);
    if (is_new || known->second.first != block) known->second = {block, barrier_rows(program_, launch_, buffer, block)};
    return known->second.second;
}

const UnreadWrites& ElementHistory::unread(std::uint16_t buffer, std::uint64_t block) {
    const auto [known, is_new] = unread_.try_emplace(buffer);
    if (is_new || known->second.first != block)
        known->second = {block, unread_in_block(program_, launch_, buffer, block)};
    return known->second.second;
}

const std::vector<Range>& ElementHistory::unread_later(std::uint16_t buffer) {
    const auto [known, is_new] = unread_later_.try_emplace(buffer);
    if (is_new) known->second = unread_by_later_launches(trace_, launch_number_, buffer);
    return known->second;
}

void ElementHistory::find_writes() {
    writes_.resize(launch_.buffers.size());
    for (std::uint64_t rank = 0; rank < playback_.block_count(); ++rank) {
        const BlockStory* story = launch_.story_of(playback_.block_at(rank));
        if (story == nullptr) continue;
        for_each_event(program_, *story, [&](const Event& event, const Site& site, std::uint32_t phase) {
            if (site.kind == SiteKind::Read || event.buffer >= writes_.size()) return;
            const Buffer& buffer = launch_.buffers[event.buffer];
            if (buffer.space != Space::Global) return;
            const Range range = covered(buffer, site, event);
            for (std::uint64_t element = range.begin; element < range.end; ++element) {
                Write write{make_owner(story->block, event.thread, phase, true)};
                write.has_bits = range.end - range.begin == 1 && site.size > 0 && site.size <= sizeof event.second;
                write.offset = event.first - element * buffer.type.size;
                write.size = site.size;
                write.bits = event.second;
                writes_[event.buffer][element].push_back(write);
            }
        });
    }
}

Bytes ElementHistory::value_at(std::uint16_t number, std::uint64_t element, Moment moment) {
    const Buffer& buffer = launch_.buffers[number];
    Bytes after = slice(buffer.after, element, buffer.type.size);
    const bool untouched = buffer.has_marks && !overlaps(buffer.written, {element, element + 1});
    if (playback_.is_over(moment) || !buffer.is_written || untouched) return after;
    Bytes value = slice(buffer.before, element, buffer.type.size);
    if (!has_all_stories_) {
        // Only first writes are known, which is enough where an element has one writer.
        const Owner owner = owner_of(number, element);
        if (moment.steps == 0 || (owner.wrote && !playback_.has_run(moment, owner.id()))) return value;
        const bool one_writer = launch_.order.verdict == Verdict::Independent || !buffer.is_read;
        return owner.wrote && one_writer && launch_.order.verdict != Verdict::Atomics ? after : Bytes{};
    }
    if (writes_.empty()) find_writes();
    const auto found = writes_[number].find(element);
    if (found == writes_[number].end()) return after;
    const auto has_run = [&](const Write& write) { return playback_.has_run(moment, write.by.id(), write.by.phase); };
    if (std::ranges::all_of(found->second, has_run)) return after;
    for (const Write& write : found->second) {
        if (!has_run(write)) continue;
        if (write.has_bits && write.size == buffer.type.size) value.resize(write.size);
        if (!write.has_bits) value.clear();
        if (write.has_bits && write.offset + write.size <= value.size()) {
            std::memcpy(&value[write.offset], &write.bits, write.size);
        }
    }
    return value;
}

const std::set<std::int64_t>& ElementHistory::strays(std::uint16_t buffer) {
    if (!strays_.empty()) return strays_[buffer];
    strays_.resize(launch_.buffers.size());
    if (launch_.counts.faulted == 0) return strays_[buffer];
    for (const BlockStory& story : launch_.stories) {
        for (const Event& event : story.events) {
            if (!event.faulted || event.buffer >= strays_.size()) continue;
            const auto length = static_cast<std::int64_t>(launch_.buffers[event.buffer].length);
            const std::int64_t element = element_of(launch_.buffers[event.buffer], event);
            if ((element < 0 && element >= -stray_reach) || (element >= length && element - length < stray_reach)) {
                strays_[event.buffer].insert(element);
            }
        }
    }
    return strays_[buffer];
}

const SharedState& ElementHistory::shared_state(std::uint16_t number, std::uint64_t block, std::uint32_t phase,
                                                Moment moment) {
    if (shared_.size() > 256) shared_.clear();
    const auto [entry, is_new] =
        shared_.try_emplace({number, block, phase, moment.steps * 2 + (moment.by_warp ? 1 : 0)});
    SharedState& state = entry->second;
    const Buffer& buffer = launch_.buffers[number];
    const BlockStory* story = launch_.story_of(block);
    if (!is_new || story == nullptr) return state;
    state.writers.resize(std::min(buffer.length, most_shared_bytes / std::max(buffer.type.size, 1U)));
    state.read.resize(state.writers.size());
    state.values.resize(state.writers.size() * buffer.type.size);
    for_each_event(program_, *story, [&](const Event& event, const Site& site, std::uint32_t at) {
        if (event.buffer != number || at > phase) return;
        const Range range = covered(buffer, site, event);
        if (range.begin >= range.end || range.end > state.writers.size()) return;
        if (!playback_.has_run(moment, {block, event.thread}, at)) return;
        if (site.kind == SiteKind::Read) {
            for (std::uint64_t element = range.begin; element < range.end && at == phase; ++element)
                state.read[element] = true;
            return;
        }
        const std::size_t size =
            std::min<std::size_t>({site.size, sizeof event.second, state.values.size() - event.first});
        std::memcpy(&state.values[event.first], &event.second, size);
        for (std::uint64_t element = range.begin; element < range.end; ++element) {
            // `wrote` here says that the value is known: an event holds only the first bytes of a wide store.
            state.writers[element] = make_owner(block, event.thread, at, site.size <= sizeof event.second);
        }
    });
    return state;
}

} // namespace gridlens::view
