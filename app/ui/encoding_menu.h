// Names the encoding that a file is read in, and lets the user choose another.
#pragma once

#include "app/ui/workspace.h"

namespace gridlens::view {

/// Cuts its button off the right of `line`. A file that is UTF-8, or has a byte order mark, gets none.
void draw_encoding_menu(Workspace& work, Rect& line, const Document& document);

} // namespace gridlens::view
