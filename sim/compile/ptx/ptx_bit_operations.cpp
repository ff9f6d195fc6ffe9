// PTX's logic, shifts and bit fields. PTX defines a shift of any length, and LLVM does not.
#include "sim/compile/ptx/ptx_instruction.h"

namespace gridlens::ir {
using namespace llvm;

namespace {

class BitOperation {
public:
    explicit BitOperation(PtxInstruction& ptx)
        : ptx_(ptx), builder_(ptx.builder), type_(ptx.take_type()), integer_(builder_.getIntNTy(type_.bits)) {}

    Value* result() {
        const std::string_view name = ptx_.opcode;
        ptx_.require(!type_.is_float());
        if (name == "not") return builder_.CreateNot(source(1));
        if (name == "and") return binary(Instruction::And);
        if (name == "or") return binary(Instruction::Or);
        if (name == "xor") return binary(Instruction::Xor);
        ptx_.require(type_.bits >= 16);
        if (name == "cnot") return builder_.CreateZExt(builder_.CreateIsNull(source(1)), integer_);
        if (name == "shl" || name == "shr") {
            Value* value = source(1);
            return name == "shl" ? shifted_left(value, word(2)) : shifted_right(value, word(2));
        }
        ptx_.require(type_.bits >= 32);
        if (name == "popc") return as_word(builder_.CreateUnaryIntrinsic(Intrinsic::ctpop, source(1)));
        if (name == "clz") return leading_zeros(source(1));
        if (name == "brev") return builder_.CreateUnaryIntrinsic(Intrinsic::bitreverse, source(1));
        if (name == "bfind") return highest_bit();
        if (name == "bfe") return extracted();
        if (name == "bfi") return inserted();
        ptx_.require(type_.bits == 32);
        if (name == "bmsk") return mask();
        if (name == "shf") return funnelled();
        return name == "prmt" ? permuted() : looked_up();
    }

private:
    Value* source(std::size_t index) { return ptx_.read(index, type_); }
    Value* word(std::size_t index) { return ptx_.read(index, ptx_word); }
    Value* as_word(Value* value) { return builder_.CreateTrunc(value, builder_.getInt32Ty()); }
    Value* at_most(Value* count, unsigned most) {
        return builder_.CreateBinaryIntrinsic(Intrinsic::umin, count, builder_.getInt32(most));
    }
    Value* binary(Instruction::BinaryOps operation) {
        Value* left = source(1);
        return builder_.CreateBinOp(operation, left, source(2));
    }

    Value* shifted(Instruction::BinaryOps operation, Value* value, Value* count) {
        Value* moved = builder_.CreateBinOp(operation, value,
                                            builder_.CreateZExtOrTrunc(at_most(count, type_.bits - 1), integer_));
        if (operation == Instruction::AShr) return moved;
        return builder_.CreateSelect(builder_.CreateICmpULT(count, builder_.getInt32(type_.bits)), moved,
                                     ConstantInt::get(integer_, 0));
    }
    Value* shifted_left(Value* value, Value* count) { return shifted(Instruction::Shl, value, count); }
    Value* shifted_right(Value* value, Value* count) {
        return shifted(type_.is_signed() ? Instruction::AShr : Instruction::LShr, value, count);
    }
    Value* low_bits(Value* count) {
        return builder_.CreateNot(shifted_left(Constant::getAllOnesValue(integer_), count));
    }
    Value* leading_zeros(Value* value) {
        return as_word(builder_.CreateBinaryIntrinsic(Intrinsic::ctlz, value, builder_.getFalse()));
    }

    Value* highest_bit() {
        Value* value = source(1);
        if (type_.is_signed()) value = builder_.CreateXor(value, builder_.CreateAShr(value, type_.bits - 1));
        Value* zeros = leading_zeros(value);
        Value* place = ptx_.take("shiftamt") ? zeros : builder_.CreateSub(builder_.getInt32(type_.bits - 1), zeros);
        return builder_.CreateSelect(builder_.CreateIsNull(value), builder_.getInt32(~0U), place);
    }

