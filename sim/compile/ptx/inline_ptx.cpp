#include "sim/compile/ptx/inline_ptx.h"

#include "sim/compile/ir_tools.h"
#include "sim/compile/ptx/ptx_instruction.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace gridlens::ir {
using namespace llvm;

namespace {

constexpr const char* untranslated_metadata = "gridlens.untranslated";

std::string operand_name(std::size_t number) {
    return '$' + std::to_string(number);
}

/// Writes an asm statement as the body of a function with its type, which can be thrown away if that fails.
class StatementTranslator {
public:
    StatementTranslator(const CallInst& call, Function& body)
        : call_(call), body_(body), builder_(BasicBlock::Create(body.getContext(), "", &body)), registers_(1) {}

    void translate() {
        const auto& assembly = *cast<InlineAsm>(call_.getCalledOperand());
        const std::vector<PtxStatement> statements = parse_ptx(assembly.getAsmString());
        if (!statements.empty() || !call_.getType()->isVoidTy()) bind_operands(assembly);
        for (const PtxStatement& statement : statements) {
            if (statement.name == "{") {
                registers_.emplace_back();
            } else if (statement.name == "}") {
                registers_.pop_back();
            } else if (statement.name.starts_with(".reg.")) {
                declare(statement);
            } else if (statement.guard) {
                emit_guarded(statement, *statement.guard);
            } else {
                emit(statement);
            }
        }
        return_outputs();
    }

private:
    ArrayRef<Type*> output_types() const {
        if (call_.getType()->isStructTy()) return call_.getType()->subtypes();
        return body_.getFunctionType()->subtypes().take_front(call_.getType()->isVoidTy() ? 0 : 1);
    }

    /// Outputs are numbered first. An input that is tied to one, as "+r" makes, gives it its first value.
    void bind_operands(const InlineAsm& assembly) {
        auto& operands = registers_.front();
        const auto require_register = [](Type* type) {
            if (!type->isIntOrPtrTy() && !type->isFloatingPointTy()) throw UnknownPtx{"asm"};
        };
        for (Type* type : output_types()) {
            require_register(type);
            operands.emplace(operand_name(operands.size()), Constant::getNullValue(type));
        }
        unsigned argument = 0;
        for (const InlineAsm::ConstraintInfo& constraint : assembly.ParseConstraints()) {
            if (constraint.isIndirect) throw UnknownPtx{"asm"};
            if (constraint.Type != InlineAsm::isInput) continue;
            Value* given = call_.getArgOperand(argument);
            require_register(given->getType());
            Value* value = isa<ConstantData>(given) ? given : body_.getArg(argument);
            ++argument;
            operands.emplace(operand_name(operands.size()), value);
            if (const auto tied = operands.find('$' + constraint.Codes.front()); tied != operands.end())
                tied->second = reinterpreted(builder_, value, tied->second->getType());
        }
    }

    void declare(const PtxStatement& statement) {
        PtxInstruction declaration(statement, registers_, builder_);
        Type* type = builder_.getIntNTy(declaration.take_type().bits);
        declaration.take("reg");
        for (std::size_t index = 0; index < declaration.operand_count(); ++index) {
            const std::string& name = declaration.operand(index).name;
            declaration.require(!name.starts_with('$'));
            registers_.back()[name] = Constant::getNullValue(type);
        }
        declaration.require_all_used();
    }

    void emit(const PtxStatement& statement) {
        PtxInstruction instruction(statement, registers_, builder_);
        instruction.require(emit_ptx_data_movement(instruction) || emit_ptx_arithmetic(instruction) ||
                            emit_ptx_bit_operation(instruction) || emit_ptx_thread_operation(instruction));
        instruction.require_all_used();
    }

    void emit_guarded(const PtxStatement& statement, const PtxOperand& guard) {
        Value* runs = PtxInstruction(statement, registers_, builder_).read(guard, ptx_predicate);
        BasicBlock* before = builder_.GetInsertBlock();
        BasicBlock* guarded = BasicBlock::Create(body_.getContext(), "", &body_);
        BasicBlock* after = BasicBlock::Create(body_.getContext(), "", &body_);
        builder_.CreateCondBr(runs, guarded, after);
        builder_.SetInsertPoint(guarded);
        const PtxRegisters earlier = registers_;
        emit(statement);
        for (auto [scope, earlier_scope] : zip(registers_, earlier)) {
            for (auto& [name, value] : scope) {
                Value* skipped = earlier_scope.at(name);
                if (value == skipped) continue;
                PHINode* merged = IRBuilder<>(after).CreatePHI(skipped->getType(), 2);
                merged->addIncoming(skipped, before);
                merged->addIncoming(reinterpreted(builder_, value, skipped->getType()), guarded);
                value = merged;
            }
        }
        builder_.CreateBr(after);
        builder_.SetInsertPoint(after);
    }

