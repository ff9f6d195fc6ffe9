// PTX's arithmetic, comparisons and conversions.
#include "sim/compile/ir_tools.h"
#include "sim/compile/ptx/ptx_instruction.h"

#include <llvm/ADT/StringSwitch.h>

namespace gridlens::ir {
using namespace llvm;

namespace {

/// `.ftz` takes a subnormal float as a zero of its sign.
Value* flushed(IRBuilder<>& builder, Value* value, bool flushes) {
    if (!flushes || !value->getType()->isFloatTy()) return value;
    Value* bits = builder.CreateBitCast(value, builder.getInt32Ty());
    Value* is_tiny = builder.CreateIsNull(builder.CreateAnd(bits, 0x7f800000));
    return builder.CreateBitCast(builder.CreateSelect(is_tiny, builder.CreateAnd(bits, 0x80000000), bits),
                                 value->getType());
}

Value* within_zero_and_one(IRBuilder<>& builder, Value* value) {
    Value* zero = ConstantFP::get(value->getType(), 0);
    return builder.CreateSelect(builder.CreateFCmpOGT(value, zero),
                                builder.CreateMinNum(value, ConstantFP::get(value->getType(), 1)), zero);
}

Value* integer_product(PtxInstruction& ptx, PtxType type) {
    IRBuilder<>& builder = ptx.builder;
    const std::string_view part = ptx.take_any({"lo", "hi", "wide"});
    ptx.require(!part.empty() && (part != "wide" || type.bits < 64));
    Value *left = ptx.read(1, type), *right = ptx.read(2, type);
    if (part == "lo") return builder.CreateMul(left, right);
    Type* wide = builder.getIntNTy(2 * type.bits);
    left = builder.CreateIntCast(left, wide, type.is_signed());
    Value* whole = builder.CreateMul(left, builder.CreateIntCast(right, wide, type.is_signed()));
    return part == "wide" ? whole : builder.CreateTrunc(builder.CreateLShr(whole, type.bits), right->getType());
}

Value* integer_result(PtxInstruction& ptx, PtxType type) {
    IRBuilder<>& builder = ptx.builder;
    const std::string_view name = ptx.opcode;
    const bool is_signed = type.is_signed();
    if (name == "mul" || name == "mad") {
        Value* product = integer_product(ptx, type);
        return name == "mul" ? product : builder.CreateAdd(product, ptx.read(3, {'u', bit_width(product->getType())}));
    }
    Value* left = ptx.read(1, type);
    if (name == "neg") return builder.CreateNeg(left);
    if (name == "abs") return builder.CreateBinaryIntrinsic(Intrinsic::abs, left, builder.getFalse());
    Value* right = ptx.read(2, type);
    if (name == "add") return builder.CreateAdd(left, right);
    if (name == "sub") return builder.CreateSub(left, right);
    if (name == "min") return builder.CreateBinaryIntrinsic(is_signed ? Intrinsic::smin : Intrinsic::umin, left, right);
    if (name == "max") return builder.CreateBinaryIntrinsic(is_signed ? Intrinsic::smax : Intrinsic::umax, left, right);
    if (name == "div") return is_signed ? builder.CreateSDiv(left, right) : builder.CreateUDiv(left, right);
    ptx.require(name == "rem");
    return is_signed ? builder.CreateSRem(left, right) : builder.CreateURem(left, right);
}

/// The function of libdevice that is this approximate instruction on a GPU.
StringRef approximation_named(std::string_view name) {
    return StringSwitch<StringRef>(name)
        .Case("sin", "__nv_fast_sinf")
        .Case("cos", "__nv_fast_cosf")
        .Case("lg2", "__nv_fast_log2f")
        .Case("ex2", "__nv_exp2f")
        .Case("rsqrt", "__nv_rsqrtf")
        .Case("tanh", "__nv_tanhf")
        .Default("");
}

Value* float_result(PtxInstruction& ptx, PtxType type, bool flushes) {
    IRBuilder<>& builder = ptx.builder;
    const std::string_view name = ptx.opcode;
    const auto source = [&](std::size_t index) { return flushed(builder, ptx.read(index, type), flushes); };
    const IRBuilder<>::FastMathFlagGuard keeps_flags(builder);
    // As in PTX, only an operation that names no rounding may be fused.
    FastMathFlags flags;
    flags.setAllowContract(ptx.take_any({"rn", "approx", "full"}).empty());
    builder.setFastMathFlags(flags);

    Value* left = source(1);
    if (const StringRef function = approximation_named(name); !function.empty()) {
        ptx.require(type.bits == 32);
        return call_named(builder, function, left->getType(), {left});
    }
    if (name == "neg") return builder.CreateFNeg(left);
    if (name == "abs") return builder.CreateUnaryIntrinsic(Intrinsic::fabs, left);
    if (name == "sqrt") return builder.CreateUnaryIntrinsic(Intrinsic::sqrt, left);
    if (name == "rcp") return builder.CreateFDiv(ConstantFP::get(left->getType(), 1), left);
    Value* right = source(2);
    if (name == "add") return builder.CreateFAdd(left, right);
    if (name == "sub") return builder.CreateFSub(left, right);
    if (name == "mul") return builder.CreateFMul(left, right);
    if (name == "div") return builder.CreateFDiv(left, right);
    if (name == "min") return builder.CreateMinNum(left, right);
    if (name == "max") return builder.CreateMaxNum(left, right);
    ptx.require(name == "fma" || name == "mad");
    return builder.CreateIntrinsic(Intrinsic::fma, {left->getType()}, {left, right, source(3)});
}

void emit_computation(PtxInstruction& ptx) {
    const PtxType type = ptx.take_type();
    ptx.require(type.bits >= (type.is_float() ? 32 : 16));
    if (!type.is_float()) return ptx.set_result(integer_result(ptx, type));
    const bool flushes = type.bits == 32 && ptx.take("ftz");
    Value* result = flushed(ptx.builder, float_result(ptx, type, flushes), flushes);
    ptx.set_result(ptx.take("sat") ? within_zero_and_one(ptx.builder, result) : result);
}

CmpInst::Predicate take_relation(PtxInstruction& ptx, PtxType type) {
    using enum CmpInst::Predicate;
    struct Relation {
        std::string_view name;
        CmpInst::Predicate of_floats, of_unsigned = BAD_ICMP_PREDICATE, of_signed = of_unsigned;
    };
    for (const Relation& relation : std::initializer_list<Relation>{{"eq", FCMP_OEQ, ICMP_EQ},
                                                                    {"ne", FCMP_ONE, ICMP_NE},
                                                                    {"lt", FCMP_OLT, ICMP_ULT, ICMP_SLT},
                                                                    {"le", FCMP_OLE, ICMP_ULE, ICMP_SLE},
                                                                    {"gt", FCMP_OGT, ICMP_UGT, ICMP_SGT},
                                                                    {"ge", FCMP_OGE, ICMP_UGE, ICMP_SGE},
                                                                    {"lo", BAD_ICMP_PREDICATE, ICMP_ULT},
                                                                    {"ls", BAD_ICMP_PREDICATE, ICMP_ULE},
                                                                    {"hi", BAD_ICMP_PREDICATE, ICMP_UGT},
                                                                    {"hs", BAD_ICMP_PREDICATE, ICMP_UGE},
                                                                    {"equ", FCMP_UEQ},
                                                                    {"neu", FCMP_UNE},
                                                                    {"ltu", FCMP_ULT},
                                                                    {"leu", FCMP_ULE},
                                                                    {"gtu", FCMP_UGT},
                                                                    {"geu", FCMP_UGE},
                                                                    {"num", FCMP_ORD},
                                                                    {"nan", FCMP_UNO}}) {
        if (ptx.take(relation.name))
            return type.is_float() ? relation.of_floats : type.is_signed() ? relation.of_signed : relation.of_unsigned;
    }
    return BAD_ICMP_PREDICATE;
}

void emit_comparison(PtxInstruction& ptx) {
    IRBuilder<>& builder = ptx.builder;
    const PtxType type = ptx.take_type();
    const CmpInst::Predicate relation = take_relation(ptx, type);
    ptx.require(relation != CmpInst::BAD_ICMP_PREDICATE && (!type.is_float() || type.bits >= 32));
    const bool flushes = ptx.take("ftz");
    Value* left = flushed(builder, ptx.read(1, type), flushes);
    Value* holds = builder.CreateCmp(relation, left, flushed(builder, ptx.read(2, type), flushes));

    const std::string_view logic = ptx.take_any({"and", "or", "xor"});
    Value* other = logic.empty() ? nullptr : ptx.read(3, ptx_predicate);
    const auto combined = [&](Value* outcome) {
        if (other == nullptr) return outcome;
        return builder.CreateBinOp(logic == "and"  ? Instruction::And
                                   : logic == "or" ? Instruction::Or
                                                   : Instruction::Xor,
                                   outcome, other);
    };
    const PtxOperand& target = ptx.operand(0);
    if (target.kind != PtxOperand::Kind::Pair) return ptx.set_result(combined(holds));
    ptx.write(target.parts[0], combined(holds));
    ptx.write(target.parts[1], combined(builder.CreateNot(holds)));
}

Value* converted_float(PtxInstruction& ptx, Value* value, PtxType to) {
    IRBuilder<>& builder = ptx.builder;
    const std::string_view whole = ptx.take_any({"rni", "rzi", "rmi", "rpi"});
    if (!whole.empty()) {
        ptx.require(!value->getType()->isHalfTy());
        value = builder.CreateUnaryIntrinsic(whole == "rni"   ? Intrinsic::rint
                                             : whole == "rzi" ? Intrinsic::trunc
                                             : whole == "rmi" ? Intrinsic::floor
                                                              : Intrinsic::ceil,
                                             value);
    }
    if (to.is_float()) {
        ptx.take("rn");
        value = builder.CreateFPCast(value, ptx.llvm_type(to));
        return to.bits >= 32 && ptx.take("sat") ? within_zero_and_one(builder, value) : value;
    }
    // Device code's own conversions saturate as these do.
    ptx.require(!whole.empty() && to.bits >= 32);
    ptx.take("sat");
    return builder.CreateCast(to.is_signed() ? Instruction::FPToSI : Instruction::FPToUI, value, ptx.llvm_type(to));
}

void emit_conversion(PtxInstruction& ptx) {
    IRBuilder<>& builder = ptx.builder;
    const PtxType to = ptx.take_type(), from = ptx.take_type();
    const auto is_half = [](PtxType type) { return type.is_float() && type.bits == 16; };
    const auto is_single = [](PtxType type) { return type.is_float() && type.bits == 32; };
    ptx.require(to.bits > 1 && from.bits > 1 && (!is_half(to) || is_single(from)) && (!is_half(from) || is_single(to)));
    const bool flushes = ptx.take("ftz");
    Value* value = flushed(builder, ptx.read(1, from), flushes);
    if (from.is_float()) {
        value = flushed(builder, converted_float(ptx, value, to), flushes);
    } else if (to.is_float()) {
        ptx.take("rn");
        value =
            builder.CreateCast(from.is_signed() ? Instruction::SIToFP : Instruction::UIToFP, value, ptx.llvm_type(to));
    } else {
        value = builder.CreateIntCast(value, ptx.llvm_type(to), from.is_signed());
    }
    ptx.write(ptx.operand(0), value, to.is_signed());
}

} // namespace

bool emit_ptx_arithmetic(PtxInstruction& instruction) {
    const std::string_view name = instruction.opcode;
    if (name == "setp") {
        emit_comparison(instruction);
    } else if (name == "cvt") {
        emit_conversion(instruction);
    } else if (name == "selp") {
        const PtxType type = instruction.take_type();
        Value *if_true = instruction.read(1, type), *if_false = instruction.read(2, type);
        instruction.set_result(instruction.builder.CreateSelect(instruction.read(3, ptx_predicate), if_true, if_false));
    } else if (!approximation_named(name).empty() || is_contained({"add", "sub", "mul", "mad", "fma", "div", "rem",
                                                                   "abs", "neg", "min", "max", "sqrt", "rcp"},
                                                                  name)) {
        emit_computation(instruction);
    } else {
        return false;
    }
    return true;
}

} // namespace gridlens::ir
