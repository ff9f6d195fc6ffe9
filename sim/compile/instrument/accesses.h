// Finds a function's memory accesses, traces each pointer to its origin, and puts the checks in.
#pragma once

#include "sim/compile/instrument/dependence.h"
#include "sim/compile/instrument/passes.h"

namespace gridlens::ir {

/// Marks the global of an internal origin. Reads of it are not the user's, and get no hook.
inline constexpr const char* internal_attribute = "gridlens-internal";

struct MemoryAccess {
    llvm::Instruction* instruction = nullptr;
    unsigned operand = 0; ///< The pointer.
    SiteKind kind = SiteKind::Read;
    llvm::Type* type = nullptr; ///< Null for memcpy and memset.
    llvm::Align alignment;
    bool is_volatile = false;
    bool by_position = false;
    std::vector<std::uint32_t> origins; ///< Those that the pointer may come from, as far as the code shows.
    bool may_be_unknown = false;
    bool is_work = false;

    llvm::Value* pointer() const { return instruction->getOperand(operand); }
};

class PointerTracer {
public:
    struct Trail {
        llvm::Value* origin;
        llvm::Value* base;
    };

    PointerTracer(Preparation& preparation, llvm::Function& function);

    /// The values that a pointer is derived from by arithmetic and choice alone.
    static llvm::SmallVector<llvm::Value*> roots_of(llvm::Value* pointer);
    /// Empty if only the running program can tell.
    std::optional<std::uint32_t> origin_of(llvm::Value* root);
    /// Where in a kernel's argument block a value was loaded from, if it was.
    std::optional<std::uint64_t> argument_offset(const llvm::Value* value) const;
    /// Adds the code that gives the pointer's origin at run time.
    Trail trail_of(llvm::Value* pointer);

private:
    Trail trail_of_root(llvm::Value* root);
    std::uint32_t add_local(llvm::AllocaInst& array);

    Preparation& preparation_;
    llvm::Function& function_;
    llvm::DenseMap<llvm::Value*, Trail> trails_;
};

/// The local variables that an access at a fixed place may overrun.
llvm::SmallVector<llvm::Value*> overrun_locals(llvm::Function& function);
/// Leaves out what cannot go wrong and tells nothing: loads of arguments, and fixed places in local variables.
std::vector<MemoryAccess> find_accesses(Preparation& preparation, llvm::Function& function,
                                        const Dependence& dependence, PointerTracer& tracer);
void check_access(Preparation& preparation, const MemoryAccess& access, PointerTracer& tracer);

} // namespace gridlens::ir
