// The shapes that the user gives to buffers.
#pragma once

#include "sim/trace/request.h"

#include <span>

namespace gridlens {

/// No sides take the statement back.
void state_shape(Request& request, const std::string& buffer, std::vector<std::uint64_t> sides);

/// Empty if some launch has a buffer of that name which the shape fits.
std::string problem_with(const StatedShape& shape, std::span<const Launch> launches);

} // namespace gridlens
