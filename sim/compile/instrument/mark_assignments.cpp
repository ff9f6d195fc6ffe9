// Records the values of the user's integer variables, so that a story can say `i = 2 * 8 + 3 = 19`.
#include "sim/compile/instrument/debug_types.h"
#include "sim/compile/instrument/passes.h"
#include "sim/compile/ir_tools.h"

namespace gridlens::ir {
using namespace llvm;

void mark_assignments(Preparation& preparation) {
    for (Function& function : preparation.module) {
        for (StoreInst* store : instructions_of<StoreInst>(function)) {
            auto* place = dyn_cast<AllocaInst>(store->getPointerOperand());
            if (place == nullptr || !place->getAllocatedType()->isIntegerTy() ||
                store->getValueOperand()->getType() != place->getAllocatedType()) {
                continue;
            }
            const DILocalVariable* variable = variable_at(*place);
            if (variable == nullptr || variable->isArtificial() || variable->getName().empty()) continue;
            const auto declared = preparation.user_location(variable->getFile(), variable->getLine(), 1);
            const bool receives_argument = !store->getDebugLoc();
            if (!declared || (receives_argument && preparation.is_kernel(function))) continue;

            Site site{.kind = SiteKind::Assign,
                      .where = receives_argument ? *declared : preparation.location_of(*store),
                      .function = variable->getScope()->getSubprogram()->getName().str(),
                      .name = variable->getName().str(),
                      .scalar = shape_of(variable->getType()).element.scalar()};
            const auto& assignments = preparation.translation.assignments;
            if (const auto found = assignments.find(site.where); found != assignments.end() && !receives_argument) {
                site.text = found->second.text;
            }
            IRBuilder<> builder(store);
            call_named(builder, hooks::assign, builder.getVoidTy(),
                       {builder.getInt32(preparation.add_site(*store, std::move(site))),
                        to_bits(builder, store->getValueOperand())});
        }
    }
}

} // namespace gridlens::ir
