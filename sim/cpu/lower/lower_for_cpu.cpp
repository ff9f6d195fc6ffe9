#include "sim/cpu/lower/lower_for_cpu.h"

#include "sim/compile/hook_calls.h"
#include "sim/compile/ir_tools.h"
#include "sim/compile/named_passes.h"
#include "sim/cpu/lower/context_fields.h"
#include "sim/cpu/lower/replay_passes.h"
#include "sim/cpu/lower/split_at_barriers.h"
#include "sim/device/evidence.h"
#include "sim/device/hooks.h"

#include <fmt/core.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace gridlens::cpu {
using namespace llvm;

namespace {

/// Reads of an internal variable have no hook to find its bytes. Beside a GPU, they are a copy at another address.
void read_from_storage(GlobalVariable& variable, std::size_t origin) {
    for (Function& function : *variable.getParent()) {
        for (Instruction* read : ir::instructions_of<Instruction>(function)) {
            if (!isa<LoadInst, MemTransferInst>(read)) continue;
            Use& source = read->getOperandUse(isa<LoadInst>(read) ? 0 : 1);
            if (getUnderlyingObject(source, 0) != &variable) continue;
            IRBuilder<> builder(read);
            Value* addresses = block_field(builder, builder.getPtrTy(), offsetof(BlockContext, addresses));
            Value* distance =
                fixed_field(builder, builder.getInt64Ty(), addresses, (2 * origin + 1) * sizeof(std::uint64_t));
            source = builder.CreatePtrAdd(source, distance);
        }
    }
}

/// Shared memory belongs to the block, and a variable is wherever the runtime placed it.
void relocate_globals(Module& module, const DevicePlan& plan) {
    for (std::size_t number = 0; number < plan.origins.size(); ++number) {
        const Origin& origin = plan.origins[number];
        GlobalVariable* global = module.getNamedGlobal(origin.symbol);
        if (global == nullptr || origin.kind == OriginKind::ReadOnly) continue;
        if (origin.is_internal && origin.kind == OriginKind::Variable) read_from_storage(*global, number);
        ir::replace_global_uses(*global, [&](IRBuilder<>& builder) {
            if (origin.kind != OriginKind::Variable) {
                return field_address(builder, block_field(builder, builder.getPtrTy(), offsetof(BlockContext, shared)),
                                     origin.offset);
            }
            Value* addresses = block_field(builder, builder.getPtrTy(), offsetof(BlockContext, addresses));
            return fixed_field(builder, builder.getPtrTy(), addresses, 2 * number * sizeof(std::uint64_t));
        });
        global->removeDeadConstantUsers();
        if (origin.kind != OriginKind::Variable && global->use_empty()) global->eraseFromParent();
    }
}

/// On a GPU an address in shared memory fits in 32 bits, and inline PTX keeps no more. The block's own has the rest.
void widen_shared_addresses(Function& function) {
    for (IntToPtrInst* narrow : ir::instructions_of<IntToPtrInst>(function)) {
        if (narrow->getAddressSpace() != ir::shared_space) continue;
        IRBuilder<> builder(narrow);
        Type *word = builder.getInt32Ty(), *wide = builder.getInt64Ty();
        Value* start = block_field(builder, wide, offsetof(BlockContext, shared));
        Value* offset =
            builder.CreateSub(builder.CreateZExtOrTrunc(narrow->getOperand(0), word), builder.CreateTrunc(start, word));
        narrow->setOperand(0, builder.CreateAdd(start, builder.CreateSExt(offset, wide)));
    }
}

/// For each loop's first block, the place in the code after its last. Sites rise in the order of the blocks.
DenseMap<const BasicBlock*, std::uint64_t> ends_of_loops(Function& function) {
    DenseMap<const BasicBlock*, std::uint64_t> ends;
    std::uint64_t place = 0;
    for (const BasicBlock& block : function) {
        for (const Instruction& instruction : block) {
            if (const auto* access = dyn_cast<ir::AccessHook>(&instruction)) place = place_of_access(access->site());
        }
        ++place;
        for (const BasicBlock* next : successors(&block)) ends[next] = place;
    }
    return ends;
}

/// Lets a thread in an endless loop be stopped, and lanes in step wait for each other.
void poll_in_loops(Function& function) {
    SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
    FindFunctionBackedges(function, back_edges);
    const auto ends = ends_of_loops(function);
    for (const auto& edge : back_edges) {
        Instruction* last = const_cast<BasicBlock*>(edge.first)->getTerminator();
        IRBuilder<> builder(last);
        Value* place = field_address(builder, thread_context(builder), offsetof(ThreadContext, fuel));
        Value* fuel = builder.CreateSub(builder.CreateLoad(builder.getInt32Ty(), place), builder.getInt32(1));
        builder.CreateStore(fuel, place);
        builder.SetInsertPoint(SplitBlockAndInsertIfThen(
            builder.CreateIsNeg(fuel), last, false, MDBuilder(function.getContext()).createUnlikelyBranchWeights()));
        ir::call_named(builder, cpu_hooks::poll, builder.getVoidTy(),
                       {thread_context(builder), builder.getInt64(ends.lookup(edge.second))});
    }
}

void add_polls(Function& function) {
    poll_in_loops(function);
    if (!function.hasLocalLinkage()) return;
    IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    ir::call_named(builder, cpu_hooks::enter, builder.getVoidTy(), {thread_context(builder)});
}

void for_each_definition(Module& module, void (*pass)(Function&)) {
    for (Function& function : module) {
        if (!function.isDeclaration()) pass(function);
    }
}

/// Leaves one kernel, and none of the hooks that only stories need.
void keep_only(Module& module, const KernelPlan& kernel) {
    for (GlobalValue& value : module.global_values()) {
        if (!value.isDeclaration() && value.getName() != kernel.body) value.setLinkage(GlobalValue::InternalLinkage);
    }
    for (const char* hook : {hooks::assign, hooks::compare, hooks::after_atomic}) ir::erase_calls(module, hook);
    ir::run_passes(module, "globaldce", nullptr);
}

/// The passes that both engines start with. They come before any of LLVM's, which would fold what a GPU defines.
void start_lowering(ir::OwnedModule& owned, const DevicePlan& plan) {
    Module& module = *owned.module;
    ir::run_named_pass(owned, "relocate_globals", [&] { relocate_globals(module, plan); });
    ir::run_named_pass(owned, "widen_shared_addresses", [&] { for_each_definition(module, widen_shared_addresses); });
    ir::run_named_pass(owned, "keep_gpu_arithmetic", [&] { for_each_definition(module, keep_gpu_arithmetic); });
}

/// Before any block is split, since each operation takes its site from a mark in its block.
void replace_calls(ir::OwnedModule& owned) {
    ir::run_named_pass(owned, "replace_gpu_calls", [&] {
        for_each_definition(*owned.module, replace_gpu_calls);
        for (const char* hook : {hooks::mark, hooks::print}) ir::erase_calls(*owned.module, hook);
    });
}

void finish_lowering(ir::OwnedModule& owned) {
    Module& module = *owned.module;
    ir::run_named_pass(owned, "add_polls", [&] { for_each_definition(module, add_polls); });
    // Last, so that it lists only what is still used.
    ir::run_named_pass(owned, "export_static_data", [&] { export_static_data(module); });
}

/// A thread then needs no stack while it waits at a barrier, and to switch stacks costs more than a short kernel does.
LoweredKernel return_at_barriers(ir::OwnedModule owned, const KernelPlan& kernel) {
    Function& thread = *owned.module->getFunction(kernel.body);
    std::vector<CallInst*> barriers;
    bool needs_stack = kernel.has_calls;
    for (Instruction& instruction : instructions(thread)) {
        const StringRef callee = ir::callee_name(&instruction);
        if (callee == cpu_hooks::barrier) barriers.push_back(cast<CallInst>(&instruction));
        // These hooks know a local variable by its place on the stack.
        needs_stack |= is_contained({hooks::resolve, cpu_hooks::printf, cpu_hooks::space}, callee);
        if (const auto* local = dyn_cast<AllocaInst>(&instruction))
            needs_stack |= !local->isStaticAlloca() || local->getAlign() > frame_alignment;
    }
    LoweredKernel lowered{std::move(owned)};
    if (barriers.empty() || needs_stack) return lowered;
    ir::run_named_pass(lowered.module, "split_at_barriers", [&] {
        for (CallInst* barrier : barriers) {
            IRBuilder<> builder(barrier);
            Value *context = thread_context(builder), *site = barrier->getArgOperand(1),
                  *operation = barrier->getArgOperand(2), *predicate = barrier->getArgOperand(3);
            ir::call_named(builder, cpu_hooks::arrive, builder.getVoidTy(), {context, site, predicate});
            ir::call_named(builder, pause_marker, builder.getVoidTy(), {});
            if (!barrier->use_empty())
                barrier->replaceAllUsesWith(
                    ir::call_named(builder, cpu_hooks::vote, barrier->getType(), {context, operation}));
            barrier->eraseFromParent();
        }
        lowered.frame_bytes = split_at_barriers(thread);
    });
    return lowered;
}

ir::OwnedModule isolate_with_probes(const DevicePlan& plan, std::uint32_t kernel, std::string stage) {
    ir::OwnedModule owned(plan.bitcode, std::move(stage));
    start_lowering(owned, plan);
    // After relocation, which leaves the module's own copies of the variables unused, so that they go too.
    ir::run_named_pass(owned, "isolate_kernel", [&] { keep_only(*owned.module, plan.kernels[kernel]); });
    return owned;
}

} // namespace

