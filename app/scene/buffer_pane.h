// What to show of each buffer: a row for each compared run, or for each phase of shared memory.
#pragma once

#include "app/scene/scene.h"
#include "sim/trace/buffer_shape.h"

namespace gridlens::view {

/// One buffer of one run at the scene's moment.
class BufferRow {
public:
    BufferRow(const Scene& scene, std::size_t side, std::uint16_t buffer, std::uint32_t phase = 0,
              std::string label = {});

    const Buffer& buffer() const { return view_->launch().buffers[number_]; }
    std::uint16_t number() const { return number_; }
    std::size_t side() const { return side_; }
    std::uint64_t block() const { return block_; }
    /// Whether the block last wrote the element in that phase, and never read it afterwards.
    bool is_unread(std::uint64_t element, std::uint32_t phase) const;
    const std::string& label() const { return label_; }

    /// For shared memory.
    std::optional<std::uint32_t> phase() const;
    bool is_by_value() const { return colour_rule(mode_).scale == ColourScale::Values; }
    const ValueScale& scale() const { return view_->elements().scale(number_); }

    /// The same once playback has ended.
    BufferRow finished() const;

    /// For several elements, the gravest mark among them.
    Cell cell(Range elements) const;
    /// Elements outside the buffer show where threads tried to reach them.
    Cell cell(std::int64_t element) const;
    /// As `cell`, but by value an image's pixel takes its colour from its channels.
    Cell pixel(Range elements) const;
    /// Of an element that this thread gave that value.
    Colour colour_of_write(ThreadId writer, std::span<const std::uint8_t> value) const;
    std::optional<double> number_at(std::uint64_t element, std::size_t field = 0) const;
    /// In full; empty where there is no value, or it was not recorded.
    std::string value(std::int64_t element) const;
    /// Rounded to suit a cell.
    std::string short_value(std::int64_t element) const;

private:
    Bytes bytes(std::int64_t element) const;
    Colour colour(std::uint64_t element, Owner owner) const;
    Cell use_of(Range elements) const;
    Cell shared_cell(std::uint64_t element) const;
    const SharedState& shared() const;

    const LaunchView* view_;
    std::size_t side_;
    std::uint16_t number_;
    std::uint64_t block_;
    std::uint32_t phase_;
    std::string label_;
    ColourMode mode_;
    Moment moment_;
    bool is_hidden_;
};

/// Every frame looks at them all.
inline constexpr std::uint64_t most_bar_elements = 1 << 18;

struct BufferPane {
    std::vector<BufferRow> rows;
    std::string description;                  ///< "int[21], written"
    const std::vector<Range>* differing{};    ///< In a comparison that has played to its end.
    std::uint32_t phase = 0, phase_count = 0; ///< Where the user turns from phase to phase.
    std::int64_t begin = 0, end = 0;          ///< With any strays.
    const BarrierRows* barriers{};            ///< If set, they are drawn in place of `rows`.
    bool has_buttons = true;                  ///< False in a picture.

    const Buffer& buffer() const { return rows.front().buffer(); }
    bool is_matrix() const { return barriers == nullptr && sides_of(buffer()).size() > 1; }
    bool has_bars() const {
        return rows.front().is_by_value() && begin == 0 && buffer().length > 1 && buffer().length <= most_bar_elements;
    }
};

bool is_drawn(const Buffer& buffer);

/// Inputs, then shared memory, then outputs. Up to `most_phases` phases are shown at once.
std::vector<BufferPane> buffer_panes(const Scene& scene, std::uint32_t most_phases, bool is_picture = false);

/// A value rounded to suit a cell; empty for no bytes.
std::string short_text(const ValueType& type, std::span<const std::uint8_t> held);

} // namespace gridlens::view
