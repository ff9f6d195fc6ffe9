#include "sim/compile/device_operations.h"

#include "sim/compile/ir_tools.h"

namespace gridlens::ir {
namespace {

namespace rows {

using Kind = OperationKind;

constexpr DeviceOperation built_in(std::string_view name, BuiltIn which, unsigned axis = 0) {
    return {.name = name, .kind = Kind::BuiltIn, .built_in = which, .axis = axis};
}
constexpr DeviceOperation barrier(std::string_view name, BarrierOperation which) {
    return {.name = name, .kind = Kind::Barrier, .barrier = which};
}
constexpr DeviceOperation warp(std::string_view name, WarpOperation which) {
    return {.name = name, .kind = Kind::Warp, .warp = which};
}
constexpr DeviceOperation gpu_only(std::string_view name, Kind kind) {
    return {.name = name, .kind = kind, .gpu_only = true};
}

constexpr DeviceOperation none, fence_instruction{.kind = Kind::Fence};

/// The first row that matches counts.
constexpr DeviceOperation table[] = {
    built_in("llvm.nvvm.read.ptx.sreg.tid.x", BuiltIn::ThreadIndex, 0),
    built_in("llvm.nvvm.read.ptx.sreg.tid.y", BuiltIn::ThreadIndex, 1),
    built_in("llvm.nvvm.read.ptx.sreg.tid.z", BuiltIn::ThreadIndex, 2),
    built_in("llvm.nvvm.read.ptx.sreg.ctaid.x", BuiltIn::BlockIndex, 0),
    built_in("llvm.nvvm.read.ptx.sreg.ctaid.y", BuiltIn::BlockIndex, 1),
    built_in("llvm.nvvm.read.ptx.sreg.ctaid.z", BuiltIn::BlockIndex, 2),
    built_in("llvm.nvvm.read.ptx.sreg.ntid.x", BuiltIn::BlockSize, 0),
    built_in("llvm.nvvm.read.ptx.sreg.ntid.y", BuiltIn::BlockSize, 1),
    built_in("llvm.nvvm.read.ptx.sreg.ntid.z", BuiltIn::BlockSize, 2),
    built_in("llvm.nvvm.read.ptx.sreg.nctaid.x", BuiltIn::GridSize, 0),
    built_in("llvm.nvvm.read.ptx.sreg.nctaid.y", BuiltIn::GridSize, 1),
    built_in("llvm.nvvm.read.ptx.sreg.nctaid.z", BuiltIn::GridSize, 2),
    built_in("llvm.nvvm.read.ptx.sreg.warpsize", BuiltIn::WarpSize),
    built_in("llvm.nvvm.read.ptx.sreg.laneid", BuiltIn::Lane),
    built_in("llvm.nvvm.read.ptx.sreg.warpid", BuiltIn::Warp),
    built_in("llvm.nvvm.read.ptx.sreg.lanemask.eq", BuiltIn::OwnLane),
    built_in("llvm.nvvm.read.ptx.sreg.lanemask.lt", BuiltIn::LanesBelow),
    built_in("llvm.nvvm.read.ptx.sreg.lanemask.le", BuiltIn::LanesUpTo),
    built_in("llvm.nvvm.read.ptx.sreg.lanemask.gt", BuiltIn::LanesAbove),
    built_in("llvm.nvvm.read.ptx.sreg.lanemask.ge", BuiltIn::LanesFrom),
    built_in("llvm.nvvm.read.ptx.sreg.clock*", BuiltIn::Clock),
    built_in("llvm.nvvm.read.ptx.sreg.globaltimer*", BuiltIn::Clock),
    built_in("llvm.nvvm.read.ptx.sreg.*", BuiltIn::Other),

    barrier("llvm.nvvm.barrier0", BarrierOperation::Wait),
    barrier("llvm.nvvm.bar.sync", BarrierOperation::Wait),
    barrier("llvm.nvvm.barrier.sync", BarrierOperation::Wait),
    barrier("llvm.nvvm.barrier0.popc", BarrierOperation::Count),
    barrier("llvm.nvvm.barrier0.and", BarrierOperation::All),
    barrier("llvm.nvvm.barrier0.or", BarrierOperation::Any),
    gpu_only("llvm.nvvm.barrier*", Kind::Barrier),

    warp("llvm.nvvm.bar.warp.sync", WarpOperation::Sync),
    warp("llvm.nvvm.shfl.sync.idx.i32", WarpOperation::Index),
    warp("llvm.nvvm.shfl.sync.idx.f32", WarpOperation::Index),
    warp("llvm.nvvm.shfl.sync.up.i32", WarpOperation::Up),
    warp("llvm.nvvm.shfl.sync.up.f32", WarpOperation::Up),
    warp("llvm.nvvm.shfl.sync.down.i32", WarpOperation::Down),
    warp("llvm.nvvm.shfl.sync.down.f32", WarpOperation::Down),
    warp("llvm.nvvm.shfl.sync.bfly.i32", WarpOperation::Butterfly),
    warp("llvm.nvvm.shfl.sync.bfly.f32", WarpOperation::Butterfly),
    warp("llvm.nvvm.vote.ballot.sync", WarpOperation::Ballot),
    warp("llvm.nvvm.vote.all.sync", WarpOperation::All),
    warp("llvm.nvvm.vote.any.sync", WarpOperation::Any),
    warp("llvm.nvvm.vote.uni.sync", WarpOperation::Uniform),
    warp("llvm.nvvm.match.any.sync.*", WarpOperation::MatchAny),
    warp("llvm.nvvm.match.all.sync.*", WarpOperation::MatchAll),
    warp("llvm.nvvm.activemask", WarpOperation::ActiveMask),
    gpu_only("llvm.nvvm.shfl.sync.*", Kind::Warp),
    gpu_only("llvm.nvvm.vote.*", Kind::Warp),

    {.name = "llvm.nvvm.membar.cta", .kind = Kind::Fence, .block_only = true},
    {.name = "llvm.nvvm.membar.*", .kind = Kind::Fence},
    {.name = "llvm.nvvm.atomic.load.inc.*", .kind = Kind::Atomic, .atomic = llvm::AtomicRMWInst::UIncWrap},
    {.name = "llvm.nvvm.atomic.load.dec.*", .kind = Kind::Atomic, .atomic = llvm::AtomicRMWInst::UDecWrap},
    {"llvm.nvvm.nanosleep", Kind::Sleep},
    {.name = "llvm.nvvm.isspacep.global", .kind = Kind::SpaceTest, .space = Space::Global},
    {.name = "llvm.nvvm.isspacep.shared", .kind = Kind::SpaceTest, .space = Space::Shared},
    {.name = "llvm.nvvm.isspacep.const", .kind = Kind::SpaceTest, .space = Space::Constant},
    {.name = "llvm.nvvm.isspacep.local", .kind = Kind::SpaceTest, .space = Space::Local},
    gpu_only("llvm.nvvm.*", Kind::OtherIntrinsic),

    {"vprintf", Kind::Print},
    {"__assertfail", Kind::Assert},
    {"llvm.trap", Kind::Trap},
    {"malloc", Kind::Allocate},
    {"free", Kind::Release},
    {"__nv_*", Kind::Maths},
};

} // namespace rows

} // namespace

std::optional<SiteKind> DeviceOperation::site_kind() const {
    switch (kind) {
    case OperationKind::Barrier:
        return SiteKind::Barrier;
    case OperationKind::Warp:
        return SiteKind::WarpSync;
    case OperationKind::Fence:
        return SiteKind::Fence;
    case OperationKind::Print:
        return SiteKind::Print;
    case OperationKind::Assert:
    case OperationKind::Trap:
        return SiteKind::Assert;
    case OperationKind::Allocate:
    case OperationKind::Release:
        return SiteKind::Write;
    default:
        return {};
    }
}

const DeviceOperation& operation_named(std::string_view function) {
    for (const DeviceOperation& row : rows::table) {
        const bool is_prefix = row.name.ends_with('*');
        if (is_prefix ? function.starts_with(row.name.substr(0, row.name.size() - 1)) : function == row.name)
            return row;
    }
    return rows::none;
}

const DeviceOperation& operation_of(const llvm::Value* value) {
    if (llvm::isa<llvm::FenceInst>(value)) return rows::fence_instruction;
    const llvm::StringRef name = callee_name(value);
    return name.empty() || name.starts_with(hooks::prefix) ? rows::none : operation_named(name);
}

llvm::Value* emit_atomic(llvm::IRBuilder<>& builder, const llvm::CallInst& call) {
    llvm::AtomicRMWInst* atomic =
        builder.CreateAtomicRMW(operation_of(&call).atomic, call.getArgOperand(0), call.getArgOperand(1),
                                llvm::Align(4), llvm::AtomicOrdering::Monotonic);
    set_source_line(*atomic, source_line(call));
    return atomic;
}

} // namespace gridlens::ir
