// Chooses what a page holds, and shares its room among launches and views.
#pragma once

#include "app/page/frame_store.h"
#include "app/page/page.h"

namespace gridlens::view {

/// Everything that page.js shows. `share` scales every allowance; at 0 only text is left.
Json page_content(const Trace& trace, const SecondRun& second, const PageOptions& options, double share);

} // namespace gridlens::view
