// Runs Clang over one file, for one side.
#pragma once

#include "sim/compile/frontend/source_store.h"
#include "sim/compile/frontend/toolchain.h"
#include "sim/compile/translation.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace gridlens::ir {

/// A diagnostic in Clang's words, moved to the nearest line of the user's.
struct CompilerMessage : Diagnostic {
    std::vector<Diagnostic> notes;
    std::vector<Location> operands; ///< Where each part that Clang would underline starts, unless a macro wrote it.
};

/// What compiling one side reveals, besides its code.
struct Observations {
    std::vector<CompilerMessage> messages;
    std::vector<Macro> macros;
    std::set<Amendment> amendments;
    /// Where each __host__ __device__ function that is not inline starts, and its last line.
    std::map<Location, std::uint32_t> two_sided_functions;
    std::map<Location, SourceExpression> comparisons, assignments;
};

struct Unit {
    const StoredFile* file = nullptr;
    Language language = Language::Cuda;
    std::string preamble; ///< Compiled before the file.
};

/// Null if there was an error.
std::unique_ptr<llvm::Module> compile_unit(const Unit& unit, Side side, const Toolchain& toolchain, SourceStore& store,
                                           llvm::LLVMContext& context, Observations& observations);

} // namespace gridlens::ir
