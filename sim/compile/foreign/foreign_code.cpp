#include "sim/compile/foreign/foreign_code.h"

#include "sim/compile/foreign/debug_writer.h"
#include "sim/compile/foreign/dialects.h"
#include "sim/compile/foreign/source_form.h"
#include "sim/compile/ir_tools.h"
#include "sim/compile/named_passes.h"
#include "sim/compile/split_structs.h"
#include "sim/text/words.h"

#include <llvm/AsmParser/LLParser.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include <numeric>

namespace gridlens::ir {
using namespace llvm;

namespace {

[[noreturn]] void unreadable(const std::string& cause) {
    throw std::runtime_error(tr("gridlens cannot read the code that the compiler made of this kernel: {}. Use the "
                                "version of the language that `gridlens doctor` names.",
                                cause));
}

/// Every pointer has 64 bits, as in Clang's modules.
std::string empty_device_module() {
    LLVMContext context;
    Module module("foreign", context);
    module.setTargetTriple("nvptx64-nvidia-cuda");
    module.setDataLayout("e-i64:64-i128:128-v16:16-v32:32-n16:32:64");
    return to_bitcode(module);
}

void link_text(Module& into, const std::string& text) {
    const std::string readable = readable_ir(text);
    SourceMgr sources;
    sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(readable), SMLoc());
    SMDiagnostic error;
    auto module = std::make_unique<Module>("", into.getContext());
    // The usual way to parse ends the process if the module is not valid.
    if (LLParser(readable, sources, error, module.get(), nullptr, into.getContext()).Run(false))
        unreadable(error.getMessage().str());
    std::string complaint;
    if (raw_string_ostream stream(complaint); verifyModule(*module, &stream))
        unreadable(complaint.substr(0, complaint.find('\n')));
    module->setTargetTriple(into.getTargetTriple());
    module->setDataLayout(into.getDataLayout());
    if (NamedMDNode* version = module->getNamedMetadata("nvvmir.version")) version->eraseFromParent();
    // Two modules may each hold a copy of one library function.
    for (Function& function : *module) {
        if (!function.isDeclaration() && function.hasExternalLinkage()) function.setLinkage(Function::WeakODRLinkage);
    }
    if (Linker::linkModules(into, std::move(module))) unreadable(tr("its modules do not link"));
}

void inline_everything(Module& module) {
    for (Function& function : module) {
        if (function.isDeclaration()) continue;
        // These say which GPU it is for, and what may be optimised. We decide both.
        function.setAttributes(function.getAttributes().removeFnAttributes(module.getContext()));
        function.addFnAttr(Attribute::Convergent);
        function.addFnAttr(Attribute::AlwaysInline);
        for (CallInst* call : instructions_of<CallInst>(function)) call->removeFnAttr(Attribute::NoInline);
    }
    run_passes(module, "always-inline", nullptr);
    for (Function& function : module) function.removeFnAttr(Attribute::AlwaysInline);
}

void list_as_kernel(Function& function) {
    LLVMContext& context = function.getContext();
    function.getParent()
        ->getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(MDNode::get(context, {ValueAsMetadata::get(&function), MDString::get(context, "kernel"),
                                           ValueAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), 1))}));
}

void add_empty_kernel(Module& module, std::size_t number) {
    IRBuilder<> builder(module.getContext());
    Function* function = Function::Create(FunctionType::get(builder.getVoidTy(), false), Function::ExternalLinkage,
                                          "__gl_earlier_" + std::to_string(number), module);
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
    builder.CreateRetVoid();
    list_as_kernel(*function);
}

/// The arguments of the IR's function that make one parameter. An array's address comes first.
struct ArgumentGroup {
    std::vector<llvm::Argument*> members;
    StructType* type = nullptr;

    ArgumentGroup(const ForeignParameter& parameter, llvm::Argument* first) : members(parameter.arguments) {
        std::iota(members.begin(), members.end(), first);
        if (parameter.pointer) std::swap(members.at(0), members.at(*parameter.pointer));
        SmallVector<Type*> types;
        for (const llvm::Argument* member : members)
            types.push_back(member->hasByValAttr() ? member->getParamByValType() : member->getType());
        type = StructType::get(first->getContext(), types);
    }
};

