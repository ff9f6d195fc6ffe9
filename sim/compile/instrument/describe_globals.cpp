// Gives every global an origin: a variable, a shared array, or read-only data such as a string.
#include "sim/compile/instrument/accesses.h"
#include "sim/compile/instrument/debug_types.h"
#include "sim/compile/instrument/passes.h"
#include "sim/compile/ir_tools.h"
#include "sim/text/words.h"

namespace gridlens::ir {
using namespace llvm;

namespace {

constexpr std::uint64_t shared_alignment = 128;

const DIGlobalVariable* source_of(const GlobalVariable& global) {
    SmallVector<DIGlobalVariableExpression*> expressions;
    global.getDebugInfo(expressions);
    return expressions.empty() || expressions[0]->getVariable()->getName().empty() ? nullptr
                                                                                   : expressions[0]->getVariable();
}

/// An `extern __shared__` array has no debug information, only its IR name and type.
void describe_from_ir(const GlobalVariable& global, Origin& origin) {
    Type* element = global.getValueType();
    while (element->isArrayTy()) element = element->getArrayElementType();
    const Scalar scalar = scalar_of(*element);
    origin.type = type_of(scalar == Scalar::Opaque ? Scalar::U8 : scalar);
    origin.name = global.isConstant() ? tr("a constant") : global.getName().str();
}

void add_variable(Preparation& preparation, GlobalVariable& global, Origin& origin, Location where) {
    origin.kind = OriginKind::Variable;
    origin.offset = preparation.interface.variables.size();
    preparation.interface.variables.push_back({origin.symbol, origin.name, where, origin.type, origin.size,
                                               global.getAddressSpace() == constant_space,
                                               is_contained(preparation.translation.managed_symbols, origin.symbol)});
    // The host may copy to it, and must find it even if no kernel uses it.
    global.setConstant(false);
    global.setLinkage(GlobalValue::ExternalLinkage);
}

} // namespace

void describe_globals(Preparation& preparation) {
    DevicePlan& plan = preparation.plan;
    for (GlobalVariable& global : preparation.module.globals()) {
        const bool is_shared = global.getAddressSpace() == shared_space;
        if (global.isDeclaration() && !is_shared) {
            // The C++ library's tables and the like, of which device code only takes the address.
            if (!global.getValueType()->isSized()) continue;
            global.setInitializer(Constant::getNullValue(global.getValueType()));
            global.setConstant(true);
        }
        if (!is_shared) global.setAlignment(std::max(global.getAlign().valueOrOne(), widest_access));
        global.setComdat(nullptr);
        if (!global.hasName()) global.setName("__gl_unnamed");
        Origin origin{.kind = OriginKind::ReadOnly, .symbol = global.getName().str()};
        origin.size = preparation.module.getDataLayout().getTypeAllocSize(global.getValueType());
        Location where;
        const DIGlobalVariable* source = source_of(global);
        if (source != nullptr) {
            const ArrayShape shape = shape_of(source->getType());
            origin.name = source->getName();
            origin.type = shape.element;
            origin.inner_sides = shape.inner_sides();
            where = preparation.user_location(source->getFile(), source->getLine(), 1).value_or(Location{});
        } else {
            describe_from_ir(global, origin);
        }

        origin.is_internal = origin.name.starts_with("__gridlens_") || origin.type.name.starts_with("texture<");
        if (origin.is_internal) global.addAttribute(internal_attribute);

        if (is_shared && global.isDeclaration()) {
            origin.kind = OriginKind::DynamicShared;
            origin.size = 0;
        } else if (is_shared) {
            origin.kind = OriginKind::Shared;
            origin.offset = plan.dynamic_shared_offset;
            plan.dynamic_shared_offset += alignTo(origin.size + 1, shared_alignment);
        } else if (!global.isConstant() || where.line != 0) {
            add_variable(preparation, global, origin, where);
        } else {
            global.setLinkage(GlobalValue::InternalLinkage);
        }
        preparation.origin_numbers[&global] = static_cast<std::uint32_t>(plan.origins.size());
        plan.origins.push_back(std::move(origin));
    }
    for (Origin& origin : plan.origins) {
        if (origin.kind == OriginKind::DynamicShared) origin.offset = plan.dynamic_shared_offset;
    }
}

} // namespace gridlens::ir
