// One launch of a trace, with the indexes that let any part of it be drawn in constant time.
#pragma once

#include "app/scene/cell.h"
#include "app/scene/element_history.h"
#include "app/scene/grid_layout.h"
#include "sim/describe/colour_mode.h"

#include <map>

namespace gridlens::view {

/// What some threads of a block, or of a group of blocks, are. Bits, so that none is averaged away.
enum BlockFlag : std::uint8_t { SomeWorked = 1, SomeStopped = 2, SomeFaulted = 4, SomeUnknown = 8, SomeIdle = 16 };

/// The flags of a layout's tiles, in groups of 2^level each way.
struct FlagMap {
    std::uint64_t columns = 0, rows = 0;
    std::vector<std::uint8_t> flags;

    std::uint8_t at(std::uint64_t column, std::uint64_t row) const {
        return column < columns && row < rows ? flags[row * columns + column] : 0;
    }
};

class LaunchView {
public:
    LaunchView(std::shared_ptr<const Trace> trace, std::uint32_t number);
    LaunchView(const LaunchView&) = delete;
    LaunchView& operator=(const LaunchView&) = delete;

    const Trace& trace() const { return *trace_; }
    const Launch& launch() const { return trace_->launches[number_]; }
    std::uint32_t number() const { return number_; }
    const Playback& playback() const { return playback_; }
    ElementHistory& elements() const { return elements_; }
    /// False for a refused launch, and for any size that no device runs.
    bool has_grid() const;

    GridLayout layout(float width, float height) const;
    /// Made once for each level.
    const FlagMap& flag_map(const GridLayout& layout, unsigned level_x, unsigned level_y) const;
    std::uint8_t flags_of(std::uint64_t block) const;

    Cell thread_cell(ThreadId id, ColourMode mode) const;
    /// The number on a thread: what its colour stands for.
    std::string thread_label(ThreadId id, ColourMode mode) const;
    /// `block` stands for all the blocks that `flags` describe.
    Cell block_cell(std::uint64_t block, std::uint8_t flags, ColourMode mode) const;

    bool supports(ColourMode mode) const;
    /// `mode` must be supported, here and above.
    const Colouring& colouring(ColourMode mode) const;
    /// Whether the mode colours only the threads that have an element.
    bool shows_roles(ColourMode mode) const;
    bool has_guarded_threads(ColourMode mode) const {
        return has_guarded_ || (has_guarded_helpers_ && !shows_roles(mode));
    }
    bool has_helpers() const { return has_helpers_; }
    /// Some threads began with another buffer than the one that colours the grid.
    bool has_threads_elsewhere() const { return has_others_; }
    bool has_unknown_threads() const { return has_unknown_; }
    /// Warps whose lanes took different branches, and the percentage of all lane steps left idle.
    std::pair<std::uint64_t, double> divergence() const { return divergence_; }

    std::optional<ThreadId> first_thread(ThreadState state) const;

private:
    struct PatternFacts {
        std::uint8_t flags = 0;
        std::uint32_t typical = 0; ///< A thread that has an element, or else one that worked.
    };

    void study_patterns();

    std::shared_ptr<const Trace> trace_;
    std::uint32_t number_;
    Playback playback_;
    mutable ElementHistory elements_;
    std::vector<PatternFacts> patterns_;
    bool has_guarded_ = false, has_guarded_helpers_ = false, has_helpers_ = false, has_others_ = false,
         has_unknown_ = false;
    std::pair<std::uint64_t, double> divergence_;

    ColouredLaunch coloured_;
    mutable std::map<ColourMode, bool> supported_;
    mutable std::map<ColourMode, Colouring> colourings_;
    mutable std::map<std::pair<float, float>, GridLayout> layouts_;
    mutable GridLayout mapped_layout_;
    mutable std::map<std::pair<unsigned, unsigned>, FlagMap> flag_maps_;
};

} // namespace gridlens::view
