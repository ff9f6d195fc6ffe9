// Reads the fields of ThreadContext and BlockContext from generated code.
#pragma once

#include "sim/compile/device_operations.h"
#include "sim/cpu/lower/thread_context.h"

#include <llvm/IR/IRBuilder.h>

namespace gridlens::cpu {

inline llvm::Value* field_address(llvm::IRBuilder<>& builder, llvm::Value* object, std::size_t offset) {
    return builder.CreateConstGEP1_64(builder.getInt8Ty(), object, offset);
}

/// For a field that stays the same while the thread runs. It is loaded at the entry, where `object` must be known, so
/// that no loop loads it again. `invariant.load` would promise too much: the next thread finds another value there.
inline llvm::Value* fixed_field(const llvm::IRBuilder<>& builder, llvm::Type* type, llvm::Value* object,
                                std::size_t offset) {
    llvm::BasicBlock& block = builder.GetInsertBlock()->getParent()->getEntryBlock();
    auto* loaded = llvm::dyn_cast<llvm::Instruction>(object);
    llvm::IRBuilder<> entry(&block, loaded != nullptr ? std::next(loaded->getIterator()) : block.begin());
    return entry.CreateLoad(type, field_address(entry, object, offset));
}

inline llvm::Value* thread_context(const llvm::IRBuilder<>& builder) {
    return builder.GetInsertBlock()->getParent()->getArg(0);
}

inline llvm::Value* block_field(llvm::IRBuilder<>& builder, llvm::Type* type, std::size_t offset) {
    llvm::Value* block =
        fixed_field(builder, builder.getPtrTy(), thread_context(builder), offsetof(ThreadContext, block_context));
    return fixed_field(builder, type, block, offset);
}

/// Reads threadIdx, blockIdx, blockDim or gridDim.
inline llvm::Value* read_geometry(llvm::IRBuilder<>& builder, const ir::DeviceOperation& operation) {
    llvm::Type* type = builder.getInt32Ty();
    const std::size_t axis = operation.axis * sizeof(std::uint32_t);
    switch (operation.built_in) {
    case ir::BuiltIn::ThreadIndex:
        return fixed_field(builder, type, thread_context(builder), offsetof(ThreadContext, index) + axis);
    case ir::BuiltIn::BlockIndex:
        return block_field(builder, type, offsetof(BlockContext, index) + axis);
    case ir::BuiltIn::BlockSize:
        return block_field(builder, type, offsetof(BlockContext, size) + axis);
    default:
        return block_field(builder, type, offsetof(BlockContext, grid) + axis);
    }
}

/// The thread's lane, its warp or one of its lane masks, from its flat number in the block.
inline llvm::Value* read_lane_register(llvm::IRBuilder<>& builder, ir::BuiltIn which, llvm::Value* flat) {
    using ir::BuiltIn;
    if (which == BuiltIn::Warp) return builder.CreateLShr(flat, 5);
    llvm::Value* lane = builder.CreateAnd(flat, warp_size - 1);
    if (which == BuiltIn::Lane) return lane;
    llvm::Value* own = builder.CreateShl(builder.getInt32(1), lane);
    if (which == BuiltIn::OwnLane) return own;
    llvm::Value* below = builder.CreateSub(own, builder.getInt32(1));
    if (which == BuiltIn::LanesUpTo || which == BuiltIn::LanesAbove) below = builder.CreateOr(below, own);
    return which == BuiltIn::LanesBelow || which == BuiltIn::LanesUpTo ? below : builder.CreateNot(below);
}

} // namespace gridlens::cpu