    Value* extracted() {
        Value *value = source(1), *start = builder_.CreateAnd(word(2), 255), *length = builder_.CreateAnd(word(3), 255);
        Value* moved = shifted_right(value, start);
        Value* field = builder_.CreateAnd(moved, low_bits(length));
        if (!type_.is_signed()) return field;
        Value* unused = builder_.CreateSub(builder_.getInt32(type_.bits), at_most(length, type_.bits));
        return shifted_right(shifted_left(field, unused), unused);
    }

    Value* inserted() {
        Value *field = source(1), *base = source(2), *start = builder_.CreateAnd(word(3), 255);
        Value* place = shifted_left(low_bits(builder_.CreateAnd(word(4), 255)), start);
        Value* kept = builder_.CreateAnd(base, builder_.CreateNot(place));
        return builder_.CreateOr(kept, builder_.CreateAnd(shifted_left(field, start), place));
    }

    bool take_wraps() {
        const std::string_view mode = ptx_.take_any({"wrap", "clamp"});
        ptx_.require(!mode.empty());
        return mode == "wrap";
    }

    Value* mask() {
        const unsigned counted = take_wraps() ? 31 : ~0U;
        Value* start = builder_.CreateAnd(word(1), counted);
        return shifted_left(low_bits(builder_.CreateAnd(word(2), counted)), start);
    }

    /// Operand 2 above operand 1.
    Value* joined() {
        Value* low = builder_.CreateZExt(source(1), builder_.getInt64Ty());
        return builder_.CreateOr(builder_.CreateShl(builder_.CreateZExt(source(2), builder_.getInt64Ty()), 32), low);
    }

    Value* funnelled() {
        Value* both = joined();
        Value* count = take_wraps() ? builder_.CreateAnd(word(3), 31) : at_most(word(3), 32);
        count = builder_.CreateZExt(count, builder_.getInt64Ty());
        if (ptx_.take("l")) return as_word(builder_.CreateLShr(builder_.CreateShl(both, count), 32));
        ptx_.require(ptx_.take("r"));
        return as_word(builder_.CreateLShr(both, count));
    }

    /// Each four bits of the selector name a byte, and their top one asks for its sign in its place.
    Value* permuted() {
        Value *bytes = joined(), *selector = word(3), *all = builder_.getInt32(0);
        for (std::uint64_t place = 0; place < 4; ++place) {
            Value* choice = builder_.CreateLShr(selector, 4 * place);
            Value* start = builder_.CreateZExt(builder_.CreateShl(builder_.CreateAnd(choice, 7), 3), bytes->getType());
            Value* byte = builder_.CreateTrunc(builder_.CreateLShr(bytes, start), builder_.getInt8Ty());
            Value* sign = builder_.CreateAShr(byte, 7);
            byte = builder_.CreateSelect(builder_.CreateIsNull(builder_.CreateAnd(choice, 8)), byte, sign);
            all = builder_.CreateOr(all, builder_.CreateShl(builder_.CreateZExt(byte, integer_), 8 * place));
        }
        return all;
    }

    /// lop3: operand 4 is the truth table of a function of three bits.
    Value* looked_up() {
        const std::array inputs{source(3), source(2), source(1)};
        const auto* table = dyn_cast<ConstantInt>(word(4));
        ptx_.require(table != nullptr);
        Value* all = builder_.getInt32(0);
        for (unsigned row = 0; row < 8; ++row) {
            if (!table->getValue()[row]) continue;
            Value* term = builder_.getInt32(~0U);
            for (unsigned bit = 0; bit < 3; ++bit)
                term = builder_.CreateAnd((row >> bit & 1) != 0 ? inputs[bit] : builder_.CreateNot(inputs[bit]), term);
            all = builder_.CreateOr(term, all);
        }
        return all;
    }

    PtxInstruction& ptx_;
    IRBuilder<>& builder_;
    PtxType type_;
    Type* integer_;
};

} // namespace

bool emit_ptx_bit_operation(PtxInstruction& instruction) {
    if (!is_contained({"not", "and", "or", "xor", "cnot", "shl", "shr", "popc", "clz", "brev", "bfind", "bfe", "bfi",
                       "bmsk", "shf", "prmt", "lop3"},
                      instruction.opcode))
        return false;
    instruction.set_result(BitOperation(instruction).result());
    return true;
}

} // namespace gridlens::ir
