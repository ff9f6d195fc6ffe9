#include "cuda/lower_for_gpu.h"

#include "cuda/recording.h"
#include "sim/compile/device_operations.h"
#include "sim/compile/hook_calls.h"
#include "sim/compile/ir_tools.h"
#include "sim/compile/named_passes.h"
#include "sim/device/evidence.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>

namespace gridlens::gpu {
using namespace llvm;

namespace {

GlobalVariable* define_global(Module& module, const Twine& name, Constant* value, bool is_constant) {
    return new GlobalVariable(module, value->getType(), is_constant, GlobalValue::ExternalLinkage, value, name, nullptr,
                              GlobalValue::NotThreadLocal, ir::global_space);
}

void annotate(Function& function, StringRef key, std::uint32_t value) {
    LLVMContext& context = function.getContext();
    function.getParent()
        ->getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(
            MDNode::get(context, {ValueAsMetadata::get(&function), MDString::get(context, key),
                                  ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), value))}));
}

/// The host finds each variable under a name that PTX allows. A managed one lives in the host's memory.
void export_variables(Module& module, const DeviceModule& interface) {
    PointerType* const pointer = PointerType::get(module.getContext(), 0);
    GlobalVariable* addresses =
        define_global(module, gpu_symbols::managed_addresses,
                      Constant::getNullValue(ArrayType::get(pointer, interface.variables.size() + 1)), false);
    for (std::size_t number = 0; number < interface.variables.size(); ++number) {
        GlobalVariable* global = module.getNamedGlobal(interface.variables[number].symbol);
        global->setName(gpu_symbols::variable(number));
        global->setLinkage(GlobalValue::ExternalLinkage);
        global->setComdat(nullptr);
        global->setConstant(false);
        if (!interface.variables[number].is_managed) continue;
        ir::replace_global_uses(*global, [&](IRBuilder<>& builder) {
            return builder.CreateLoad(pointer, builder.CreateConstGEP1_64(pointer, addresses, number));
        });
    }
}

/// A check compares a kernel's pointer with the host's address for the same memory, which only global memory has.
void move_constants_to_global_memory(Module& module) {
    for (GlobalVariable& old : make_early_inc_range(module.globals())) {
        if (old.getAddressSpace() != ir::constant_space || old.isDeclaration()) continue;
        GlobalVariable* moved = define_global(module, "", old.getInitializer(), old.isConstant());
        moved->setLinkage(old.getLinkage());
        moved->setAlignment(old.getAlign());
        moved->takeName(&old);
        Constant* generic = ConstantExpr::getAddrSpaceCast(moved, PointerType::get(module.getContext(), 0));
        for (User* user : make_early_inc_range(old.users())) {
            if (isa<AddrSpaceCastOperator>(user) && user->getType() == generic->getType())
                user->replaceAllUsesWith(generic);
        }
        old.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(generic, old.getType()));
        old.eraseFromParent();
    }
}

/// Clang puts `const __device__` data there too, which nvcc keeps in global memory.
bool overflows_constant_memory(const Module& module) {
    constexpr std::uint64_t most_bytes = 64 << 10;
    std::uint64_t bytes = 0;
    for (const GlobalVariable& global : module.globals()) {
        if (global.getAddressSpace() != ir::constant_space || global.isDeclaration()) continue;
        bytes = alignTo(bytes, global.getAlign().valueOrOne()) +
                module.getDataLayout().getTypeAllocSize(global.getValueType()).getFixedValue();
    }
    return bytes > most_bytes;
}

void export_literals(Module& module, const DevicePlan& plan) {
    IRBuilder<> builder(module.getContext());
    StructType* entry = StructType::get(builder.getPtrTy(), builder.getInt64Ty());
    SmallVector<Constant*> entries;
    for (const Origin& origin : plan.origins) {
        GlobalVariable* global = origin.kind == OriginKind::ReadOnly ? module.getNamedGlobal(origin.symbol) : nullptr;
        if (global == nullptr || origin.size == 0) continue;
        entries.push_back(
            ConstantStruct::get(entry, {ConstantExpr::getPointerBitCastOrAddrSpaceCast(global, builder.getPtrTy()),
                                        builder.getInt64(origin.size)}));
    }
    entries.push_back(Constant::getNullValue(entry));
    define_global(module, gpu_symbols::literals, ConstantArray::get(ArrayType::get(entry, entries.size()), entries),
                  false);
}

