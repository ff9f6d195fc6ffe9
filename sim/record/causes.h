// Causes that the source or the launch shows. A finding that has none of these gives the fact alone.
#pragma once

#include "sim/device/evidence.h"
#include "sim/record/launch_memory.h"

namespace gridlens::record {

const KernelFacts& facts_of_kernel(const LaunchSetting& setting);
/// All false for a site outside the kernel's own body.
AccessFacts facts_of_access(const LaunchSetting& setting, std::uint32_t site);

/// How many values a coordinate of threadIdx or blockIdx takes in the launch; for blockDim and gridDim, their value.
std::int64_t extent_of(const Launch& launch, Coordinate coordinate);
/// A bit for each coordinate of threadIdx and blockIdx that takes several values, and that the kernel never reads.
unsigned unused_positions(const LaunchSetting& setting, const Launch& launch);
/// "threadIdx.y and blockIdx.x"
std::string positions_text(unsigned positions);
/// A sentence, if the two threads differ only in coordinates that the kernel never reads; else empty.
std::string why_threads_act_alike(const LaunchSetting& setting, const Launch& launch, ThreadId one, ThreadId other);

std::string_view line_at(const Program& program, Location where);
/// "i - 1", if each `array[...]` on the line has that index; else empty.
std::string index_as_written(const Program& program, Location where, const std::string& array);
/// A live allocation that `cudaMalloc(&p, ...)` stored in a parameter passed by value, or null.
const Allocation* allocation_lost_in_parameter(const LaunchSetting& setting);

} // namespace gridlens::record
