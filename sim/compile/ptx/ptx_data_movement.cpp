// PTX's moves, loads, stores and atomics. They become ordinary accesses, which are then checked as any other.
#include "sim/compile/ir_tools.h"
#include "sim/compile/ptx/inline_ptx.h"
#include "sim/compile/ptx/ptx_instruction.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace gridlens::ir {
using namespace llvm;

namespace {

constexpr unsigned local_space = 5;

/// Addresses in global memory are generic ones.
unsigned take_space(PtxInstruction& ptx) {
    if (!ptx.take_any({"shared", "shared::cta"}).empty()) return shared_space;
    if (ptx.take("const")) return constant_space;
    if (ptx.take("local")) return local_space;
    ptx.take("global");
    return 0;
}

Value* generic_pointer(PtxInstruction& ptx, Value* address, unsigned space) {
    IRBuilder<>& builder = ptx.builder;
    if (address->getType()->isPointerTy()) return builder.CreateAddrSpaceCast(address, builder.getPtrTy());
    ptx.require(address->getType()->isIntegerTy(64) || (space == shared_space && address->getType()->isIntegerTy(32)));
    // Not folded, so that the simulator can find a shared address that has lost its upper half.
    Value* pointer = builder.Insert(new IntToPtrInst(address, builder.getPtrTy(space)));
    return builder.CreateAddrSpaceCast(pointer, builder.getPtrTy());
}

Value* read_address(PtxInstruction& ptx, std::size_t index) {
    const PtxOperand& address = ptx.operand(index);
    ptx.require(address.kind == PtxOperand::Kind::Address);
    Value* base = ptx.read_as_it_is(address.parts[0]);
    Value* pointer = generic_pointer(ptx, base, take_space(ptx));
    if (address.parts.size() == 1) return pointer;
    return ptx.builder.CreateGEP(ptx.builder.getInt8Ty(), pointer, ptx.read(address.parts[1], {'s', 32}));
}

/// Several values as one: an integer if they fit in 64 bits, which every engine has, and else a vector.
class Packing {
public:
    Packing(PtxInstruction& ptx, PtxType part, std::size_t count) : ptx_(ptx), part_(part), count_(count) {
        const std::size_t bits = count * part.bits;
        ptx.require(part.bits >= 8 && bits <= 128 && (!part.is_float() || part.bits >= 32));
        type = count == 1   ? ptx.llvm_type(part)
               : bits <= 64 ? static_cast<Type*>(ptx.builder.getIntNTy(bits))
                            : FixedVectorType::get(ptx.llvm_type(part), count);
        alignment = Align(bits / 8);
    }

    Value* read(const PtxOperand& source) const {
        IRBuilder<>& builder = ptx_.builder;
        Value* whole = Constant::getNullValue(type);
        for (const auto& [place, operand] : enumerate(parts_of(source))) {
            Value* value = ptx_.read(operand, part_);
            if (count_ == 1) return value;
            whole = type->isVectorTy()
                        ? builder.CreateInsertElement(whole, value, place)
                        : builder.CreateOr(builder.CreateShl(reinterpreted(builder, value, type), place * part_.bits),
                                           whole);
        }
        return whole;
    }

    void write(const PtxOperand& target, Value* whole) const {
        IRBuilder<>& builder = ptx_.builder;
        for (const auto& [place, operand] : enumerate(parts_of(target))) {
            Value* value = count_ == 1          ? whole
                           : type->isVectorTy() ? builder.CreateExtractElement(whole, place)
                                                : builder.CreateLShr(whole, place * part_.bits);
            ptx_.write(operand, reinterpreted(builder, value, ptx_.llvm_type(part_)), part_.is_signed());
        }
    }

    Type* type;
    Align alignment;

private:
    ArrayRef<PtxOperand> parts_of(const PtxOperand& operand) const {
        const ArrayRef<PtxOperand> parts =
            operand.kind == PtxOperand::Kind::Vector ? ArrayRef(operand.parts) : ArrayRef(operand);
        ptx_.require(parts.size() == count_);
        return parts;
    }

    PtxInstruction& ptx_;
    PtxType part_;
    std::size_t count_;
};

void emit_move(PtxInstruction& ptx) {
    const PtxType type = ptx.take_type();
    const PtxOperand &target = ptx.operand(0), &source = ptx.operand(1);
    const PtxOperand& vector = target.kind == PtxOperand::Kind::Vector ? target : source;
    if (vector.kind != PtxOperand::Kind::Vector) {
        const bool may_be_pointer = type.bits == 64 && source.kind == PtxOperand::Kind::Name;
        Value* value = may_be_pointer ? ptx.read_as_it_is(source) : nullptr;
        return ptx.set_result(value != nullptr && value->getType()->isPointerTy() ? value : ptx.read(source, type));
    }
    const std::size_t count = vector.parts.size();
    ptx.require(type.letter == 'b' && (count == 2 || count == 4));
    const Packing packing(ptx, {'b', static_cast<unsigned>(type.bits / count)}, count);
    if (&vector == &source) return ptx.set_result(packing.read(source));
    packing.write(target, ptx.read(source, type));
}

void emit_address_conversion(PtxInstruction& ptx) {
    IRBuilder<>& builder = ptx.builder;
    const bool from_generic = ptx.take("to");
    const unsigned space = take_space(ptx);
    ptx.require(ptx.take_type().bits == 64);
    Value* pointer = generic_pointer(ptx, ptx.read_as_it_is(ptx.operand(1)), from_generic ? 0 : space);
    if (from_generic && space != 0)
        pointer =
            builder.CreatePtrToInt(builder.CreateAddrSpaceCast(pointer, builder.getPtrTy(space)), builder.getInt64Ty());
    ptx.set_result(pointer);
}

/// An access's place in the memory model, which fences before and after it give here.
struct MemoryOrder {
    explicit MemoryOrder(PtxInstruction& ptx)
        : strength(ptx.take_any({"relaxed", "acquire", "release", "acq_rel"})),
          scope(ptx.take_any({"cta", "gpu", "sys"})) {}

