// Writes a description's variables as the debug information that Clang would have made, which is what the passes read.
#pragma once

#include "sim/compile/foreign/foreign_code.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Instructions.h>

namespace gridlens::ir {

class DebugWriter {
public:
    explicit DebugWriter(llvm::Module& module) : builder_(module) {}

    void declare(llvm::GlobalVariable& global, const ForeignVariable& variable, const llvm::DISubprogram& kernel);
    void declare(llvm::AllocaInst& local, const ForeignVariable& variable, const llvm::DILocation& where);
    /// `place` holds the parameter, in `bytes` bytes.
    void declare(llvm::Value& place, std::uint64_t bytes, const ForeignParameter& parameter, llvm::Instruction& before);

private:
    llvm::DIType* type_for(Scalar scalar, const std::string& name);
    llvm::DIType* type_for(const ValueType& type);
    llvm::DIType* type_for(const ForeignVariable& variable);
    llvm::DIType* structure(const std::string& name, std::uint64_t bytes,
                            const std::vector<std::pair<Field, llvm::DIType*>>& members);

    llvm::DIBuilder builder_;
};

} // namespace gridlens::ir
