#include "app/lessons/lessons.h"
#include "app/options/options.h"
#include "sim/runtime/argument_values.h"
#include "tests/fuzz/targets.h"

#include <sstream>

namespace gridlens::testing {
namespace {

bool accepts(const ValueType& type, std::string_view input, bool is_pointer) {
    const Parameter parameter{.name = "p", .is_pointer = is_pointer, .type = type};
    try {
        if (is_pointer) {
            const runtime::BufferContents contents(parameter, input);
            contents.elements(0, 1);
            contents.elements(contents.length() - 1, 1);
        } else {
            Bytes value(type.size);
            runtime::parse_value(parameter, input, value);
        }
        return true;
    } catch (const runtime::ArgumentError&) {
        return false;
    }
}

} // namespace

bool fuzz_options(std::string_view input) {
    const bool is_lesson = command::parse_lesson(input).has_value();
    std::vector<std::string> arguments;
    std::istringstream lines{std::string(input.substr(0, input.find('\0')))}; // No argument can hold a zero byte.
    for (std::string line; std::getline(lines, line);) arguments.push_back(line);
    try {
        command::parse_options(arguments);
        return true;
    } catch (const command::UsageError&) {
        return is_lesson;
    }
}

bool fuzz_arguments(std::string_view input) {
    std::vector<ValueType> types{
        {"Empty", 1, {}}, {"Mixed", 24, {{"a", 0, Scalar::F16}, {"b", 8, Scalar::Pointer}, {"c", 16, Scalar::I8}}}};
    for (int scalar = 0; scalar <= static_cast<int>(Scalar::Pointer); ++scalar) {
        types.push_back(type_of(static_cast<Scalar>(scalar)));
    }
    int accepted = 0;
    for (const ValueType& type : types) accepted += int{accepts(type, input, false)} + int{accepts(type, input, true)};
    return accepted != 0;
}

} // namespace gridlens::testing
