#include "sim/compile/frontend/inspect_ast.h"

#include "sim/compile/frontend/code_scanner.h"
#include "sim/compile/frontend/nvcc_differences.h"
#include "sim/compile/frontend/unsupported.h"
#include "sim/text/words.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace gridlens::ir {
namespace {

using namespace clang;

bool is_managed(const VarDecl& variable) {
    const auto* annotation = variable.getAttr<AnnotateAttr>();
    return annotation != nullptr && annotation->getAnnotation() == "managed";
}

/// The variable that an expression such as `table[i].x` is part of.
const VarDecl* whole_variable(const Expr* part) {
    part = part->IgnoreParens();
    if (const auto* member = dyn_cast<MemberExpr>(part))
        return member->isArrow() ? nullptr : whole_variable(member->getBase());
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(part)) {
        const Expr* array = element->getBase()->IgnoreParenImpCasts();
        return array->getType()->isArrayType() ? whole_variable(array) : nullptr;
    }
    const auto* reference = dyn_cast<DeclRefExpr>(part);
    return reference != nullptr ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
}

class Inspector {
public:
    Inspector(const ASTContext& context, const SourceStore& store, Observations& observations)
        : context_(context), sources_(context.getSourceManager()), store_(store), observations_(observations) {}

    void visit(const Decl* declaration) {
        if (declaration == nullptr || declaration->isImplicit()) return;
        if (const auto* pattern = dyn_cast<TemplateDecl>(declaration)) {
            visit(pattern->getTemplatedDecl());
        } else if (const auto* befriended = dyn_cast<FriendDecl>(declaration)) {
            visit(befriended->getFriendDecl());
        } else if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
            visit_function(*function);
        } else if (const auto* variable = dyn_cast<VarDecl>(declaration)) {
            const Expr* value = variable->getInit();
            if (value != nullptr && value->getSourceRange() != SourceRange(variable->getLocation()))
                record(observations_.assignments, variable->getLocation(), *value);
            if (is_device_only_) warn_once(variable->getLocation(), difference_in_device_code(*variable));
            visit(value);
        } else if (const auto* scope = dyn_cast<DeclContext>(declaration)) {
            if (const auto* record = dyn_cast<CXXRecordDecl>(scope); record != nullptr && record->hasDefinition())
                for (const CXXBaseSpecifier& base : record->bases())
                    note_if_dropped(base.getType(), base.getBeginLoc());
            for (const Decl* member : scope->decls()) visit(member);
        }
    }

