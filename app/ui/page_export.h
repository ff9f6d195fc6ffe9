// Export of the run on view as a page.
#pragma once

#include "app/session/session.h"

namespace gridlens::view {

/// Its second run is the kept run or other device that is being compared, and else one in the other order.
/// Throws std::runtime_error.
void export_session_page(const Session& session, const std::filesystem::path& path);

} // namespace gridlens::view
