// Whether the open program gives its reference's results, and the ways to find out why not.
#pragma once

#include "app/ui/workspace.h"

namespace gridlens::view {

/// These draw nothing for a program with no reference.
void draw_grade(Workspace& work, Rect& flow);
void draw_exercise_buttons(Workspace& work, Rect& flow);

} // namespace gridlens::view
