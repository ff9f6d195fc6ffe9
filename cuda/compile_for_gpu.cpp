// Links a lowered module with the recorder and the toolkit's maths library, optimises it and writes its PTX.
#include "cuda/gpu.h"
#include "cuda/lower_for_gpu.h"
#include "cuda/recorder_source.h"
#include "cuda/toolkit.h"
#include "sim/compile/device_operations.h"
#include "sim/compile/frontend/translate.h"
#include "sim/compile/ir_tools.h"
#include "sim/compile/named_passes.h"
#include "sim/text/words.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Linker/Linker.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace gridlens::gpu {
using namespace llvm;

namespace {

const std::string& recorder_bitcode() {
    static const std::string bitcode = [] {
        ir::Translation recorder = ir::translate({.files = {{"gridlens_recorder.cu", recorder_source}}});
        if (!recorder.succeeded()) {
            throw std::runtime_error("internal error: the GPU's recorder did not compile: " +
                                     recorder.program.diagnostics.front().message);
        }
        return std::move(recorder.device_bitcode);
    }();
    return bitcode;
}

void link_into(Module& module, std::unique_ptr<Module> library, unsigned flags) {
    library->setTargetTriple(module.getTargetTriple());
    library->setDataLayout(module.getDataLayout());
    if (Linker::linkModules(module, std::move(library), flags)) {
        throw std::runtime_error("internal error: the GPU's code could not be linked");
    }
}

void link_recorder(Module& module) {
    auto recorder = cantFail(parseBitcodeFile(MemoryBufferRef(recorder_bitcode(), "recorder"), module.getContext()));
    StripDebugInfo(*recorder);
    // Unoptimised, Clang marks every function noinline. Only the rare ones are meant to be.
    for (Function& function : *recorder) {
        if (function.isDeclaration() || function.hasFnAttribute(Attribute::Cold)) continue;
        function.removeFnAttr(Attribute::NoInline);
        function.addFnAttr(Attribute::AlwaysInline);
    }
    link_into(module, std::move(recorder), Linker::None);
}

/// libdevice asks how it is being built. These are nvcc's defaults.
void answer_reflection(Module& module) {
    Function* reflect = module.getFunction("__nvvm_reflect");
    if (reflect == nullptr) return;
    for (User* user : make_early_inc_range(reflect->users())) {
        auto* call = cast<CallInst>(user);
        StringRef question;
        if (!getConstantStringInfo(call->getArgOperand(0)->stripPointerCasts(), question)) continue;
        const bool is_precise = question == "__CUDA_PREC_SQRT" || question == "__CUDA_PREC_DIV";
        call->replaceAllUsesWith(ConstantInt::get(call->getType(), question == "__CUDA_ARCH" ? 700
                                                                   : is_precise              ? 1
                                                                                             : 0));
        call->eraseFromParent();
    }
}

void link_libdevice(Module& module) {
    const auto is_maths = [](const Function& function) {
        return ir::operation_named(function.getName()).kind == ir::OperationKind::Maths;
    };
    if (none_of(module, is_maths)) return;
    auto file = MemoryBuffer::getFile(find_libdevice());
    if (!file) throw std::runtime_error(tr(no_libdevice_message));
    auto library = getOwningLazyBitcodeModule(std::move(*file), module.getContext());
    if (!library) {
        throw std::runtime_error(tr("{} could not be read: {}. Set CUDA_HOME to a CUDA Toolkit of version 11 to 13.",
                                    find_libdevice(), toString(library.takeError())));
    }
    link_into(module, std::move(*library), Linker::LinkOnlyNeeded);
    answer_reflection(module);
}

/// The tables of abstract classes name this.
void define_pure_virtual(Module& module) {
    Function* function = module.getFunction("__cxa_pure_virtual");
    if (function == nullptr || !function->isDeclaration()) return;
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
    ir::call_named(builder, "llvm.trap", builder.getVoidTy(), {});
    builder.CreateUnreachable();
}

bool is_exported(StringRef name) {
    return name.starts_with("__gl_entry_") || name.starts_with("__gl_detailed_") ||
           name.starts_with("__gl_variable_") ||
           is_contained(
               {gpu_symbols::managed_addresses, gpu_symbols::literals, gpu_symbols::launch, gpu_symbols::regions},
               name);
}

void hide_internals(Module& module) {
    for (const char* name : {"llvm.used", "llvm.compiler.used"}) {
        if (GlobalVariable* list = module.getNamedGlobal(name)) list->eraseFromParent();
    }
    for (GlobalObject& object : module.global_objects()) {
        if (object.isDeclaration() || is_exported(object.getName())) continue;
        object.setLinkage(GlobalValue::InternalLinkage);
        object.setComdat(nullptr);
    }
    for (Function& function : module) {
        for (const char* name : {"target-cpu", "target-features"}) function.removeFnAttr(name);
    }
}

void refuse_undefined(const Module& module) {
    for (const Function& function : module) {
        if (!function.isDeclaration() || function.isIntrinsic() || function.use_empty()) continue;
        // The driver defines printf, assert, malloc and free.
        if (ir::operation_named(function.getName()).site_kind()) continue;
        throw std::runtime_error(tr(
            "The device function '{}' is declared but never defined. If it is in another .cu file, name that file too.",
            demangle(function.getName())));
    }
}

std::unique_ptr<TargetMachine> make_machine(const Module& module, bool may_fuse) {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    std::string error;
    const Target* target = TargetRegistry::lookupTarget(module.getTargetTriple(), error);
    if (target == nullptr) throw std::runtime_error("internal error: " + error);
    TargetOptions options;
    options.AllowFPOpFusion = may_fuse ? FPOpFusion::Fast : FPOpFusion::Strict;
    return std::unique_ptr<TargetMachine>(
        target->createTargetMachine(module.getTargetTriple(), "sm_70", "+ptx75", options, std::nullopt));
}

/// LLVM 19 turns __int2float_rz and its kin into plain casts, which round to nearest, so it is not shown them.
void optimise(Module& module, TargetMachine& machine) {
    constexpr StringRef disguise = "hidden.";
    for (Function& function : module) {
        const StringRef name = function.getName();
        if (function.isIntrinsic() && name.ends_with(".rz") && name.contains('2'))
            function.setName((disguise + name).str());
    }
    ir::run_passes(module, "default<O2>", &machine);
    for (Function& function : module) {
        if (function.getName().starts_with(disguise))
            function.setName(function.getName().drop_front(disguise.size()).str());
    }
}

std::string write_ptx(Module& module, TargetMachine& machine) {
    SmallString<0> ptx;
    raw_svector_ostream stream(ptx);
    legacy::PassManager passes;
    machine.addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile);
    passes.run(module);
    return std::string(ptx);
}

} // namespace

std::shared_ptr<const GpuCode> compile_for_gpu(const DeviceCode& source, Checks checks) {
    auto code = std::make_shared<GpuCode>(GpuCode{.source = source});
    ir::OwnedModule owned = checks == Checks::None ? lower_untouched(*code) : lower_recording(*code);
    Module& module = *owned.module;
    if (code->records) ir::run_named_pass(owned, "link_recorder", [&] { link_recorder(module); });
    // After the recorder, since only the functions that the module needs by then are linked.
    ir::run_named_pass(owned, "link_libdevice", [&] { link_libdevice(module); });
    // After all linking, and before optimising, which may delete only what is internal.
    ir::run_named_pass(owned, "hide_internals", [&] {
        define_pure_virtual(module);
        hide_internals(module);
    });
    // The instrumented module has its multiply-adds fused already, as the simulator runs them.
    const auto machine = make_machine(module, !code->records);
    ir::run_named_pass(owned, "optimise", [&] { optimise(module, *machine); });
    refuse_undefined(module);
    code->ptx = write_ptx(module, *machine);
    return code;
}

} // namespace gridlens::gpu
