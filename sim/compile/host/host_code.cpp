#include "sim/compile/host/host_code.h"

#include "sim/compile/host/host_passes.h"
#include "sim/compile/host/pointer_bases.h"
#include "sim/compile/host/watch_host_code.h"

namespace gridlens::ir {
namespace {

// Host code is set-up and checking loops. These passes get most of what -O2 would, in a fraction of its time.
constexpr const char* pipeline = "function(sroa,early-cse,simplifycfg),"
                                 "cgscc(inline,function(sroa,early-cse,simplifycfg)),globalopt,globaldce";

template <class Function>
void look_up(const Jit& jit, const char* name, Function*& function) {
    function = reinterpret_cast<Function*>(jit.address_of(name));
}

} // namespace

std::optional<HostCode> compile_host(const Translation& translation, const Jit::Resolver& resolver,
                                     std::vector<Diagnostic>& diagnostics) {
    OwnedModule owned(translation.host_bitcode);
    llvm::Module& module = *owned.module;
    define_entry_points(module);
    run_passes(module, "globaldce", nullptr);
    if (const std::vector<Diagnostic> errors = find_undefined(module, translation, resolver); !errors.empty()) {
        diagnostics.insert(diagnostics.end(), errors.begin(), errors.end());
        return std::nullopt;
    }
    mark_clock_reads(module);
    mark_callers(module, translation);
    keep_mistakes_visible(module, translation);
    pass_pointer_bases(module);
    look_up_library_thread_locals(module);
    const bool is_watched = needs_watching(module);
    if (is_watched) {
        run_passes(module, pipeline, nullptr);
        watch_accesses(module, translation);
    }

    HostCode code;
    code.jit = std::make_unique<Jit>(std::move(owned), is_watched ? "" : pipeline, Jit::Effort::Full, resolver);
    look_up(*code.jit, register_symbol, code.register_device_code);
    look_up(*code.jit, construct_symbol, code.construct);
    look_up(*code.jit, "main", code.main);
    look_up(*code.jit, destruct_symbol, code.destruct);
    code.lines = LineTable(code.jit->object_file(), reinterpret_cast<const void*>(code.main), translation);
    return code;
}

} // namespace gridlens::ir
