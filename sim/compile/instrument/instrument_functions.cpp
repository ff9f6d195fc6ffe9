// Puts a hook at every access and comparison, and notes which memory each kernel uses.
#include "sim/compile/instrument/address_patterns.h"
#include "sim/compile/instrument/debug_types.h"
#include "sim/compile/instrument/gather_evidence.h"
#include "sim/compile/instrument/guards.h"
#include "sim/compile/ir_tools.h"

namespace gridlens::ir {
using namespace llvm;

namespace {

void note_use(KernelPlan& plan, OriginUse use) {
    const auto known = find_if(plan.origins, [&](const OriginUse& other) { return other.origin == use.origin; });
    if (known == plan.origins.end()) {
        plan.origins.push_back(use);
    } else {
        known->read |= use.read;
        known->written |= use.written;
    }
}

/// A global counts even if its address is only handed on.
void note_globals(const Preparation& preparation, const Value* value, KernelPlan& plan) {
    if (isa<GlobalVariable>(value)) {
        const auto found = preparation.origin_numbers.find(value);
        if (found != preparation.origin_numbers.end()) note_use(plan, {found->second});
    } else if (const auto* expression = dyn_cast<ConstantExpr>(value)) {
        for (const Value* operand : expression->operands()) note_globals(preparation, operand, plan);
    }
}

void instrument(Preparation& preparation, Function& function) {
    KernelPlan& plan = preparation.plan_of(function);
    for (const Instruction& instruction : instructions(function)) {
        for (const Value* operand : instruction.operands()) note_globals(preparation, operand, plan);
        if (const auto* local = dyn_cast<AllocaInst>(&instruction)) {
            plan.frame_bytes += local->getAllocationSize(function.getDataLayout()).value_or(TypeSize::getZero());
        }
    }

    // Look at everything before changing anything: a hook hides where a value came from.
    const Dependence dependence(function, preparation.is_kernel(function));
    PointerTracer tracer(preparation, function);
    const std::vector<MemoryAccess> accesses = find_accesses(preparation, function, dependence, tracer);
    const std::vector<GuardCandidate> comparisons = find_comparisons(preparation, function, dependence, accesses);
    for (const MemoryAccess& access : accesses) {
        note_address_pattern(plan, access, dependence, tracer);
        const bool writes = access.kind != SiteKind::Read;
        for (const std::uint32_t origin : access.origins)
            note_use(plan, {origin, access.kind != SiteKind::Write, writes});
        plan.writes_unknown |= writes && access.may_be_unknown;
        if (access.may_be_unknown && !plan.unknown_element && access.type != nullptr && !access.type->isPointerTy()) {
            plan.unknown_element = type_of(scalar_of(*access.type));
        }
    }
    gather_evidence(preparation, function, dependence, tracer, accesses, comparisons);
    for (const MemoryAccess& access : accesses) check_access(preparation, access, tracer);
    for (const GuardCandidate& comparison : comparisons) record_comparison(comparison);
}

void describe_memory(Preparation& preparation, std::size_t number) {
    KernelSignature& signature = preparation.interface.kernels[number];
    for (const OriginUse& use : preparation.plan.kernels[number].origins) {
        const Origin& origin = preparation.plan.origins[use.origin];
        if (origin.kind == OriginKind::Shared) signature.static_shared_bytes += origin.size;
        signature.uses_dynamic_shared |= origin.kind == OriginKind::DynamicShared;
        for (std::size_t index = 0; index < signature.parameters.size(); ++index) {
            if (origin.kind == OriginKind::Parameter && origin.offset == signature.parameters[index].begin) {
                preparation.program().kernels[number].parameters[index].is_written = use.written;
            }
        }
    }
}

} // namespace

void instrument_functions(Preparation& preparation) {
    for (Function& function : preparation.module) {
        if (!function.isDeclaration()) instrument(preparation, function);
    }
    for (std::size_t number = 0; number < preparation.kernels.size(); ++number) {
        KernelPlan& plan = preparation.plan.kernels[number];
        if (plan.has_calls) {
            for (const OriginUse& use : preparation.out_of_line.origins) note_use(plan, use);
            plan.writes_unknown |= preparation.out_of_line.writes_unknown;
            plan.frame_bytes += preparation.out_of_line.frame_bytes;
        }
        describe_memory(preparation, number);
    }
}

} // namespace gridlens::ir
