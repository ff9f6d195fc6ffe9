// Replaces the debug information by bare line numbers, so that a back end can still say where a problem is.
#include "sim/compile/instrument/passes.h"
#include "sim/compile/ir_tools.h"

#include <llvm/IR/DebugInfo.h>

namespace gridlens::ir {
using namespace llvm;

void reduce_debug_information(Preparation& preparation) {
    for (Function& function : preparation.module) {
        for (Instruction& instruction : instructions(function))
            set_source_line(instruction, preparation.location_of(instruction));
    }
    StripDebugInfo(preparation.module);
}

} // namespace gridlens::ir
