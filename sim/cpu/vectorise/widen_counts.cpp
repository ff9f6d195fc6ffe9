// Tells the counting of costs about all of a group's lanes in one call.
#include "sim/compile/ir_tools.h"
#include "sim/cpu/vectorise/widener.h"

namespace gridlens::cpu {
using namespace llvm;

void Widener::emit_count(const CountHook& hook) {
    // The active lanes are all in one pass of each loop, even where the analysis cannot tell.
    Value* key =
        shapes_.of(hook.key()).is_uniform()
            ? scalar(hook.key())
            : builder_.CreateExtractElement(vector(hook.key()),
                                            builder_.CreateBinaryIntrinsic(Intrinsic::cttz, mask_, builder_.getTrue()));
    SmallVector<Value*> arguments{group_->getArg(0), builder_.getInt32(hook.point()), key, scalar(hook.origin()),
                                  mask_};
    if (const LaneShape shape = shapes_.of(hook.address()); shape.stride && !shape.has_gap) {
        arguments.append({scalar(hook.address()), builder_.getInt64(*shape.stride)});
        ir::call_named(builder_, count_hooks::strided, builder_.getVoidTy(), arguments);
    } else {
        arguments.push_back(lane_array(0));
        builder_.CreateAlignedStore(builder_.CreateFreeze(vector(hook.address())), arguments.back(), Align(64));
        ir::call_named(builder_, count_hooks::scattered, builder_.getVoidTy(), arguments);
    }
}

} // namespace gridlens::cpu
