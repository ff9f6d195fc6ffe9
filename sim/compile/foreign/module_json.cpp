#include "sim/compile/foreign/module_json.h"

#include "sim/text/words.h"

#include <llvm/Support/JSON.h>

namespace gridlens::ir {
namespace {

namespace json = llvm::json;

template <class Value>
Value present(std::optional<Value> value) {
    if (!value) throw std::runtime_error(tr("The description of a kernel is damaged. Please report this."));
    return *value;
}

const json::Value& member(const json::Value& object, llvm::StringRef key) {
    static const json::Value nothing = nullptr;
    const json::Value* found = object.getAsObject() != nullptr ? object.getAsObject()->get(key) : nullptr;
    return found != nullptr ? *found : nothing;
}

std::string text_in(const json::Value& object, llvm::StringRef key) {
    return present(member(object, key).getAsString()).str();
}

std::uint32_t number_in(const json::Value& object, llvm::StringRef key) {
    return static_cast<std::uint32_t>(present(member(object, key).getAsUINT64()));
}

/// A list that is left out is empty.
const json::Array& list_in(const json::Value& object, llvm::StringRef key) {
    static const json::Array empty;
    const json::Array* list = member(object, key).getAsArray();
    return list != nullptr ? *list : empty;
}

Scalar scalar_for(const std::string& kind, std::uint32_t size) {
    using enum Scalar;
    const std::map<std::string, std::vector<Scalar>> kinds{
        {"b", {Bool}}, {"i", {I8, I16, I32, I64}}, {"u", {U8, U16, U32, U64}}, {"f", {F16, F32, F64}}};
    if (!kinds.contains(kind)) return Opaque;
    const auto found = std::ranges::find(kinds.at(kind), size, size_of);
    return found == kinds.at(kind).end() ? Opaque : *found;
}

ValueType type_in(const json::Value& object) {
    const json::Value& source = member(object, "type");
    ValueType type{text_in(source, "name"), number_in(source, "size")};
    for (const json::Value& field : list_in(source, "fields")) {
        type.fields.push_back({text_in(field, "name"), number_in(field, "offset"),
                               scalar_for(text_in(field, "kind"), number_in(field, "size"))});
    }
    return type;
}

ForeignParameter parameter_from(const json::Value& source) {
    ForeignParameter parameter{text_in(source, "name"), type_in(source), number_in(source, "arguments")};
    const auto argument = [&](const json::Value& value) {
        const std::optional<std::uint64_t> number = value.getAsUINT64();
        return static_cast<std::uint32_t>(present(number < parameter.arguments ? number : std::nullopt));
    };
    if (const json::Value& pointer = member(source, "pointer"); !pointer.getAsNull())
        parameter.pointer = argument(pointer);
    for (const json::Value& side : list_in(source, "inner_sides")) parameter.inner_sides.push_back(argument(side));
    return parameter;
}

} // namespace

HandedModule read_handed_module(std::string_view json,
                                const std::function<std::uint32_t(const std::string&)>& number_of) {
    const json::Value root = present(llvm::expectedToOptional(json::parse(json)));
    HandedModule handed;
    ForeignDescription& description = handed.description;
    for (const json::Value& text : list_in(root, "ir")) handed.modules.push_back(present(text.getAsString()).str());
    for (const json::Value& file : list_in(root, "files")) number_of(present(file.getAsString()).str());
    for (const json::Value& source : list_in(root, "kernels")) {
        ForeignKernel& kernel = description.kernels.emplace_back(ForeignKernel{text_in(source, "symbol")});
        for (const json::Value& parameter : list_in(source, "parameters")) {
            // A parameter that was left to its default is a constant of the code.
            if (number_in(parameter, "arguments") != 0) kernel.parameters.push_back(parameter_from(parameter));
        }
    }
    for (const json::Value& source : list_in(root, "variables")) {
        ForeignVariable& variable = description.variables[text_in(source, "symbol")];
        variable = {text_in(source, "name"), type_in(source)};
        for (const json::Value& side : list_in(source, "sides")) variable.sides.push_back(present(side.getAsUINT64()));
    }
    for (const auto& [key, expressions] :
         {std::pair{"comparisons", &description.comparisons}, {"assignments", &description.assignments}}) {
        for (const json::Value& source : list_in(root, key)) {
            const Location begin{number_of(text_in(source, "file")), number_in(source, "line"),
                                 number_in(source, "column")};
            (*expressions)[{begin.file, begin.line, number_in(source, "mark")}] = {begin, text_in(source, "text")};
        }
    }
    return handed;
}

} // namespace gridlens::ir
