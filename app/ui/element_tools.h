// The controls in a selected element's details: its buffer's shape, and a run that finds all who touch it.
#pragma once

#include "app/ui/workspace.h"

namespace gridlens::view {

void draw_shape_field(Workspace& work, Rect& flow, const Buffer& buffer);
/// For an element whose accesses were not all recorded.
void offer_element_log(Workspace& work, Rect& flow, const Selection& selection);

} // namespace gridlens::view
