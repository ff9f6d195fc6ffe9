#include "sim/device/arguments.h"

#include <algorithm>

namespace gridlens {

std::vector<Argument> describe_arguments(const Program& program, const DeviceModule& module,
                                         const LaunchRequest& launch) {
    constexpr std::size_t most_fields_shown = 4;
    const std::vector<Parameter>& parameters = program.kernels.at(launch.kernel).parameters;
    std::vector<Argument> arguments;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const Parameter& parameter = parameters[index];
        const auto value = argument_bytes(launch, module.kernels.at(launch.kernel).parameters.at(index));
        const bool is_plain = !parameter.is_pointer && parameter.type.fields.size() <= most_fields_shown &&
                              std::ranges::count(parameter.type.fields, Scalar::Pointer, &Field::scalar) == 0;
        arguments.push_back({.text = is_plain ? format_value(parameter.type, value) : parameter.name,
                             .value = Bytes(value.begin(), value.end())});
    }
    return arguments;
}

} // namespace gridlens
