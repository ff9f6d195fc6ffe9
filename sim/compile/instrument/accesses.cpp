#include "sim/compile/instrument/accesses.h"

#include "sim/compile/device_operations.h"
#include "sim/compile/instrument/debug_types.h"
#include "sim/compile/ir_tools.h"
#include "sim/compile/ptx/inline_ptx.h"
#include "sim/device/rules.h"

#include <llvm/Analysis/ValueTracking.h>

namespace gridlens::ir {
using namespace llvm;

namespace {

/// The read that opens a compare-and-swap loop is only a first guess, which the swap checks: it cannot race.
bool is_first_guess(const LoadInst& load) {
    SmallVector<const Value*> guesses{&load};
    for (std::size_t next = 0; next < guesses.size(); ++next) {
        for (const User* user : guesses[next]->users()) {
            const auto* swap = dyn_cast<AtomicCmpXchgInst>(user);
            if (swap != nullptr && swap->getCompareOperand() == guesses[next]) return true;
            if (isa<PHINode, CastInst>(user) && !is_contained(guesses, user)) guesses.push_back(user);
        }
    }
    return false;
}

void add_accesses_of(Instruction& instruction, std::vector<MemoryAccess>& accesses) {
    if (auto* load = dyn_cast<LoadInst>(&instruction)) {
        accesses.push_back(
            {load, 0, SiteKind::Read, load->getType(), load->getAlign(), !load->isSimple() || is_first_guess(*load)});
    } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
        accesses.push_back(
            {store, 1, SiteKind::Write, store->getOperand(0)->getType(), store->getAlign(), !store->isSimple()});
    } else if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
        accesses.push_back({update, 0, SiteKind::Atomic, update->getType(), update->getAlign()});
    } else if (auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
        accesses.push_back({swap, 0, SiteKind::Atomic, swap->getNewValOperand()->getType(), swap->getAlign()});
    } else if (operation_of(&instruction).kind == OperationKind::Atomic) {
        accesses.push_back({&instruction, 0, SiteKind::Atomic, instruction.getType(), Align(4)});
    } else if (auto* bulk = dyn_cast<MemIntrinsic>(&instruction)) {
        if (auto* copy = dyn_cast<MemTransferInst>(bulk)) {
            accesses.push_back({copy, 1, SiteKind::Read, nullptr, copy->getSourceAlign().valueOrOne()});
        }
        accesses.push_back({bulk, 0, SiteKind::Write, nullptr, bulk->getDestAlign().valueOrOne()});
    }
}

/// Zero where only the running program knows.
std::uint64_t bytes_of(const MemoryAccess& access) {
    if (access.type != nullptr) return access.instruction->getDataLayout().getTypeStoreSize(access.type);
    const auto* length = dyn_cast<ConstantInt>(cast<MemIntrinsic>(access.instruction)->getLength());
    return length != nullptr ? length->getZExtValue() : 0;
}

bool is_internal(const Value* pointer) {
    const auto* global = dyn_cast<GlobalVariable>(getUnderlyingObject(pointer, 0));
    return global != nullptr && global->hasAttribute(internal_attribute);
}

bool is_trivially_safe(const MemoryAccess& access, const Value* argument_block) {
    const DataLayout& layout = access.instruction->getDataLayout();
    APInt offset(layout.getIndexTypeSizeInBits(access.pointer()->getType()), 0);
    const Value* object = access.pointer()->stripAndAccumulateConstantOffsets(layout, offset, true);
    if (object == argument_block || (access.kind == SiteKind::Read && is_internal(access.pointer()))) return true;
    std::uint64_t size = 0;
    if (const auto* local = dyn_cast<AllocaInst>(object))
        size = local->getAllocationSize(layout).value_or(TypeSize::getZero());
    if (const auto* global = dyn_cast<GlobalVariable>(object); global != nullptr && global->isConstant()) {
        size = access.kind == SiteKind::Read ? layout.getTypeAllocSize(global->getValueType()).getFixedValue() : 0;
    }
    return bytes_of(access) != 0 && !offset.isNegative() && offset.getZExtValue() + bytes_of(access) <= size;
}

bool is_global(const Preparation& preparation, std::uint32_t number) {
    const Origin& origin = preparation.plan.origins[number];
    return origin.kind == OriginKind::Parameter ||
           (origin.kind == OriginKind::Variable && !preparation.interface.variables[origin.offset].is_constant);
}

/// Clang gives every atomic the widest scope, so only the name of the header's function tells.
bool has_block_scope(const Preparation& preparation, const Instruction& atomic) {
    if (atomic.hasMetadata(block_scope_metadata)) return true;
    const DILocation* users = preparation.user_frame(atomic.getDebugLoc());
    for (const DILocation* frame = atomic.getDebugLoc(); frame != users; frame = frame->getInlinedAt()) {
        const StringRef name = frame->getScope()->getSubprogram()->getName().split('<').first;
        if (name.starts_with("atomic") && name.ends_with("_block")) return true;
    }
    return false;
}

std::uint32_t flags_of(const MemoryAccess& access) {
    namespace bits = hooks::access;
    const auto alignment = static_cast<std::uint32_t>(std::min(access.alignment, widest_access).value());
    std::uint32_t flags = (alignment - 1) << bits::alignment_shift;
    if (access.type != nullptr) flags |= static_cast<std::uint32_t>(bytes_of(access));
    if (access.by_position) flags |= bits::by_position;
    if (access.is_volatile) flags |= bits::is_volatile;
    if (access.kind != SiteKind::Read) flags |= bits::writes;
    if (access.kind == SiteKind::Atomic && !access.instruction->use_empty()) flags |= bits::result_used;
    return flags;
}