void export_static_data(Module& module) {
    IRBuilder<> builder(module.getContext());
    StructType* entry = StructType::get(builder.getPtrTy(), builder.getInt64Ty());
    SmallVector<Constant*> entries;
    const auto add = [&](Constant* address, std::uint64_t size) {
        entries.push_back(
            ConstantStruct::get(entry, {ConstantExpr::getPointerBitCastOrAddrSpaceCast(address, builder.getPtrTy()),
                                        builder.getInt64(size)}));
    };
    for (GlobalVariable& global : module.globals()) {
        if (global.isConstant() && !global.use_empty())
            add(&global, module.getDataLayout().getTypeAllocSize(global.getValueType()));
        global.setConstant(false); // Nothing keeps a kernel from writing to a literal, and that must not crash.
    }
    for (Function& function : module) {
        if (function.hasAddressTaken()) add(&function, 0);
    }
    entries.push_back(Constant::getNullValue(entry));
    ArrayType* type = ArrayType::get(entry, entries.size());
    cast<GlobalVariable>(module.getOrInsertGlobal(static_data_symbol, type))
        ->setInitializer(ConstantArray::get(type, entries));
}

ir::OwnedModule lower_for_stories(const DevicePlan& plan) {
    ir::OwnedModule owned(plan.bitcode, "general");
    start_lowering(owned, plan);
    replace_calls(owned);
    finish_lowering(owned);
    return owned;
}