private:
    void visit_function(const FunctionDecl& function) {
        merge_qualifiers(function);
        // Clang is told to allow `...` for the sake of library headers, which declare such device functions.
        if (function.isVariadic() && function.hasAttr<CUDAGlobalAttr>() && context_.getLangOpts().CUDAIsDevice) {
            observations_.messages.push_back({{Severity::Error, user_location(function.getLocation(), sources_, store_),
                                               tr("this kernel is variadic"),
                                               tr("A kernel takes a fixed list of arguments, never `...`. Pass a "
                                                  "pointer and a count in their place.")}});
        }
        if (!function.doesThisDeclarationHaveABody() || function.isInvalidDecl()) return;
        if (function.hasAttr<CUDAHostAttr>() && function.hasAttr<CUDADeviceAttr>() && !function.isInlined() &&
            function.getLocation().isFileID())
            observations_.two_sided_functions[start_of(function)] =
                user_location(function.getEndLoc(), sources_, store_).line;
        const bool was_device =
            std::exchange(is_device_, function.hasAttr<CUDADeviceAttr>() || function.hasAttr<CUDAGlobalAttr>());
        // Clang marks a plain lambda as for both sides; nvcc gives it the side of the code around it.
        const auto* host = function.getAttr<CUDAHostAttr>();
        const bool is_plain_lambda = host != nullptr && host->isImplicit() && isLambdaCallOperator(&function);
        const bool was_device_only =
            std::exchange(is_device_only_, is_plain_lambda ? is_device_only_ : is_device_ && host == nullptr);
        if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function))
            for (const CXXCtorInitializer* member : constructor->inits())
                if (member->isWritten()) visit(member->getInit());
        visit(function.getBody());
        is_device_ = was_device;
        is_device_only_ = was_device_only;
    }

    /// nvcc merges the __host__ and __device__ of a function's declarations. To Clang they would be two functions.
    void merge_qualifiers(const FunctionDecl& function) {
        if (function.hasAttr<CUDAGlobalAttr>() || function.isFunctionTemplateSpecialization()) return;
        for (const NamedDecl* found : function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName())) {
            const FunctionDecl* other = found->getAsFunction();
            if (other == nullptr || other->hasAttr<CUDAGlobalAttr>() || !have_one_signature(function, *other)) continue;
            add_qualifiers(function, *other);
            add_qualifiers(*other, function);
        }
    }

    bool have_one_signature(const FunctionDecl& one, const FunctionDecl& other) const {
        const auto is_written_by_user = [&](const FunctionDecl& function) {
            return !function.isImplicit() && !function.isConstexpr() && function.getLocation().isFileID() &&
                   !sources_.isInSystemHeader(function.getLocation());
        };
        return is_written_by_user(one) && is_written_by_user(other) && !(one.hasBody() && other.hasBody()) &&
               one.getTemplatedKind() == other.getTemplatedKind() &&
               context_.hasSameFunctionTypeIgnoringExceptionSpec(one.getType(), other.getType());
    }

    /// After any template parameters.
    Location start_of(const FunctionDecl& function) const {
        return user_location(sources_.getExpansionLoc(function.getInnerLocStart()), sources_, store_);
    }

    void add_qualifiers(const FunctionDecl& to, const FunctionDecl& from) {
        std::string missing;
        if (from.hasAttr<CUDADeviceAttr>() && !to.hasAttr<CUDADeviceAttr>()) missing += " __device__";
        if (from.hasAttr<CUDAHostAttr>() && !to.hasAttr<CUDAHostAttr>() &&
            (!missing.empty() || to.hasAttr<CUDADeviceAttr>()))
            missing += " __host__";
        const Location start = start_of(to);
        if (!missing.empty() && start.line != 0) observations_.amendments.insert({start, 0, missing});
    }

    void visit(const Stmt* statement) {
        if (statement == nullptr || isa<UnaryExprOrTypeTraitExpr>(statement)) return;
        if (const auto* declarations = dyn_cast<DeclStmt>(statement)) {
            for (const Decl* declaration : declarations->decls()) visit(declaration);
        } else if (const auto* lambda = dyn_cast<LambdaExpr>(statement)) {
            warn_once(lambda->getBeginLoc(), difference_in_lambda(*lambda));
            visit_function(*lambda->getCallOperator());
        } else {
            if (const auto* expression = dyn_cast<Expr>(statement)) inspect(*expression);
            for (const Stmt* child : statement->children()) visit(child);
        }
    }

    void inspect(const Expr& expression) {
        if (isa<CXXTemporaryObjectExpr, CXXFunctionalCastExpr>(expression))
            note_if_dropped(expression.getType(), expression.getBeginLoc());
        if (is_device_only_) warn_once(expression.getExprLoc(), difference_in_device_code(expression, context_));
        if (const auto* operation = dyn_cast<BinaryOperator>(&expression)) {
            if (operation->isComparisonOp()) record(observations_.comparisons, operation->getExprLoc(), expression);
            if (operation->getOpcode() == BO_Assign)
                record(observations_.assignments, operation->getExprLoc(), *operation->getRHS());
            if (operation->isAssignmentOp()) check_host_access(*operation->getLHS());
        } else if (const auto* cast = dyn_cast<ImplicitCastExpr>(&expression)) {
            if (cast->getCastKind() == CK_LValueToRValue) check_host_access(*cast->getSubExpr());
        } else if (const auto* reference = dyn_cast<DeclRefExpr>(&expression)) {
            note_if_older(*reference->getDecl(), reference->getLocation());
        } else if (const auto* member = dyn_cast<MemberExpr>(&expression)) {
            note_if_older(*member->getMemberDecl(), member->getMemberLoc());
        }
    }

    /// All that one use of a macro expands to has one debug location, so the first expression there stands for it.
    void record(std::map<Location, SourceExpression>& expressions, SourceLocation key, const Expr& expression) {
        if (!is_device_ || !context_.getLangOpts().CUDAIsDevice) return;
        const Location where = user_location(sources_.getExpansionLoc(key), sources_, store_);
        if (where.line == 0 || expressions.contains(where)) return;

        const CharSourceRange written = Lexer::makeFileCharRange(
            CharSourceRange::getTokenRange(expression.getSourceRange()), sources_, context_.getLangOpts());
        // Of `if (INSIDE(i))`, the comparison itself says more than the macro's name.
        const bool is_hidden = &expressions == &observations_.comparisons && sources_.isMacroBodyExpansion(key);
        if (written.isValid() && !is_hidden)
            expressions[where] = {user_location(written.getBegin(), sources_, store_), as_written(written)};
        else
            expressions[where] = {where, printed(expression)};
    }

    std::string as_written(CharSourceRange range) const {
        std::string text = Lexer::getSourceText(range, sources_, context_.getLangOpts()).str();
        const std::string code = code_only(text);
        for (std::size_t at = 0; at < text.size(); ++at)
            if (code[at] == ' ') text[at] = ' ';
        return joined_lines(text);
    }

    std::string printed(const Expr& expression) const {
        std::string text;
        llvm::raw_string_ostream stream(text);
        expression.printPretty(stream, nullptr, context_.getPrintingPolicy());
        return joined_lines(text);
    }

    void check_host_access(const Expr& place) {
        const VarDecl* variable = is_device_ ? nullptr : whole_variable(&place);
        if (variable == nullptr || variable->getType().isConstant(context_) || is_managed(*variable)) return;
        if (!variable->hasAttr<CUDADeviceAttr>() && !variable->hasAttr<CUDAConstantAttr>()) return;
        report(Severity::Warning, place.getBeginLoc(),
               tr("host code cannot read or write '{}', which is in the GPU's memory", variable->getNameAsString()),
               tr("This line reaches only a placeholder on the host, which no kernel sees. Use cudaMemcpyToSymbol and "
                  "cudaMemcpyFromSymbol, or declare the variable __managed__."));
    }

    /// What the adapters declare is what CCCL 3 dropped.
    void note_if_dropped(QualType type, SourceLocation place) {
        const auto* alias = type->getAs<TypedefType>();
        const NamedDecl* named = type->getAsCXXRecordDecl();
        if (alias != nullptr) named = alias->getDecl();
        if (named == nullptr || !sources_.getFilename(named->getLocation()).contains("/cccl_adapters/")) return;
        report(Severity::Note, place,
               tr("{} is from an older CUDA: it runs here, but nvcc 13 refuses it", named->getQualifiedNameAsString()),
               tr("A functor needs no base class now, and the library's own are those of <cuda/std/functional>."));
    }

    void note_if_older(const ValueDecl& used, SourceLocation place) {
        if (used.getIdentifier() == nullptr || !sources_.isInSystemHeader(used.getLocation())) return;
        // The current overloads of cudaMemAdvise and cudaMemPrefetchAsync are inline; the older ones are not.
        const auto* function = dyn_cast<FunctionDecl>(&used);
        if (function != nullptr && function->isInlined() && !function->hasAttr<CUDADeviceAttr>()) return;
        if (const auto remark = remark_on_older_name(used.getName()))
            report(Severity::Note, place, remark->message, remark->explanation);
    }

    void warn_once(SourceLocation place, const Difference& difference) {
        if (!difference || !context_.getLangOpts().CUDAIsDevice || user_location(place, sources_, store_).line == 0)
            return;
        const auto is_alike = [&](const CompilerMessage& known) {
            return known.explanation == difference->explanation;
        };
        if (llvm::none_of(observations_.messages, is_alike))
            report(Severity::Warning, place, difference->message, difference->explanation);
    }

    void report(Severity severity, SourceLocation place, const std::string& message, const std::string& explanation) {
        observations_.messages.push_back({{severity, user_location(place, sources_, store_), message, explanation}});
    }

    const ASTContext& context_;
    const SourceManager& sources_;
    const SourceStore& store_;
    Observations& observations_;
    bool is_device_ = false, is_device_only_ = false;
};

} // namespace

Location user_location(SourceLocation place, const SourceManager& sources, const SourceStore& store) {
    if (place.isInvalid()) return {};
    place = sources.getFileLoc(place);
    const auto file = store.number_of(sources.getFilename(place));
    if (!file) return {};
    return {*file, sources.getPresumedLineNumber(place), sources.getPresumedColumnNumber(place)};
}

void inspect_declaration(const Decl& declaration, const SourceStore& store, Observations& observations) {
    Inspector(declaration.getASTContext(), store, observations).visit(&declaration);
}

} // namespace gridlens::ir