    bool releases() const { return strength == "release" || strength == "acq_rel"; }
    bool acquires() const { return strength == "acquire" || strength == "acq_rel"; }

    std::string_view strength, scope;
};

void emit_load_or_store(PtxInstruction& ptx) {
    IRBuilder<>& builder = ptx.builder;
    const MemoryOrder order(ptx);
    const bool is_volatile = !ptx.take_any({"volatile", "cv"}).empty() || !order.strength.empty();
    // Hints to the caches.
    ptx.take("nc");
    ptx.take_any({"weak", "ca", "cg", "cs", "lu", "wb", "wt"});
    ptx.ignore("L1::");
    ptx.ignore("L2::");
    const std::size_t count = ptx.take("v2") ? 2 : ptx.take("v4") ? 4 : 1;
    const Packing packing(ptx, ptx.take_type(), count);
    if (ptx.opcode != "st") {
        Value* value = builder.CreateAlignedLoad(packing.type, read_address(ptx, 1), packing.alignment, is_volatile);
        if (order.acquires()) emit_ptx_fence(builder, order.scope);
        return packing.write(ptx.operand(0), value);
    }
    Value* value = packing.read(ptx.operand(1));
    // The race check takes a volatile store as atomic once its thread has fenced, so a relaxed one gets the least
    // fence.
    if (!order.strength.empty()) emit_ptx_fence(builder, order.releases() ? order.scope : "cta");
    builder.CreateAlignedStore(value, read_address(ptx, 0), packing.alignment, is_volatile);
}

Instruction* emit_update(PtxInstruction& ptx, PtxType type, Value* pointer, std::size_t first_value) {
    using Update = AtomicRMWInst;
    IRBuilder<>& builder = ptx.builder;
    constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;
    const Align alignment(type.bits / 8);
    const std::string_view name = ptx.take_any({"add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"});
    ptx.require(!name.empty() && type.bits >= (name == "cas" ? 16 : 32) && (!type.is_float() || name == "add"));
    Value* value = ptx.read(first_value, type);
    if (name == "cas")
        return builder.CreateAtomicCmpXchg(pointer, value, ptx.read(first_value + 1, type), alignment, relaxed,
                                           relaxed);
    if (name == "inc" || name == "dec") {
        ptx.require(type.bits == 32);
        return builder.CreateIntrinsic(name == "inc" ? Intrinsic::nvvm_atomic_load_inc_32
                                                     : Intrinsic::nvvm_atomic_load_dec_32,
                                       {pointer->getType()}, {pointer, value});
    }
    const Update::BinOp operation = StringSwitch<Update::BinOp>(name)
                                        .Case("add", type.is_float() ? Update::FAdd : Update::Add)
                                        .Case("min", type.is_signed() ? Update::Min : Update::UMin)
                                        .Case("max", type.is_signed() ? Update::Max : Update::UMax)
                                        .Case("and", Update::And)
                                        .Case("or", Update::Or)
                                        .Case("xor", Update::Xor)
                                        .Default(Update::Xchg);
    return builder.CreateAtomicRMW(operation, pointer, value, alignment, relaxed);
}

void emit_atomic_instruction(PtxInstruction& ptx) {
    IRBuilder<>& builder = ptx.builder;
    const MemoryOrder order(ptx);
    const PtxType type = ptx.take_type();
    ptx.require(type.bits >= 16);
    const std::size_t address = ptx.opcode == "atom" ? 1 : 0;
    if (order.releases()) emit_ptx_fence(builder, order.scope);
    Instruction* update = emit_update(ptx, type, read_address(ptx, address), address + 1);
    if (order.scope == "cta") update->setMetadata(block_scope_metadata, MDNode::get(builder.getContext(), {}));
    if (order.acquires()) emit_ptx_fence(builder, order.scope);
    if (address == 1) ptx.set_result(isa<AtomicCmpXchgInst>(update) ? builder.CreateExtractValue(update, 0) : update);
}

} // namespace

bool emit_ptx_data_movement(PtxInstruction& instruction) {
    const std::string_view name = instruction.opcode;
    if (name == "mov") {
        emit_move(instruction);
    } else if (name == "cvta") {
        emit_address_conversion(instruction);
    } else if (name == "isspacep") {
        const std::string_view space = instruction.take_any({"global", "shared", "const", "local"});
        instruction.require(!space.empty());
        instruction.set_result(
            call_named(instruction.builder, "llvm.nvvm.isspacep." + std::string(space), instruction.builder.getInt1Ty(),
                       {generic_pointer(instruction, instruction.read_as_it_is(instruction.operand(1)), 0)}));
    } else if (name == "ld" || name == "ldu" || name == "st") {
        emit_load_or_store(instruction);
    } else if (name == "atom" || name == "red") {
        emit_atomic_instruction(instruction);
    } else if (name == "prefetch" || name == "prefetchu") {
        instruction.ignore(""); // It changes no result, and any address is valid.
        instruction.operand(0);
    } else {
        return false;
    }
    return true;
}

} // namespace gridlens::ir
