// Turns a device module into one that a GPU can load.
#pragma once

#include "cuda/gpu_code.h"
#include "sim/compile/jit.h"

namespace gridlens::gpu {

/// The kernels as Clang made them.
ir::OwnedModule lower_untouched(GpuCode& code);
/// The instrumented kernels, with entries that call recorder.cu's hooks. Those are only declared.
ir::OwnedModule lower_recording(GpuCode& code);

} // namespace gridlens::gpu
