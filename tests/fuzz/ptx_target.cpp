#include "sim/compile/ir_tools.h"
#include "sim/compile/ptx/inline_ptx.h"
#include "tests/fuzz/targets.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Verifier.h>

#include <stdexcept>

namespace gridlens::testing {

bool fuzz_ptx(std::string_view input) {
    llvm::LLVMContext context;
    llvm::Module module("fuzz", context);
    llvm::IRBuilder<> builder(context);
    // $0 to $4 are outputs, $5 to $10 inputs, and $11 a constant. $12 is tied to $0.
    std::vector<llvm::Type*> types{builder.getInt32Ty(), builder.getInt64Ty(), builder.getInt16Ty(),
                                   builder.getFloatTy(), builder.getDoubleTy()};
    llvm::Type* outputs = llvm::StructType::get(context, types);
    types.insert(types.end(), {builder.getPtrTy(), builder.getInt32Ty(), builder.getInt32Ty()});
    auto* type = llvm::FunctionType::get(outputs, types, false);
    llvm::Function* function = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, "statement", module);
    builder.SetInsertPoint(llvm::BasicBlock::Create(context, "", function));
    std::vector<llvm::Value*> arguments;
    for (llvm::Argument& argument : function->args()) arguments.push_back(&argument);
    arguments[6] = builder.getInt32(5);
    builder.CreateRet(
        builder.CreateCall(llvm::InlineAsm::get(type, input, "=r,=l,=h,=f,=d,r,l,h,f,d,l,n,0", true), arguments));

    ir::translate_inline_ptx(*function);
    if (llvm::verifyModule(module, &llvm::errs())) throw std::logic_error("the translation is invalid IR");
    return llvm::none_of(ir::instructions_of<llvm::CallInst>(*function),
                         [](const llvm::CallInst* call) { return call->isInlineAsm(); });
}

} // namespace gridlens::testing
