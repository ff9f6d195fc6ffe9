// Reads the fields of ThreadContext and BlockContext from generated code.
#pragma once

#include "sim/compile/cpu/thread_context.h"

#include <llvm/IR/IRBuilder.h>

namespace gridlens {

inline llvm::Value* field_address(llvm::IRBuilder<>& builder, llvm::Value* object, std::size_t offset) {
    return builder.CreateConstGEP1_64(builder.getInt8Ty(), object, offset);
}

/// For a field that stays the same while the thread runs.
inline llvm::Value* fixed_field(llvm::IRBuilder<>& builder, llvm::Type* type, llvm::Value* object, std::size_t offset) {
    llvm::LoadInst* load = builder.CreateLoad(type, field_address(builder, object, offset));
    load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(builder.getContext(), {}));
    return load;
}

inline llvm::Value* thread_context(const llvm::IRBuilder<>& builder) {
    return builder.GetInsertBlock()->getParent()->getArg(0);
}

inline llvm::Value* block_field(llvm::IRBuilder<>& builder, llvm::Type* type, std::size_t offset) {
    llvm::Value* block =
        fixed_field(builder, builder.getPtrTy(), thread_context(builder), offsetof(ThreadContext, block_context));
    return fixed_field(builder, type, block, offset);
}

} // namespace gridlens
