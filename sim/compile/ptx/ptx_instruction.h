// One PTX instruction while it is turned into IR: its modifiers, its operands, and the registers that it sees.
#pragma once

#include "sim/compile/ptx/ptx_syntax.h"

#include <llvm/IR/IRBuilder.h>

#include <map>

namespace gridlens::ir {

struct PtxType {
    char letter = 'b'; ///< `b` for plain bits, `u`, `s`, `f`, or `p` for a predicate.
    unsigned bits = 32;

    bool is_float() const { return letter == 'f'; }
    bool is_signed() const { return letter == 's'; }
    bool is_integer() const { return letter != 'f' && letter != 'p'; }
};

inline constexpr PtxType ptx_word{'u', 32}, ptx_predicate{'p', 1};

/// By name, for each open scope. A value keeps the IR type that it was made with, at its register's width, so
/// that a pointer which is only passed along keeps its provenance.
using PtxRegisters = std::vector<std::map<std::string, llvm::Value*, std::less<>>>;

/// Every method throws UnknownPtx if the instruction is not of the form asked for.
class PtxInstruction {
public:
    PtxInstruction(const PtxStatement& statement, PtxRegisters& registers, llvm::IRBuilder<>& its_builder);

    /// Uses up a modifier, if the instruction has it.
    bool take(std::string_view modifier);
    /// Uses up the first of these that it has; else empty.
    std::string_view take_any(std::initializer_list<std::string_view> choices);
    void ignore(std::string_view prefix);
    PtxType take_type();
    /// A modifier or an operand that nothing asked for might change the meaning.
    void require_all_used() const;
    void require(bool condition) const;

    std::size_t operand_count() const { return statement_.operands.size(); }
    const PtxOperand& operand(std::size_t index);
    llvm::Type* llvm_type(PtxType type) const;

    /// A wider register is cut to the type.
    llvm::Value* read(const PtxOperand& source, PtxType type);
    llvm::Value* read(std::size_t index, PtxType type) { return read(operand(index), type); }
    /// A register's value in its own IR type, or an immediate as 64 bits.
    llvm::Value* read_as_it_is(const PtxOperand& source);
    /// A narrower value is extended to the register.
    void write(const PtxOperand& target, llvm::Value* value, bool is_signed = false);
    void set_result(llvm::Value* value) { write(operand(0), value); }

    llvm::IRBuilder<>& builder;
    std::string_view opcode;

private:
    llvm::Value** find_register(std::string_view name) const;
    llvm::Value* read_special_register(const std::string& name);

    const PtxStatement& statement_;
    PtxRegisters& registers_;
    std::vector<std::string_view> modifiers_;
    std::vector<bool> is_operand_used_;
};

unsigned bit_width(llvm::Type* type);
/// The same bits in another type, cut or extended to its width.
llvm::Value* reinterpreted(llvm::IRBuilder<>& builder, llvm::Value* value, llvm::Type* type, bool is_signed = false);

/// Each emits the instruction and returns true, if it is of its family.
bool emit_ptx_arithmetic(PtxInstruction& instruction);
bool emit_ptx_bit_operation(PtxInstruction& instruction);
bool emit_ptx_data_movement(PtxInstruction& instruction);
bool emit_ptx_thread_operation(PtxInstruction& instruction);

/// The scope is "cta", "gpu" or "sys".
void emit_ptx_fence(llvm::IRBuilder<>& builder, std::string_view scope);

} // namespace gridlens::ir
