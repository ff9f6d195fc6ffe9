// Takes a kernel's addresses apart into indices and strides, from which a launch works out its buffers' shapes.
#pragma once

#include "sim/compile/instrument/accesses.h"

namespace gridlens::ir {

/// Adds the access's pattern to KernelPlan::addresses, if it could show a shape and is not there yet.
void note_address_pattern(KernelPlan& plan, const MemoryAccess& access, const Dependence& dependence,
                          const PointerTracer& tracer);

} // namespace gridlens::ir
