#include "sim/compile/jit.h"

#include "sim/compile/named_passes.h"
#include "sim/text/words.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/ExecutionEngine/Orc/ObjectTransformLayer.h>
#include <llvm/ExecutionEngine/Orc/TaskDispatch.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

#include <stdexcept>

namespace gridlens::ir {
namespace {

void check(llvm::Error error) {
    if (error) throw std::runtime_error(llvm::toString(std::move(error)));
}

template <class Value>
Value checked(llvm::Expected<Value> result) {
    check(result.takeError());
    return std::move(*result);
}

void retarget(llvm::Module& module, const llvm::TargetMachine& machine) {
    module.setTargetTriple(machine.getTargetTriple().str());
    module.setDataLayout(machine.createDataLayout());
    for (llvm::Function& function : module) {
        for (const char* name : {"target-cpu", "target-features", "tune-cpu"}) function.removeFnAttr(name);
    }
}

/// Without a handler, LLVM ends the process on an error in generating code.
void keep_first_error(const llvm::DiagnosticInfo* problem, void* kept) {
    std::string& text = *static_cast<std::string*>(kept);
    if (problem->getSeverity() != llvm::DS_Error || !text.empty()) return;
    if (const auto* assembly = llvm::dyn_cast<llvm::DiagnosticInfoSrcMgr>(problem)) {
        const llvm::SMDiagnostic& error = assembly->getSMDiag();
        text = tr("This computer's processor cannot run the asm statement `{}`: {}. PTX belongs in device code.",
                  error.getLineContents().trim().str(), error.getMessage().str());
        return;
    }
    llvm::raw_string_ostream stream(text);
    llvm::DiagnosticPrinterRawOStream printer(stream);
    problem->print(printer);
}

} // namespace

OwnedModule::OwnedModule(std::string_view bitcode, std::string its_stage)
    : context(std::make_unique<llvm::LLVMContext>()),
      module(checked(llvm::parseBitcodeFile(llvm::MemoryBufferRef(bitcode, "program"), *context))),
      stage(std::move(its_stage)) {}
OwnedModule::OwnedModule(OwnedModule&&) noexcept = default;
OwnedModule::~OwnedModule() = default;

std::string to_bitcode(const llvm::Module& module) {
    std::string bitcode;
    llvm::raw_string_ostream stream(bitcode);
    llvm::WriteBitcodeToFile(module, stream);
    return bitcode;
}

void run_passes(llvm::Module& module, std::string_view pipeline, llvm::TargetMachine* machine) {
    std::string problems;
    llvm::raw_string_ostream stream(problems);
    if (llvm::verifyModule(module, &stream)) throw std::runtime_error("internal error: invalid IR: " + problems);
    if (pipeline.empty()) return;

    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager call_graph;
    llvm::ModuleAnalysisManager modules;
    llvm::PassBuilder builder(machine);
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(call_graph);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, call_graph, modules);
    llvm::ModulePassManager passes;
    check(builder.parsePassPipeline(passes, pipeline));
    passes.run(module, modules);
}

struct Jit::State {
    std::string errors, object_file;
    std::unique_ptr<llvm::orc::LLJIT> engine; ///< Last, because it may report errors as it is destroyed.
};

Jit::Jit(OwnedModule module, std::string_view pipeline, Effort effort, const Resolver& resolver)
    : state_(std::make_unique<State>()) {
    namespace orc = llvm::orc;
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    llvm::InitializeNativeTargetAsmParser();

    module.context->setDiagnosticHandlerCallBack(keep_first_error, &state_->errors);
    auto target = checked(orc::JITTargetMachineBuilder::detectHost());
    target.setCodeGenOptLevel(effort == Effort::Full ? llvm::CodeGenOptLevel::Default : llvm::CodeGenOptLevel::None);
    target.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
    const auto machine = checked(target.createTargetMachine());
    retarget(*module.module, *machine);
    run_passes(*module.module, pipeline, machine.get());
    dump_ir(module, "optimise");

    auto process =
        checked(orc::SelfExecutorProcessControl::Create(nullptr, std::make_unique<orc::InPlaceTaskDispatcher>()));
    state_->engine =
        checked(orc::LLJITBuilder()
                    .setExecutorProcessControl(std::move(process))
                    .setJITTargetMachineBuilder(std::move(target))
                    .setSupportConcurrentCompilation(false) // Or it copies the module, without our handler.
                    .setPlatformSetUp(orc::setUpInactivePlatform)
                    .create());
    orc::LLJIT& engine = *state_->engine;
    engine.getExecutionSession().setErrorReporter(
        [state = state_.get()](llvm::Error error) { state->errors += llvm::toString(std::move(error)); });
    engine.getObjTransformLayer().setTransform([state = state_.get()](std::unique_ptr<llvm::MemoryBuffer> object) {
        state->object_file = object->getBuffer();
        return object;
    });

    orc::SymbolMap provided;
    std::string any_definition;
    for (const llvm::GlobalValue& value : module.module->global_values()) {
        if (!value.isDeclaration()) {
            if (value.hasExternalLinkage()) any_definition = value.getName();
        } else if (void* address = resolver(value.getName())) {
            provided[engine.mangleAndIntern(value.getName())] = {orc::ExecutorAddr::fromPtr(address),
                                                                 llvm::JITSymbolFlags::Exported};
        }
    }
    if (!provided.empty()) check(engine.getMainJITDylib().define(orc::absoluteSymbols(std::move(provided))));
    check(engine.addIRModule(orc::ThreadSafeModule(std::move(module.module), std::move(module.context))));
    // The first look-up generates the whole module: do it now, not in every forked child.
    if (!any_definition.empty()) address_of(any_definition);
    if (!state_->errors.empty()) throw std::runtime_error(state_->errors);
}

Jit::~Jit() = default;

std::string_view Jit::object_file() const {
    return state_->object_file;
}

void* Jit::address_of(const std::string& name) const {
    auto symbol = state_->engine->lookup(name);
    if (symbol) return symbol->toPtr<void*>();
    const std::string message = llvm::toString(symbol.takeError());
    throw std::runtime_error(state_->errors.empty() ? message : state_->errors);
}

} // namespace gridlens::ir
