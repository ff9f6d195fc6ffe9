// A probe is given offsets and never a pointer, so that it keeps no array out of registers.
#include "sim/compile/instrument/add_probes.h"

#include "sim/compile/instrument/debug_types.h"
#include "sim/compile/ir_tools.h"
#include "sim/device/evidence.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

namespace gridlens::ir {
using namespace llvm;

namespace {

/// The loads, stores, memcpys and memsets of a local array. Empty if its address goes anywhere else.
std::optional<std::vector<Instruction*>> direct_accesses(AllocaInst& array) {
    std::vector<Instruction*> found;
    for (SmallVector<Value*> pending{&array}; !pending.empty();) {
        for (const Use& use : pending.pop_back_val()->uses()) {
            auto* user = cast<Instruction>(use.getUser());
            if (isa<GetElementPtrInst, AddrSpaceCastInst>(user)) {
                pending.push_back(user);
            } else if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1) ||
                       (isa<MemIntrinsic>(user) && use.getOperandNo() == 0)) {
                found.push_back(user);
            } else if (!isa<MemTransferInst>(user)) {
                return {};
            }
        }
    }
    return found;
}

/// Moving an unset value about within local arrays, as a sliding window does, is no use of it.
bool only_moves_locally(const Instruction& load) {
    return all_of(load.users(), [](const User* user) {
        return isa<StoreInst>(user) && isa<AllocaInst>(getUnderlyingObject(user->getOperand(1), 0));
    });
}

/// Whether an optimiser makes a loop of it: one call of itself, and nothing after that but a sum or product of
/// integers.
bool becomes_a_loop(const std::vector<CallInst*>& own_calls) {
    if (own_calls.size() != 1) return false;
    const CallInst& call = *own_calls.front();
    const auto has_effect = [](const Instruction& instruction) {
        return instruction.mayWriteToMemory() && !callee_name(&instruction).starts_with(hooks::prefix);
    };
    for (const BasicBlock* block : depth_first(call.getParent())) {
        const auto first = block == call.getParent() ? std::next(call.getIterator()) : block->begin();
        if (std::any_of(first, block->end(), has_effect)) return false;
    }
    return all_of(call.users(), [](const User* user) {
        return isa<PHINode, ReturnInst>(user) || cast<Instruction>(user)->isAssociative();
    });
}

class Prober {
public:
    Prober(Preparation& preparation, Function& function)
        : preparation_(preparation), evidence_(*preparation.plan.evidence), function_(function),
          layout_(function.getDataLayout()) {}

    void follow_local_arrays(KernelFacts& kernel) {
        for (AllocaInst* array : instructions_of<AllocaInst>(function_)) {
            Type* element = array->getAllocatedType();
            std::vector<std::uint64_t> sides;
            for (; element->isArrayTy(); element = element->getArrayElementType())
                sides.push_back(element->getArrayNumElements());
            const auto declared = findDVRDeclares(array);
            if (sides.empty() || element->isStructTy() || declared.size() != 1) continue;
            const DILocalVariable& variable = *declared.front()->getVariable();
            const auto where = preparation_.user_location(variable.getFile(), variable.getLine(), 1);
            const auto accesses = direct_accesses(*array);
            if (!where || !accesses || is_set_whole(*array)) continue;

            const std::uint64_t size = layout_.getTypeAllocSize(array->getAllocatedType());
            const std::uint32_t number =
                add_array({.name = variable.getName().str(),
                           .where = *where,
                           .size = size,
                           .element_size = layout_.getTypeAllocSize(element),
                           .sides = sides,
                           .place = std::exchange(kernel.local_bytes, kernel.local_bytes + size)});
            add(*declared.front()->getMarker()->MarkedInstr, ProbeKind::Declare, number);
            for (Instruction* access : *accesses) {
                if (!isa<LoadInst>(access)) {
                    add_at_access(*access, ProbeKind::LocalWrite, number);
                } else if (!only_moves_locally(*access)) {
                    add_at_access(*access, ProbeKind::LocalRead, number);
                }
            }
        }
    }

    void follow_dynamic_shared_arrays() {
        MapVector<std::pair<const Value*, const DISubprogram*>, std::vector<Instruction*>> by_name;
        for (Instruction* access : instructions_of(function_)) {
            const Value* array =
                isa<LoadInst, StoreInst>(access) ? array_under(getLoadStorePointerOperand(access)) : nullptr;
            const DILocation* frame = preparation_.user_frame(access->getDebugLoc());
            const Origin* origin = origin_of(array);
            if (origin != nullptr && origin->kind == OriginKind::DynamicShared && frame != nullptr)
                by_name[{array, frame->getScope()->getSubprogram()}].push_back(access);
        }
        for (const auto& [key, accesses] : by_name) {
            // A function that declares the memory again under a name of its own means the same bytes.
            const DISubprogram* user = key.second;
            if (count_if(by_name, [&](const auto& other) { return other.first.second == user; }) < 2) continue;
            const Origin& origin = *origin_of(key.first);
            const std::uint32_t number =
                add_array({.name = origin.name, .function = user->getName().str(), .element_size = origin.type.size});
            for (Instruction* access : accesses)
                add_at_access(*access, isa<LoadInst>(access) ? ProbeKind::SharedRead : ProbeKind::SharedWrite, number);
        }
    }

