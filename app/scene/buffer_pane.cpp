#include "app/scene/buffer_pane.h"

#include "sim/describe/summary.h"
#include "sim/text/words.h"

#include <algorithm>
#include <cmath>

namespace gridlens::view {
namespace {

constexpr std::uint64_t longest_shown = 1ULL << 48;

std::string phase_name(std::uint32_t phase, std::uint32_t count) {
    return phase + 1 == count ? tr("at the end") : tr("at barrier {}", phase + 1);
}

std::string description_of(const Buffer& buffer) {
    std::string use = buffer.is_read && buffer.is_written ? tr("read and written")
                      : buffer.is_written                 ? tr("written")
                      : buffer.is_read                    ? tr("read")
                                                          : tr("not touched");
    if (buffer.space == Space::Constant) use = tr("constant");
    return type_text(buffer) + (buffer.space == Space::Shared ? "" : ", " + use);
}

/// A phase that does not write the array would only repeat the row above.
std::vector<std::uint32_t> phases_that_write(const LaunchView& view, std::uint16_t buffer, std::uint64_t block) {
    std::vector<std::uint32_t> phases;
    const BlockStory* story = view.launch().story_of(block);
    if (story == nullptr) return phases;
    std::vector<bool> writes(view.playback().phase_count(block));
    for_each_event(view.trace().program, *story, [&](const Event& event, const Site& site, std::uint32_t phase) {
        if (event.buffer == buffer && site.kind != SiteKind::Read && phase < writes.size()) writes[phase] = true;
    });
    for (std::uint32_t phase = 0; phase < writes.size(); ++phase) {
        if (writes[phase]) phases.push_back(phase);
    }
    return phases;
}

void add_shared_rows(BufferPane& pane, const Scene& scene, std::uint16_t buffer, std::uint32_t most_phases) {
    const LaunchView& view = scene.view();
    const std::uint64_t block = scene.shared_block(0);
    const std::uint32_t count = view.playback().phase_count(block);
    const auto phases =
        pane.barriers != nullptr ? std::vector<std::uint32_t>() : phases_that_write(view, buffer, block);
    const std::string place = tr("shared in block {}", position_text(view.launch().grid, block));
    pane.description = pane.barriers == nullptr && view.launch().buffers[buffer].row_length > 1
                           ? place
                           : pane.description + ", " + place;
    if (pane.barriers != nullptr) {
        pane.rows.emplace_back(scene, 0, buffer, count - 1);
        return;
    }
    if (phases.size() > 1 && phases.size() <= most_phases && view.launch().buffers[buffer].row_length <= 1 &&
        colour_rule(scene.colour(0)).scale != ColourScale::Values) {
        for (const std::uint32_t phase : phases)
            pane.rows.emplace_back(scene, 0, buffer, phase, phase_name(phase, count));
        return;
    }
    const std::optional<Step> step = view.playback().latest(scene.moment());
    // A tile shows as it is first loaded, and bars as they end up.
    const bool has_bars = BufferRow(scene, 0, buffer).is_by_value() && view.launch().buffers[buffer].row_length <= 1;
    const std::uint32_t usual = phases.empty() ? 0 : has_bars ? phases.back() : phases.front();
    const std::uint32_t playing = step && scene.moment().by_warp ? step->phase : usual;
    pane.phase = std::min(scene.state.phase.value_or(playing), count - 1);
    pane.phase_count = count;
    pane.rows.emplace_back(scene, 0, buffer, pane.phase);
    if (view.launch().story_of(block) == nullptr) pane.description += ", " + tr("not recorded");
}

void add_compared_row(BufferPane& pane, const Scene& scene, std::uint16_t buffer) {
    const auto pair = std::ranges::find(scene.comparison().pairs, buffer, &BufferPair::first);
    if (pair == scene.comparison().pairs.end()) return;
    if (!pane.buffer().is_written && !scene.view(1).launch().buffers[pair->second].is_written) return;
    pane.rows = {BufferRow(scene, 0, buffer, 0, scene.side_name(0)),
                 BufferRow(scene, 1, pair->second, 0, scene.side_name(1))};
    if (scene.steps_done() == scene.step_count() && !scene.state.result_hidden) pane.differing = &pair->differing;
}

} // namespace

BufferRow::BufferRow(const Scene& scene, std::size_t side, std::uint16_t buffer, std::uint32_t phase, std::string label)
    : view_(&scene.view(side)), side_(side), number_(buffer), block_(scene.shared_block(side)), phase_(phase),
      label_(std::move(label)), mode_(scene.colour(side)), moment_(scene.moment()),
      is_hidden_(scene.state.result_hidden) {}

BufferRow BufferRow::finished() const {
    BufferRow row = *this;
    row.moment_ = {};
    row.is_hidden_ = false;
    return row;
}

const SharedState& BufferRow::shared() const {
    return view_->elements().shared_state(number_, block_, phase_, moment_);
}

/// An element takes the colour of the thread that handled it.
Colour BufferRow::colour(std::uint64_t element, Owner owner) const {
    const bool by_place = mode_ == ColourMode::Element && number_ == view_->launch().colour_buffer;
    if (owner.exists() && !by_place) return colour_of_write(owner.id(), {});
    return mode_ == ColourMode::Element ? element_colour(buffer(), element) : neutral_colour;
}

Colour BufferRow::colour_of_write(ThreadId writer, std::span<const std::uint8_t> value) const {
    if (is_by_value()) {
        const std::optional<double> number = number_in(buffer().type, value);
        return number ? value_grey(scale().place(*number)) : neutral_colour;
    }
    const Colour own = view_->thread_cell(writer, mode_).colour;
    return own.a != 0 ? own : neutral_colour;
}

std::optional<std::uint32_t> BufferRow::phase() const {
    return buffer().space == Space::Shared ? std::optional(phase_) : std::nullopt;
}

std::optional<double> BufferRow::number_at(std::uint64_t element, std::size_t field) const {
    const Buffer& shown = buffer();
    if (shown.space == Space::Shared || !view_->playback().is_over(moment_))
        return number_in(shown.type, bytes(static_cast<std::int64_t>(element)), 0, field);
    return overlaps(shown.unset, {element, element + 1}) ? std::nullopt
                                                         : number_in(shown.type, shown.after, element, field);
}

Cell BufferRow::cell(Range elements) const {
    const Cell used = use_of(elements);
    const bool is_marked = used.look == Look::Absent || used.look == Look::Contested || used.look == Look::NeverWritten;
    if (!is_by_value() || is_marked) return used;
    if (const std::optional<double> value = number_at(elements.begin))
        return {Look::Filled, value_grey(scale().place(*value))};
    return {used.look == Look::Waiting ? Look::Waiting : Look::NotRecorded};
}

Cell BufferRow::pixel(Range elements) const {
    Cell whole = cell(elements);
    const bool has_fields = colour_fields(buffer().type) != 0;
    const bool has_colours = has_fields || (buffer().has_channels && buffer().sides.back() >= 3);
    if (!is_by_value() || whole.look != Look::Filled || !has_colours) return whole;
    const auto level = [&](std::size_t channel) {
        const auto value = has_fields ? number_at(elements.begin, channel) : number_at(elements.begin + channel);
        return static_cast<std::uint8_t>(255 * scale().place(value.value_or(0)));
    };
    whole.colour = {level(0), level(1), level(2), 255};
    return whole;
}

bool BufferRow::is_unread(std::uint64_t element, std::uint32_t phase) const {
    if (is_hidden_ || !view_->playback().is_over(moment_)) return false;
    const UnreadWrites& unread = view_->elements().unread(number_, block_);
    const auto found = unread.find(element);
    return found != unread.end() && found->second == phase;
}

Cell BufferRow::shared_cell(std::uint64_t element) const {
    const SharedState& state = shared();
    if (element >= state.writers.size()) return {Look::NotRecorded};
    if (!view_->playback().has_run(moment_, {block_, 0}, phase_) &&
        !view_->playback().has_run(moment_, {block_, static_cast<std::uint32_t>(view_->launch().block.count() - 1)},
                                   phase_)) {
        return {Look::Waiting};
    }
    const Owner writer = state.writers[element];
    if (!writer.exists()) return {view_->launch().story_of(block_)->complete ? Look::Waiting : Look::NotRecorded};
    if (is_unread(element, writer.phase)) return {Look::Unread, colour(element, writer)};
    if (writer.phase == phase_) return {Look::Filled, colour(element, writer)};
    return state.read[element] ? Cell{Look::Read, neutral_colour} : Cell{Look::Idle};
}

Cell BufferRow::use_of(Range elements) const {
    const Buffer& shown = buffer();
    if (elements.begin >= shown.length) return {};
    if (shown.space == Space::Shared) return shared_cell(elements.begin);
    ElementHistory& history = view_->elements();
    const bool is_over = view_->playback().is_over(moment_);
    const bool is_worth_an_index = history.is_small() || history.is_complete(number_) || !is_over ||
                                   (mode_ != ColourMode::Element && !is_by_value());
    const Owner owner =
        is_worth_an_index ? history.owner_of(number_, elements.begin) : history.search_owner(number_, elements.begin);
    const bool is_written = shown.has_marks ? overlaps(shown.written, elements) : owner.wrote;

    if (!is_over && shown.is_written) {
        if (moment_.steps == 0 || (owner.wrote && !view_->playback().has_run(moment_, owner.id(), owner.phase))) {
            return {Look::Waiting};
        }
        if (!owner.wrote) return {is_written || !shown.has_marks ? Look::NotRecorded : Look::Waiting};
    } else if (!is_over && owner.exists() && !view_->playback().has_run(moment_, owner.id(), owner.phase)) {
        return {Look::Idle};
    }
    if (is_over && overlaps(shown.contested, elements)) return {Look::Contested, colour(elements.begin, owner)};
    if (!is_hidden_ && overlaps(history.never_written(number_), elements)) return {Look::NeverWritten};
    if (shown.is_written && !is_written) {
        if (!shown.has_marks && !history.is_complete(number_)) return {Look::NotRecorded};
        if (owner.exists()) return {Look::Read, colour(elements.begin, owner)};
        return !shown.is_read || history.is_complete(number_) ? Cell{Look::Idle}
                                                              : Cell{Look::MaybeRead, neutral_colour};
    }
    if ((!shown.is_written && !shown.is_read) || (!is_over && moment_.steps == 0)) return {Look::Idle};
    if (!shown.is_written && !owner.exists()) {
        return history.is_complete(number_) ? Cell{Look::Idle} : Cell{Look::MaybeRead, colour(elements.begin, owner)};
    }
    const bool is_dropped = is_over && !is_hidden_ && overlaps(history.unread_later(number_), elements);
    return {is_dropped ? Look::Unread : Look::Filled, colour(elements.begin, owner)};
}

Cell BufferRow::cell(std::int64_t element) const {
    const auto flat = static_cast<std::uint64_t>(element);
    if (flat < buffer().length) return cell(Range{flat, flat + 1});
    const bool is_reached = view_->playback().is_over(moment_) && view_->elements().strays(number_).contains(element);
    return {is_reached ? Look::Faulted : Look::Absent};
}

Bytes BufferRow::bytes(std::int64_t element) const {
    const Buffer& shown = buffer();
    const auto flat = static_cast<std::uint64_t>(element);
    if (flat >= shown.length) return {};
    const Look look = use_of({flat, flat + 1}).look;
    if (shown.space == Space::Shared) {
        const SharedState& state = shared();
        if (look == Look::Waiting || flat >= state.writers.size() || !state.writers[flat].wrote) return {};
        const std::uint8_t* first = state.values.data() + flat * shown.type.size;
        return {first, first + shown.type.size};
    }
    // What an output held before the launch is of no interest, and often was never set.
    if (overlaps(shown.unset, {flat, flat + 1}) || (look == Look::Waiting && !shown.is_read)) return {};
    return view_->elements().value_at(number_, flat, moment_);
}

std::string BufferRow::value(std::int64_t element) const {
    const Bytes held = bytes(element);
    return held.empty() ? "" : format_value(buffer().type, held);
}

std::string BufferRow::short_value(std::int64_t element) const {
    const Bytes held = bytes(element);
    return held.empty() && is_hidden_ && buffer().is_written ? "?" : short_text(buffer().type, held);
}

std::string short_text(const ValueType& type, std::span<const std::uint8_t> held) {
    if (held.empty()) return "";
    std::string text = format_value(type, held);
    if (type.fields.size() != 1) return text.size() <= 12 ? text : "{…}";
    if (text.size() <= (is_floating(type.scalar()) ? 7 : 11)) return text;
    const double number = to_number(type.scalar(), field_bits(type.fields[0], held));
    return std::abs(number) >= 0.1 && std::abs(number) < 1e5 ? fmt::format("{:.5g}", number)
                                                             : fmt::format("{:.3g}", number);
}

bool is_drawn(const Buffer& buffer) {
    // Such names are reserved, so they are the headers' own.
    return buffer.space != Space::Local && buffer.length != 0 && buffer.length <= longest_shown &&
           !buffer.name.starts_with("__");
}

std::vector<BufferPane> buffer_panes(const Scene& scene, std::uint32_t most_phases, bool is_picture) {
    std::vector<BufferPane> panes;
    const std::vector<Buffer>& buffers = scene.view().launch().buffers;
    for (std::size_t at = 0; at < buffers.size(); ++at) {
        const Buffer& buffer = buffers[at];
        const auto number = static_cast<std::uint16_t>(at);
        if (!is_drawn(buffer) || (buffer.space == Space::Shared && scene.side_count() == 2)) continue;
        const std::uint64_t block = scene.shared_block(0);
        if (buffer.space == Space::Shared && is_picture && scene.view().launch().story_of(block) == nullptr) continue;
        BufferPane pane{.description = description_of(buffer), .has_buttons = !is_picture};
        if (scene.side_count() == 1 && !scene.state.result_hidden) {
            const BarrierRows& barriers = scene.view().elements().barriers(number, block);
            if (!barriers.rows.empty()) pane.barriers = &barriers;
        }
        if (buffer.space == Space::Shared) {
            add_shared_rows(pane, scene, number, most_phases);
        } else {
            pane.rows.emplace_back(scene, 0, number);
            add_compared_row(pane, scene, number);
            const std::uint64_t recorded = buffer.after.size() / std::max(buffer.type.size, 1U);
            if (pane.barriers != nullptr)
                pane.description += ", " + tr("block {}'s part", position_text(scene.view().launch().grid, block));
            else if (recorded < buffer.length)
                pane.description += ", " + (recorded == 0 ? tr("values not recorded")
                                                          : tr("first {} values recorded", grouped(recorded)));
        }
        if (pane.barriers != nullptr) pane.description += ", " + tr("a row for each step");
        if (const BufferRow& row = pane.rows.front();
            row.is_by_value() && pane.is_matrix() && !scene.state.result_hidden) {
            // TRANSLATORS: The least and the greatest value, which are drawn dark and light.
            pane.description =
                tr("{} to {}", short_number(row.scale().low), short_number(row.scale().high)) + ", " + pane.description;
        }
        for (const BufferRow& row : pane.rows) {
            pane.end = std::max(pane.end, static_cast<std::int64_t>(std::min(row.buffer().length, longest_shown)));
            const std::set<std::int64_t>& strays = scene.view(row.side()).elements().strays(row.number());
            if (strays.empty() || scene.state.result_hidden) continue;
            pane.begin = std::min(pane.begin, *strays.begin());
            pane.end = std::max(pane.end, *strays.rbegin() + 1);
        }
        panes.push_back(std::move(pane));
    }
    std::ranges::sort(panes, {}, [](const BufferPane& pane) {
        const int group = pane.buffer().space == Space::Shared ? 1 : pane.buffer().is_written ? 2 : 0;
        return std::pair(group, pane.rows.front().number());
    });
    return panes;
}

} // namespace gridlens::view
