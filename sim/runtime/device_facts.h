// What a device says of itself: its attributes, properties and occupancy.
#pragma once

#include "sim/device/device.h"
#include "sim/headers/driver_types.h"

namespace gridlens::runtime {

/// The device's own answer, else an H100's. Empty for a number that is no attribute.
std::optional<int> find_attribute(const Device& device, cudaDeviceAttr attribute);
std::uint64_t limit_of(const Device& device, cudaDeviceAttr attribute);
cudaDeviceProp properties_of(const Device& device);

/// Where a device does not know its occupancy, it is that of a kernel with this many registers a thread.
inline constexpr int assumed_registers = 32;
/// How many of a kernel's blocks one SM runs at once.
int resident_blocks(const Device& device, std::uint32_t kernel, const KernelSignature& signature, std::uint64_t threads,
                    std::uint64_t dynamic_shared);

} // namespace gridlens::runtime
