// Tells the kernels of Thrust and CUB from the user's, and gives them short names.
#include "sim/compile/instrument/passes.h"

#include <set>

namespace gridlens::ir {
using namespace llvm;

namespace {

/// Empty for a function of the user's.
StringRef library_of(const Preparation& preparation, const Function& function) {
    const DISubprogram* source = function.getSubprogram();
    if (source == nullptr || preparation.user_location(source->getFile(), source->getLine(), 0)) return "";
    const StringRef path = source->getFilename();
    return path.contains("/cccl/thrust/") ? "Thrust" : path.contains("/cccl/cub/") ? "CUB" : "";
}

/// Without template arguments. Thrust has one kernel for many algorithms, whose first argument says which.
StringRef short_kernel_name(StringRef name) {
    const auto [stem, arguments] = name.split('<');
    if (stem != "_kernel_agent") return stem;
    const StringRef agent = arguments.take_until([](char one) { return one == '<' || one == ','; });
    return agent.substr(agent.rfind(':') + 1);
}

/// Of the path to a pointer in a library's parameter, such as `op.op.sum.__data_`, the last part that is not private.
std::string short_pointer_name(StringRef path) {
    while (path.contains('.')) {
        const auto [outer, last] = path.rsplit('.');
        if (!last.starts_with("__") && !last.starts_with("m_") && !last.ends_with("_")) return last.str();
        path = outer;
    }
    return path.str();
}

/// `v` for the pointer `v.__data_` of a cuda::std::span.
std::string without_reserved_members(StringRef path) {
    return path.substr(0, path.find(".__")).str();
}

} // namespace

void drop_unreachable_library_kernels(Preparation& preparation) {
    NamedMDNode* annotations = preparation.module.getNamedMetadata("nvvm.annotations");
    // With no main, only a kernel of the user's can be launched.
    if (annotations == nullptr || preparation.program().has_main) return;
    const SmallVector<MDNode*> all(annotations->operands());
    annotations->clearOperands();
    for (MDNode* node : all) {
        const auto* function = mdconst::dyn_extract_or_null<Function>(node->getOperand(0));
        if (function == nullptr || library_of(preparation, *function).empty()) annotations->addOperand(node);
    }
}

void name_library_kernels(Preparation& preparation) {
    for (auto [body, kernel] : zip(preparation.kernels, preparation.program().kernels)) {
        kernel.library = library_of(preparation, *body);
        const bool is_users = kernel.library.empty();
        if (!is_users) {
            kernel.name = short_kernel_name(kernel.name).str();
            kernel.last_line = 0;
        }
        std::set<std::string> taken;
        for (const OriginUse& use : preparation.plan_of(*body).origins) {
            std::string& name = preparation.plan.origins[use.origin].name;
            std::string shorter = is_users ? without_reserved_members(name) : short_pointer_name(name);
            if (taken.insert(shorter).second) name = std::move(shorter);
        }
    }
}

} // namespace gridlens::ir
