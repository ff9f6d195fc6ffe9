#include "app/scene/scene.h"

#include "sim/describe/library_launches.h"
#include "sim/describe/marked_comparison.h"

#include <algorithm>

namespace gridlens::view {
namespace {

std::unique_ptr<LaunchView> view_of(const std::shared_ptr<const Trace>& trace, std::uint32_t launch) {
    return trace && launch < trace->launches.size() ? std::make_unique<LaunchView>(trace, launch) : nullptr;
}

bool applies(const Selection& selection, const Trace& trace, std::uint32_t number) {
    if (selection.kind == Selection::Kind::Finding) return selection.finding < trace.findings.size();
    if (selection.kind == Selection::Kind::Line) return selection.line.file < trace.program.files.size();
    if (number >= trace.launches.size() || !trace.launches[number].refusal.empty()) return false;
    const Launch& launch = trace.launches[number];
    if (selection.kind == Selection::Kind::Element) return buffer_named(launch, selection.buffer) != no_buffer;
    return selection.thread.block < launch.grid.count() && selection.thread.thread < launch.block.count();
}

} // namespace

std::uint32_t launch_to_show(const Trace& trace) {
    for (const Finding& finding : trace.findings) {
        if (finding.severity == Severity::Error && finding.launch) return *finding.launch;
    }
    const auto has_run = [](const Launch& launch) { return launch.refusal.empty(); };
    auto ran = std::ranges::find_if(trace.launches, [&](const Launch& launch) {
        return has_run(launch) && !is_library_launch(trace.program, launch);
    });
    if (ran == trace.launches.end()) ran = std::ranges::find_if(trace.launches, has_run);
    return ran == trace.launches.end() ? 0 : ran - trace.launches.begin();
}

void Scene::show(std::shared_ptr<const Trace> trace, std::uint32_t launch) {
    std::unique_ptr<LaunchView> next = view_of(trace, launch);
    const bool same_shape = next && views_[0] && next->launch().grid == view().launch().grid &&
                            next->launch().block == view().launch().block;
    if (!same_shape) {
        state.cameras.clear();
        state.strip_starts.clear();
        state.moment.steps = Moment::end;
    }
    if (launch != launch_) state.phase.reset();
    if (!trace || !applies(state.pinned, *trace, launch)) state.pinned = {};
    state.pointed = {};
    trace_ = std::move(trace);
    launch_ = launch;
    views_[0] = std::move(next);
    compare_with(other_, names_[0], names_[1], other_launch_);
}

void Scene::compare_with(std::shared_ptr<const Trace> other, std::string name, std::string other_name,
                         std::optional<std::uint32_t> other_launch) {
    other_is_reference_ = other_is_reference_ && other && other == other_ && trace_;
    if (other_is_reference_) other_launch = reference_launch_for(*trace_, launch_, *other);
    const std::uint32_t number = other_launch.value_or(launch_);
    if (other != other_ || !views_[1] || views_[1]->number() != number) views_[1] = view_of(other, number);
    other_launch_ = other_launch;
    other_ = std::move(other);
    names_ = {std::move(name), std::move(other_name)};
    comparison_ = side_count() == 2 ? compare_launches(view(0).launch(), view(1).launch()) : Comparison{};
    if (other_is_reference_ && side_count() == 2)
        comparison_ = as_marked(std::move(comparison_), *trace_, launch_, *other_);
    if (state.pinned.side == 1 && (side_count() < 2 || !applies(state.pinned, *other_, number))) state.pinned = {};
    state.pointed = {};
    highlights_ = {};
}

void Scene::compare_with_reference(std::shared_ptr<const Trace> reference, std::string name, std::string other_name) {
    if (reference != other_) views_[1].reset();
    other_ = reference;
    other_is_reference_ = true;
    compare_with(std::move(reference), std::move(name), std::move(other_name));
}

const Highlight& Scene::highlight(std::size_t side, bool pinned) const {
    const Selection& selection = pinned ? state.pinned : state.pointed;
    auto& known = highlights_[side * 2 + (pinned ? 1 : 0)];
    if (known && known->first == selection) return known->second;
    const Trace* trace = side == 0 ? trace_.get() : other_.get();
    const std::uint32_t launch = side == 0 ? launch_ : other_launch_.value_or(launch_);
    const bool is_blank = trace == nullptr || (side == 1 && selection.kind == Selection::Kind::Finding);
    known = {selection, is_blank ? Highlight{} : highlight_of(*trace, launch, selection)};
    return known->second;
}

std::uint64_t Scene::shared_block(std::size_t side) const {
    const LaunchView& shown = view(side);
    const std::optional<Step> step = shown.playback().latest(moment());
    if (step && !shown.playback().is_over(moment())) return step->block;
    if (state.pinned.kind == Selection::Kind::Element) return state.pinned.thread.block;
    if (!highlight(side, true).threads.empty()) return highlight(side, true).threads.front().block;
    if (state.shared_block) return *state.shared_block;
    return shown.launch().stories.empty() ? 0 : shown.launch().stories.front().block;
}

std::uint64_t Scene::step_count() const {
    std::uint64_t count = 0;
    for (std::size_t side = 0; side < side_count(); ++side) {
        count = std::max(count, view(side).playback().step_count(state.moment.by_warp));
    }
    return count;
}

void Scene::seek(std::uint64_t steps) {
    state.moment.steps = steps >= step_count() ? Moment::end : steps;
    state.result_hidden = false;
    state.phase.reset();
}

void Scene::step(std::int64_t by) {
    const auto done = static_cast<std::int64_t>(steps_done());
    if (by > 0 && steps_done() == step_count()) return seek(step_count() > 1 ? 1 : 0);
    seek(std::max<std::int64_t>(done + by, 0));
}

void Scene::play_by_warp(bool by_warp) {
    Moment& moment = state.moment;
    if (moment.by_warp == by_warp) return;
    if (const std::optional<Step> step = side_count() > 0 ? view().playback().latest(moment) : std::nullopt) {
        moment.steps = view().playback().first_step(*view().playback().rank_of(step->block) + 1, by_warp);
    }
    moment.by_warp = by_warp;
}

} // namespace gridlens::view
