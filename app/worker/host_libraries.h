// The shared libraries that -l names.
#pragma once

#include "sim/trace/request.h"

namespace gridlens::process {

/// False if every library named is one that gridlens provides.
bool needs_host_libraries(const Sources& sources);

/// Makes their symbols the process's own. Loading runs a library's code, so call it only inside the sandbox. Throws
/// std::runtime_error, with a sentence for the user.
void load_host_libraries(const Sources& sources);

} // namespace gridlens::process
