#include "sim/compile/hook_calls.h"

#include <stdexcept>

namespace gridlens::ir {

std::uint32_t marked_site(const llvm::Instruction& operation) {
    for (const llvm::Instruction* at = operation.getPrevNode(); at != nullptr; at = at->getPrevNode()) {
        if (const auto* hook = llvm::dyn_cast<SiteHook>(at)) return hook->site();
    }
    throw std::runtime_error("internal error: a device operation in " + operation.getFunction()->getName().str() +
                             " has no site");
}

} // namespace gridlens::ir
