#include "sim/compile/host/watch_host_code.h"

#include "sim/compile/host/host_passes.h"
#include "sim/compile/ir_tools.h"
#include "sim/device/host_hooks.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <algorithm>
#include <array>
#include <set>

namespace gridlens::ir {
namespace {

using namespace llvm;

/// Not `time`, which mostly seeds random numbers.
constexpr std::array clock_functions{"clock",
                                     "clock_gettime",
                                     "gettimeofday",
                                     "timespec_get",
                                     "_ZNSt6chrono3_V212steady_clock3nowEv",
                                     "_ZNSt6chrono3_V212system_clock3nowEv"};

bool is_called(const Module& module, StringRef name) {
    const Function* function = module.getFunction(name);
    return function != nullptr && !function->use_empty();
}

/// Whether any copy might go to the host. The last `int` argument of a copy is its direction.
bool may_copy_back(const Module& module) {
    constexpr std::uint64_t host_to_device = 1, device_to_device = 3;
    for (const Function& function : module) {
        if (!function.getName().starts_with("cudaMemcpy")) continue;
        for (const User* user : function.users()) {
            const auto* call = dyn_cast<CallBase>(user);
            if (call == nullptr) return true;
            const ConstantInt* direction = nullptr;
            for (const Value* argument : call->args()) {
                if (argument->getType()->isIntegerTy(32)) direction = dyn_cast<ConstantInt>(argument);
            }
            if (direction == nullptr ||
                !(direction->equalsInt(host_to_device) || direction->equalsInt(device_to_device)))
                return true;
        }
    }
    return false;
}

/// What the program's accesses may reach.
struct WatchScope {
    explicit WatchScope(const Module& module)
        : any_variable(is_called(module, "cudaHostRegister")),
          any_pointer(any_variable || is_called(module, "cudaMallocManaged") || is_called(module, "cudaMallocHost") ||
                      is_called(module, "cudaHostAlloc")),
          any_element(is_called(module, "cudaMalloc") && !may_copy_back(module)) {
        if (const Function* registration = module.getFunction("__cudaRegisterVar")) {
            for (const User* user : registration->users()) {
                if (const auto* call = dyn_cast<CallBase>(user)) device_variables.insert(call->getArgOperand(1));
            }
        }
    }

    bool includes(const Value* pointer, HostAccess access) const {
        const Value* object = getUnderlyingObject(pointer, 0);
        const auto* global = dyn_cast<GlobalVariable>(object);
        if (global != nullptr && (global->isConstant() || global->isDeclaration())) return false;
        if (any_variable || device_variables.contains(object)) return true;
        if (any_element && access == HostAccess::ReadsElement) return true;
        return any_pointer && global == nullptr && !isa<AllocaInst>(object);
    }

