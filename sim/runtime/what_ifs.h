// Says which of the user's what-ifs a finding came with, so that it is not taken for a fault of the source.
#pragma once

#include "sim/trace/finding.h"
#include "sim/trace/request.h"

namespace gridlens::runtime {

void name_what_ifs(const Request& request, Finding& finding);

} // namespace gridlens::runtime