/// Replaces the kernel by one with the source's parameters, each a struct that is passed by value.
std::vector<ArgumentPlace> regroup(Module& module, const ForeignKernel& kernel, DebugWriter& writer) {
    Function* original = module.getFunction(kernel.symbol);
    if (original == nullptr || original->getSubprogram() == nullptr) unreadable(tr("a kernel has no code or no lines"));
    std::vector<ArgumentGroup> groups;
    std::size_t taken = 0;
    for (const ForeignParameter& parameter : kernel.parameters) {
        if (taken + parameter.arguments > original->arg_size()) break;
        groups.emplace_back(parameter, original->arg_begin() + taken);
        taken += parameter.arguments;
    }
    if (groups.size() != kernel.parameters.size() || taken != original->arg_size())
        unreadable(tr("a kernel's arguments are not those of its source"));

    IRBuilder<> builder(module.getContext());
    const std::vector<Type*> pointers(groups.size(), builder.getPtrTy());
    Function* regrouped = Function::Create(FunctionType::get(builder.getVoidTy(), pointers, false),
                                           Function::ExternalLinkage, "", module);
    regrouped->takeName(original);
    regrouped->addFnAttr(Attribute::Convergent);
    regrouped->splice(regrouped->end(), original);
    regrouped->setSubprogram(original->getSubprogram());
    original->setSubprogram(nullptr);
    builder.SetInsertPoint(&*regrouped->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation({});

    const DataLayout& layout = module.getDataLayout();
    std::vector<ArgumentPlace> places(taken);
    for (std::uint32_t index = 0; index < groups.size(); ++index) {
        const auto& [members, type] = groups[index];
        llvm::Argument* whole = regrouped->getArg(index);
        whole->addAttr(Attribute::getWithByValType(module.getContext(), type));
        writer.declare(*whole, layout.getTypeAllocSize(type), kernel.parameters[index], *builder.GetInsertPoint());
        for (unsigned part = 0; part < members.size(); ++part) {
            llvm::Argument& member = *members[part];
            const std::uint64_t offset = layout.getStructLayout(type)->getElementOffset(part);
            places[member.getArgNo()] = {index, {offset, offset + layout.getTypeAllocSize(type->getElementType(part))}};
            Value* place = builder.CreateStructGEP(type, whole, part);
            member.replaceAllUsesWith(member.hasByValAttr() ? place : builder.CreateLoad(member.getType(), place));
        }
    }
    original->eraseFromParent();
    list_as_kernel(*regrouped);
    return places;
}

const ForeignVariable* described_as(const ForeignDescription& description, const Value& value) {
    const auto found = description.variables.find(std::string_view(value.getName().split('.').first));
    return found == description.variables.end() ? nullptr : &found->second;
}

/// A language may load and store values that have no bytes, which are no accesses.
void drop_empty_accesses(Function& function) {
    for (Instruction* access : instructions_of(function)) {
        if (!isa<LoadInst, StoreInst>(access) ||
            function.getDataLayout().getTypeStoreSize(getLoadStoreType(access)) != 0)
            continue;
        if (isa<LoadInst>(access)) access->replaceAllUsesWith(Constant::getNullValue(access->getType()));
        access->eraseFromParent();
    }
}

/// Folds the language's wrappers (array descriptors, status codes, tuples) into plain values and accesses. The user's
/// variables stay in memory, where the passes look for them, and no branch that depends on a thread is touched.
void unwrap(Module& module, const ForeignDescription& description) {
    constexpr const char* keep = "__gl_keep";
    constexpr int rounds = 4; // Each can uncover one more pointer that was stored in a struct.
    for (Function& function : module) {
        drop_empty_accesses(function);
        for (AllocaInst* local : instructions_of<AllocaInst>(function)) {
            if (described_as(description, *local) == nullptr) continue;
            IRBuilder<> builder(local->getNextNode());
            call_named(builder, keep, builder.getVoidTy(), {local});
        }
    }
    for (int round = 0; round < rounds; ++round) {
        run_passes(module, "function(sroa<preserve-cfg>,instsimplify)", nullptr);
        for (Function& function : module) {
            if (function.isDeclaration()) continue;
            drop_empty_accesses(function);
            for (BasicBlock& block : function) ConstantFoldTerminator(&block, true);
            EliminateUnreachableBlocks(function);
            for (BasicBlock& block : make_early_inc_range(function)) MergeBlockIntoPredecessor(&block);
        }
    }
    erase_calls(module, keep);
}

void declare_variables(Module& module, const ForeignDescription& description, const Translation& translation,
                       DebugWriter& writer) {
    const auto users_line = [&](const Value& value) -> const DILocation* {
        for (const User* user : value.users()) {
            const DILocation* frame = cast<Instruction>(user)->getDebugLoc();
            while (frame != nullptr && !translation.file_numbers.contains(std::string_view(frame->getFilename())))
                frame = frame->getInlinedAt();
            if (frame != nullptr) return frame;
        }
        return nullptr;
    };
    for (Function& function : module) {
        for (AllocaInst* local : instructions_of<AllocaInst>(function)) {
            const ForeignVariable* variable = described_as(description, *local);
            const DILocation* where = variable != nullptr ? users_line(*local) : nullptr;
            if (where != nullptr) writer.declare(*local, *variable, *where);
        }
    }
    for (GlobalVariable& global : module.globals()) {
        if (const ForeignVariable* variable = described_as(description, global))
            writer.declare(global, *variable, *module.getFunction(description.kernels.at(0).symbol)->getSubprogram());
    }
}

void keep_only_kernels(Module& module, const ForeignDescription& description) {
    for (GlobalObject& object : module.global_objects()) {
        const bool is_kernel =
            any_of(description.kernels, [&](const auto& one) { return one.symbol == object.getName(); });
        if (!object.isDeclaration() && !is_kernel) object.setLinkage(GlobalValue::InternalLinkage);
    }
    if (NamedMDNode* annotations = module.getNamedMetadata("nvvm.annotations")) annotations->eraseFromParent();
    if (GlobalVariable* used = module.getNamedGlobal("llvm.used")) used->eraseFromParent();
    run_passes(module, "globaldce", nullptr);
    for (Function& function : module) {
        for (Instruction& instruction : instructions(function)) instruction.dropDbgRecords();
    }
}

} // namespace

