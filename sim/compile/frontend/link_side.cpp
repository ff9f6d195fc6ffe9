#include "sim/compile/frontend/link_side.h"

#include "sim/compile/frontend/child_launches.h"
#include "sim/compile/frontend/mend_ir.h"
#include "sim/compile/ir_tools.h"
#include "sim/compile/jit.h"
#include "sim/text/words.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Linker/Linker.h>

namespace gridlens::ir {
namespace {

using namespace llvm;

struct PositionVariable {
    const char *name, *special_register;
};

constexpr PositionVariable position_variables[] = {
    {"threadIdx", "tid"}, {"blockIdx", "ctaid"}, {"blockDim", "ntid"}, {"gridDim", "nctaid"}};

Value* read_register(IRBuilder<>& builder, const PositionVariable& variable, std::uint64_t axis) {
    const std::string name = std::string("llvm.nvvm.read.ptx.sreg.") + variable.special_register + "." + "xyz"[axis];
    return builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, builder.getInt32Ty()));
}

/// Replaces the loads of `threadIdx.x` and the like, which are nearly all uses.
void lower_member_reads(Value& address, std::uint64_t offset, const PositionVariable& variable,
                        const DataLayout& layout) {
    for (User* user : make_early_inc_range(address.users())) {
        APInt further(64, offset);
        if (auto* load = dyn_cast<LoadInst>(user); load != nullptr && load->getType()->isIntegerTy(32) && offset < 12) {
            IRBuilder<> builder(load);
            load->replaceAllUsesWith(read_register(builder, variable, offset / 4));
            load->eraseFromParent();
        } else if (auto* member = dyn_cast<GEPOperator>(user);
                   isa<AddrSpaceCastOperator>(user) ||
                   (member != nullptr && member->accumulateConstantOffset(layout, further))) {
            lower_member_reads(*user, further.getZExtValue(), variable, layout);
        }
    }
}

/// Where the variable is copied or bound to a reference, its function gets a local one.
void lower_other_uses(GlobalVariable& global, const PositionVariable& variable) {
    convertUsersOfConstantsToInstructions({&global});
    for (User* user : make_early_inc_range(global.users())) {
        auto* cast = dyn_cast<AddrSpaceCastInst>(user);
        if (cast == nullptr) continue;
        IRBuilder<> builder(&*cast->getFunction()->getEntryBlock().begin());
        Value* local = builder.CreateAlloca(global.getValueType());
        builder.SetInsertPoint(cast);
        for (unsigned axis = 0; axis < 3; ++axis)
            builder.CreateStore(read_register(builder, variable, axis),
                                builder.CreateStructGEP(global.getValueType(), local, axis));
        cast->replaceAllUsesWith(local);
        cast->eraseFromParent();
    }
}

void lower_position_variables(Module& module) {
    for (const PositionVariable& variable : position_variables) {
        GlobalVariable* global = module.getNamedGlobal(variable.name);
        if (global == nullptr) continue;
        lower_member_reads(*global, 0, variable, module.getDataLayout());
        global->removeDeadConstantUsers();
        lower_other_uses(*global, variable);
        if (global->use_empty()) global->eraseFromParent();
    }
}

/// In relocatable code, a static variable gets a suffix once host code names it. Device code before that point is left
/// referring to the plain name.
void join_renamed_statics(Module& module) {
    for (GlobalVariable& renamed : module.globals()) {
        const auto [name, suffix] = renamed.getName().rsplit("__static__");
        if (GlobalVariable* plain = suffix.empty() ? nullptr : module.getNamedGlobal(name)) {
            plain->replaceAllUsesWith(&renamed);
            plain->eraseFromParent();
        }
    }
}

/// Gives the variables annotated as __managed__, and drops the annotations.
std::vector<std::string> take_managed_symbols(Module& module) {
    std::vector<std::string> names;
    GlobalVariable* annotations = module.getNamedGlobal("llvm.global.annotations");
    if (annotations == nullptr) return names;
    for (const Value* entry : annotations->getInitializer()->operand_values()) {
        const auto* fields = cast<ConstantStruct>(entry);
        StringRef text;
        if (getConstantStringInfo(fields->getOperand(1)->stripPointerCasts(), text) && text == "managed")
            names.push_back(fields->getOperand(0)->stripPointerCasts()->getName().str());
    }
    annotations->eraseFromParent();
    for (GlobalVariable& global : make_early_inc_range(module.globals())) {
        global.removeDeadConstantUsers();
        if (global.getSection() == "llvm.metadata" && global.hasPrivateLinkage() && global.use_empty())
            global.eraseFromParent();
    }
    return names;
}

