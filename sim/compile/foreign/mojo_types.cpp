#include "sim/compile/foreign/mojo_types.h"

#include "sim/compile/instrument/debug_types.h"

#include <llvm/BinaryFormat/Dwarf.h>

namespace gridlens::ir {
using namespace llvm;

namespace {

/// Takes the next `[...]` off a type's name. Empty unless all of its items are constants.
std::vector<std::uint64_t> take_constants(StringRef& name) {
    StringRef list;
    std::tie(list, name) = name.split('[').second.split(']');
    SmallVector<StringRef> items;
    list.split(items, ">, @");
    std::vector<std::uint64_t> constants;
    for (const StringRef item : items) {
        StringRef number = item.split("{:scalar<index> ").second;
        if (!item.contains("ComptimeInt") || number.consumeInteger(10, constants.emplace_back())) return {};
    }
    return constants;
}

} // namespace

std::string mojo_name(Scalar scalar) {
    constexpr std::array names{"struct", "Bool",  "Int8",   "UInt8",   "Int16",   "UInt16",  "Int32",
                               "UInt32", "Int64", "UInt64", "Float16", "Float32", "Float64", "Pointer"};
    return names.at(static_cast<std::size_t>(scalar));
}

ValueType plain_type(const DIType* type) {
    ValueType plain = shape_of(type).element;
    const auto* vector = dyn_cast_or_null<DICompositeType>(type);
    if (vector != nullptr && vector->isVector() && vector->getSizeInBits() != 8 * plain.size) {
        const Field lane = plain.fields.front();
        for (plain.fields.clear(); 8 * plain.size * plain.fields.size() < vector->getSizeInBits();) {
            const auto number = static_cast<std::uint32_t>(plain.fields.size());
            plain.fields.push_back({std::to_string(number), number * plain.size, lane.scalar});
        }
        return {"SIMD", static_cast<std::uint32_t>(vector->getSizeInBits() / 8), plain.fields};
    }
    plain.name = mojo_name(plain.scalar());
    if (plain.fields.size() == 1) plain.fields.front().name.clear();
    return plain;
}

const DIType* pointee_at_start(const DIType* type) {
    if (type == nullptr) return nullptr;
    if (type->getTag() == dwarf::DW_TAG_pointer_type) return cast<DIDerivedType>(type)->getBaseType();
    if (type->getTag() != dwarf::DW_TAG_structure_type) return nullptr;
    for (const DINode* node : cast<DICompositeType>(type)->getElements()) {
        const auto* member = dyn_cast<DIDerivedType>(node);
        if (member != nullptr && member->getSizeInBits() != 0) return pointee_at_start(member->getBaseType());
    }
    return nullptr;
}

std::vector<std::uint64_t> tensor_sides(const DIType* type) {
    StringRef layout = type == nullptr ? "" : type->getName().split("tile_layout::Layout\"<").second;
    std::vector<std::uint64_t> sides = take_constants(layout);
    const std::vector<std::uint64_t> strides = take_constants(layout);
    if (strides.size() != sides.size()) return {};
    for (std::uint64_t side = sides.size(), inside = 1; side-- > 0; inside *= sides[side]) {
        if (strides[side] != inside) return {};
    }
    return sides;
}

} // namespace gridlens::ir
