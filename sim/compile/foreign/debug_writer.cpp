#include "sim/compile/foreign/debug_writer.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Module.h>

namespace gridlens::ir {
using namespace llvm;

DIType* DebugWriter::type_for(Scalar scalar, const std::string& name) {
    const bool is_signed = is_contained({Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64}, scalar);
    unsigned encoding = is_signed ? dwarf::DW_ATE_signed : dwarf::DW_ATE_unsigned;
    if (is_floating(scalar)) encoding = dwarf::DW_ATE_float;
    if (scalar == Scalar::Bool) encoding = dwarf::DW_ATE_boolean;
    return builder_.createBasicType(name, 8 * size_of(scalar), encoding);
}

DIType* DebugWriter::structure(const std::string& name, std::uint64_t bytes,
                               const std::vector<std::pair<Field, DIType*>>& members) {
    SmallVector<Metadata*> nodes;
    for (const auto& [field, type] : members) {
        nodes.push_back(builder_.createMemberType(nullptr, field.name, nullptr, 0, type->getSizeInBits(), 0,
                                                  8 * field.offset, DINode::FlagZero, type));
    }
    return builder_.createStructType(nullptr, name, nullptr, 0, 8 * bytes, 0, DINode::FlagZero, nullptr,
                                     builder_.getOrCreateArray(nodes));
}

DIType* DebugWriter::type_for(const ValueType& type) {
    if (type.scalar() != Scalar::Opaque && type.fields.front().name.empty()) return type_for(type.scalar(), type.name);
    std::vector<std::pair<Field, DIType*>> members;
    for (const Field& field : type.fields) {
        if (field.scalar != Scalar::Opaque)
            members.emplace_back(field, type_for(field.scalar, type_of(field.scalar).name));
    }
    return structure(type.name, type.size, members);
}

DIType* DebugWriter::type_for(const ForeignVariable& variable) {
    if (variable.sides.empty()) return type_for(variable.type);
    SmallVector<Metadata*> sides;
    std::uint64_t bytes = variable.type.size;
    for (const std::uint64_t side : variable.sides) {
        sides.push_back(builder_.getOrCreateSubrange(0, static_cast<std::int64_t>(side)));
        bytes *= side;
    }
    return builder_.createArrayType(8 * bytes, 0, type_for(variable.type), builder_.getOrCreateArray(sides));
}

void DebugWriter::declare(GlobalVariable& global, const ForeignVariable& variable, const DISubprogram& kernel) {
    global.eraseMetadata(LLVMContext::MD_dbg);
    global.addDebugInfo(builder_.createGlobalVariableExpression(kernel.getUnit(), variable.name, "", kernel.getFile(),
                                                                kernel.getLine(), type_for(variable), true));
}

void DebugWriter::declare(AllocaInst& local, const ForeignVariable& variable, const DILocation& where) {
    DILocalVariable* declared = builder_.createAutoVariable(where.getScope(), variable.name, where.getFile(),
                                                            where.getLine(), type_for(variable));
    builder_.insertDeclare(&local, declared, builder_.createExpression(), &where, local.getNextNode());
}

void DebugWriter::declare(Value& place, std::uint64_t bytes, const ForeignParameter& parameter, Instruction& before) {
    DIType* type = type_for(parameter.type);
    if (parameter.pointer) {
        // A member with no name is taken for the parameter itself.
        type = structure(parameter.type.name, bytes, {{Field{}, builder_.createPointerType(type, 64)}});
    } else if (parameter.type.size != bytes) {
        type = structure(parameter.type.name, bytes, {});
    }
    DISubprogram* kernel = before.getFunction()->getSubprogram();
    DILocalVariable* declared =
        builder_.createAutoVariable(kernel, parameter.name, kernel->getFile(), kernel->getLine(), type);
    builder_.insertDeclare(&place, declared, builder_.createExpression(),
                           DILocation::get(kernel->getContext(), kernel->getLine(), 0, kernel), &before);
}

} // namespace gridlens::ir