    void return_outputs() {
        SmallVector<Value*> outputs;
        for (Type* type : output_types())
            outputs.push_back(reinterpreted(builder_, registers_.front().at(operand_name(outputs.size())), type));
        if (outputs.empty()) {
            builder_.CreateRetVoid();
        } else if (call_.getType()->isStructTy()) {
            builder_.CreateAggregateRet(outputs.data(), outputs.size());
        } else {
            builder_.CreateRet(outputs.front());
        }
    }

    const CallInst& call_;
    Function& body_;
    IRBuilder<> builder_;
    PtxRegisters registers_;
};

/// Null if the statement stays.
Function* translated_body(CallInst& call) {
    Function* body = Function::Create(call.getFunctionType(), GlobalValue::InternalLinkage, "", call.getModule());
    try {
        StatementTranslator(call, *body).translate();
        return body;
    } catch (const UnknownPtx& unknown) {
        body->eraseFromParent();
        mark_untranslated(call, unknown.instruction);
        return nullptr;
    }
}

/// Takes the results of a statement with several apart, since the later passes follow only plain values.
void replace_with(CallInst& call, Function& body) {
    SmallVector<ExtractValueInst*> results;
    for (User* user : call.users())
        if (auto* result = dyn_cast<ExtractValueInst>(user)) results.push_back(result);
    call.setCalledFunction(&body);
    call.setAttributes({});
    InlineFunctionInfo unused;
    InlineFunction(call, unused, false, nullptr, false);
    for (ExtractValueInst* result : results) {
        Value* whole = result->getAggregateOperand();
        Value* part = FindInsertedValue(whole, result->getIndices());
        if (part == nullptr) continue;
        result->replaceAllUsesWith(part);
        result->eraseFromParent();
        while (isa<InsertValueInst>(whole) && whole->use_empty()) {
            auto* dead = cast<InsertValueInst>(whole);
            whole = dead->getAggregateOperand();
            dead->eraseFromParent();
        }
    }
}

} // namespace

void translate_inline_ptx(Function& function) {
    std::vector<std::pair<CallInst*, Function*>> statements;
    for (CallInst* call : instructions_of<CallInst>(function))
        if (call->isInlineAsm()) statements.emplace_back(call, translated_body(*call));
    const bool some_stay = any_of(statements, [](const auto& statement) { return statement.second == nullptr; });
    for (const auto& [call, body] : statements) {
        if (body == nullptr) continue;
        // One that stays may use a register that another declares.
        const StringRef text = cast<InlineAsm>(call->getCalledOperand())->getAsmString();
        if (!some_stay || !text.contains(".reg") || text.ltrim().starts_with("{")) replace_with(*call, *body);
        body->eraseFromParent();
    }
}

void return_at_exits(Function& kernel) {
    bool has_exit = false;
    for (CallInst* call : instructions_of<CallInst>(kernel)) {
        if (untranslated_instruction(*call) != "exit" || call->arg_size() != 0 || !call->use_empty()) continue;
        BasicBlock* block = call->getParent();
        block->splitBasicBlock(call);
        ReplaceInstWithInst(block->getTerminator(), ReturnInst::Create(kernel.getContext()));
        has_exit = true;
    }
    if (has_exit) EliminateUnreachableBlocks(kernel);
}

void mark_untranslated(CallInst& statement, StringRef instruction) {
    LLVMContext& context = statement.getContext();
    statement.setMetadata(untranslated_metadata, MDNode::get(context, MDString::get(context, instruction)));
}

StringRef untranslated_instruction(const CallInst& call) {
    const MDNode* mark = call.isInlineAsm() ? call.getMetadata(untranslated_metadata) : nullptr;
    return mark != nullptr ? cast<MDString>(mark->getOperand(0))->getString() : "";
}

} // namespace gridlens::ir
