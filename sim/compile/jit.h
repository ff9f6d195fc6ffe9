// Optimises LLVM modules and turns them into native code in this process.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace llvm {
class LLVMContext;
class Module;
class TargetMachine;
} // namespace llvm

namespace gridlens::ir {

struct OwnedModule {
    explicit OwnedModule(std::string_view bitcode, std::string its_stage = "");
    OwnedModule(OwnedModule&&) noexcept;
    ~OwnedModule();

    std::unique_ptr<llvm::LLVMContext> context;
    std::unique_ptr<llvm::Module> module;
    std::string stage; ///< What it is compiled for, to name its dumps. With none, it is not dumped.
    unsigned dumps = 0;
};

std::string to_bitcode(const llvm::Module& module);

/// Runs a pipeline in the syntax of LLVM's `opt -passes`, such as "default<O2>". `machine` may be null.
void run_passes(llvm::Module& module, std::string_view pipeline, llvm::TargetMachine* machine);

/// Uses no threads, so that the process can fork afterwards. Failures throw std::runtime_error.
class Jit {
public:
    /// Gives the address of a function that the module only declares, or null to look for it in the process.
    using Resolver = std::function<void*(std::string_view name)>;

    enum class Effort { Quick, Full };

    /// Retargets the module to this processor, runs `pipeline` over it, and generates code.
    Jit(OwnedModule module, std::string_view pipeline, Effort effort, const Resolver& resolver);
    Jit(const Jit&) = delete;
    Jit& operator=(const Jit&) = delete;
    ~Jit();

    void* address_of(const std::string& name) const;
    /// The generated code as an ELF object, before it was linked.
    std::string_view object_file() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace gridlens::ir
