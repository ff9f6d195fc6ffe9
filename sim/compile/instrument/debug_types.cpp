#include "sim/compile/instrument/debug_types.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>

#include <bit>

namespace gridlens::ir {
using namespace llvm;

namespace {

constexpr std::size_t most_fields = 32;

/// Looks through typedefs, qualifiers and enums.
const DIType* underlying(const DIType* type) {
    while (type != nullptr) {
        switch (type->getTag()) {
        case dwarf::DW_TAG_typedef:
        case dwarf::DW_TAG_const_type:
        case dwarf::DW_TAG_volatile_type:
        case dwarf::DW_TAG_restrict_type:
        case dwarf::DW_TAG_atomic_type:
            type = cast<DIDerivedType>(type)->getBaseType();
            break;
        case dwarf::DW_TAG_enumeration_type:
            if (cast<DICompositeType>(type)->getBaseType() == nullptr) return type;
            type = cast<DICompositeType>(type)->getBaseType();
            break;
        default:
            return type;
        }
    }
    return nullptr;
}

bool is_pointer(const DIType& type) {
    return type.getTag() == dwarf::DW_TAG_pointer_type || type.getTag() == dwarf::DW_TAG_reference_type;
}

std::uint64_t bytes_of(const DIType* type) {
    type = underlying(type);
    if (type != nullptr && is_pointer(*type)) return 8;
    return type == nullptr ? 1 : std::max<std::uint64_t>(1, type->getSizeInBits() / 8);
}

Scalar integer_of(std::uint64_t bytes, bool is_signed) {
    if (bytes > 8 || !std::has_single_bit(bytes)) return Scalar::Opaque;
    return static_cast<Scalar>(static_cast<int>(Scalar::I8) + 2 * std::countr_zero(bytes) + (is_signed ? 0 : 1));
}

Scalar float_of(std::uint64_t bytes) {
    if (bytes == 2) return Scalar::F16;
    return bytes == 4 ? Scalar::F32 : Scalar::F64;
}

Scalar scalar_of_source(const DIType& type) {
    if (is_pointer(type)) return Scalar::Pointer;
    if (type.getName() == "__half") return Scalar::F16;
    if (type.getTag() == dwarf::DW_TAG_enumeration_type) return integer_of(bytes_of(&type), true);
    const auto* basic = dyn_cast<DIBasicType>(&type);
    if (basic == nullptr) return Scalar::Opaque;
    if (basic->getEncoding() == dwarf::DW_ATE_boolean) return Scalar::Bool;
    if (basic->getEncoding() == dwarf::DW_ATE_float) return float_of(bytes_of(basic));
    return integer_of(bytes_of(basic), basic->getSignedness() == DIBasicType::Signedness::Signed);
}

/// Visits the scalars inside a type, until `visit` returns false.
bool for_each_scalar(const DIType* type, const std::string& path, std::uint64_t offset,
                     function_ref<bool(const DIType&, const std::string&, std::uint64_t)> visit) {
    type = underlying(type);
    if (type == nullptr) return true;
    const auto* composite = dyn_cast<DICompositeType>(type);
    if (composite == nullptr || scalar_of_source(*type) != Scalar::Opaque) return visit(*type, path, offset);
    if (composite->getTag() == dwarf::DW_TAG_array_type) {
        const std::uint64_t stride = bytes_of(composite->getBaseType());
        const std::uint64_t count = std::min<std::uint64_t>(composite->getSizeInBits() / 8 / stride, most_fields);
        for (std::uint64_t index = 0; index < count; ++index) {
            const std::string element = path + "[" + std::to_string(index) + "]";
            if (!for_each_scalar(composite->getBaseType(), element, offset + index * stride, visit)) return false;
        }
        return true;
    }
    for (const DINode* node : composite->getElements()) {
        const auto* member = dyn_cast<DIDerivedType>(node);
        if (member == nullptr || member->isStaticMember() || member->isBitField() || member->isArtificial()) continue;
        if (member->getTag() != dwarf::DW_TAG_member && member->getTag() != dwarf::DW_TAG_inheritance) continue;
        const std::string inner = member->getName().empty() ? path : path + "." + member->getName().str();
        if (!for_each_scalar(member->getBaseType(), inner, offset + member->getOffsetInBits() / 8, visit)) return false;
    }
    return true;
}

std::string name_of(const DIType* type) {
    for (; type != nullptr; type = cast<DIDerivedType>(type)->getBaseType()) {
        if (!type->getName().empty()) return type->getName().str();
        if (!isa<DIDerivedType>(type)) return "struct";
        if (is_pointer(*type)) return name_of(cast<DIDerivedType>(type)->getBaseType()) + "*";
    }
    return "void";
}

} // namespace

ArrayShape shape_of(const DIType* type) {
    ArrayShape shape;
    while (underlying(type) != nullptr && underlying(type)->getTag() == dwarf::DW_TAG_array_type) {
        const auto* array = cast<DICompositeType>(underlying(type));
        for (const DINode* node : array->getElements()) {
            const auto* count = dyn_cast_if_present<ConstantInt*>(cast<DISubrange>(node)->getCount());
            shape.sides.push_back(
                LaunchValue::constant(count != nullptr && !count->isNegative() ? count->getSExtValue() : 0));
        }
        type = array->getBaseType();
    }
    ValueType& element = shape.element;
    element.name = name_of(type);
    element.size = static_cast<std::uint32_t>(bytes_of(type));
    for_each_scalar(type, "", 0, [&](const DIType& leaf, const std::string& path, std::uint64_t offset) {
        element.fields.push_back(
            {path.empty() ? "" : path.substr(1), static_cast<std::uint32_t>(offset), scalar_of_source(leaf)});
        return element.fields.size() < most_fields;
    });
    if (element.fields.empty()) element.fields.push_back({"", 0, Scalar::U8});
    return shape;
}

std::vector<PointerMember> pointers_in(const DIType* type) {
    std::vector<PointerMember> pointers;
    for_each_scalar(type, "", 0, [&](const DIType& leaf, const std::string& path, std::uint64_t offset) {
        if (!is_pointer(leaf)) return true;
        const DIType* target = cast<DIDerivedType>(leaf).getBaseType();
        if (!isa_and_nonnull<DISubroutineType>(underlying(target)))
            pointers.push_back({path, offset, shape_of(target)});
        return true;
    });
    return pointers;
}

Scalar scalar_of(const Type& type, bool is_signed) {
    if (type.isPointerTy()) return Scalar::Pointer;
    if (type.isFloatingPointTy()) return float_of(type.getScalarSizeInBits() / 8);
    if (type.isIntegerTy(1)) return Scalar::Bool;
    return type.isIntegerTy() ? integer_of(type.getIntegerBitWidth() / 8, is_signed) : Scalar::Opaque;
}

const DILocalVariable* variable_at(Value& address) {
    if (const auto records = findDVRDeclares(&address); !records.empty()) return records.front()->getVariable();
    if (const auto calls = findDbgDeclares(&address); !calls.empty()) return calls.front()->getVariable();
    return nullptr;
}

} // namespace gridlens::ir