ForeignCode::ForeignCode(std::span<const std::string> modules) : owned_(empty_device_module(), "foreign") {
    // Left to itself, LLVM prints a linker's error and ends the process.
    owned_.context->setDiagnosticHandlerCallBack([](const DiagnosticInfo*, void*) {});
    for (const std::string& text : modules) link_text(module(), text);
    link_text(module(), exact_maths());
    dump_ir(owned_, "input");
    inline_everything(module());
}

void ForeignCode::translate(const ForeignDescription& description, std::size_t earlier_kernels,
                            Translation& translation) {
    DebugWriter writer(module());
    run_named_pass(owned_, "unwrap", [&] {
        keep_only_kernels(module(), description);
        replace_foreign_intrinsics(module());
        unwrap(module(), description);
        replace_foreign_intrinsics(module());
        run_passes(module(), "function(instsimplify),globaldce", nullptr);
    });
    run_named_pass(owned_, "describe", [&] {
        for (std::size_t number = 0; number < earlier_kernels; ++number) add_empty_kernel(module(), number);
        for (const ForeignKernel& kernel : description.kernels) places_.push_back(regroup(module(), kernel, writer));
        declare_variables(module(), description, translation, writer);
    });
    run_named_pass(owned_, "restore_source_form", [&] {
        for (Function& function : module()) {
            split_structs(function);
            load_parameter_fields(function);
            restore_short_circuits(function);
        }
    });
    translation.comparisons = description.comparisons;
    translation.assignments = description.assignments;
    translation.device_bitcode = to_bitcode(module());
}

void state_shapes(const ForeignDescription& description, const ForeignCode& foreign, DeviceCode& code) {
    auto plan = std::make_shared<DevicePlan>(*code.plan);
    const std::size_t earlier_kernels = plan->kernels.size() - description.kernels.size();
    for (std::size_t number = 0; number < description.kernels.size(); ++number) {
        const std::vector<Range>& starts = code.module.kernels[earlier_kernels + number].parameters;
        std::span<const ArgumentPlace> places = foreign.argument_places()[number];
        for (const ForeignParameter& parameter : description.kernels[number].parameters) {
            for (const OriginUse& use : plan->kernels[earlier_kernels + number].origins) {
                Origin& origin = plan->origins[use.origin];
                if (origin.kind != OriginKind::Parameter || origin.name != parameter.name) continue;
                for (std::size_t side = 1; side < parameter.fixed_sides.size(); ++side)
                    origin.inner_sides.push_back(
                        LaunchValue::constant(static_cast<std::int64_t>(parameter.fixed_sides[side])));
                for (const std::uint32_t side : parameter.inner_sides) {
                    const auto offset = starts[places[side].parameter].begin + places[side].bytes.begin;
                    origin.inner_sides.push_back(
                        {{{LaunchValue::Operation::Int64, static_cast<std::int64_t>(offset)}}});
                }
            }
            places = places.subspan(parameter.arguments);
        }
    }
    code.plan = std::move(plan);
}

} // namespace gridlens::ir