std::uint32_t facts_of(const Origin& origin, const DeviceModule& interface) {
    namespace facts = recording::facts;
    const bool is_variable = origin.kind == OriginKind::Variable;
    const bool is_based = !is_variable && origin.kind != OriginKind::Parameter;
    const bool is_global = !is_based && !(is_variable && interface.variables[origin.offset].is_constant);
    return origin.type.size << facts::size_shift | (is_based ? facts::is_based : 0) |
           (is_global ? facts::is_global : 0);
}

void define_planned_facts(Module& module, const DeviceCode& code) {
    std::vector<std::uint32_t> facts;
    facts.reserve(code.plan->origins.size() + 1);
    for (const Origin& origin : code.plan->origins) facts.push_back(facts_of(origin, code.module));
    facts.push_back(0);
    GlobalVariable* table =
        define_global(module, "__gl_facts", ConstantDataArray::get(module.getContext(), facts), true);
    table->setLinkage(GlobalValue::InternalLinkage);

    IRBuilder<> builder(module.getContext());
    Type* const number = builder.getInt32Ty();
    Function* function = Function::Create(FunctionType::get(number, {number}, false), GlobalValue::ExternalLinkage,
                                          "__gl_planned_facts", module);
    function->addFnAttr(Attribute::AlwaysInline);
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
    Value* index =
        builder.CreateBinaryIntrinsic(Intrinsic::umin, function->getArg(0), builder.getInt32(facts.size() - 1));
    builder.CreateRet(builder.CreateLoad(number, builder.CreateGEP(number, table, index)));
}

std::string text_at(const Value* pointer) {
    StringRef text;
    return getConstantStringInfo(pointer->stripPointerCasts(), text) ? text.str() : "";
}

/// The new call has the tag as its first value. Null where the format or the values are not plain to see.
Value* tag_printf(IRBuilder<>& builder, CallInst& call) {
    constexpr unsigned most_values = 32, tag_bytes = 8;
    const std::string format = text_at(call.getArgOperand(0));
    auto* values = dyn_cast<AllocaInst>(call.getArgOperand(1)->stripPointerCasts());
    if (format.empty() || (values == nullptr && !isa<ConstantPointerNull>(call.getArgOperand(1)))) return nullptr;
    if (values != nullptr && values->getAllocatedType()->getNumContainedTypes() >= most_values) return nullptr;
    const std::uint64_t bytes =
        values != nullptr ? values->getAllocationSize(call.getDataLayout())->getFixedValue() : 0;

    Function& function = *call.getFunction();
    AllocaInst* tagged = IRBuilder<>(&function.getEntryBlock().front())
                             .CreateAlloca(ArrayType::get(builder.getInt64Ty(), 2 + bytes / tag_bytes));
    builder.CreateStore(ir::call_named(builder, "__gl_print_tag", builder.getInt64Ty(), {function.getArg(0)}), tagged);
    if (values != nullptr) {
        builder.CreateMemCpy(builder.CreateConstGEP1_64(builder.getInt8Ty(), tagged, tag_bytes), Align(tag_bytes),
                             values, values->getAlign(), bytes);
    }
    const std::string text = (Twine(tag_opener) + "%llx" + tag_closer + format + text_closer).str();
    Value* printed = builder.CreateCall(call.getCalledFunction(), {builder.CreateGlobalString(text), tagged});
    return builder.CreateSub(printed, builder.getInt32(1));
}

/// A barrier is undefined unless all of a warp's live lanes reach it together. The hooks' branches split a warp that
/// the source keeps whole, and a lane that returns early still has its record to write. This waits for both. The
/// per-thread `barrier.sync` would not do: on compute capability 9.0 values in shared memory get lost around it, even
/// after this.
void gather_warp(IRBuilder<>& builder) {
    ir::call_named(builder, "llvm.nvvm.bar.warp.sync", builder.getVoidTy(), {builder.getInt32(~0U)});
}

