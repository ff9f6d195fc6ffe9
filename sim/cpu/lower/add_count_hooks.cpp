// Each loop gets a counter, and each hook is given the counters of the loops around it. So the lanes that a GPU would
// run together can be told from the hooks' arguments alone, in whatever order an engine runs the threads.
#include "sim/cpu/lower/add_count_hooks.h"

#include "sim/compile/device_operations.h"
#include "sim/compile/named_passes.h"
#include "sim/cpu/lower/count_hook.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <numeric>

namespace gridlens::cpu {
using namespace llvm;

namespace {

class CountMarker {
public:
    CountMarker(const DevicePlan& plan, Function& function, bool is_kernel, std::vector<CostPoint>& points)
        : plan_(plan), function_(function), is_kernel_(is_kernel), points_(points), dominators_(function),
          loops_(dominators_) {}

    void run() {
        for (Loop* loop : loops_.getLoopsInPreorder()) add_counter(*loop);
        ReversePostOrderTraversal<const Function*> order(&function_);
        by_visit_ = !is_kernel_ || containsIrreducibleCFG<const BasicBlock*>(order, loops_);
        for (BasicBlock& block : function_) {
            const BasicBlock* before = block.getSinglePredecessor();
            const bool continues = before != nullptr && before->getSingleSuccessor() == &block;
            if (!continues && dominators_.isReachableFromEntry(&block)) mark_stretch(block);
        }
    }

private:
    void add_counter(Loop& loop) {
        BasicBlock* header = loop.getHeader();
        SmallVector<BasicBlock*> latches;
        loop.getLoopLatches(latches);
        // LLVM may make two nested loops of one with a `continue`, where lanes in step would be in different passes.
        if (latches.size() > 1) SplitBlockPredecessors(header, latches, "", &dominators_, &loops_);
        IRBuilder<> builder(header, header->begin());
        PHINode* counter = builder.CreatePHI(builder.getInt64Ty(), 2);
        builder.SetInsertPoint(header, header->getFirstInsertionPt());
        Value* next = builder.CreateAdd(counter, builder.getInt64(1));
        for (BasicBlock* from : predecessors(header))
            counter->addIncoming(loop.contains(from) ? next : builder.getInt64(0), from);
        counters_[&loop] = counter;
    }

    /// Marks the blocks that always follow one another from `first`. One hook counts all of their steps.
    void mark_stretch(BasicBlock& first) {
        std::vector<Instruction*> stretch;
        for (BasicBlock* block = &first; block != nullptr;) {
            append_range(stretch, make_pointer_range(*block));
            BasicBlock* next = block->getSingleSuccessor();
            block = next != nullptr && next->getSinglePredecessor() == block ? next : nullptr;
        }
        const std::size_t first_point = points_.size();
        std::vector<std::uint32_t> steps;
        Instruction* first_step = nullptr;
        for (Instruction* instruction : stretch) {
            if (const auto* step = dyn_cast<ir::StepHook>(instruction)) {
                if (steps.empty()) first_step = instruction;
                steps.push_back(step->step());
            } else if (auto* access = dyn_cast<ir::AccessHook>(instruction)) {
                mark_access(*access);
            }
        }
        if (first_step != nullptr) {
            if (points_.size() == first_point) mark(*first_step, {});
            points_[first_point].steps = std::move(steps);
        }
        for (Instruction* instruction : stretch) {
            if (is_kernel_ && isa<ReturnInst>(instruction)) mark(*instruction, {PointRole::Exit});
            if (ir::operation_of(instruction).kind == ir::OperationKind::Barrier)
                mark(*instruction, {PointRole::Barrier});
        }
    }

    void mark_access(ir::AccessHook& access) {
        namespace bits = hooks::access;
        if (const auto* origin = dyn_cast<ConstantInt>(access.origin())) {
            const Origin& known = plan_.origins[origin->getZExtValue()];
            if (known.kind == OriginKind::Local || known.kind == OriginKind::ReadOnly || known.is_internal) return;
        }
        std::uint64_t bytes = bits::size(access.flags());
        if (access.is_range()) {
            const auto* length = dyn_cast<ConstantInt>(access.bytes());
            bytes = length != nullptr ? length->getZExtValue() : 0;
        }
        if (bytes == 0) return;
        constexpr std::uint64_t widest = 16;
        const std::uint64_t size = std::gcd(std::gcd(bytes, widest), bits::alignment_mask(access.flags()) + 1);
        const PointRole role = ir::callee_name(&access) == hooks::atomic ? PointRole::Atomic
                               : (access.flags() & bits::writes) != 0    ? PointRole::Write
                                                                         : PointRole::Read;
        mark(access, {role, access.site(), static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(bytes / size)},
             access.origin(), access.address());
    }

    void mark(Instruction& before, CostPoint point, Value* origin = nullptr, Value* address = nullptr) {
        IRBuilder<> builder(&before);
        const Loop* loop = by_visit_ ? nullptr : loops_.getLoopFor(before.getParent());
        point.by_visit = by_visit_;
        point.depth = by_visit_ ? 1 : loop != nullptr ? loop->getLoopDepth() : 0;
        Value* key = builder.getInt64(0);
        for (unsigned shift = 0; loop != nullptr && shift < 64; loop = loop->getParentLoop(), shift += point.key_bits())
            key = shift == 0 ? counters_[loop] : builder.CreateAdd(key, builder.CreateShl(counters_[loop], shift));
        ir::call_named(builder, count_hooks::thread, builder.getVoidTy(),
                       {function_.getArg(0), builder.getInt32(points_.size()), key,
                        origin != nullptr ? origin : builder.getInt32(0),
                        address != nullptr ? address : ConstantPointerNull::get(builder.getPtrTy())});
        points_.push_back(std::move(point));
    }

    const DevicePlan& plan_;
    Function& function_;
    bool is_kernel_, by_visit_ = false;
    std::vector<CostPoint>& points_;
    DominatorTree dominators_;
    LoopInfo loops_;
    DenseMap<const Loop*, Value*> counters_;
};

/// As with steps, the points of out-of-line functions come first in each kernel that may call them.
CostPlan add_count_hooks(Module& module, const DevicePlan& plan) {
    std::vector<CostPoint> out_of_line;
    for (Function& function : module) {
        const auto is_its_body = [&](const KernelPlan& kernel) { return kernel.body == function.getName(); };
        if (!function.isDeclaration() && none_of(plan.kernels, is_its_body))
            CountMarker(plan, function, false, out_of_line).run();
    }
    CostPlan costs;
    for (const KernelPlan& kernel : plan.kernels) {
        costs.kernels.push_back(kernel.has_calls ? out_of_line : std::vector<CostPoint>{});
        CountMarker(plan, *module.getFunction(kernel.body), true, costs.kernels.back()).run();
    }
    return costs;
}

} // namespace

DeviceCode with_count_hooks(const DeviceCode& code) {
    auto plan = std::make_shared<DevicePlan>(*code.plan);
    ir::OwnedModule owned(plan->bitcode, "cost");
    ir::run_named_pass(owned, "add_count_hooks",
                       [&] { plan->cost = std::make_shared<CostPlan>(add_count_hooks(*owned.module, *code.plan)); });
    plan->bitcode = ir::to_bitcode(*owned.module);
    return {code.module, std::move(plan)};
}

} // namespace gridlens::cpu
