// Works out what each value of a function depends on: the thread's position, loaded data, a loop, an argument.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace gridlens::ir {

namespace depends {
inline constexpr unsigned on_x = 1, on_y = 2, on_z = 4, axes = on_x | on_y | on_z;
inline constexpr unsigned on_thread = 8, on_block = 16, on_position = on_thread | on_block;
inline constexpr unsigned on_data = 32; ///< Loaded, and not the same for all threads.
inline constexpr unsigned on_loop = 64;
inline constexpr unsigned on_argument = 128; ///< Or on something that all threads load from one place.
} // namespace depends

class Dependence {
public:
    Dependence(llvm::Function& function, bool is_kernel);

    unsigned of(const llvm::Value* value) const;
    const llvm::LoopInfo& loops() const { return loops_; }

private:
    unsigned compute(const llvm::Instruction& instruction) const;
    unsigned of_merge(const llvm::PHINode& phi) const;
    unsigned of_load(const llvm::LoadInst& load) const;

    bool is_kernel_;
    llvm::DominatorTree dominators_;
    llvm::LoopInfo loops_;
    llvm::DenseMap<const llvm::Value*, unsigned> known_;
};

} // namespace gridlens::ir
