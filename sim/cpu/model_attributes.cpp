#include "sim/cpu/model_attributes.h"

#include "sim/headers/driver_types.h"
#include "sim/trace/dim3.h"

namespace gridlens::cpu {

std::optional<int> attribute_of(const GpuModel& model, int number) {
    const std::pair<cudaDeviceAttr, int> answers[] = {
        {cudaDevAttrComputeCapabilityMajor, model.capability / 10},
        {cudaDevAttrComputeCapabilityMinor, model.capability % 10},
        {cudaDevAttrMultiProcessorCount, model.sms},
        {cudaDevAttrMaxThreadsPerMultiProcessor, model.warps_an_sm * static_cast<int>(warp_size)},
        {cudaDevAttrMaxBlocksPerMultiprocessor, model.blocks_an_sm},
        {cudaDevAttrMaxSharedMemoryPerMultiprocessor, model.shared_an_sm},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, model.most_shared_a_block()},
        {cudaDevAttrReservedSharedMemoryPerBlock, model.reserved_shared()},
        {cudaDevAttrClockRate, model.clock_khz},
        {cudaDevAttrMemoryClockRate, model.memory_clock_khz},
        {cudaDevAttrGlobalMemoryBusWidth, model.bus_bits},
        {cudaDevAttrL2CacheSize, model.l2_bytes},
    };
    for (const auto& [attribute, value] : answers) {
        if (static_cast<int>(attribute) == number) return value;
    }
    return {};
}

} // namespace gridlens::cpu
