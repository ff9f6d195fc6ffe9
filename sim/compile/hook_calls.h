// Typed views of the calls of sim/device/hooks.h, for isa and dyn_cast, as LLVM has for its intrinsics.
// They read the finished module, where the context is each call's first argument.
#pragma once

#include "sim/compile/ir_tools.h"
#include "sim/device/hooks.h"

namespace gridlens::ir {

/// A call of any hook.
class HookCall : public llvm::CallInst {
public:
    static bool classof(const llvm::Value* value) { return callee_name(value).starts_with(hooks::prefix); }

protected:
    /// Numbered as in hooks.h, which leaves the context out.
    llvm::Value* argument(unsigned number) const { return getArgOperand(1 + number); }
    std::uint32_t constant(unsigned number) const {
        return static_cast<std::uint32_t>(llvm::cast<llvm::ConstantInt>(argument(number))->getZExtValue());
    }
};

/// hooks::read, write, atomic or range.
class AccessHook : public HookCall {
public:
    static bool classof(const llvm::Value* value) {
        return llvm::is_contained({hooks::read, hooks::write, hooks::atomic, hooks::range}, callee_name(value));
    }
    std::uint32_t site() const { return constant(0); }
    llvm::Value* origin() const { return argument(1); }
    llvm::Value* base() const { return argument(2); }
    llvm::Value* address() const { return argument(3); }
    std::uint32_t flags() const { return constant(4); }
    bool is_range() const { return callee_name(this) == hooks::range; }
    /// Of a range only.
    llvm::Value* bytes() const { return argument(5); }
};

class ResolveHook : public HookCall {
public:
    static bool classof(const llvm::Value* value) { return callee_name(value) == hooks::resolve; }
};

class GuardHook : public HookCall {
public:
    static bool classof(const llvm::Value* value) { return callee_name(value) == hooks::guard; }
    std::uint32_t flags() const { return constant(1); }
    llvm::Value* outcome() const { return argument(2); }
    llvm::Value* index() const { return argument(is_index_on_right() ? 4 : 3); }
    llvm::Value* limit() const { return argument(is_index_on_right() ? 3 : 4); }

private:
    bool is_index_on_right() const { return (flags() & hooks::test::index_on_right) != 0; }
};

/// hooks::mark or print, which gives its site to the device operation that follows.
class SiteHook : public HookCall {
public:
    static bool classof(const llvm::Value* value) {
        return llvm::is_contained({hooks::mark, hooks::print}, callee_name(value));
    }
    std::uint32_t site() const { return constant(0); }
    bool is_print() const { return callee_name(this) == hooks::print; }
};

class StepHook : public HookCall {
public:
    static bool classof(const llvm::Value* value) { return callee_name(value) == hooks::step; }
    std::uint32_t step() const { return constant(0); }
};

/// The site of a device operation, from the SiteHook before it in its block. Throws if a pass has parted the two.
std::uint32_t marked_site(const llvm::Instruction& operation);

} // namespace gridlens::ir