    bool any_variable, any_pointer;
    bool any_element; ///< No result can come back, so reading an array may be a look for one.
    std::set<const Value*> device_variables;
};

struct WatchedAccess {
    Instruction* at;
    Value *pointer, *bytes;
    HostAccess access;
    bool is_single = true;
};

/// An element of an array of numbers, or a number that a pointer other than a variable's address leads to.
bool is_array_element(const LoadInst& load) {
    if (!load.getType()->isIntegerTy() && !load.getType()->isFloatingPointTy()) return false;
    const Value* object = getUnderlyingObject(load.getPointerOperand(), 0);
    if (const auto* local = dyn_cast<AllocaInst>(object))
        return local->isArrayAllocation() || local->getAllocatedType()->isArrayTy();
    if (const auto* global = dyn_cast<GlobalVariable>(object)) return global->getValueType()->isArrayTy();
    const auto* sum = dyn_cast<GetElementPtrInst>(load.getPointerOperand());
    return isa<CallBase>(object) || (sum != nullptr && sum->getSourceElementType() == load.getType());
}

void list_accesses(Instruction& instruction, std::vector<WatchedAccess>& found) {
    const auto size_of = [&](Type* type) {
        return ConstantInt::get(Type::getInt64Ty(type->getContext()),
                                instruction.getDataLayout().getTypeStoreSize(type).getFixedValue());
    };
    if (auto* load = dyn_cast<LoadInst>(&instruction)) {
        const HostAccess access = !load->isSimple()         ? HostAccess::Polls
                                  : is_array_element(*load) ? HostAccess::ReadsElement
                                                            : HostAccess::Reads;
        found.push_back({load, load->getPointerOperand(), size_of(load->getType()), access});
    } else if (auto* store = dyn_cast<StoreInst>(&instruction); store != nullptr && store->isSimple()) {
        found.push_back(
            {store, store->getPointerOperand(), size_of(store->getValueOperand()->getType()), HostAccess::Writes});
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
        found.push_back({&instruction, instruction.getOperand(0), size_of(instruction.getOperand(1)->getType()),
                         HostAccess::Polls});
    } else if (auto* fill = dyn_cast<MemIntrinsic>(&instruction)) {
        found.push_back({fill, fill->getRawDest(), fill->getLength(), HostAccess::Writes, false});
        if (auto* copy = dyn_cast<MemTransferInst>(fill))
            found.push_back({copy, copy->getRawSource(), copy->getLength(), HostAccess::Reads, false});
    } else if (auto* call = dyn_cast<CallBase>(&instruction); call != nullptr && call->arg_size() >= 3) {
        const StringRef callee = call->getCalledOperand()->getName();
        Value* first = call->getArgOperand(0);
        if (callee == "memcmp") {
            found.push_back({call, first, call->getArgOperand(2), HostAccess::Reads, false});
            found.push_back({call, call->getArgOperand(1), call->getArgOperand(2), HostAccess::Reads, false});
        } else if (callee == "fwrite") {
            Value* bytes = IRBuilder<>(call).CreateMul(call->getArgOperand(1), call->getArgOperand(2));
            found.push_back({call, first, bytes, HostAccess::Reads, false});
        }
    }
}

void add_watch(const WatchedAccess& watched, Location where) {
    IRBuilder<> builder(watched.at);
    Type* word = builder.getInt64Ty();
    Value* spans = watched.at->getModule()->getOrInsertGlobal(watched_symbol, ArrayType::get(word, 4));
    const auto field = [&](unsigned number) {
        const unsigned place = (watched.access == HostAccess::Writes ? 2 : 0) + number;
        return builder.CreateAlignedLoad(word, builder.CreateConstGEP1_32(word, spans, place), Align(8));
    };
    const auto only_if = [&](Value* condition) {
        builder.SetInsertPoint(SplitBlockAndInsertIfThen(
            condition, builder.GetInsertPoint(), false, MDBuilder(builder.getContext()).createUnlikelyBranchWeights()));
    };
    // The usual way through is one comparison with memory.
    only_if(builder.CreateIsNotNull(field(1)));
    // A stretch of memory may begin before the span, so the runtime looks at it whenever there is one.
    if (watched.is_single) {
        Value* offset = builder.CreateSub(builder.CreatePtrToInt(watched.pointer, word), field(0));
        only_if(builder.CreateICmpULT(offset, field(1)));
    }
    Value* bytes = builder.CreateZExtOrTrunc(watched.bytes, word);
    call_named(builder, host_access_symbol, builder.getVoidTy(),
               {watched.pointer, bytes, builder.getInt32(static_cast<std::uint32_t>(watched.access)),
                builder.getInt32(where.file), builder.getInt32(where.line)});
}

} // namespace

void mark_clock_reads(Module& module) {
    for (const char* name : clock_functions) {
        Function* function = module.getFunction(name);
        if (function == nullptr || !function->isDeclaration()) continue;
        for (User* user : function->users()) {
            auto* call = dyn_cast<CallBase>(user);
            if (call == nullptr || call->getCalledOperand() != function) continue;
            IRBuilder<> builder(call);
            call_named(builder, clock_read_symbol, builder.getVoidTy(), {});
        }
    }
}

bool needs_watching(const Module& module) {
    const WatchScope scope(module);
    return scope.any_pointer || scope.any_element || !scope.device_variables.empty();
}

void watch_accesses(Module& module, const Translation& translation) {
    const WatchScope scope(module);
    for (Function& function : module) {
        std::vector<WatchedAccess> accesses;
        for (Instruction* instruction : instructions_of<Instruction>(function)) list_accesses(*instruction, accesses);
        for (const WatchedAccess& access : accesses) {
            const std::optional<Location> where = user_location(*access.at, translation);
            if (where && scope.includes(access.pointer, access.access)) add_watch(access, *where);
        }
    }
}

} // namespace gridlens::ir
