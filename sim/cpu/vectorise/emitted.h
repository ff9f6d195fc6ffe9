// A value of the generated code, with the operators that sim/device/rules.h uses. Each emits its unsigned instruction.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace gridlens::cpu {

struct Emitted {
    llvm::IRBuilder<>* builder;
    llvm::Value* value;

    Emitted operator-(Emitted other) const { return {builder, builder->CreateSub(value, other.value)}; }
    Emitted operator^(Emitted other) const { return {builder, builder->CreateXor(value, other.value)}; }
    Emitted operator&(Emitted other) const { return {builder, builder->CreateAnd(value, other.value)}; }
    Emitted operator&(std::uint64_t bits) const { return {builder, builder->CreateAnd(value, bits)}; }
    Emitted operator~() const { return {builder, builder->CreateNot(value)}; }
    Emitted operator<=(Emitted other) const { return {builder, builder->CreateICmpULE(value, other.value)}; }
    Emitted operator==(std::uint64_t number) const {
        return {builder, builder->CreateICmpEQ(value, llvm::ConstantInt::get(value->getType(), number))};
    }
    /// Both sides are always computed.
    Emitted operator&&(Emitted other) const { return *this & other; }
};

} // namespace gridlens::cpu
