// Turns inline PTX into IR; sim/compile/ptx/inline_ptx.h has the method.
#include "sim/compile/instrument/passes.h"
#include "sim/compile/ptx/inline_ptx.h"

namespace gridlens::ir {

void translate_ptx(Preparation& preparation) {
    for (llvm::Function& function : preparation.module) translate_inline_ptx(function);
}

void translate_exits(Preparation& preparation) {
    for (llvm::Function* kernel : preparation.kernels) return_at_exits(*kernel);
}

} // namespace gridlens::ir
