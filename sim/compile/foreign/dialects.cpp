#include "sim/compile/foreign/dialects.h"

#include "sim/compile/ir_tools.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/Regex.h>

namespace gridlens::ir {
using namespace llvm;

namespace {

/// NVVM has one intrinsic for all shuffles, and one for all votes, each with a mode and a pair for its result.
Value* shuffle_in_mode(IRBuilder<>& builder, const CallInst& call) {
    constexpr std::array modes{"idx", "up", "down", "bfly"};
    const std::uint64_t mode = cast<ConstantInt>(call.getArgOperand(1))->getZExtValue();
    Value* value =
        call_named(builder, std::string("llvm.nvvm.shfl.sync.") + modes.at(mode) + ".i32", builder.getInt32Ty(),
                   {call.getArgOperand(0), call.getArgOperand(2), call.getArgOperand(3), call.getArgOperand(4)});
    return builder.CreateInsertValue(Constant::getNullValue(call.getType()), value, 0);
}

Value* vote_in_mode(IRBuilder<>& builder, const CallInst& call) {
    constexpr std::array modes{"all", "any", "uni", "ballot"};
    const std::uint64_t mode = cast<ConstantInt>(call.getArgOperand(1))->getZExtValue();
    const unsigned half = mode + 1 == modes.size() ? 0 : 1;
    Value* value =
        call_named(builder, std::string("llvm.nvvm.vote.") + modes.at(mode) + ".sync",
                   call.getType()->getStructElementType(half), {call.getArgOperand(0), call.getArgOperand(2)});
    return builder.CreateInsertValue(Constant::getNullValue(call.getType()), value, half);
}

/// False if the call stays.
bool replace_foreign_call(CallInst& call) {
    if (const auto* assembly = dyn_cast<InlineAsm>(call.getCalledOperand()))
        return StringRef(assembly->getAsmString()).starts_with("pmevent"); // A place for a debugger to stop.
    const StringRef name = callee_name(&call);
    if (name.starts_with("llvm.lifetime.")) return true;
    IRBuilder<> builder(&call);
    if (name == "llvm.nvvm.barrier.cta.sync.aligned.all") {
        call_named(builder, "llvm.nvvm.bar.sync", builder.getVoidTy(), {call.getArgOperand(0)});
        return true;
    }
    const bool is_shuffle = name == "llvm.nvvm.shfl.sync.i32" && call.arg_size() == 5;
    if (!is_shuffle && name != "llvm.nvvm.vote.sync") return false;
    // The mode is a constant only once the library's own calls are inlined.
    if (!isa<ConstantInt>(call.getArgOperand(1))) return false;
    call.replaceAllUsesWith(is_shuffle ? shuffle_in_mode(builder, call) : vote_in_mode(builder, call));
    return true;
}

} // namespace

std::string readable_ir(std::string_view text) {
    static const Regex promises(" (captures|range|initializes)\\([^()]*(\\([^()]*\\)[^()]*)*\\)| (samesign|nuw|nusw|"
                                "nocreateundeforpoison|dead_on_return)( |$)");
    std::string readable;
    for (const StringRef line : split(text, '\n')) {
        std::string kept = line.str();
        if (line.starts_with("target datalayout") || line.contains(" @llvm.lifetime.")) continue;
        SmallVector<StringRef, 5> match;
        // Data and debug information hold the user's own words, and no promises.
        while (!line.starts_with("!") && !line.starts_with("@") && promises.match(kept, &match)) {
            kept.replace(match[0].data() - kept.data(), match[0].size(), " ");
        }
        readable += kept + '\n';
    }
    return readable;
}

void replace_foreign_intrinsics(Module& module) {
    for (Function& function : module) {
        for (CallInst* call : instructions_of<CallInst>(function)) {
            if (replace_foreign_call(*call)) call->eraseFromParent();
        }
    }
}

} // namespace gridlens::ir