    /// Clang gives each subscript of `tile[y][x]` a step of its own. `tile[0][k]` is a way to walk the whole array.
    void check_columns() {
        for (Instruction* access : instructions_of(function_)) {
            auto* column = dyn_cast_or_null<GetElementPtrInst>(getLoadStorePointerOperand(access));
            const DILocation* own = access->getDebugLoc();
            if (column == nullptr || column->getNumIndices() != 2 || !column->getSourceElementType()->isArrayTy() ||
                own == nullptr || preparation_.user_frame(own) != own) {
                continue;
            }
            const auto* row = dyn_cast<GEPOperator>(column->getPointerOperand());
            if (row == nullptr || row->getResultElementType() != column->getSourceElementType() ||
                row->getSourceElementType()->isStructTy() || row->hasAllZeroIndices()) {
                continue;
            }
            const std::uint64_t length = column->getSourceElementType()->getArrayNumElements();
            const auto* fixed = dyn_cast<ConstantInt>(column->getOperand(2));
            if (fixed != nullptr && fixed->getValue().ult(length)) continue;
            add(*access, ProbeKind::Column, add_array({.name = name_of_array(column), .row_length = length}),
                column->getOperand(2));
        }
    }

    void count_recursion() {
        std::vector<CallInst*> own_calls = instructions_of<CallInst>(function_);
        erase_if(own_calls, [&](const CallInst* call) { return call->getCalledFunction() != &function_; });
        const DISubprogram* source = function_.getSubprogram();
        if (own_calls.empty() || source == nullptr || becomes_a_loop(own_calls)) return;
        const std::uint32_t number =
            add_array({.name = source->getName().str(), .where = preparation_.location_of(*own_calls.front())});
        add(*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(), ProbeKind::Call, number);
        for (ReturnInst* exit : instructions_of<ReturnInst>(function_)) add(*exit, ProbeKind::Return, number);
    }

private:
    static Value* array_under(Value* pointer) {
        while (isa<GEPOperator, AddrSpaceCastOperator>(pointer)) pointer = cast<User>(pointer)->getOperand(0);
        return pointer;
    }

    const Origin* origin_of(const Value* array) const {
        const auto found = preparation_.origin_numbers.find(array);
        return found != preparation_.origin_numbers.end() ? &preparation_.plan.origins[found->second] : nullptr;
    }

    /// Empty for a pointer to rows.
    std::string name_of_array(Value* pointer) const {
        Value* array = array_under(pointer);
        if (const Origin* origin = origin_of(array)) return origin->name;
        const DILocalVariable* variable = isa<AllocaInst>(array) ? variable_at(*array) : nullptr;
        return variable != nullptr ? variable->getName().str() : "";
    }

    std::uint32_t add_array(ProbedArray array) {
        evidence_.arrays.push_back(std::move(array));
        return static_cast<std::uint32_t>(evidence_.arrays.size() - 1);
    }

    void add(Instruction& before, ProbeKind kind, std::uint32_t array, Value* first = nullptr,
             Value* second = nullptr) {
        IRBuilder<> builder(&before);
        const auto wide = [&](Value* value) {
            return value != nullptr ? builder.CreateSExtOrTrunc(value, builder.getInt64Ty()) : builder.getInt64(0);
        };
        call_named(builder, hooks::probe, builder.getVoidTy(),
                   {builder.getInt32(evidence_.probes.size()), wide(first), wide(second)});
        evidence_.probes.push_back({kind, preparation_.location_of(before), array});
    }

    void add_at_access(Instruction& access, ProbeKind kind, std::uint32_t array) {
        IRBuilder<> builder(&access);
        auto* bulk = dyn_cast<MemIntrinsic>(&access);
        Value* offset = builder.getInt64(0);
        for (Value* pointer = bulk != nullptr ? bulk->getRawDest() : getLoadStorePointerOperand(&access);
             isa<GEPOperator, AddrSpaceCastOperator>(pointer); pointer = cast<User>(pointer)->getOperand(0)) {
            if (auto* step = dyn_cast<GEPOperator>(pointer)) {
                Value* part = emitGEPOffset(&builder, layout_, step, true);
                offset = builder.CreateAdd(offset, builder.CreateSExtOrTrunc(part, builder.getInt64Ty()));
            }
        }
        add(access, kind, array, offset,
            bulk != nullptr ? bulk->getLength()
                            : builder.getInt64(layout_.getTypeStoreSize(getLoadStoreType(&access))));
    }

    Preparation& preparation_;
    Evidence& evidence_;
    Function& function_;
    const DataLayout& layout_;
};

} // namespace

bool is_set_whole(const AllocaInst& local) {
    const auto size = local.getAllocationSize(local.getDataLayout());
    return size && any_of(local.users(), [&](const User* user) {
               const auto* bulk = dyn_cast<MemIntrinsic>(user);
               const auto* length = bulk != nullptr ? dyn_cast<ConstantInt>(bulk->getLength()) : nullptr;
               return length != nullptr && bulk->getRawDest() == &local && length->equalsInt(*size);
           });
}

void add_probes(Preparation& preparation) {
    preparation.plan.evidence = std::make_shared<Evidence>();
    Evidence& evidence = *preparation.plan.evidence;
    for (Function* kernel : preparation.kernels) {
        const std::size_t before = evidence.probes.size();
        KernelFacts& facts = evidence.kernels.emplace_back();
        Prober prober(preparation, *kernel);
        prober.follow_local_arrays(facts);
        prober.follow_dynamic_shared_arrays();
        prober.check_columns();
        facts.has_probes = evidence.probes.size() > before;
    }
    for (Function& function : preparation.module) {
        if (function.isDeclaration() || preparation.is_kernel(function)) continue;
        Prober prober(preparation, function);
        prober.check_columns();
        prober.count_recursion();
    }
}

} // namespace gridlens::ir
