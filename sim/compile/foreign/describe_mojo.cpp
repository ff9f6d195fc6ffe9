#include "sim/compile/foreign/describe_mojo.h"

#include "sim/compile/foreign/indented_source.h"
#include "sim/compile/foreign/mojo_types.h"
#include "sim/compile/instrument/debug_types.h"
#include "sim/compile/ir_tools.h"

#include <llvm/IR/DebugInfo.h>

#include <numeric>
#include <set>

namespace gridlens::ir {
using namespace llvm;

namespace {

std::vector<DbgVariableRecord*> variable_records(Function& function) {
    std::vector<DbgVariableRecord*> records;
    for (Instruction& instruction : instructions(function)) {
        for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) records.push_back(&record);
    }
    return records;
}

class MojoReader {
public:
    explicit MojoReader(const Translation& translation) : translation_(translation) {}

    void read_kernel(Function& function) {
        const std::vector<DbgVariableRecord*> records = variable_records(function);
        read_parameters(function, records);
        tensors_.clear();
        for (const DbgVariableRecord* record : records) read_variable(*record);
        for (ICmpInst* comparison : instructions_of<ICmpInst>(function)) read_range_test(*comparison);
        for (Instruction& instruction : instructions(function)) {
            if (isa<CmpInst>(instruction)) read_comparison(instruction);
            for (Value* operand : instruction.operands()) {
                auto* global = dyn_cast<GlobalVariable>(operand->stripPointerCasts());
                if (global != nullptr && global->getAddressSpace() == shared_space) read_shared(*global, instruction);
            }
        }
    }

    ForeignDescription description;

private:
    std::optional<Location> users_place(const DILocation* location) const {
        if (location == nullptr || location->getLine() == 0) return {};
        const auto file = translation_.file_numbers.find(std::string_view(location->getFilename()));
        if (file == translation_.file_numbers.end()) return {};
        return Location{file->second, location->getLine(), location->getColumn()};
    }

    const IndentedSource& source_of(Location where) {
        return sources_.try_emplace(where.file, translation_.program.files[where.file].text).first->second;
    }

    void add_variable(Value& place, ForeignVariable variable) {
        place.setName("gridlens_" + std::to_string(description.variables.size()));
        description.variables[place.getName().str()] = std::move(variable);
        described_.insert(&place);
    }

    void read_parameters(Function& function, const std::vector<DbgVariableRecord*>& records) {
        // A kernel with compile-time parameters is inlined into a stub, which takes its name here.
        DISubprogram* own = function.getSubprogram();
        const auto inlined = find_if(records, [&](const DbgVariableRecord* record) {
            const DILocation* call = record->getDebugLoc().getInlinedAt();
            return own->getName() == "asm_stub" && call != nullptr && call->getScope() == own;
        });
        const DISubprogram* written =
            inlined == records.end() ? own : (*inlined)->getVariable()->getScope()->getSubprogram();
        constexpr unsigned name_operand = 2;
        if (written != own) own->replaceOperandWith(name_operand, written->getRawName());

        std::map<unsigned, const DILocalVariable*> sources;
        for (const DbgVariableRecord* record : records) {
            const DILocalVariable* variable = record->getVariable();
            // An argument with no bytes is not passed.
            if (variable->isParameter() && variable->getScope() == written &&
                variable->getSizeInBits().value_or(0) != 0) {
                sources[variable->getArg()] = variable;
            }
        }
        ForeignKernel& kernel = description.kernels.emplace_back(ForeignKernel{function.getName().str()});
        auto source = sources.begin();
        for (const llvm::Argument& argument : function.args()) {
            ForeignParameter& parameter = kernel.parameters.emplace_back(ForeignParameter{
                "argument" + std::to_string(argument.getArgNo() + 1), type_of(scalar_of(*argument.getType()))});
            if (sources.size() != function.arg_size()) continue;
            const DILocalVariable& variable = *(source++)->second;
            const DIType* pointee = pointee_at_start(variable.getType());
            parameter.name = variable.getName();
            parameter.type = plain_type(pointee != nullptr ? pointee : variable.getType());
            if (pointee != nullptr) parameter.pointer = 0;
            parameter.fixed_sides = tensor_sides(variable.getType());
        }
    }