/// __syncthreads and its voting forms, as against a barrier that names its number.
bool is_block_barrier(const ir::DeviceOperation& operation, const CallInst& call) {
    return operation.kind == ir::OperationKind::Barrier && !operation.gpu_only &&
           (operation.barrier != BarrierOperation::Wait || call.arg_empty());
}

/// Null to leave the call as it is.
Value* replace_call(CallInst& call, GpuCode& code) {
    using ir::OperationKind;
    IRBuilder<> builder(&call);
    const ir::DeviceOperation& operation = ir::operation_of(&call);
    Value* const thread = call.getFunction()->getArg(0);
    if (operation.kind == OperationKind::Print) return tag_printf(builder, call);
    if (operation.kind == OperationKind::Allocate)
        return ir::call_named(builder, "__gl_malloc", call.getType(), {thread, call.getArgOperand(0)});
    if (is_block_barrier(operation, call)) gather_warp(builder);
    if (operation.site_kind() != SiteKind::Assert) return nullptr;
    const std::uint32_t site = ir::marked_site(call);
    AssertText& text = code.asserts[site];
    if (operation.kind == OperationKind::Assert) {
        const auto* line = dyn_cast<ConstantInt>(call.getArgOperand(2));
        text = {text_at(call.getArgOperand(0)), text_at(call.getArgOperand(1)), text_at(call.getArgOperand(3)),
                line != nullptr ? static_cast<std::uint32_t>(line->getZExtValue()) : 1};
    }
    return ir::call_named(builder, "__gl_fail", builder.getVoidTy(), {thread, builder.getInt32(site)});
}

void replace_calls(Function& function, GpuCode& code) {
    for (CallInst* call : ir::instructions_of<CallInst>(function)) {
        if (Value* replacement = replace_call(*call, code)) {
            if (!call->use_empty()) call->replaceAllUsesWith(replacement);
            call->eraseFromParent();
        }
    }
}

/// Barriers, warp operations and inline PTX may wait for a thread to exit; so may whatever is out of line.
bool threads_may_wait(const Function& body, const KernelPlan& plan) {
    return plan.has_calls || any_of(instructions(body), [](const Instruction& instruction) {
               const auto* call = dyn_cast<CallInst>(&instruction);
               return call != nullptr && (call->isInlineAsm() || ir::callee_name(call) == hooks::mark);
           });
}

bool is_short(const Function& body, const KernelPlan& plan) {
    constexpr unsigned most_instructions = 150;
    SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> loops;
    FindFunctionBackedges(body, loops);
    const auto accesses = count_if(instructions(body), [](const Instruction& at) { return isa<ir::AccessHook>(at); });
    return !plan.has_calls && loops.empty() && accesses <= int{recording::most_short_accesses} &&
           body.getInstructionCount() <= most_instructions;
}

/// The driver takes many seconds over a kernel with hundreds of inlined hooks, as a library's sort would have. So a
/// long kernel calls its hooks, and its two entries share it. Any other is inlined whole, which runs faster.
void choose_inlining(Function& body) {
    constexpr int most_inlined_accesses = 48;
    if (count_if(instructions(body), [](const Instruction& at) { return isa<ir::AccessHook>(at); }) <=
        most_inlined_accesses)
        return body.addFnAttr(Attribute::AlwaysInline);
    body.addFnAttr(Attribute::NoInline);
    for (CallInst* call : ir::instructions_of<CallInst>(body))
        if (isa<ir::HookCall>(call) && !isa<ir::StepHook>(call)) call->setIsNoInline();
}

