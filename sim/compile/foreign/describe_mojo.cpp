#include "sim/compile/foreign/describe_mojo.h"

#include "sim/compile/foreign/indented_source.h"
#include "sim/compile/instrument/debug_types.h"
#include "sim/compile/ir_tools.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>

#include <set>

namespace gridlens::ir {
using namespace llvm;

namespace {

/// To the debugger, every number is a vector of one lane, and every type has a name some kilobytes long.
ValueType plain_type(const DIType* type) {
    constexpr std::array names{"struct", "Bool",  "Int8",   "UInt8",   "Int16",   "UInt16",  "Int32",
                               "UInt32", "Int64", "UInt64", "Float16", "Float32", "Float64", "Pointer"};
    ValueType plain = shape_of(type).element;
    const auto* vector = dyn_cast_or_null<DICompositeType>(type);
    if (vector != nullptr && vector->isVector() && vector->getSizeInBits() != 8 * plain.size) {
        const Field lane = plain.fields.front();
        for (plain.fields.clear(); 8 * plain.size * plain.fields.size() < vector->getSizeInBits();) {
            const auto number = static_cast<std::uint32_t>(plain.fields.size());
            plain.fields.push_back({std::to_string(number), number * plain.size, lane.scalar});
        }
        return {"SIMD", static_cast<std::uint32_t>(vector->getSizeInBits() / 8), plain.fields};
    }
    plain.name = names.at(static_cast<std::size_t>(plain.scalar()));
    if (plain.fields.size() == 1) plain.fields.front().name.clear();
    return plain;
}

/// What the type's first bytes point to, if they are a pointer, as a tensor's are.
const DIType* pointee_at_start(const DIType* type) {
    if (type == nullptr) return nullptr;
    if (type->getTag() == dwarf::DW_TAG_pointer_type) return cast<DIDerivedType>(type)->getBaseType();
    if (type->getTag() != dwarf::DW_TAG_structure_type) return nullptr;
    for (const DINode* node : cast<DICompositeType>(type)->getElements()) {
        const auto* member = dyn_cast<DIDerivedType>(node);
        if (member != nullptr && member->getSizeInBits() != 0) return pointee_at_start(member->getBaseType());
    }
    return nullptr;
}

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
        for (const DbgVariableRecord* record : records) read_variable(*record);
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
        std::map<unsigned, const DILocalVariable*> sources;
        for (const DbgVariableRecord* record : records) {
            const DILocalVariable* variable = record->getVariable();
            // An argument with no bytes is not passed.
            if (variable->isParameter() && variable->getScope() == function.getSubprogram() &&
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
        }
    }

    void read_variable(const DbgVariableRecord& record) {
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

    /// An array is named after the variable on the line that first uses it.
    void read_shared(GlobalVariable& global, const Instruction& use) {
        const DILocation* frame = use.getDebugLoc();
        while (frame != nullptr && !users_place(frame)) frame = frame->getInlinedAt();
        if (frame == nullptr || described_.contains(&global) || !global.getValueType()->isArrayTy()) return;
        const Location where = *users_place(frame);
        const std::string name = source_of(where).variable_set_on(where.line);
        const Scalar scalar = scalar_of(*global.getValueType()->getArrayElementType());
        add_variable(global, {name.empty() ? "shared" : name,
                              type_of(scalar == Scalar::Opaque ? Scalar::U8 : scalar),
                              {global.getValueType()->getArrayNumElements()}});
    }

    const Translation& translation_;
    std::map<std::uint32_t, IndentedSource> sources_;
    std::set<const Value*> described_;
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