ir::OwnedModule isolate_kernel(const DevicePlan& plan, std::uint32_t kernel, std::string stage) {
    ir::OwnedModule owned = isolate_with_probes(plan, kernel, std::move(stage));
    ir::erase_calls(*owned.module, hooks::probe);
    return owned;
}

LoweredKernel lower_for_speed(const DevicePlan& plan, std::uint32_t kernel) {
    ir::OwnedModule owned = isolate_with_probes(plan, kernel, fmt::format("general-kernel{}", kernel));
    replace_calls(owned);
    finish_lowering(owned);
    return return_at_barriers(std::move(owned), plan.kernels[kernel]);
}

LoweredKernel lower_for_replay(const DevicePlan& plan, std::uint32_t kernel) {
    ir::OwnedModule owned = isolate_kernel(plan, kernel, fmt::format("replay-kernel{}", kernel));
    ir::run_named_pass(owned, "drop_records", [&] { for_each_definition(*owned.module, drop_records); });
    replace_calls(owned);
    ir::run_named_pass(owned, "add_shortcuts", [&] { for_each_definition(*owned.module, add_shortcuts); });
    // Polls come later, so that a loop that is unrolled has none.
    ir::run_named_pass(owned, "unswitch", [&] { ir::run_passes(*owned.module, unswitch_passes, nullptr); });
    finish_lowering(owned);
    return return_at_barriers(std::move(owned), plan.kernels[kernel]);
}

std::optional<LoweredKernel> lower_bare(const DevicePlan& plan, std::uint32_t kernel, Dim3 block) {
    ir::OwnedModule owned =
        isolate_kernel(plan, kernel, fmt::format("bare-kernel{}-{}x{}x{}", kernel, block.x, block.y, block.z));
    Module& module = *owned.module;
    Function& thread = *module.getFunction(plan.kernels[kernel].body);
    ir::run_named_pass(owned, "drop_records", [&] { drop_records(thread); });
    ir::run_named_pass(owned, "fix_block_size", [&] { fix_block_size(thread, block); });
    replace_calls(owned);
    ir::run_named_pass(owned, "take_shortcuts", [&] { take_shortcuts(thread, plan); });
    ir::run_named_pass(owned, "unswitch", [&] { ir::run_passes(module, unswitch_passes, nullptr); });
    finish_lowering(owned);
    ir::run_named_pass(owned, "return_when_told", [&] { return_when_told(thread); });
    LoweredKernel lowered = return_at_barriers(std::move(owned), plan.kernels[kernel]);
    ir::erase_calls(module, cpu_hooks::arrive);
    const auto is_needed_hook = [](const Function& function) {
        return function.getName().starts_with(hooks::prefix) && function.getName() != cpu_hooks::poll &&
               !function.use_empty();
    };
    if (any_of(module, is_needed_hook)) return {};
    return lowered;
}

} // namespace gridlens::cpu