/// An invalid destination moves nothing; an invalid source gives zeros.
void shorten_if_invalid(IRBuilder<>& builder, MemIntrinsic& bulk, const MemoryAccess& access, Value* checked) {
    Value* invalid = builder.CreateIsNull(checked);
    Value* nothing = ConstantInt::get(bulk.getLength()->getType(), 0);
    if (auto* copy = dyn_cast<MemTransferInst>(&bulk)) {
        if (access.kind == SiteKind::Read) return;
        Value* no_source = builder.CreateIsNull(copy->getRawSource());
        builder.CreateMemSet(
            checked, builder.getInt8(0),
            builder.CreateSelect(builder.CreateAnd(no_source, builder.CreateNot(invalid)), bulk.getLength(), nothing),
            Align(1));
        invalid = builder.CreateOr(invalid, no_source);
    }
    bulk.setLength(builder.CreateSelect(invalid, nothing, bulk.getLength()));
}

} // namespace

SmallVector<Value*> overrun_locals(Function& function) {
    std::vector<MemoryAccess> accesses;
    for (Instruction& instruction : instructions(function)) add_accesses_of(instruction, accesses);
    SmallVector<Value*> locals;
    for (const MemoryAccess& access : accesses) {
        APInt offset(64, 0);
        Value* object = access.pointer()->stripAndAccumulateConstantOffsets(function.getDataLayout(), offset, true);
        if (isa<AllocaInst>(object) && !is_trivially_safe(access, nullptr)) locals.push_back(object);
    }
    return locals;
}

std::vector<MemoryAccess> find_accesses(Preparation& preparation, Function& function, const Dependence& dependence,
                                        PointerTracer& tracer) {
    std::vector<MemoryAccess> accesses;
    for (Instruction& instruction : instructions(function)) add_accesses_of(instruction, accesses);
    const Value* argument_block = preparation.is_kernel(function) ? function.getArg(0) : nullptr;
    erase_if(accesses, [&](const MemoryAccess& access) { return is_trivially_safe(access, argument_block); });

    for (MemoryAccess& access : accesses) {
        access.by_position = (dependence.of(access.pointer()) & depends::on_position) != 0;
        bool may_be_global = false;
        for (Value* root : PointerTracer::roots_of(access.pointer())) {
            const auto origin = tracer.origin_of(root);
            if (origin) access.origins.push_back(*origin);
            access.may_be_unknown |= !origin;
            may_be_global |= !origin || is_global(preparation, *origin);
        }
        access.is_work = rules::is_work(may_be_global, flags_of(access));
    }
    return accesses;
}

void check_access(Preparation& preparation, const MemoryAccess& access, PointerTracer& tracer) {
    Instruction& instruction = *access.instruction;
    Site site{.kind = access.kind, .size = static_cast<std::uint32_t>(bytes_of(access))};
    if (access.type != nullptr) site.scalar = scalar_of(*access.type);
    // The IR has forgotten signedness; the buffer's type has not.
    if (access.origins.size() == 1 && !is_floating(site.scalar)) {
        const Scalar declared = preparation.plan.origins[access.origins.front()].type.scalar();
        if (declared != Scalar::Opaque && size_of(declared) == site.size) site.scalar = declared;
    }
    const PointerTracer::Trail trail = tracer.trail_of(access.pointer());
    IRBuilder<> builder(&instruction);
    const std::uint32_t number = preparation.add_site(instruction, std::move(site));
    if (access.origins.size() == 1) preparation.plan.origin_of_site[number] = access.origins.front();
    std::uint32_t flags = flags_of(access);
    if (access.kind == SiteKind::Atomic && has_block_scope(preparation, instruction))
        flags |= hooks::access::block_scope;
    SmallVector<Value*> arguments{builder.getInt32(number), trail.origin, trail.base,
                                  builder.CreatePointerBitCastOrAddrSpaceCast(access.pointer(), builder.getPtrTy()),
                                  builder.getInt32(flags)};
    auto* bulk = dyn_cast<MemIntrinsic>(&instruction);
    const char* hook = access.kind == SiteKind::Read ? hooks::read : hooks::atomic;
    if (bulk != nullptr) {
        hook = hooks::range;
        arguments.push_back(builder.CreateZExt(bulk->getLength(), builder.getInt64Ty()));
    } else if (access.kind == SiteKind::Write) {
        hook = hooks::write;
        arguments.push_back(to_bits(builder, instruction.getOperand(0)));
    }
    Value* checked = call_named(builder, hook, builder.getPtrTy(), arguments);
    if (bulk != nullptr) shorten_if_invalid(builder, *bulk, access, checked);
    instruction.setOperand(access.operand,
                           builder.CreatePointerBitCastOrAddrSpaceCast(checked, access.pointer()->getType()));
    if (access.kind == SiteKind::Atomic || (bulk != nullptr && access.kind == SiteKind::Write)) {
        builder.SetInsertPoint(instruction.getNextNode());
        call_named(builder, hooks::after_atomic, builder.getVoidTy(), {checked});
    }
}

} // namespace gridlens::ir
