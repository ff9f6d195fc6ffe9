// The way in for device code that Clang did not compile.
//
// A language hands over unoptimised NVPTX IR with line tables, and a description of what the IR does not say in a form
// that our passes read: parameters, variables and the user's own comparisons. From those this makes a Translation like
// Clang's, so nothing after it knows the language.
#pragma once

#include "sim/compile/jit.h"
#include "sim/compile/translation.h"
#include "sim/device/plan.h"

namespace gridlens::ir {

/// One parameter of the source, which may be several arguments of the IR's function.
struct ForeignParameter {
    std::string name;
    ValueType type; ///< For an array, of an element.
    std::uint32_t arguments = 1;
    std::optional<std::uint32_t> pointer;   ///< Which of those arguments is, or begins with, the array's address.
    std::vector<std::uint32_t> inner_sides; ///< Which of them hold its sides but the first, each in 64 bits.
    std::vector<std::uint64_t> fixed_sides; ///< All of its sides, if its type has them.
};

struct ForeignKernel {
    std::string symbol;
    std::vector<ForeignParameter> parameters;
};

struct ForeignVariable {
    std::string name;
    ValueType type;
    std::vector<std::uint64_t> sides; ///< For an array.
};

struct ForeignDescription {
    std::vector<ForeignKernel> kernels;
    /// By the name of the global or the alloca in the IR, up to its first dot.
    std::map<std::string, ForeignVariable, std::less<>> variables;
    std::map<Location, SourceExpression> comparisons, assignments;
};

/// Where one argument of the IR's function goes among the kernel's parameters.
struct ArgumentPlace {
    std::uint32_t parameter = 0;
    Range bytes;
};

class ForeignCode {
public:
    /// Links the modules, and inlines what they call. Throws std::runtime_error for IR that cannot be read.
    explicit ForeignCode(std::span<const std::string> modules);

    llvm::Module& module() const { return *owned_.module; }

    /// Completes `translation`, which has the program's files. Its first kernels are empty, and stand for the
    /// `earlier_kernels` that other modules hold, so that a kernel has one number everywhere.
    void translate(const ForeignDescription& description, std::size_t earlier_kernels, Translation& translation);

    /// For each of the description's kernels, once they are translated.
    const std::vector<std::vector<ArgumentPlace>>& argument_places() const { return places_; }

private:
    OwnedModule owned_;
    std::vector<std::vector<ArgumentPlace>> places_;
};

/// Gives the instrumented code the shapes that the description states.
void state_shapes(const ForeignDescription& description, const ForeignCode& foreign, DeviceCode& code);

} // namespace gridlens::ir
