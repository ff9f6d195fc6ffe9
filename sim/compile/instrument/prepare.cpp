#include "sim/compile/instrument/fuse_small_floats.h"
#include "sim/compile/instrument/passes.h"
#include "sim/compile/jit.h"

#include <llvm/IR/DebugInfo.h>

namespace gridlens::ir {
using namespace llvm;

DeviceCode prepare_device_code(Translation& translation) {
    DeviceCode code;
    auto plan = std::make_shared<DevicePlan>();
    const OwnedModule owned(translation.device_bitcode);
    Preparation preparation{*owned.module, translation, code.module, *plan};
    plan->plain_bitcode = has_small_floats(*owned.module) ? with_small_floats_fused(translation.device_bitcode)
                                                          : translation.device_bitcode;

    // Nothing here removes or merges an access, so what is recorded is what the source says.
    for (const auto pass : {drop_assumptions, describe_globals, wrap_kernels, mark_assignments, inline_calls,
                            mark_steps, promote_variables, fuse_multiply_adds, instrument_functions, mark_calls}) {
        pass(preparation);
    }
    StripDebugInfo(*owned.module);
    pass_context(preparation);

    run_passes(*owned.module, "", nullptr);
    plan->bitcode = to_bitcode(*owned.module);
    code.plan = std::move(plan);
    return code;
}

KernelPlan& Preparation::plan_of(const Function& function) {
    const auto found = find(kernels, &function);
    return found == kernels.end() ? out_of_line : plan.kernels[found - kernels.begin()];
}

bool Preparation::is_kernel(const Function& function) const {
    return is_contained(kernels, &function);
}

std::optional<Location> Preparation::user_location(const DIFile* file, unsigned line, unsigned column) const {
    if (file == nullptr || line == 0) return {};
    const auto found = translation.file_numbers.find(std::string_view(file->getFilename()));
    if (found == translation.file_numbers.end()) return {};
    return Location{found->second, line, column};
}

const DILocation* Preparation::user_frame(const DILocation* location) const {
    while (location != nullptr && !user_location(location->getFile(), location->getLine(), 0)) {
        location = location->getInlinedAt();
    }
    return location;
}

Location Preparation::location_of(const Instruction& instruction) const {
    const DILocation* frame = user_frame(instruction.getDebugLoc());
    return frame == nullptr ? Location{} : *user_location(frame->getFile(), frame->getLine(), frame->getColumn());
}

std::uint32_t Preparation::add_site(const Instruction& instruction, Site site) {
    if (site.where.line == 0) site.where = location_of(instruction);
    if (const DILocation* frame = user_frame(instruction.getDebugLoc()); frame != nullptr && site.function.empty()) {
        site.function = frame->getScope()->getSubprogram()->getName();
    }
    program().sites.push_back(std::move(site));
    return static_cast<std::uint32_t>(program().sites.size() - 1);
}

} // namespace gridlens::ir
