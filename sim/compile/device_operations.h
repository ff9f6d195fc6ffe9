// What the calls in device code mean. The table in device_operations.cpp is the one place that matches their names.
#pragma once

#include "sim/device/hooks.h"
#include "sim/trace/launch.h"

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace gridlens::ir {

enum class OperationKind : std::uint8_t {
    None, ///< An ordinary instruction or call, a hook, or an intrinsic that every target has.
    BuiltIn,
    Barrier,
    Warp,
    Fence,
    Atomic, ///< One that Clang emits as a call: atomicInc and atomicDec.
    Sleep,
    SpaceTest, ///< __isShared and its kin.
    Print,
    Assert,
    Trap,
    Allocate,
    Release,
    Maths, ///< A function of libdevice.
    OtherIntrinsic,
};

/// A special register.
enum class BuiltIn : std::uint8_t {
    None,
    ThreadIndex,
    BlockIndex,
    BlockSize,
    GridSize,
    WarpSize,
    Lane,
    Warp,
    OwnLane, ///< This and the next four are masks.
    LanesBelow,
    LanesUpTo,
    LanesAbove,
    LanesFrom,
    Clock,
    Other, ///< Reads as zero on the simulator.
};

struct DeviceOperation {
    std::string_view name; ///< Of the function called. A final `*` stands for any ending.
    OperationKind kind = OperationKind::None;
    BuiltIn built_in = BuiltIn::None;
    unsigned axis = 0; ///< Of a position or size: 0, 1, 2 for x, y, z.
    BarrierOperation barrier = BarrierOperation::Wait;
    WarpOperation warp = WarpOperation::Sync;
    llvm::AtomicRMWInst::BinOp atomic = llvm::AtomicRMWInst::BAD_BINOP;
    Space space = Space::Global; ///< What a SpaceTest asks about.
    bool block_only = false;     ///< A fence that other blocks do not see.
    bool gpu_only = false;       ///< The simulator refuses a program that has it.

    /// The kind of site that a hook in front of it gives, if it gets one.
    std::optional<SiteKind> site_kind() const;
    bool uses_heap() const { return kind == OperationKind::Allocate || kind == OperationKind::Release; }
    /// threadIdx, blockIdx, blockDim or gridDim.
    bool is_geometry() const { return built_in >= BuiltIn::ThreadIndex && built_in <= BuiltIn::GridSize; }
};

const DeviceOperation& operation_named(std::string_view function);
/// Of a call, or of a `fence` instruction.
const DeviceOperation& operation_of(const llvm::Value* value);

/// Emits the `atomicrmw` that does what a call of kind Atomic does.
llvm::Value* emit_atomic(llvm::IRBuilder<>& builder, const llvm::CallInst& call);

} // namespace gridlens::ir
