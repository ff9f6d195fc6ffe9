#include "sim/compile/host/host_passes.h"

#include "sim/device/host_hooks.h"
#include "sim/text/words.h"

#include <llvm/Analysis/MemoryBuiltins.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <dlfcn.h>

#include <set>

namespace gridlens::ir {
namespace {

using namespace llvm;

/// A kernel's host stub has the kernel's line, but is the compiler's code.
bool is_users(const Function& function, const Translation& translation) {
    const DISubprogram* source = function.getSubprogram();
    return source != nullptr && !function.getName().contains("__device_stub__") &&
           translation.file_numbers.contains(std::string_view(source->getFilename()));
}

/// Removes llvm.global_ctors or llvm.global_dtors, and gives its functions by priority.
std::vector<Function*> take_list(Module& module, StringRef name) {
    std::multimap<std::uint64_t, Function*> by_priority;
    if (GlobalVariable* list = module.getNamedGlobal(name)) {
        for (const Value* entry : list->getInitializer()->operand_values()) {
            const auto* fields = cast<ConstantStruct>(entry);
            by_priority.emplace(cast<ConstantInt>(fields->getOperand(0))->getZExtValue(),
                                cast<Function>(fields->getOperand(1)));
        }
        list->eraseFromParent();
    }
    std::vector<Function*> functions;
    functions.reserve(by_priority.size());
    for (const auto& [priority, function] : by_priority) functions.push_back(function);
    return functions;
}

void define_sequence(Module& module, StringRef name, const std::vector<Function*>& steps) {
    auto* type = FunctionType::get(Type::getVoidTy(module.getContext()), false);
    Function* sequence = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
    sequence->setUWTableKind(UWTableKind::Default);
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", sequence));
    for (Function* step : steps) builder.CreateCall(type, step)->setIsNoInline();
    builder.CreateRetVoid();
}

/// The first use in the user's code, through any constants and library functions between.
std::optional<Location> first_use(const Value& value, const Translation& translation, std::set<const Value*>& seen) {
    std::optional<Location> first;
    if (!seen.insert(&value).second) return first;
    for (const User* user : value.users()) {
        const auto* instruction = dyn_cast<Instruction>(user);
        std::optional<Location> place =
            instruction != nullptr ? user_location(*instruction, translation) : std::nullopt;
        if (!place) place = first_use(instruction != nullptr ? *instruction->getFunction() : *user, translation, seen);
        if (place && (!first || *place < *first)) first = place;
    }
    return first;
}

Diagnostic undefined(const GlobalValue& value, const Translation& translation) {
    std::string name = demangle(value.getName());
    constexpr std::string_view stub = "__device_stub__";
    if (const std::size_t at = name.find(stub); at != std::string::npos) name.erase(at, stub.size());
    std::set<const Value*> seen;
    return {Severity::Error, first_use(value, translation, seen).value_or(Location{}),
            tr("'{}' is declared but never defined", name),
            tr("If it is defined in another .cu or .cpp file, name that file too. If it is here, check that its "
               "definition has the same name and parameter types. If it is in a library, name that with -l.")};
}

/// The CUDA functions, those that print, and the library code that calls them.
std::set<const Value*> runtime_reachers(const Module& module, const Translation& translation) {
    std::vector<const Function*> waiting;
    for (const Function& function : module) {
        const StringRef name = function.getName();
        if (function.isDeclaration() &&
            (name.starts_with("cuda") || name.starts_with("cublas") || name.starts_with("curand") ||
             name.starts_with("__cudaBind") || name.starts_with("__cudaPush") || name.starts_with("__cudaOcc") ||
             name.starts_with("__cudaRange") || name == "printf" || name == "puts" || name == clock_read_symbol)) {
            waiting.push_back(&function);
        }
    }
    std::set<const Value*> reachers(waiting.begin(), waiting.end());
    while (!waiting.empty()) {
        const Function* callee = waiting.back();
        waiting.pop_back();
        for (const User* user : callee->users()) {
            const auto* call = dyn_cast<CallBase>(user);
            if (call == nullptr || is_users(*call->getFunction(), translation)) continue;
            if (reachers.insert(call->getFunction()).second) waiting.push_back(call->getFunction());
        }
    }
    return reachers;
}

void mark_copied_variables(IRBuilder<>& builder, const CallBase& call) {
    const StringRef callee = call.getCalledOperand()->getName();
    if (callee != "cudaMemcpy" && callee != "cudaMemcpyAsync") return;
    Module& module = *builder.GetInsertBlock()->getModule();
    for (Value* pointer : {call.getArgOperand(0), call.getArgOperand(1)}) {
        std::uint64_t bytes = 0;
        if (!isa<AllocaInst, GlobalVariable>(getUnderlyingObject(pointer))) continue;
        if (!getObjectSize(pointer, bytes, module.getDataLayout(), nullptr) || bytes == 0) continue;
        builder.CreateCall(module.getOrInsertFunction(mark_variable_symbol, builder.getVoidTy(), builder.getPtrTy(),
                                                      builder.getInt64Ty()),
                           {pointer, builder.getInt64(bytes)});
    }
}

/// The optimiser takes a use of a pointer that was never set as unreachable, and runs on into whatever code follows.
/// Larger variables are arrays that loops index, which stay in memory.
void zero_small_variable(AllocaInst& variable) {
    constexpr std::uint64_t largest = 256;
    const std::optional<TypeSize> size = variable.getAllocationSize(variable.getDataLayout());
    if (!variable.isStaticAlloca() || !size || *size > largest) return;
    IRBuilder<> builder(variable.getNextNode());
    if (variable.getAllocatedType()->isAggregateType())
        builder.CreateMemSet(&variable, builder.getInt8(0), *size, variable.getAlign());
    else
        builder.CreateAlignedStore(Constant::getNullValue(variable.getAllocatedType()), &variable, variable.getAlign());
}

/// Leaves a division, shift or conversion to the processor. An optimiser that knew the operand to be out of range
/// would put any value in its place, and a division by zero would not crash.
void hide_from_optimiser(Use& operand) {
    const unsigned width = operand->getType()->getScalarSizeInBits();
    if (isa<Constant>(operand) || operand->getType()->isVectorTy() || (width != 32 && width != 64)) return;
    IRBuilder<> builder(cast<Instruction>(operand.getUser()));
    Type* bits = builder.getIntNTy(width);
    CallInst* copy = builder.CreateCall(InlineAsm::get(FunctionType::get(bits, bits, false), "", "=r,0", false),
                                        builder.CreateBitCast(operand, bits));
    copy->setDoesNotAccessMemory();
    copy->setDoesNotThrow();
    operand = builder.CreateBitCast(copy, operand->getType());
}

} // namespace

std::optional<Location> user_location(const Instruction& instruction, const Translation& translation) {
    const DILocation* place = instruction.getDebugLoc().get();
    if (place == nullptr || place->getLine() == 0) return std::nullopt;
    const auto file = translation.file_numbers.find(std::string_view(place->getFilename()));
    if (file == translation.file_numbers.end()) return std::nullopt;
    return Location{file->second, place->getLine(), place->getColumn()};
}

void define_entry_points(Module& module) {
    std::vector<Function*> registrations, constructors;
    for (Function* function : take_list(module, "llvm.global_ctors")) {
        (function->getName().starts_with("__cuda_module_ctor") ? registrations : constructors).push_back(function);
    }
    std::vector<Function*> destructors = take_list(module, "llvm.global_dtors");
    std::reverse(destructors.begin(), destructors.end());

    for (GlobalValue& value : module.global_values()) {
        if (value.isDeclarationForLinker() || value.getName().starts_with("llvm.")) continue;
        if (value.getName() != "main") value.setLinkage(GlobalValue::InternalLinkage);
        // LineTable needs all code in one section.
        if (auto* object = dyn_cast<GlobalObject>(&value)) {
            object->setComdat(nullptr);
            object->setSection("");
        }
    }
    define_sequence(module, register_symbol, registrations);
    define_sequence(module, construct_symbol, constructors);
    define_sequence(module, destruct_symbol, destructors);
}

std::vector<Diagnostic> find_undefined(const Module& module, const Translation& translation,
                                       const Jit::Resolver& resolver) {
    std::vector<Diagnostic> errors;
    for (const GlobalValue& value : module.global_values()) {
        const std::string name = GlobalValue::dropLLVMManglingEscape(value.getName()).str();
        if (!value.isDeclaration() || value.hasExternalWeakLinkage() || name.starts_with("llvm.")) continue;
        if (resolver(name) == nullptr && dlsym(RTLD_DEFAULT, name.c_str()) == nullptr) {
            errors.push_back(undefined(value, translation));
        }
    }
    return errors;
}

void mark_callers(Module& module, const Translation& translation) {
    const std::set<const Value*> reachers = runtime_reachers(module, translation);
    const Value* const standard_output = module.getNamedGlobal("_ZSt4cout");
    IRBuilder<> builder(module.getContext());
    Type* const number = builder.getInt32Ty();
    FunctionCallee mark = module.getOrInsertFunction(mark_caller_symbol, builder.getVoidTy(), number, number, number);
    cast<Function>(mark.getCallee())->setDoesNotThrow();

    for (Function& function : module) {
        if (!is_users(function, translation)) continue;
        for (Instruction& instruction : instructions(function)) {
            const auto* call = dyn_cast<CallBase>(&instruction);
            if (call == nullptr) continue;
            const bool prints = !call->arg_empty() && call->getArgOperand(0) == standard_output;
            if (!prints && !reachers.contains(call->getCalledOperand())) continue;
            const Location where = user_location(instruction, translation).value_or(Location{});
            builder.SetInsertPoint(&instruction);
            builder.CreateCall(
                mark, {builder.getInt32(where.file), builder.getInt32(where.line), builder.getInt32(where.column)});
            mark_copied_variables(builder, *call);
        }
    }
}

void keep_mistakes_visible(Module& module, const Translation& translation) {
    for (Function& function : module) {
        if (function.isDeclaration()) continue;
        function.addFnAttr(Attribute::NullPointerIsValid);
        function.addFnAttr("disable-tail-calls", "true");
        // A frame bigger than the stack then faults at the stack's end, where it can be told from a bad pointer.
        function.addFnAttr("probe-stack", "inline-asm");
        // Library code that has no lines of its own takes the user's when it is inlined.
        if (!is_users(function, translation)) {
            stripDebugInfo(function);
            continue;
        }
        for (Instruction& instruction : instructions(function)) {
            if (auto* variable = dyn_cast<AllocaInst>(&instruction)) zero_small_variable(*variable);
            if (instruction.isIntDivRem() || instruction.isShift()) hide_from_optimiser(instruction.getOperandUse(1));
            if (isa<FPToSIInst, FPToUIInst>(instruction)) hide_from_optimiser(instruction.getOperandUse(0));
        }
    }
}

void look_up_library_thread_locals(Module& module) {
    for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
        if (!variable.isThreadLocal() || !variable.isDeclaration()) continue;
        // Every use is a call of llvm.threadlocal.address.
        for (User* user : make_early_inc_range(variable.users())) {
            auto* call = dyn_cast<CallInst>(user);
            if (call == nullptr) continue;
            IRBuilder<> builder(call);
            PointerType* const pointer = builder.getPtrTy();
            call->replaceAllUsesWith(builder.CreateCall(
                module.getOrInsertFunction("dlsym", pointer, pointer, pointer),
                {ConstantPointerNull::get(pointer), builder.CreateGlobalString(variable.getName())}));
            call->eraseFromParent();
        }
        if (variable.use_empty()) variable.eraseFromParent();
    }
}

} // namespace gridlens::ir
