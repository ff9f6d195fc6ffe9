#include "sim/compile/frontend/compile_unit.h"

#include "sim/compile/frontend/code_scanner.h"
#include "sim/compile/frontend/header_cache.h"
#include "sim/compile/frontend/host_calls.h"
#include "sim/compile/frontend/inspect_ast.h"
#include "sim/compile/frontend/leading_includes.h"
#include "sim/compile/frontend/unsupported.h"
#include "sim/compile/frontend/user_file_system.h"
#include "sim/text/words.h"

#include <clang/AST/DeclGroup.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/IR/Module.h>

#include <functional>

namespace gridlens::ir {
namespace {

using namespace clang;

class MessageCollector : public DiagnosticConsumer {
public:
    explicit MessageCollector(const SourceStore& store) : store_(store) {}

    void HandleDiagnostic(DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
        DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
        llvm::SmallString<128> text;
        diagnostic.FormatDiagnostic(text);
        const Location where = diagnostic.hasSourceManager()
                                   ? user_location(diagnostic.getLocation(), diagnostic.getSourceManager(), store_)
                                   : Location{};
        if (level >= DiagnosticsEngine::Warning) {
            const Severity severity = level == DiagnosticsEngine::Warning ? Severity::Warning : Severity::Error;
            messages.push_back({{severity, where, std::string(text)}});
            if (where.line == 0 && severity == Severity::Error) messages.back().where = including_line(diagnostic);
            is_placed_ = where.line != 0;
            if (is_placed_) messages.back().operands = operands_of(diagnostic);
        } else if (!messages.empty()) {
            // An error inside a library's template belongs to the user's line that asked for it.
            if (!is_placed_ && where.line != 0) messages.back().where = where;
            is_placed_ |= where.line != 0;
            messages.back().notes.push_back({Severity::Note, where, std::string(text)});
        }
    }

    std::vector<CompilerMessage> messages;

private:
    std::vector<Location> operands_of(const clang::Diagnostic& diagnostic) const {
        const SourceManager& sources = diagnostic.getSourceManager();
        std::vector<Location> starts;
        for (const CharSourceRange& range : diagnostic.getRanges()) {
            const SourceLocation start = range.getBegin();
            if (start.isInvalid() || sources.getFileLoc(start) != sources.getSpellingLoc(start)) continue;
            if (const Location where = user_location(start, sources, store_); where.line != 0) starts.push_back(where);
        }
        return starts;
    }

    Location including_line(const clang::Diagnostic& diagnostic) const {
        for (SourceLocation place = diagnostic.getLocation(); place.isValid();) {
            const SourceManager& sources = diagnostic.getSourceManager();
            if (const Location where = user_location(place, sources, store_); where.line != 0) return where;
            place = sources.getIncludeLoc(sources.getFileID(sources.getFileLoc(place)));
        }
        return {};
    }

    const SourceStore& store_;
    bool is_placed_ = false;
};

class MacroCollector : public PPCallbacks {
public:
    MacroCollector(const SourceManager& sources, const SourceStore& store, std::vector<Macro>& macros)
        : sources_(sources), store_(store), macros_(macros) {}

    void MacroDefined(const Token& name, const MacroDirective* directive) override {
        const MacroInfo& macro = *directive->getMacroInfo();
        if (!macro.isObjectLike() || macro.tokens_empty()) return;
        const Location where = user_location(name.getLocation(), sources_, store_);
        if (where.line == 0) return;
        const auto value =
            CharSourceRange::getTokenRange(macro.tokens().front().getLocation(), macro.getDefinitionEndLoc());
        macros_.push_back({name.getIdentifierInfo()->getName().str(),
                           joined_lines(Lexer::getSourceText(value, sources_, LangOptions())), where});
    }

private:
    const SourceManager& sources_;
    const SourceStore& store_;
    std::vector<Macro>& macros_;
};

/// Lets the compile go on without the header of a library that gridlens lacks, since the program may not use it.
class MissingHeaderSkipper : public PPCallbacks {
public:
    MissingHeaderSkipper(const Preprocessor& preprocessor, const SourceStore& store,
                         std::map<std::string, Location>& skipped)
        : preprocessor_(preprocessor), store_(store), skipped_(skipped) {}