void define_entry(Module& module, const DeviceCode& code, std::size_t kernel, bool in_detail) {
    constexpr Align alignment = Align::Constant<16>();
    const KernelSignature& signature = code.module.kernels[kernel];
    Function& body = *module.getFunction(code.plan->kernels[kernel].body);
    choose_inlining(body);

    IRBuilder<> builder(module.getContext());
    Function* entry = Function::Create(FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false),
                                       GlobalValue::ExternalLinkage, gpu_symbols::entry(kernel, in_detail), module);
    entry->addFnAttrs(AttrBuilder(module.getContext(), body.getAttributes().getFnAttrs()));
    entry->removeFnAttr(Attribute::AlwaysInline);
    entry->removeFnAttr(Attribute::NoInline);
    Type* arguments = ArrayType::get(builder.getInt8Ty(), std::max(signature.argument_bytes, 1U));
    entry->addParamAttrs(0, AttrBuilder(module.getContext()).addByValAttr(arguments).addAlignmentAttr(alignment));
    annotate(*entry, "kernel", 1);
    // 64 registers let any block launch. A short kernel only waits for memory, so all 2,048 threads of an SM must fit.
    using recording::Entry;
    const Entry kind = in_detail                                    ? Entry::Detailed
                       : is_short(body, code.plan->kernels[kernel]) ? Entry::Short
                                                                    : Entry::Plain;
    annotate(*entry, "maxnreg", kind == Entry::Short ? 32 : 64);

    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", entry));
    AllocaInst* thread = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), recording::context_bytes));
    thread->setAlignment(alignment);
    AllocaInst* kept_faults = builder.CreateAlloca(
        ArrayType::get(builder.getInt8Ty(), recording::most_short_accesses * sizeof(recording::Fault)));
    kept_faults->setAlignment(alignment);
    ir::call_named(builder, "__gl_begin", builder.getVoidTy(),
                   {thread, builder.getInt32(static_cast<std::uint32_t>(kind)), kept_faults});
    builder.CreateCall(&body, {thread, entry->getArg(0)});
    ir::call_named(builder, "__gl_end", builder.getVoidTy(),
                   {thread, builder.getInt32(threads_may_wait(body, code.plan->kernels[kernel]) ? 0 : 1)});
    builder.CreateRetVoid();
}

bool prints(const Module& module) {
    return any_of(module, [](const Function& function) {
        return !function.use_empty() && ir::operation_named(function.getName()).kind == ir::OperationKind::Print;
    });
}

} // namespace

ir::OwnedModule lower_untouched(GpuCode& code) {
    ir::OwnedModule owned(code.source.plan->plain_bitcode, "gpu-untouched");
    Module& module = *owned.module;
    StripDebugInfo(module);
    ir::run_named_pass(owned, "export_variables", [&] {
        if (overflows_constant_memory(module)) move_constants_to_global_memory(module);
        export_variables(module, code.source.module);
    });
    for (Function& function : module) function.removeFnAttr(Attribute::NoInline);
    for (std::size_t kernel = 0; kernel < code.source.module.kernels.size(); ++kernel) {
        Function* function = module.getFunction(code.source.module.kernels[kernel].symbol);
        function->setName(gpu_symbols::entry(kernel, false));
        function->setLinkage(GlobalValue::ExternalLinkage);
        function->setComdat(nullptr);
    }
    code.prints = prints(module);
    return owned;
}

ir::OwnedModule lower_recording(GpuCode& code) {
    ir::OwnedModule owned(code.source.plan->bitcode, "gpu");
    Module& module = *owned.module;
    code.records = true;
    ir::erase_calls(module, hooks::probe);
    code.prints = prints(module);
    const Function* resolve = module.getFunction(hooks::resolve);
    code.resolves = resolve != nullptr && !resolve->use_empty();
    code.leeway = find_leeway(module, *code.source.plan);
    // First, since it replaces the globals that the next pass renames and lists.
    ir::run_named_pass(owned, "move_constants", [&] { move_constants_to_global_memory(module); });
    ir::run_named_pass(owned, "export_variables", [&] {
        export_variables(module, code.source.module);
        if (code.resolves) export_literals(module, *code.source.plan);
    });
    ir::run_named_pass(owned, "replace_calls", [&] {
        for (Function& function : module) replace_calls(function, code);
    });
    // Last, since a kernel's finished body decides which kind of entry it gets.
    ir::run_named_pass(owned, "define_entries", [&] {
        define_planned_facts(module, code.source);
        for (std::size_t kernel = 0; kernel < code.source.module.kernels.size(); ++kernel) {
            for (const bool in_detail : {false, true}) define_entry(module, code.source, kernel, in_detail);
        }
    });
    return owned;
}

} // namespace gridlens::gpu