    void read_variable(const DbgVariableRecord& record) {
        if (users_place(record.getDebugLoc()))
            tensors_[record.getVariable()->getName()] = tensor_sides(record.getVariable()->getType());
        auto* place = dyn_cast_or_null<AllocaInst>(record.getVariableLocationOp(0));
        if (place == nullptr || described_.contains(place) || !place->getAllocatedType()->isIntegerTy() ||
            !record.getExpression()->startsWithDeref() || !users_place(record.getDebugLoc())) {
            return;
        }
        const std::string name = record.getVariable()->getName().str();
        add_variable(*place, {name, plain_type(record.getVariable()->getType())});
        for (const User* user : place->users()) {
            const auto where = users_place(cast<Instruction>(user)->getDebugLoc());
            if (where && isa<StoreInst>(user))
                description.assignments[*where] = {*where, source_of(*where).value_given_to(name, where->line)};
        }
    }

    void read_comparison(Instruction& comparison) {
        // An operator may be a function of the library, inlined at the user's operator.
        DILocation* frame = comparison.getDebugLoc();
        const bool is_users = users_place(frame).has_value();
        if (!is_users && frame != nullptr) {
            const StringRef function = frame->getScope()->getSubprogram()->getName().split('[').first;
            if (is_contained({"__lt__", "__le__", "__gt__", "__ge__"}, function)) frame = frame->getInlinedAt();
        }
        const auto where = users_place(frame);
        const auto written = where ? source_of(*where).comparison_at(*where) : std::nullopt;
        if (!written) return;
        comparison.setDebugLoc(frame);
        description.comparisons[*where] = *written;
    }

    /// In `for i in range(start, n, step)`, the library's first `>=` ends a loop that counts up. It stands for `i < n`.
    void read_range_test(ICmpInst& comparison) {
        const DILocation* frame = comparison.getDebugLoc();
        if (frame == nullptr || comparison.getPredicate() != CmpInst::ICMP_SGE ||
            !frame->getScope()->getSubprogram()->getName().starts_with("__next__")) {
            return;
        }
        const auto where = users_place(frame->getInlinedAt());
        const auto written = where ? source_of(*where).range_test_on(*where) : std::nullopt;
        if (!written || !ranges_.insert(frame->getInlinedAt()).second) return;
        IRBuilder<> builder(&comparison);
        builder.SetCurrentDebugLocation(frame->getInlinedAt());
        Value* goes_on = builder.CreateICmpSLT(comparison.getOperand(0), comparison.getOperand(1));
        comparison.replaceAllUsesWith(builder.CreateNot(goes_on));
        comparison.eraseFromParent();
        description.comparisons[*where] = *written;
    }

    /// An array is named after the variable on the line that first uses it.
    void read_shared(GlobalVariable& global, const Instruction& use) {
        const DILocation* frame = use.getDebugLoc();
        while (frame != nullptr && !users_place(frame)) frame = frame->getInlinedAt();
        if (frame == nullptr || described_.contains(&global) || !global.getValueType()->isArrayTy()) return;
        const Location where = *users_place(frame);
        const std::string name = source_of(where).variable_set_on(where.line);
        const Scalar scalar = scalar_of(*global.getValueType()->getArrayElementType());
        const std::uint64_t length = global.getValueType()->getArrayNumElements();
        std::vector<std::uint64_t> sides = tensors_[name];
        if (sides.empty() || std::accumulate(sides.begin(), sides.end(), std::uint64_t{1}, std::multiplies()) != length)
            sides = {length};
        ValueType element = type_of(scalar == Scalar::Opaque ? Scalar::U8 : scalar);
        element.name = mojo_name(element.scalar());
        add_variable(global, {name.empty() ? "shared" : name, element, sides});
    }

    const Translation& translation_;
    std::map<std::uint32_t, IndentedSource> sources_;
    StringMap<std::vector<std::uint64_t>> tensors_; ///< The sides of this kernel's variables.
    std::set<const Value*> described_;
    std::set<const DILocation*> ranges_;
};

} // namespace

std::vector<std::string> files_named_in(const ForeignCode& code) {
    DebugInfoFinder finder;
    finder.processModule(code.module());
    std::set<std::string> files;
    for (const DISubprogram* function : finder.subprograms()) files.insert(function->getFilename().str());
    return {files.begin(), files.end()};
}

ForeignDescription describe_mojo(ForeignCode& code, const Translation& translation) {
    MojoReader reader(translation);
    for (Function& function : code.module()) {
        if (function.getCallingConv() == CallingConv::PTX_Kernel && !function.isDeclaration())
            reader.read_kernel(function);
    }
    return std::move(reader.description);
}

} // namespace gridlens::ir
