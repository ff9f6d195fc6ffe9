#include "sim/compile/frontend/host_calls.h"

#include "sim/compile/frontend/inspect_ast.h"
#include "sim/text/words.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace gridlens::ir {
namespace {

class HostCallTrapper : public clang::SemaConsumer {
public:
    HostCallTrapper(clang::CodeGenerator& generator, const SourceStore& store, Observations& observations)
        : generator_(generator), store_(store), observations_(observations) {}

    void InitializeSema(clang::Sema& sema) override { sema_ = &sema; }

    /// Clang holds such an error back until it knows that device code uses the instance.
    bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
        for (const clang::Decl* declaration : group) {
            const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
            if (sema_ == nullptr || function == nullptr || !function->isTemplateInstantiation() ||
                !function->hasAttr<clang::CUDAHostAttr>() || place_of(function->getLocation()).line == 0) {
                continue;
            }
            const auto held = sema_->DeviceDeferredDiags.find(function);
            if (held == sema_->DeviceDeferredDiags.end()) continue;
            std::erase_if(held->second, [&](const clang::PartialDiagnosticAt& one) {
                const unsigned id = one.second.getDiagID();
                if (id == clang::diag::err_ref_bad_target)
                    excused_.emplace(function->getCanonicalDecl(), place_of(one.first));
                return id == clang::diag::err_ref_bad_target || id == clang::diag::note_previous_decl;
            });
        }
        return true;
    }

    void HandleTranslationUnit(clang::ASTContext& context) override {
        if (excused_.empty() || context.getDiagnostics().hasErrorOccurred()) return;
        for (llvm::Function& callee : llvm::make_early_inc_range(*generator_.GetModule())) {
            const clang::FunctionDecl* written = source_of(callee);
            if (!callee.isDeclaration() || written == nullptr || written->hasAttr<clang::CUDADeviceAttr>()) continue;
            for (llvm::User* user : llvm::make_early_inc_range(callee.users())) {
                if (auto* call = llvm::dyn_cast<llvm::CallInst>(user)) trap(*call, *written);
            }
            if (callee.use_empty()) callee.eraseFromParent();
        }
    }

private:
    Location place_of(clang::SourceLocation place) const {
        return user_location(place, sema_->getSourceManager(), store_);
    }

    const clang::FunctionDecl* source_of(const llvm::Function& function) const {
        const auto* written =
            llvm::dyn_cast_or_null<clang::FunctionDecl>(generator_.GetDeclForMangledName(function.getName()));
        return written == nullptr ? nullptr : written->getCanonicalDecl();
    }

    void trap(llvm::CallInst& call, const clang::FunctionDecl& callee) {
        const auto [first, end] = excused_.equal_range(source_of(*call.getFunction()));
        if (first == end) return;
        const unsigned line = call.getDebugLoc() ? call.getDebugLoc().getLine() : 0;
        const auto on_line = std::find_if(first, end, [&](const auto& one) { return one.second.line == line; });
        observations_.messages.push_back(
            {{Severity::Warning, (on_line == end ? first : on_line)->second,
              tr("A kernel can reach this call of {}, a host function", callee.getQualifiedNameAsString()),
              tr("In a template, nvcc only warns, and may drop all the code that leads here. gridlens stops a thread "
                 "that gets here. Mark the function __host__ __device__.")}});
        llvm::IRBuilder<>(&call).CreateIntrinsic(llvm::Intrinsic::trap, {}, {});
        if (!call.use_empty()) call.replaceAllUsesWith(llvm::Constant::getNullValue(call.getType()));
        call.eraseFromParent();
    }

    clang::CodeGenerator& generator_;
    const SourceStore& store_;
    Observations& observations_;
    clang::Sema* sema_ = nullptr;
    std::multimap<const clang::FunctionDecl*, Location> excused_;
};

} // namespace

std::unique_ptr<clang::ASTConsumer> make_host_call_trapper(clang::CodeGenerator& generator, const SourceStore& store,
                                                           Observations& observations) {
    return std::make_unique<HostCallTrapper>(generator, store, observations);
}

} // namespace gridlens::ir