    bool FileNotFound(StringRef name) override {
        PreprocessorLexer* includer = preprocessor_.getCurrentFileLexer();
        if (includer == nullptr || !remark_on_missing_header(name)) return false;
        // The lexer has passed the end of the line.
        const SourceLocation end = static_cast<Lexer*>(includer)->getSourceLocation().getLocWithOffset(-1);
        const Location where = user_location(end, preprocessor_.getSourceManager(), store_);
        if (where.line != 0) skipped_.emplace(name, Location{where.file, where.line, 1});
        return where.line != 0;
    }

private:
    const Preprocessor& preprocessor_;
    const SourceStore& store_;
    std::map<std::string, Location>& skipped_;
};

/// A name that is unknown, and not just misspelt, may be one that a skipped header declares.
bool is_unknown_name(const CompilerMessage& message) {
    const StringRef text = message.message;
    if (text.contains("did you mean"))
        return remark_on_unknown_name(text.split('\'').second.split('\'').first).has_value();
    return text.contains("undeclared") || text.contains("unknown type name") || text.contains(" named '") ||
           text.contains("expected namespace name");
}

/// Runs after the code generator, whose module it takes.
class ResultCollector : public ASTConsumer {
public:
    ResultCollector(CodeGenerator& generator, const SourceStore& store, Observations& observations,
                    std::unique_ptr<llvm::Module>& module)
        : generator_(generator), store_(store), observations_(observations), module_(module) {}

    bool HandleTopLevelDecl(DeclGroupRef group) override {
        declarations_.insert(declarations_.end(), group.begin(), group.end());
        // After a fatal error Clang says no more, but would go on parsing.
        return declarations_.empty() || !declarations_.back()->getASTContext().getDiagnostics().hasFatalErrorOccurred();
    }

    void HandleTranslationUnit(ASTContext& context) override {
        for (const Decl* declaration : declarations_)
            if (!context.getSourceManager().isInSystemHeader(declaration->getLocation()))
                inspect_declaration(*declaration, store_, observations_);
        if (!context.getDiagnostics().hasErrorOccurred()) module_.reset(generator_.ReleaseModule());
    }

private:
    CodeGenerator& generator_;
    const SourceStore& store_;
    Observations& observations_;
    std::unique_ptr<llvm::Module>& module_;
    std::vector<const Decl*> declarations_;
};

using MakeConsumer = std::function<std::unique_ptr<ASTConsumer>(CompilerInstance&)>;

class Action : public ASTFrontendAction {
public:
    Action(TranslationUnitKind kind, MakeConsumer make) : kind_(kind), make_(std::move(make)) {}

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef) override {
        return make_(compiler);
    }
    TranslationUnitKind getTranslationUnitKind() override { return kind_; }
    void ExecuteAction() override {
        has_started = true;
        ASTFrontendAction::ExecuteAction();
    }

    bool has_started = false; ///< False if Clang refused its arguments or the precompiled header.

private:
    TranslationUnitKind kind_;
    MakeConsumer make_;
};

class UnitCompiler {
public:
    UnitCompiler(const Unit& unit, Side side, const Toolchain& toolchain, SourceStore& store,
                 llvm::LLVMContext& context, Observations& observations)
        : unit_(unit), side_(side), toolchain_(toolchain), store_(store), context_(context),
          observations_(observations), files_(new UserFileSystem(toolchain, store)),
          arguments_(shared_arguments(toolchain, unit.language, side)),
          preamble_path_(files_->add_generated("preamble.h", unit.preamble)) {}

    std::unique_ptr<llvm::Module> compile() {
        if (!compile_with_cache()) generate({"-include", preamble_path_});
        report_skipped_headers();
        for (CompilerMessage& message : messages_) {
            if (message.message.starts_with("cannot open file") && !files_->last_refusal.empty())
                message.message = files_->last_refusal;
            observations_.messages.push_back(std::move(message));
        }
        return std::move(module_);
    }

private:
    void report_skipped_headers() {
        const bool may_be_used = std::any_of(messages_.begin(), messages_.end(), is_unknown_name);
        for (const auto& [name, where] : skipped_headers_) {
            // The error is in Clang's words, which explain_messages knows.
            observations_.messages.push_back(
                {may_be_used ? gridlens::Diagnostic{Severity::Error, where, "'" + name + "' file not found"}
                             : gridlens::Diagnostic{Severity::Note, where,
                                                    tr("{} is not here, and was left out: nothing uses it", name)}});
        }
        if (may_be_used && !skipped_headers_.empty()) module_.reset();
    }

    /// Says whether the file was compiled, with errors or without.
    bool compile_with_cache() {
        if (unit_.preamble.empty() || user_folders_hide_system_headers(toolchain_)) return false;
        CachedHeader cached(arguments_, unit_.preamble);
        if (generate_after(cached.load())) return true;
        if (!cached.can_save()) return false;
        const std::string header = precompile();
        if (!header.empty()) cached.save(header);
        return generate_after(header);
    }

    bool generate_after(std::string_view header) {
        return !header.empty() && generate({"-include-pch", files_->add_generated("preamble.pch", header)});
    }

