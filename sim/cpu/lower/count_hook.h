// A typed view of the hook that counts costs.
#pragma once

#include "sim/compile/hook_calls.h"
#include "sim/device/cost_plan.h"

namespace gridlens::cpu {

class CountHook : public ir::HookCall {
public:
    static bool classof(const llvm::Value* value) { return ir::callee_name(value) == count_hooks::thread; }
    std::uint32_t point() const { return constant(0); }
    llvm::Value* key() const { return argument(1); }
    llvm::Value* origin() const { return argument(2); }
    llvm::Value* address() const { return argument(3); }
};

} // namespace gridlens::cpu
