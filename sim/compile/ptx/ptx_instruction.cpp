#include "sim/compile/ptx/ptx_instruction.h"

#include "sim/compile/ir_tools.h"

#include <bit>

namespace gridlens::ir {
using namespace llvm;

unsigned bit_width(Type* type) {
    return type->isPointerTy() ? 64 : type->getScalarSizeInBits();
}

Value* reinterpreted(IRBuilder<>& builder, Value* value, Type* type, bool is_signed) {
    if (value->getType() == type) return value;
    value = builder.CreateBitOrPointerCast(value, builder.getIntNTy(bit_width(value->getType())));
    value = builder.CreateIntCast(value, builder.getIntNTy(bit_width(type)), is_signed);
    return builder.CreateBitOrPointerCast(value, type);
}

PtxInstruction::PtxInstruction(const PtxStatement& statement, PtxRegisters& registers, IRBuilder<>& its_builder)
    : builder(its_builder), statement_(statement), registers_(registers), is_operand_used_(statement.operands.size()) {
    SmallVector<StringRef> parts;
    StringRef(statement.name).split(parts, '.');
    opcode = parts.front();
    modifiers_.assign(parts.begin() + 1, parts.end());
}

void PtxInstruction::require(bool condition) const {
    if (!condition) throw UnknownPtx{statement_.name};
}

void PtxInstruction::require_all_used() const {
    require(modifiers_.empty() && !is_contained(is_operand_used_, false));
}

bool PtxInstruction::take(std::string_view modifier) {
    const auto found = find(modifiers_, modifier);
    if (found == modifiers_.end()) return false;
    modifiers_.erase(found);
    return true;
}

std::string_view PtxInstruction::take_any(std::initializer_list<std::string_view> choices) {
    for (const std::string_view choice : choices)
        if (take(choice)) return choice;
    return {};
}

void PtxInstruction::ignore(std::string_view prefix) {
    std::erase_if(modifiers_, [&](std::string_view modifier) { return modifier.starts_with(prefix); });
}

PtxType PtxInstruction::take_type() {
    if (take("pred")) return ptx_predicate;
    const auto found = find_if(modifiers_, [](std::string_view name) {
        return name.find_first_of("busf") == 0 && name != "f8" && is_contained({"8", "16", "32", "64"}, name.substr(1));
    });
    require(found != modifiers_.end());
    const PtxType type{found->front(), static_cast<unsigned>(std::stoi(std::string(found->substr(1))))};
    modifiers_.erase(found);
    return type;
}

const PtxOperand& PtxInstruction::operand(std::size_t index) {
    require(index < operand_count());
    is_operand_used_[index] = true;
    return statement_.operands[index];
}

Type* PtxInstruction::llvm_type(PtxType type) const {
    if (!type.is_float()) return builder.getIntNTy(type.bits);
    return type.bits == 16 ? builder.getHalfTy() : type.bits == 32 ? builder.getFloatTy() : builder.getDoubleTy();
}

Value** PtxInstruction::find_register(std::string_view name) const {
    for (auto& scope : reverse(registers_))
        if (const auto found = scope.find(name); found != scope.end()) return &found->second;
    return nullptr;
}

Value* PtxInstruction::read_special_register(const std::string& name) {
    if (name == "WARP_SZ") return builder.getInt32(32);
    const auto [stem, axis] = StringRef(name).split('.');
    const bool is_wide = name == "%clock64" || name == "%globaltimer";
    const bool is_geometry =
        is_contained({"%tid", "%ntid", "%ctaid", "%nctaid"}, stem) && is_contained({"x", "y", "z"}, axis);
    if (!is_wide && !is_geometry &&
        !is_contained({"%laneid", "%warpid", "%smid", "%clock", "%lanemask_eq", "%lanemask_lt", "%lanemask_le",
                       "%lanemask_gt", "%lanemask_ge"},
                      name)) {
        require(name.starts_with('%'));
        throw UnknownPtx{name};
    }
    std::string intrinsic = "llvm.nvvm.read.ptx.sreg." + name.substr(1);
    std::replace(intrinsic.begin(), intrinsic.end(), '_', '.');
    return call_named(builder, intrinsic, builder.getIntNTy(is_wide ? 64 : 32), {});
}

Value* PtxInstruction::read_as_it_is(const PtxOperand& source) {
    if (source.kind == PtxOperand::Kind::Integer) return builder.getInt64(source.bits);
    require(source.kind == PtxOperand::Kind::Name);
    Value** held = find_register(source.name);
    Value* value = held != nullptr ? *held : read_special_register(source.name);
    require(!source.is_negated || value->getType()->isIntegerTy(1));
    return source.is_negated ? builder.CreateNot(value) : value;
}

Value* PtxInstruction::read(const PtxOperand& source, PtxType type) {
    using Kind = PtxOperand::Kind;
    Value* value = nullptr;
    if (source.kind == Kind::Single || source.kind == Kind::Double) {
        const APFloat number = source.kind == Kind::Single ? APFloat(APFloat::IEEEsingle(), APInt(32, source.bits))
                                                           : APFloat(std::bit_cast<double>(source.bits));
        value = ConstantFP::get(builder.getContext(), number);
        if (type.is_float()) value = builder.CreateFPCast(value, llvm_type(type));
    } else {
        require(source.kind != Kind::Integer || !type.is_float());
        value = read_as_it_is(source);
    }
    // An "n" operand is 32 bits wide here, and an immediate of any width to PTX.
    require(bit_width(value->getType()) >= type.bits || (type.is_integer() && isa<ConstantInt>(value)));
    return reinterpreted(builder, value, llvm_type(type), true);
}

void PtxInstruction::write(const PtxOperand& target, Value* value, bool is_signed) {
    require(target.kind == PtxOperand::Kind::Name && !target.is_negated);
    if (target.name == "_") return;
    Value** held = find_register(target.name);
    require(held != nullptr);
    const unsigned width = bit_width((*held)->getType()), given = bit_width(value->getType());
    require(given <= width && (given == 1) == (width == 1));
    *held = given == width ? value : reinterpreted(builder, value, builder.getIntNTy(width), is_signed);
}

} // namespace gridlens::ir