    std::string precompile() {
        const auto buffer = std::make_shared<PCHBuffer>();
        Action action(TU_Prefix, [&](CompilerInstance& compiler) {
            compiler.getLangOpts().CompilingPCH = true;
            return std::make_unique<PCHGenerator>(compiler.getPreprocessor(), compiler.getModuleCache(), "", "", buffer,
                                                  llvm::ArrayRef<std::shared_ptr<ModuleFileExtension>>());
        });
        run(action, {"-fpch-instantiate-templates"}, preamble_path_);
        return buffer->IsComplete && messages_.empty() ? std::string(buffer->Data.begin(), buffer->Data.end()) : "";
    }

    bool generate(std::vector<std::string> arguments) {
        for (const std::string& folder : toolchain_.user_folders) arguments.insert(arguments.end(), {"-I", folder});
        // Static kernels and variables of different files are told apart by this, alike on both sides.
        if (toolchain_.is_relocatable) arguments.push_back("-cuid=" + std::to_string(unit_.file->number));
        // Clang registers kernels only if it has a GPU binary to embed.
        if (side_ == Side::Host)
            arguments.insert(arguments.end(), {"-fcuda-include-gpubinary", files_->add_generated("empty.bin", "")});
        Action action(TU_Complete, [&](CompilerInstance& compiler) { return make_generator(compiler); });
        run(action, arguments, unit_.file->source.path);
        return action.has_started;
    }

    std::unique_ptr<ASTConsumer> make_generator(CompilerInstance& compiler) {
        compiler.getPreprocessor().addPPCallbacks(
            std::make_unique<MacroCollector>(compiler.getSourceManager(), store_, observations_.macros));
        compiler.getPreprocessor().addPPCallbacks(
            std::make_unique<MissingHeaderSkipper>(compiler.getPreprocessor(), store_, skipped_headers_));
        // At -O0 Clang would mark every function noinline.
        compiler.getCodeGenOpts().setInlining(CodeGenOptions::NormalInlining);
        std::unique_ptr<CodeGenerator> generator(CreateLLVMCodeGen(
            compiler.getDiagnostics(), unit_.file->source.path, files_, compiler.getHeaderSearchOpts(),
            compiler.getPreprocessorOpts(), compiler.getCodeGenOpts(), context_));
        auto collector = std::make_unique<ResultCollector>(*generator, store_, observations_, module_);
        std::vector<std::unique_ptr<ASTConsumer>> consumers;
        CodeGenerator& code = *generator;
        consumers.push_back(std::move(generator));
        if (side_ == Side::Device) consumers.push_back(make_host_call_trapper(code, store_, observations_));
        consumers.push_back(std::move(collector));
        return std::make_unique<MultiplexConsumer>(std::move(consumers));
    }

    void run(Action& action, const std::vector<std::string>& more_arguments, const std::string& input) {
        std::vector<const char*> arguments;
        for (const auto* list : {&arguments_, &more_arguments})
            for (const std::string& argument : *list) arguments.push_back(argument.c_str());

        MessageCollector collector(store_);
        CompilerInstance compiler;
        DiagnosticsEngine early(new DiagnosticIDs, new DiagnosticOptions, &collector, false);
        if (CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments, early)) {
            // Given apart from the arguments, because a file's name may start with a dash.
            FrontendInputFile& file = compiler.getFrontendOpts().Inputs.front();
            file = FrontendInputFile(input == "-" ? "./-" : input, file.getKind());
            compiler.getCodeGenOpts().MainFileName = input.substr(input.rfind('/') + 1);
            compiler.getDiagnosticOpts().ShowCarets = false;
            compiler.createDiagnostics(&collector, false);
            compiler.createFileManager(files_);
            compiler.ExecuteAction(action);
        }
        messages_ = std::move(collector.messages);
    }

    const Unit& unit_;
    const Side side_;
    const Toolchain& toolchain_;
    SourceStore& store_;
    llvm::LLVMContext& context_;
    Observations& observations_;
    const llvm::IntrusiveRefCntPtr<UserFileSystem> files_;
    const std::vector<std::string> arguments_;
    const std::string preamble_path_;
    std::vector<CompilerMessage> messages_; ///< Of the latest run.
    std::map<std::string, Location> skipped_headers_;
    std::unique_ptr<llvm::Module> module_;
};

} // namespace

std::unique_ptr<llvm::Module> compile_unit(const Unit& unit, Side side, const Toolchain& toolchain, SourceStore& store,
                                           llvm::LLVMContext& context, Observations& observations) {
    return UnitCompiler(unit, side, toolchain, store, context, observations).compile();
}

} // namespace gridlens::ir
