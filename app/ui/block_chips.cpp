// The blocks in the order in which they ran, to be clicked, or dragged into another order.
#include "app/ui/panels.h"
#include "sim/describe/summary.h"
#include "sim/text/words.h"

#include <cmath>

namespace gridlens::view {
namespace {

constexpr float chip_gap = 4;

/// Each form is shorter than the one before.
std::string chip_label(Dim3 grid, std::uint64_t block, int form) {
    if (form == 0) return tr("block {}", position_text(grid, block));
    return form == 1 ? position_text(grid, block) : form == 2 ? std::to_string(block) : "";
}

int fitting_form(const Canvas& canvas, Dim3 grid, const std::vector<std::uint64_t>& blocks, Font font, float pitch) {
    int form = 0;
    const auto is_too_wide = [&](std::uint64_t block) {
        return canvas.width(chip_label(grid, block, form), font) > pitch - (form < 2 ? 10 : 2);
    };
    while (form < 3 && std::ranges::any_of(blocks, is_too_wide)) ++form;
    return form;
}

/// The one of `count` equal parts that `place` lies in, or is nearest to.
std::size_t part_at(float place, float pitch, std::size_t count) {
    return static_cast<std::size_t>(std::clamp(place / pitch, 0.0F, static_cast<float>(count - 1)));
}

} // namespace

void draw_block_chips(Workspace& work, Rect area, std::size_t count, std::size_t columns) {
    Ui& ui = work.ui;
    const Theme& theme = ui.theme();
    const LaunchView& view = work.scene.view();
    if (work.dragged_order.size() != count) work.dragged_order.clear();
    std::vector<std::uint64_t> order = work.dragged_order;
    while (order.size() < count) order.push_back(view.playback().block_at(order.size()));
    const bool can_order = work.can_change() && work.session.request().device == DeviceKind::Cpu && count > 1;
    const std::size_t rows = (count + columns - 1) / columns;
    const Point pitch{(area.w + chip_gap) / static_cast<float>(columns),
                      (area.h + chip_gap) / static_cast<float>(rows)};
    const Font font{Face::Text, pitch.x < 28 ? 10.5F : 13};
    const int form = fitting_form(ui.canvas(), view.launch().grid, order, font, pitch.x);

    std::optional<std::uint64_t> held;
    for (std::size_t rank = 0; rank < count; ++rank) {
        const std::uint64_t block = order[rank];
        const std::size_t row = rank / columns;
        const Rect chip{area.x + pitch.x * static_cast<float>(rank % columns),
                        area.y + pitch.y * static_cast<float>(row), pitch.x - chip_gap, pitch.y - chip_gap};
        const Pointer pointer = ui.pointer(fmt::format("chip {}", block), chip);
        const bool is_dragged = pointer.held && !work.dragged_order.empty();
        const bool has_run = view.playback().has_started(work.scene.moment(), block);
        ui.canvas().add(Shape{chip,
                              is_dragged ? theme.accent
                              : has_run  ? mix(theme.accent_soft, theme.accent, 0.15F)
                                         : Colour{},
                              pointer.hovered ? theme.accent : theme.border, 4,
                              has_run && !pointer.hovered ? 0 : 1.0F});
        ui.canvas().text(chip.centre(), chip_label(view.launch().grid, block, form), font,
                         is_dragged ? theme.on_accent : theme.text, Align::Centre);
        if (pointer.hovered && !pointer.held) {
            ui.tooltip(can_order ? tr("Click to play up to here. Drag to run this block earlier or later.")
                                 : tr("Click to play up to here."));
        }
        if (pointer.clicked)
            work.ask(&Actions::seek, view.playback().first_step(rank + 1, work.scene.moment().by_warp));
        if (pointer.held && can_order) held = block;
    }
    if (held) {
        const std::size_t wanted = std::min(part_at(ui.input.mouse.y - area.y + chip_gap / 2, pitch.y, rows) * columns +
                                                part_at(ui.input.mouse.x - area.x + chip_gap / 2, pitch.x, columns),
                                            count - 1);
        if (order[wanted] == *held) return;
        std::erase(order, *held);
        order.insert(order.begin() + static_cast<std::ptrdiff_t>(wanted), *held);
        work.dragged_order = order;
    } else if (!work.dragged_order.empty()) {
        work.ask(&Session::set_order,
                 Order{.kind = OrderKind::Listed, .listed = std::exchange(work.dragged_order, {})});
    }
}

} // namespace gridlens::view
