// Describes each kernel, and turns it into a device function that loads its arguments from one packed block.
#include "sim/compile/instrument/debug_types.h"
#include "sim/compile/instrument/passes.h"
#include "sim/compile/ir_tools.h"

namespace gridlens::ir {
using namespace llvm;

namespace {

struct Entry {
    Function* function;
    std::uint32_t max_threads = 1024;
};

std::vector<Entry> take_entries(Module& module) {
    NamedMDNode* annotations = module.getNamedMetadata("nvvm.annotations");
    if (annotations == nullptr) return {};
    std::vector<Entry> entries;
    for (const MDNode* node : annotations->operands()) {
        auto* function = mdconst::dyn_extract_or_null<Function>(node->getOperand(0));
        if (function == nullptr || function->isDeclaration() || node->getNumOperands() < 3) continue;
        const StringRef key = cast<MDString>(node->getOperand(1))->getString();
        if (key != "kernel" && key != "maxntidx") continue;
        auto entry = find_if(entries, [&](const Entry& known) { return known.function == function; });
        if (entry == entries.end()) entry = entries.insert(entry, {function});
        if (key == "maxntidx") entry->max_threads = mdconst::extract<ConstantInt>(node->getOperand(2))->getZExtValue();
    }
    annotations->eraseFromParent();
    return entries;
}

const DILocalVariable* source_of(llvm::Argument& argument) {
    if (const DILocalVariable* variable = variable_at(argument)) return variable;
    for (User* user : argument.users()) {
        // A bool is widened before it is stored.
        if (isa<ZExtInst>(user) && user->hasOneUser()) user = user->user_back();
        if (auto* store = dyn_cast<StoreInst>(user)) return variable_at(*store->getPointerOperand());
    }
    return nullptr;
}

Parameter describe(Preparation& preparation, llvm::Argument& argument, std::uint64_t offset, KernelPlan& plan) {
    const DILocalVariable* source = source_of(argument);
    Parameter parameter{.name = "argument" + std::to_string(argument.getArgNo() + 1)};
    if (source == nullptr) {
        parameter.type = type_of(scalar_of(*argument.getType()));
        return parameter;
    }
    if (!source->getName().empty()) parameter.name = source->getName();
    parameter.type = shape_of(source->getType()).element;
    for (const PointerMember& pointer : pointers_in(source->getType())) {
        if (pointer.path.empty()) {
            parameter.is_pointer = true;
            parameter.type = pointer.target.element;
        }
        plan.origins.push_back({static_cast<std::uint32_t>(preparation.plan.origins.size())});
        preparation.plan.origins.push_back({.kind = OriginKind::Parameter,
                                            .name = parameter.name + pointer.path,
                                            .type = pointer.target.element,
                                            .offset = offset + pointer.offset,
                                            .inner_sides = pointer.target.sides});
    }
    return parameter;
}

Kernel describe(const Preparation& preparation, Function& function) {
    Kernel kernel{.name = function.getName().str()};
    if (const DISubprogram* source = function.getSubprogram()) {
        kernel.name = source->getName();
        kernel.where = preparation.user_location(source->getFile(), source->getLine(), 1).value_or(Location{});
    }
    kernel.last_line = kernel.where.line;
    for (const Instruction& instruction : instructions(function)) {
        kernel.last_line = std::max(kernel.last_line, preparation.location_of(instruction).line);
    }
    return kernel;
}

void wrap(Preparation& preparation, const Entry& entry) {
    Function& original = *entry.function;
    const DataLayout& layout = preparation.module.getDataLayout();
    Kernel kernel = describe(preparation, original);
    KernelSignature signature{.symbol = original.getName().str(), .max_threads = entry.max_threads};
    KernelPlan plan{.body = "__gl_kernel_" + std::to_string(preparation.kernels.size())};

    IRBuilder<> builder(original.getContext());
    Function* body = Function::Create(FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false),
                                      GlobalValue::ExternalLinkage, plan.body, preparation.module);
    body->addFnAttrs(AttrBuilder(original.getContext(), original.getAttributes().getFnAttrs()));
    body->splice(body->end(), &original);
    body->setSubprogram(original.getSubprogram());
    original.setSubprogram(nullptr);
    builder.SetInsertPoint(&*body->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation({});

    std::uint64_t offset = 0;
    for (llvm::Argument& argument : original.args()) {
        Type* type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
        const Align alignment = std::max(layout.getABITypeAlign(type), argument.getParamAlign().valueOrOne());
        const std::uint64_t size = layout.getTypeAllocSize(type);
        offset = alignTo(offset, alignment);
        signature.parameters.push_back({offset, offset + size});
        kernel.parameters.push_back(describe(preparation, argument, offset, plan));

        Value* place = builder.CreateConstGEP1_64(builder.getInt8Ty(), body->getArg(0), offset);
        if (argument.hasByValAttr()) {
            AllocaInst* copy = builder.CreateAlloca(type);
            copy->setAlignment(alignment);
            builder.CreateMemCpy(copy, alignment, place, std::min(alignment, Align(16)), size);
            argument.replaceAllUsesWith(copy);
        } else {
            argument.replaceAllUsesWith(builder.CreateLoad(type, place));
        }
        offset += size;
    }
    signature.argument_bytes = static_cast<std::uint32_t>(offset);
    original.replaceAllUsesWith(Constant::getNullValue(original.getType()));
    original.eraseFromParent();

    preparation.kernels.push_back(body);
    preparation.program().kernels.push_back(std::move(kernel));
    preparation.interface.kernels.push_back(std::move(signature));
    preparation.plan.kernels.push_back(std::move(plan));
}

} // namespace

void wrap_kernels(Preparation& preparation) {
    for (const Entry& entry : take_entries(preparation.module)) wrap(preparation, entry);
}

} // namespace gridlens::ir
