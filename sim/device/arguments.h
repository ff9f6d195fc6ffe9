// Reads a launch's packed arguments.
#pragma once

#include "sim/device/device.h"

namespace gridlens {

/// `place` is one of KernelSignature::parameters.
inline std::span<const std::uint8_t> argument_bytes(const LaunchRequest& launch, Range place) {
    return std::span(launch.arguments).subspan(place.begin, place.end - place.begin);
}

/// Numbers and small plain structs are shown by value; pointers and other structs by their parameter's name.
std::vector<Argument> describe_arguments(const Program& program, const DeviceModule& module,
                                         const LaunchRequest& launch);

} // namespace gridlens