/// Clang leaves the host's shadows of device variables undefined, so that an optimiser could drop or merge them.
void define_shadows(Module& module, std::vector<std::string>& constants) {
    for (GlobalVariable& global : module.globals()) {
        if (!global.hasInitializer() || !isa<UndefValue>(global.getInitializer())) continue;
        global.setInitializer(Constant::getNullValue(global.getValueType()));
        if (global.isConstant()) constants.push_back(global.getName().str());
        global.setConstant(false);
        global.setExternallyInitialized(true);
    }
}

/// For relocatable code, Clang leaves registration to a function that nvcc's linker would write. This is that function.
void define_linked_registration(Module& module) {
    for (Function& function : module) {
        if (!function.getName().starts_with("__cudaRegisterLinkedBinary")) continue;
        function.setLinkage(GlobalValue::InternalLinkage);
        IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", &function));
        Type* pointer = builder.getPtrTy();
        Value* handle = builder.CreateCall(module.getOrInsertFunction("__cudaRegisterFatBinary", pointer, pointer),
                                           function.getArg(1));
        builder.CreateCall(FunctionType::get(builder.getVoidTy(), pointer, false), function.getArg(0), handle);
        builder.CreateRetVoid();
    }
    for (GlobalAlias& alias : make_early_inc_range(module.aliases()))
        if (alias.getName().starts_with("__fatbinwrap")) alias.eraseFromParent();
}

class SideLinker {
public:
    SideLinker(const SourceStore& store, Observations& observations) : store_(store), observations_(observations) {}

    /// These are declared as ordinary device variables, which Clang lets the host name.
    void refuse_position_variables(const Module& module) {
        for (const PositionVariable& variable : position_variables)
            if (const GlobalVariable* global = module.getNamedGlobal(variable.name))
                refuse_uses(*global, variable.name);
    }

    void add(std::unique_ptr<Module> module, const StoredFile& file) {
        if (module == nullptr) {
            has_failed = true;
        } else if (linked == nullptr) {
            linked = std::move(module);
        } else if (!refuse_second_definitions(*module, file)) {
            has_failed |= Linker::linkModules(*linked, std::move(module));
        }
    }

    /// nvcc takes an `extern __device__` variable as a definition, with a warning.
    void define_missing_variables() {
        for (GlobalVariable& global : linked->globals()) {
            const unsigned space = global.getAddressSpace();
            if (!global.isDeclaration() || (space != global_space && space != constant_space)) continue;
            global.setInitializer(Constant::getNullValue(global.getValueType()));
            const std::vector<Location> uses = uses_of(global);
            if (uses.empty()) continue;
            observations_.messages.push_back(
                {{Severity::Warning, *min_element(uses),
                  tr("'{}' is declared extern but never defined, so it starts as zeros", demangle(global.getName())),
                  tr("If it is defined in another .cu file, name that file too. Otherwise remove the extern.")}});
        }
    }

    std::unique_ptr<Module> linked;
    bool has_failed = false;

private:
    std::vector<Location> uses_of(const Value& value) const {
        std::vector<Location> uses;
        for (const User* user : value.users()) {
            if (isa<ConstantExpr>(user)) append_range(uses, uses_of(*user));
            const auto* instruction = dyn_cast<Instruction>(user);
            if (const DILocation* place = instruction != nullptr ? instruction->getDebugLoc().get() : nullptr)
                uses.push_back(
                    {store_.number_of(place->getFilename()).value_or(0), place->getLine(), place->getColumn()});
        }
        return uses;
    }

    void refuse_uses(const Value& value, const std::string& name) {
        for (const Location& use : uses_of(value))
            fail(use, tr("host code cannot read '{}'", name),
                 tr("threadIdx, blockIdx, blockDim and gridDim describe a thread of a running kernel, so only "
                    "__global__ and __device__ functions have them. If this function is meant for the GPU, mark it "
                    "so; otherwise use the sizes that you put in <<<grid, block>>>."));
    }

