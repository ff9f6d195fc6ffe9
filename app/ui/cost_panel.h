// The cost view in the window: its pages stand in place of the stage and the playback bar.
#pragma once

#include "app/ui/actions.h"

namespace gridlens::view {

bool shows_costs(const Workspace& work);
/// Opens the view on its first page, or goes back to the grid.
void toggle_costs(ViewState& state);
void draw_cost_panel(Workspace& work, Rect box);
/// The whole launch's figures, and the advice for its worst line.
void draw_cost_totals(Workspace& work, Rect box);
/// Says whether the key was the cost view's.
bool handle_cost_key(Actions& act, const Keystroke& stroke, char32_t letter);
/// The room that a line's cost takes in the source, and its painting at the right of `box`.
float source_cost_width(const Canvas& canvas);
void paint_source_cost(Canvas& canvas, Rect box, const Program& program, const Launch& launch, Location line);

} // namespace gridlens::view
