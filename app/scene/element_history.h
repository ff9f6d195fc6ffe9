// Who touched each element of a launch's buffers, and what it held at each moment of playback.
#pragma once

#include "app/canvas/palette.h"
#include "app/scene/barrier_rows.h"
#include "app/scene/playback.h"
#include "app/scene/unread_writes.h"
#include "sim/describe/value_scale.h"

#include <map>
#include <set>
#include <unordered_map>

namespace gridlens::view {

/// The first thread that wrote an element, or else one that read it.
struct Owner {
    std::uint32_t block = BlockRecord::not_run;
    std::uint16_t thread = 0;
    std::uint16_t phase : 15 = 0;
    std::uint16_t wrote : 1 = 0;

    bool exists() const { return block != BlockRecord::not_run; }
    ThreadId id() const { return {block, thread}; }
};

/// One block's shared array at the end of a phase.
struct SharedState {
    Bytes values;
    std::vector<Owner> writers; ///< The last, for each element.
    std::vector<bool> read;     ///< In that phase.
};

/// Each index is made when it is first needed.
class ElementHistory {
public:
    ElementHistory(const Trace& trace, std::uint32_t launch, const Playback& playback);

    /// Whether an element with no owner was surely not touched.
    bool is_complete(std::uint16_t buffer) const;
    /// Whether asking for owners costs little enough to do for every launch.
    bool is_small() const;
    Owner owner_of(std::uint16_t buffer, std::uint64_t element);
    /// Needs no index, but finds an owner only where threads take consecutive elements, as in most very large launches.
    Owner search_owner(std::uint16_t buffer, std::uint64_t element) const;
    /// Whether some element of a global or constant buffer may have no owner.
    bool has_unowned(std::uint16_t buffer);
    /// Whether some element is known to be read, and was not written.
    bool has_only_read(std::uint16_t buffer);
    const ValueScale& scale(std::uint16_t buffer);
    /// Lasts until another block's are asked for.
    const BarrierRows& barriers(std::uint16_t buffer, std::uint64_t block);
    /// Empty where it was not recorded.
    Bytes value_at(std::uint16_t buffer, std::uint64_t element, Moment moment);
    /// Out of bounds, but near enough to show beside the buffer.
    const std::set<std::int64_t>& strays(std::uint16_t buffer);
    /// Those that hold nothing, and those that a finding says were missed. Sorted.
    const std::vector<Range>& never_written(std::uint16_t buffer) const { return never_written_[buffer]; }
    /// Lasts until another block's are asked for.
    const UnreadWrites& unread(std::uint16_t buffer, std::uint64_t block);
    const std::vector<Range>& unread_later(std::uint16_t buffer);

    const SharedState& shared_state(std::uint16_t buffer, std::uint64_t block, std::uint32_t phase, Moment moment);

private:
    struct Write {
        Owner by;
        std::uint32_t offset = 0, size = 0; ///< Within the element.
        std::uint64_t bits = 0;
        bool has_bits = false;
    };

    void find_owners();
    void find_writes();
    /// Among the few blocks of a large launch that have a story.
    Owner reader_in_stories(std::uint16_t buffer, std::uint64_t element) const;

    const Trace& trace_;
    std::uint32_t launch_number_;
    const Program& program_;
    const Launch& launch_;
    const Playback& playback_;
    bool has_all_stories_;
    std::vector<std::vector<Range>> never_written_;
    std::vector<std::vector<Owner>> owners_;
    mutable std::map<std::uint16_t, std::unordered_map<std::uint64_t, Owner>> story_readers_;
    std::map<std::uint16_t, bool> has_unowned_, has_only_read_;
    std::map<std::uint16_t, ValueScale> scales_;
    std::map<std::uint16_t, std::pair<std::uint64_t, BarrierRows>> barriers_;
    std::vector<std::unordered_map<std::uint64_t, std::vector<Write>>> writes_;
    std::vector<std::set<std::int64_t>> strays_;
    std::map<std::uint16_t, std::pair<std::uint64_t, UnreadWrites>> unread_;
    std::map<std::uint16_t, std::vector<Range>> unread_later_;
    std::map<std::tuple<std::uint16_t, std::uint64_t, std::uint32_t, std::uint64_t>, SharedState> shared_;
};

/// By its place in the buffer.
Colour element_colour(const Buffer& buffer, std::uint64_t element);

} // namespace gridlens::view