    bool refuse_second_definitions(const Module& module, const StoredFile& file) {
        const auto is_strong = [](const GlobalValue* value) {
            return value != nullptr && value->hasExternalLinkage() && !value->isDeclaration();
        };
        for (const GlobalValue& value : module.global_values()) {
            if (!is_strong(&value) || !is_strong(linked->getNamedValue(value.getName()))) continue;
            if (value.getName().contains("__device_stub__")) continue; // The device side names the kernel itself.
            const auto* function = dyn_cast<Function>(&value);
            const DISubprogram* place = function != nullptr ? function->getSubprogram() : nullptr;
            fail(place != nullptr ? Location{store_.number_of(place->getFilename()).value_or(0), place->getLine(), 1}
                                  : Location{file.number},
                 tr("'{}' is defined in more than one of the files", demangle(value.getName())),
                 value.getName() == "main" ? tr("Each of these files is a program of its own. Run them one at a time.")
                                           : tr("Keep one definition, or mark it static or inline. A file that another "
                                                "one includes must not be named on the command line as well."));
            return true;
        }
        return false;
    }

    void fail(Location where, std::string message, std::string explanation) {
        observations_.messages.push_back({{Severity::Error, where, std::move(message), std::move(explanation)}});
        has_failed = true;
    }

    const SourceStore& store_;
    Observations& observations_;
};

/// Without a handler of our own, LLVM ends the process when modules cannot be linked.
void report_link_error(const DiagnosticInfo* problem, void* observations) {
    if (problem->getSeverity() != DS_Error) return;
    std::string text;
    raw_string_ostream stream(text);
    DiagnosticPrinterRawOStream printer(stream);
    problem->print(printer);
    static_cast<Observations*>(observations)->messages.push_back({{Severity::Error, {}, text}});
}

} // namespace

LinkedSide link_side(const std::vector<Unit>& units, Side side, const Toolchain& toolchain, SourceStore& store) {
    LinkedSide result;
    LLVMContext context;
    context.setDiscardValueNames(true);
    context.setDiagnosticHandlerCallBack(report_link_error, &result.observations);
    SideLinker linker(store, result.observations);
    for (const Unit& unit : units) {
        if (side == Side::Device && unit.language != Language::Cuda) continue;
        std::unique_ptr<Module> module = compile_unit(unit, side, toolchain, store, context, result.observations);
        if (module != nullptr && side == Side::Host && unit.language == Language::Cuda) {
            linker.refuse_position_variables(*module);
            define_shadows(*module, result.constant_shadows);
            define_linked_registration(*module);
        }
        if (module != nullptr && side == Side::Device) join_renamed_statics(*module);
        linker.add(std::move(module), *unit.file);
    }
    if (linker.has_failed) return result;

    Module& module = *linker.linked;
    settle_conversions(module, side);
    if (side == Side::Device) {
        lower_position_variables(module);
        name_child_kernels(module);
        build_address_lists_locally(module);
        linker.define_missing_variables();
    }
    // A static linker would put this next to the code. In a JIT it can be anywhere.
    if (GlobalVariable* handle = module.getNamedGlobal("__dso_handle")) {
        handle->setVisibility(GlobalValue::DefaultVisibility);
        handle->setDSOLocal(false);
    }
    result.managed_symbols = take_managed_symbols(module);
    const Function* main = module.getFunction("main");
    result.has_main = main != nullptr && !main->isDeclaration();
    result.bitcode = to_bitcode(module);
    return result;
}

void fill_constant_shadows(LinkedSide& host, const LinkedSide& device) {
    if (host.constant_shadows.empty()) return;
    const OwnedModule owned(host.bitcode);
    const auto values = cantFail(parseBitcodeFile({device.bitcode, "device"}, *owned.context));
    for (const std::string& name : host.constant_shadows) {
        GlobalVariable *shadow = owned.module->getNamedGlobal(name), *original = values->getNamedGlobal(name);
        if (shadow == nullptr || original == nullptr || !original->hasInitializer()) continue;
        Constant* value = original->getInitializer();
        if (value->needsRelocation()) continue;
        auto* filled = new GlobalVariable(*owned.module, value->getType(), false, shadow->getLinkage(), value);
        filled->copyAttributesFrom(shadow);
        filled->takeName(shadow);
        shadow->replaceAllUsesWith(filled);
        shadow->eraseFromParent();
    }
    host.bitcode = to_bitcode(*owned.module);
}

} // namespace gridlens::ir
