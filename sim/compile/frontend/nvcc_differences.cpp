#include "sim/compile/frontend/nvcc_differences.h"

#include "sim/text/words.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>

#include <array>

namespace gridlens::ir {
namespace {

using namespace clang;

Difference warning_of(std::string message, std::string explanation) {
    return Diagnostic{Severity::Warning, {}, std::move(message), std::move(explanation)};
}

/// Clang adds attributes of its own to what is constexpr.
template <class... Attributes>
bool is_written_with(const Decl& declaration) {
    return llvm::any_of(declaration.attrs(), [](const Attr* attribute) {
        return isa<Attributes...>(attribute) && !attribute->isImplicit();
    });
}

/// Empty for a function of the user's own.
StringRef library_name(const CallExpr& call, const ASTContext& context) {
    const FunctionDecl* callee = call.getDirectCallee();
    if (callee == nullptr || callee->getIdentifier() == nullptr || isa<CXXMethodDecl>(callee)) return "";
    return context.getSourceManager().isInSystemHeader(callee->getLocation()) ? callee->getName() : "";
}

/// nvcc has these for floats and for doubles. For an integer or a mixture it finds the host library's template.
Difference maths_of_other_types(const CallExpr& call, StringRef name, const ASTContext& context) {
    static constexpr std::array names{
        "acos", "acosh", "asin",  "asinh", "atan",  "atan2",    "atanh", "cbrt",   "ceil",   "copysign", "cos",
        "cosh", "erf",   "erfc",  "exp",   "exp2",  "expm1",    "fabs",  "fdim",   "floor",  "fma",      "fmax",
        "fmin", "fmod",  "hypot", "isinf", "isnan", "isfinite", "ldexp", "lgamma", "log",    "log10",    "log1p",
        "log2", "rint",  "round", "sin",   "sinh",  "sqrt",     "tan",   "tanh",   "tgamma", "trunc"};
    if (!llvm::is_contained(names, name) || call.getNumArgs() == 0) return {};
    const auto type_of_argument = [&](unsigned number) {
        return call.getArg(number)->IgnoreParenImpCasts()->getType().getCanonicalType().getUnqualifiedType();
    };
    std::vector<std::string> types;
    bool differs = false;
    for (unsigned number = 0; number < (name == "ldexp" ? 1 : call.getNumArgs()); ++number) {
        const QualType type = type_of_argument(number);
        if (!type->isBuiltinType() || type->isDependentType()) return {};
        differs |= type->isIntegerType() || type != type_of_argument(0);
        types.push_back(type.getAsString(context.getPrintingPolicy()));
    }
    if (!differs) return {};
    // TRANSLATORS: A function, and the types of its arguments: sqrt(int).
    return warning_of(
        tr("nvcc refuses {}({}) in device code", name.str(), joined(types, ", ")),
        tr("There, {} takes only floats or only doubles. Convert its arguments, as in (float)n or 0.0f.", name.str()));
}

Difference host_constexpr_function(const FunctionDecl* callee, const ASTContext& context) {
    if (callee == nullptr || !callee->isConstexpr() || callee->isDefaulted() || callee->isImplicit() ||
        llvm::any_of(callee->redecls(), [](const Decl* one) { return is_written_with<CUDADeviceAttr>(*one); })) {
        return {};
    }
    const auto* method = dyn_cast<CXXMethodDecl>(callee);
    if (method != nullptr && method->getParent()->isLambda()) return {};
    if (context.getSourceManager().isInSystemHeader(callee->getLocation())) {
        // nvcc knows some of the standard library itself, such as std::move and the maths.
        const NamedDecl* named = method != nullptr ? static_cast<const NamedDecl*>(method->getParent()) : callee;
        if (!named->isInStdNamespace() || named->getIdentifier() == nullptr ||
            !llvm::is_contained({"numeric_limits", "array", "min", "max", "clamp"}, named->getName())) {
            return {};
        }
    }
    return warning_of(tr("nvcc refuses this call of the host function '{}' in device code", callee->getNameAsString()),
                      tr("Being constexpr is not enough for nvcc, unless it is given --expt-relaxed-constexpr. Mark a "
                         "function of your own __host__ __device__, and use min, max or FLT_MAX for the library's."));
}

Difference host_array(const ArraySubscriptExpr& element, const ASTContext& context) {
    const auto* reference = dyn_cast<DeclRefExpr>(element.getBase()->IgnoreParenImpCasts());
    const auto* array = reference != nullptr ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
    if (array == nullptr || !array->isFileVarDecl() || !array->getType()->isArrayType() ||
        !array->getType().isConstant(context) || element.isValueDependent() ||
        llvm::any_of(array->redecls(), [](const Decl* one) {
            return is_written_with<CUDADeviceAttr, CUDAConstantAttr, CUDASharedAttr>(*one);
        })) {
        return {};
    }
    // nvcc allows this much within a constant expression.
    if (array->isConstexpr() && element.getIdx()->isIntegerConstantExpr(context)) return {};
    return warning_of(
        tr("nvcc refuses the host array '{}' in device code", array->getNameAsString()),
        tr("A const array is still in the host's memory. Declare '{}' __constant__.", array->getNameAsString()));
}

/// On a GPU these round to just below some whole results, and the conversion then drops almost 1.
Difference truncated_maths(const CastExpr& conversion, const ASTContext& context) {
    if (conversion.getCastKind() != CK_FloatingToIntegral) return {};
    const auto* call = dyn_cast<CallExpr>(conversion.getSubExpr()->IgnoreParenImpCasts());
    if (call != nullptr && llvm::is_contained({"floor", "floorf"}, library_name(*call, context)))
        call = dyn_cast<CallExpr>(call->getArg(0)->IgnoreParenImpCasts());
    const StringRef name = call != nullptr ? library_name(*call, context) : "";
    const auto is_whole = [](const Expr* argument) {
        const auto* literal = dyn_cast<FloatingLiteral>(argument->IgnoreParenCasts());
        return literal != nullptr ? literal->getValue().isInteger()
                                  : argument->IgnoreParenCasts()->getType()->isIntegerType();
    };
    if (!llvm::is_contained({"pow", "powf", "log2", "log2f"}, name) || !llvm::all_of(call->arguments(), is_whole))
        return {};
    return warning_of(
        tr("on a GPU, {} converted to an integer can be one too low", name.str()),
        name.starts_with("pow")
            ? tr("It is exact here, but a GPU's can fall just short: (int)pow(2, 11) gave 2047. Use 1 << k "
                 "for a power of two, or round with lrint.")
            : tr("It is exact here, but a GPU's can fall just short: (int)log2(8.0) gave 2. Use 31 - "
                 "__clz(n)."));
}

Difference unknown_printf_size(const CallExpr& call) {
    const auto* format =
        call.getNumArgs() > 0 ? dyn_cast<clang::StringLiteral>(call.getArg(0)->IgnoreParenImpCasts()) : nullptr;
    if (format == nullptr || !format->isOrdinary()) return {};
    for (StringRef rest = format->getString(); rest.contains('%');) {
        rest = rest.split('%').second.ltrim("#0+- 123456789.*");
        if (rest.starts_with("z") || rest.starts_with("t") || rest.starts_with("j")) {
            return warning_of(
                tr("printf in device code does not know %{}", rest.take_front(2).str()),
                tr("It knows only the sizes h, l and ll, so this value and those after it come out wrong. "
                   "Use %llu or %lld, and convert the value to match."));
        }
        rest = rest.substr(1);
    }
    return {};
}

bool mentions_warp_size(const Stmt* code, int depth = 0) {
    constexpr int deepest = 32;
    if (code == nullptr || depth > deepest) return false;
    const auto* reference = dyn_cast<DeclRefExpr>(code);
    if (const auto* variable = reference != nullptr ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr) {
        if (variable->isLocalVarDecl()) return mentions_warp_size(variable->getInit(), depth + 1);
        return variable->getIdentifier() != nullptr && variable->getName() == "warpSize" &&
               variable->getASTContext().getSourceManager().isInSystemHeader(variable->getLocation());
    }
    return llvm::any_of(code->children(), [&](const Stmt* child) { return mentions_warp_size(child, depth + 1); });
}

} // namespace

Difference difference_in_device_code(const Expr& expression, const ASTContext& context) {
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(&expression)) return host_array(*element, context);
    if (const auto* conversion = dyn_cast<CastExpr>(&expression)) return truncated_maths(*conversion, context);
    const auto* call = dyn_cast<CallExpr>(&expression);
    if (call == nullptr) return {};
    const StringRef name = library_name(*call, context);
    if (name == "printf") return unknown_printf_size(*call);
    if (Difference found = maths_of_other_types(*call, name, context)) return found;
    return host_constexpr_function(call->getDirectCallee(), context);
}

Difference difference_in_device_code(const VarDecl& variable) {
    bool needs_constant = variable.isConstexpr() && mentions_warp_size(variable.getInit());
    if (const TypeSourceInfo* written = variable.getTypeSourceInfo()) {
        for (auto array = written->getTypeLoc().getUnqualifiedLoc().getAs<ArrayTypeLoc>(); !array.isNull();
             array = array.getElementLoc().getAs<ArrayTypeLoc>()) {
            needs_constant |= mentions_warp_size(array.getSizeExpr());
        }
    }
    if (!needs_constant) return {};
    return warning_of(tr("nvcc refuses warpSize where a constant is needed"),
                      tr("To nvcc, warpSize is a variable. Write 32, or define a constant of your own."));
}

Difference difference_in_lambda(const Expr& expression) {
    const auto* lambda = dyn_cast<LambdaExpr>(&expression);
    if (lambda == nullptr || !is_written_with<CUDADeviceAttr, CUDAHostAttr>(*lambda->getCallOperator())) return {};
    return warning_of(tr("nvcc needs the option --extended-lambda for this lambda"),
                      tr("Without it, nvcc refuses a lambda that is marked __device__ or __host__."));
}

} // namespace gridlens::ir
