// PTX's warp operations, barriers and fences, as the intrinsics that CUDA's own functions call.
#include "sim/compile/ir_tools.h"
#include "sim/compile/ptx/inline_ptx.h"
#include "sim/compile/ptx/ptx_instruction.h"

#include <llvm/IR/InlineAsm.h>

namespace gridlens::ir {
using namespace llvm;

namespace {

/// Whether a shuffle's source lane lies in the thread's segment. `limits` has the segment's mask in bits 8 to 12, and
/// its last lane in bits 0 to 4.
Value* has_source_lane(IRBuilder<>& builder, std::string_view mode, Value* operand, Value* limits) {
    Value* lane = call_named(builder, "llvm.nvvm.read.ptx.sreg.laneid", builder.getInt32Ty(), {});
    Value* segment = builder.CreateAnd(builder.CreateLShr(limits, 8), 31);
    Value* within = builder.CreateXor(segment, 31);
    Value* first = builder.CreateAnd(lane, segment);
    Value* edge = builder.CreateOr(first, builder.CreateAnd(limits, within));
    operand = builder.CreateAnd(operand, 31);
    if (mode == "up") return builder.CreateICmpSGE(builder.CreateSub(lane, operand), edge);
    Value* source = mode == "down"   ? builder.CreateAdd(lane, operand)
                    : mode == "bfly" ? builder.CreateXor(lane, operand)
                                     : builder.CreateOr(first, builder.CreateAnd(operand, within));
    return builder.CreateICmpSLE(source, edge);
}

/// The forms from before CUDA 9 have no mask, and act on the threads that are active.
Value* read_members(PtxInstruction& ptx, std::size_t index) {
    if (ptx.take("sync")) return ptx.read(index, ptx_word);
    return call_named(ptx.builder, "llvm.nvvm.activemask", ptx.builder.getInt32Ty(), {});
}

void emit_shuffle(PtxInstruction& ptx) {
    const std::string_view mode = ptx.take_any({"up", "down", "bfly", "idx"});
    ptx.require(!mode.empty() && ptx.take("b32"));
    Value *value = ptx.read(1, ptx_word), *lane = ptx.read(2, ptx_word), *limits = ptx.read(3, ptx_word);
    Value* result = call_named(ptx.builder, "llvm.nvvm.shfl.sync." + std::string(mode) + ".i32", value->getType(),
                               {read_members(ptx, 4), value, lane, limits});
    const PtxOperand& target = ptx.operand(0);
    if (target.kind != PtxOperand::Kind::Pair) return ptx.set_result(result);
    ptx.write(target.parts[0], result);
    ptx.write(target.parts[1], has_source_lane(ptx.builder, mode, lane, limits));
}

void emit_vote(PtxInstruction& ptx) {
    const std::string_view mode = ptx.take_any({"all", "any", "uni", "ballot"});
    ptx.require(!mode.empty() && ptx.take(mode == "ballot" ? "b32" : "pred"));
    Value* vote = ptx.read(1, ptx_predicate);
    ptx.set_result(call_named(ptx.builder, "llvm.nvvm.vote." + std::string(mode) + ".sync",
                              ptx.builder.getIntNTy(mode == "ballot" ? 32 : 1), {read_members(ptx, 2), vote}));
}

void emit_barrier(PtxInstruction& ptx) {
    IRBuilder<>& builder = ptx.builder;
    ptx.require(ptx.take("sync"));
    Value* operand = ptx.read(0, ptx_word);
    if (ptx.take("warp")) {
        call_named(builder, "llvm.nvvm.bar.warp.sync", builder.getVoidTy(), {operand});
        return;
    }
    // With no count of threads, a barrier of any number waits for the whole block.
    ptx.take("cta");
    ptx.take("aligned");
    ptx.require(isa<ConstantInt>(operand));
    call_named(builder, "llvm.nvvm.barrier0", builder.getVoidTy(), {});
}

} // namespace

void emit_ptx_fence(IRBuilder<>& builder, std::string_view scope) {
    const char* level = scope == "cta" ? "cta" : scope == "sys" ? "sys" : "gl";
    call_named(builder, std::string("llvm.nvvm.membar.") + level, builder.getVoidTy(), {});
}

bool emit_ptx_thread_operation(PtxInstruction& instruction) {
    IRBuilder<>& builder = instruction.builder;
    const std::string_view name = instruction.opcode;
    if (name == "shfl") {
        emit_shuffle(instruction);
    } else if (name == "vote") {
        emit_vote(instruction);
    } else if (name == "activemask") {
        instruction.require(instruction.take("b32"));
        instruction.set_result(call_named(builder, "llvm.nvvm.activemask", builder.getInt32Ty(), {}));
    } else if (name == "bar" || name == "barrier") {
        emit_barrier(instruction);
    } else if (name == "membar" || name == "fence") {
        instruction.take_any({"sc", "acq_rel"});
        emit_ptx_fence(builder, instruction.take_any({"cta", "gl", "gpu", "sys"}));
    } else if (name == "nanosleep") {
        instruction.read(0, instruction.take_type()); // It may last no time at all.
    } else if (name == "trap" || name == "brkpt") {
        call_named(builder, "llvm.trap", builder.getVoidTy(), {});
    } else if (name == "exit") {
        auto* type = FunctionType::get(builder.getVoidTy(), false);
        mark_untranslated(*builder.CreateCall(InlineAsm::get(type, "exit;", "", true)), "exit");
    } else {
        return false;
    }
    return true;
}

} // namespace gridlens::ir
