#include "app/ui/element_tools.h"

#include "app/options/values.h"
#include "app/ui/panels.h"
#include "sim/describe/stated_shapes.h"
#include "sim/text/words.h"
#include "sim/trace/buffer_shape.h"

#include <fmt/ranges.h>

namespace gridlens::view {

void draw_shape_field(Workspace& work, Rect& flow, const Buffer& buffer) {
    if (!work.can_change() || work.presenting || buffer.length < 4) return;
    Canvas& canvas = work.ui.canvas();
    Rect line = flow.cut_top(control_height, 8);
    line.cut_left(canvas.text_in(line, tr("Shape"), small_font, work.ui.theme().muted), 10);
    const std::string shown = fmt::format("{}", fmt::join(sides_of(buffer), "x"));
    const std::optional<std::string> typed = text_field(work.ui, "shape", line, shown);
    if (!typed || *typed == shown) return;
    try {
        const StatedShape shape{buffer.name,
                                typed->empty() ? std::vector<std::uint64_t>() : command::parse_sides(*typed)};
        const std::string problem = typed->empty() ? "" : problem_with(shape, {&work.scene.view().launch(), 1});
        if (!problem.empty()) throw command::UsageError(problem);
        work.ask([](Session& session, const StatedShape& own) { state_shape(session.change(), own.buffer, own.sides); },
                 shape);
    } catch (const command::UsageError& error) {
        work.message = {tr("Shape: {}", error.what()), true};
    }
}

void offer_element_log(Workspace& work, Rect& flow, const Selection& selection) {
    const Request& request = work.session.request();
    const Focus focus{work.scene.launch_number(), work.scene.shared_block(0), selection.buffer, selection.element};
    const bool can_log = request.device == DeviceKind::Cpu && request.checks != Checks::None && selection.side == 0;
    if (!work.can_change() || !can_log || request.focus == focus) return;
    if (wide_button(work.ui, "log element", flow, tr("Run again and find them all")))
        work.ask([](Session& session, const Focus& wanted) { session.change().focus = wanted; }, focus);
}

} // namespace gridlens::view
