// What is on view: one launch, or two that are compared, and how the user is looking at them.
#pragma once

#include "app/scene/cost_choice.h"
#include "app/scene/launch_view.h"
#include "app/scene/selection.h"
#include "sim/describe/compare.h"

#include <array>

namespace gridlens::view {

struct ViewState {
    ColourMode colour = ColourMode::Element;
    Moment moment;
    bool result_hidden = false; ///< Until the class has guessed.
    Selection pinned, pointed;
    std::map<std::string, Camera> cameras;            ///< By matrix; the grid's has no name.
    std::map<std::string, std::int64_t> strip_starts; ///< A strip with none follows the selection.
    std::optional<std::uint32_t> phase;               ///< Of shared memory, where only one is shown.
    std::optional<std::uint64_t> shared_block;        ///< Whose shared memory to show, with nothing selected.
    float scroll = 0;                                 ///< Of the strips.
    CostViewState cost;

    Camera camera(const std::string& name) const {
        const auto found = cameras.find(name);
        return found == cameras.end() ? Camera{} : found->second;
    }
};

class Scene {
public:
    ViewState state;

    /// Keeps the view state as far as it still applies. `trace` may be null, or have no such launch.
    void show(std::shared_ptr<const Trace> trace, std::uint32_t launch);
    void turn_to(std::uint32_t launch) { show(trace_, launch); }
    /// Null ends the comparison. With no `other_launch`, it is the one with the number of the launch on view.
    void compare_with(std::shared_ptr<const Trace> other, std::string name, std::string other_name,
                      std::optional<std::uint32_t> other_launch = {});
    /// The marking of the trace on view says which launches and buffers correspond, and which elements differ.
    void compare_with_reference(std::shared_ptr<const Trace> reference, std::string name, std::string other_name);
    bool compares_with_reference() const { return other_is_reference_; }

    const Trace* trace() const { return trace_.get(); }
    const std::shared_ptr<const Trace>& shared_trace() const { return trace_; }
    std::uint32_t launch_number() const { return launch_; }
    /// 0 with no launch, 2 in a comparison.
    std::size_t side_count() const { return !views_[0] ? 0 : views_[1] ? 2 : 1; }
    const LaunchView& view(std::size_t side = 0) const { return *views_[std::min(side, side_count() - 1)]; }
    const std::string& side_name(std::size_t side) const { return names_[side]; }
    const Comparison& comparison() const { return comparison_; }

    /// The start, while the result is hidden.
    Moment moment() const { return state.result_hidden ? Moment{0, state.moment.by_warp} : state.moment; }
    ColourMode colour(std::size_t side) const {
        return view(side).supports(state.colour) ? state.colour : ColourMode::Element;
    }
    const Highlight& highlight(std::size_t side, bool pinned) const;
    /// Whose shared memory is shown: the block being played, else the one selected, else the first with a story.
    std::uint64_t shared_block(std::size_t side) const;

    std::uint64_t step_count() const;
    std::uint64_t steps_done() const { return std::min(moment().steps, step_count()); }
    /// One step on from the end is the first step.
    void step(std::int64_t by);
    void seek(std::uint64_t steps);
    /// Stays at the same block.
    void play_by_warp(bool by_warp);

private:
    std::shared_ptr<const Trace> trace_, other_;
    std::uint32_t launch_ = 0;
    std::optional<std::uint32_t> other_launch_;
    std::array<std::unique_ptr<LaunchView>, 2> views_;
    std::array<std::string, 2> names_;
    Comparison comparison_;
    bool other_is_reference_ = false;
    mutable std::array<std::optional<std::pair<Selection, Highlight>>, 4> highlights_;
};

/// The launch of the first error, else the first that ran.
std::uint32_t launch_to_show(const Trace& trace);

} // namespace gridlens::view
