// A launch beside its reference's, as the marking paired them.
#pragma once

#include "sim/describe/compare.h"
#include "sim/trace/trace.h"

namespace gridlens {

/// The launch of the reference that made the same result, or else the nearest in number.
std::uint32_t reference_launch_for(const Trace& run, std::uint32_t launch, const Trace& reference);

/// `by_name` compares the two launches bit for bit. Only what the marking found counts as a difference.
Comparison as_marked(Comparison by_name, const Trace& run, std::uint32_t launch, const Trace& reference);

} // namespace gridlens
