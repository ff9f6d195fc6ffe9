#include "sim/compile/instrument/fuse_small_floats.h"
#include "sim/compile/instrument/passes.h"
#include "sim/compile/named_passes.h"

namespace gridlens::ir {
using namespace llvm;

namespace {

struct InstrumentationPass {
    const char* name;
    void (*run)(Preparation&);
};

/// Each comment gives the reason for the pass's place. None removes or merges an access, so what is recorded is what
/// the source says.
constexpr InstrumentationPass instrumentation_passes[] = {
    // First: every later step that folds or deletes code would exploit undefined behaviour.
    {"drop_assumptions", drop_assumptions},
    // Before anything looks for accesses, and after the step that drops metadata.
    {"translate_ptx", translate_ptx},
    // While every global exists, since the host registers even those that no kernel uses.
    {"describe_globals", describe_globals},
    // While the kernels are still annotated.
    {"drop_unreachable_library_kernels", drop_unreachable_library_kernels},
    // The later passes find kernels, and their pointer parameters, by what this notes.
    {"wrap_kernels", wrap_kernels},
    // While each kernel has its debug information.
    {"name_library_kernels", name_library_kernels},
    // While each variable is a store to its own alloca; before inlining, so that all copies share a site.
    {"mark_assignments", mark_assignments},
    // Before the analyses, which look at one function at a time.
    {"inline_calls", inline_calls},
    // After inlining, which brings each `exit` into its kernel.
    {"translate_exits", translate_exits},
    // After inlining has settled the blocks, and while the source's loads and stores still show which lines each has.
    {"mark_steps", mark_steps},
    // Provenance and dependence are read from SSA form.
    {"promote_variables", promote_variables},
    // Needs SSA form to see a product feed a sum, and must precede the hooks, which come between the two.
    {"fuse_multiply_adds", fuse_multiply_adds},
    // Last of the analyses: a hook hides where a value came from.
    {"instrument_functions", instrument_functions},
    // After all other hooks are in, so that each mark stands directly before its operation.
    {"mark_calls", mark_calls},
    // Every site has its location by now.
    {"reduce_debug_information", reduce_debug_information},
    // Last: it changes the signature of every hook, and replaces the functions that Preparation points to.
    {"pass_context", pass_context},
};

} // namespace

DeviceCode prepare_device_code(Translation& translation) {
    DeviceCode code;
    auto plan = std::make_shared<DevicePlan>();
    OwnedModule owned(translation.device_bitcode, "instrument");
    Preparation preparation{*owned.module, translation, code.module, *plan};
    plan->plain_bitcode = has_small_floats(*owned.module) ? with_small_floats_fused(translation.device_bitcode)
                                                          : translation.device_bitcode;

    dump_ir(owned, "input");
    for (const InstrumentationPass& pass : instrumentation_passes)
        run_named_pass(owned, pass.name, [&] { pass.run(preparation); });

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
