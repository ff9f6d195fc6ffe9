#include "sim/runtime/device_facts.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace gridlens::runtime {
namespace {

struct Fact {
    cudaDeviceAttr attribute;
    int h100;
    std::size_t offset, size; ///< Of its field in cudaDeviceProp.
};

#define FACT(attribute, field, h100)                                                                                   \
    Fact {                                                                                                             \
        cudaDevAttr##attribute, h100, offsetof(cudaDeviceProp, field), sizeof(cudaDeviceProp::field)                   \
    }

constexpr Fact facts[] = {
    FACT(ComputeCapabilityMajor, major, 9),
    FACT(ComputeCapabilityMinor, minor, 0),
    FACT(WarpSize, warpSize, 32),
    FACT(MaxThreadsPerBlock, maxThreadsPerBlock, 1024),
    FACT(MaxBlockDimX, maxThreadsDim[0], 1024),
    FACT(MaxBlockDimY, maxThreadsDim[1], 1024),
    FACT(MaxBlockDimZ, maxThreadsDim[2], 64),
    FACT(MaxGridDimX, maxGridSize[0], 2147483647),
    FACT(MaxGridDimY, maxGridSize[1], 65535),
    FACT(MaxGridDimZ, maxGridSize[2], 65535),
    FACT(MaxRegistersPerBlock, regsPerBlock, 65536),
    FACT(MaxSharedMemoryPerBlock, sharedMemPerBlock, 49152),
    FACT(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin, 232448),
    FACT(ReservedSharedMemoryPerBlock, reservedSharedMemPerBlock, 1024),
    FACT(MultiProcessorCount, multiProcessorCount, 132),
    FACT(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor, 2048),
    FACT(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor, 32),
    FACT(MaxRegistersPerMultiprocessor, regsPerMultiprocessor, 65536),
    FACT(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor, 233472),
    FACT(TotalConstantMemory, totalConstMem, 65536),
    FACT(MaxPitch, memPitch, 2147483647),
    FACT(TextureAlignment, textureAlignment, 512),
    FACT(TexturePitchAlignment, texturePitchAlignment, 32),
    FACT(SurfaceAlignment, surfaceAlignment, 512),
    FACT(GlobalMemoryBusWidth, memoryBusWidth, 5120),
    FACT(L2CacheSize, l2CacheSize, 52428800),
    FACT(MaxPersistingL2CacheSize, persistingL2CacheMaxSize, 32768000),
    FACT(MaxAccessPolicyWindowSize, accessPolicyMaxWindowSize, 134217728),
    FACT(MaxTexture1DWidth, maxTexture1D, 131072),
    FACT(MaxTexture2DWidth, maxTexture2D[0], 131072),
    FACT(MaxTexture2DHeight, maxTexture2D[1], 65536),
    FACT(MaxTexture3DWidth, maxTexture3D[0], 16384),
    FACT(MaxTexture3DHeight, maxTexture3D[1], 16384),
    FACT(MaxTexture3DDepth, maxTexture3D[2], 16384),
    FACT(MaxTexture1DLayeredWidth, maxTexture1DLayered[0], 32768),
    FACT(MaxTexture1DLayeredLayers, maxTexture1DLayered[1], 2048),
    FACT(MaxTexture2DLayeredWidth, maxTexture2DLayered[0], 32768),
    FACT(MaxTexture2DLayeredHeight, maxTexture2DLayered[1], 32768),
    FACT(MaxTexture2DLayeredLayers, maxTexture2DLayered[2], 2048),
    FACT(Integrated, integrated, 0),
    FACT(CanMapHostMemory, canMapHostMemory, 1),
    FACT(ConcurrentKernels, concurrentKernels, 1),
    FACT(AsyncEngineCount, asyncEngineCount, 3),
    FACT(UnifiedAddressing, unifiedAddressing, 1),
    FACT(ManagedMemory, managedMemory, 1),
    FACT(ConcurrentManagedAccess, concurrentManagedAccess, 1),
    FACT(PageableMemoryAccess, pageableMemoryAccess, 0),
    FACT(PageableMemoryAccessUsesHostPageTables, pageableMemoryAccessUsesHostPageTables, 0),
    FACT(DirectManagedMemAccessFromHost, directManagedMemAccessFromHost, 0),
    FACT(CanUseHostPointerForRegisteredMem, canUseHostPointerForRegisteredMem, 1),
    FACT(HostRegisterSupported, hostRegisterSupported, 1),
    FACT(HostNativeAtomicSupported, hostNativeAtomicSupported, 0),
    FACT(MemoryPoolsSupported, memoryPoolsSupported, 1),
    FACT(StreamPrioritiesSupported, streamPrioritiesSupported, 1),
    FACT(ComputePreemptionSupported, computePreemptionSupported, 1),
    FACT(GlobalL1CacheSupported, globalL1CacheSupported, 1),
    FACT(LocalL1CacheSupported, localL1CacheSupported, 1),
    FACT(CooperativeLaunch, cooperativeLaunch, 1),
    FACT(EccEnabled, ECCEnabled, 1),
    FACT(TccDriver, tccDriver, 0),
    FACT(PciBusId, pciBusID, 0),
    FACT(PciDeviceId, pciDeviceID, 0),
    FACT(PciDomainId, pciDomainID, 0),
    FACT(IsMultiGpuBoard, isMultiGpuBoard, 0),
    FACT(MultiGpuBoardGroupID, multiGpuBoardGroupID, 0),
    FACT(ClockRate, clockRate, 1980000),
    FACT(MemoryClockRate, memoryClockRate, 2619000),
    FACT(GpuOverlap, deviceOverlap, 1),
    FACT(KernelExecTimeout, kernelExecTimeoutEnabled, 0),
    FACT(ComputeMode, computeMode, 0),
    FACT(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio, 2),
    FACT(MaxTexture1DLinearWidth, maxTexture1DLinear, 268435456),
    FACT(MaxTexture1DMipmappedWidth, maxTexture1DMipmap, 32768),
    FACT(MaxTexture2DMipmappedWidth, maxTexture2DMipmap[0], 32768),
    FACT(MaxTexture2DMipmappedHeight, maxTexture2DMipmap[1], 32768),
    FACT(MaxTexture2DLinearWidth, maxTexture2DLinear[0], 131072),
    FACT(MaxTexture2DLinearHeight, maxTexture2DLinear[1], 65000),
    FACT(MaxTexture2DLinearPitch, maxTexture2DLinear[2], 2097120),
    FACT(MaxTexture2DGatherWidth, maxTexture2DGather[0], 32768),
    FACT(MaxTexture2DGatherHeight, maxTexture2DGather[1], 32768),
    FACT(MaxTexture3DWidthAlt, maxTexture3DAlt[0], 8192),
    FACT(MaxTexture3DHeightAlt, maxTexture3DAlt[1], 8192),
    FACT(MaxTexture3DDepthAlt, maxTexture3DAlt[2], 32768),
    FACT(MaxTextureCubemapWidth, maxTextureCubemap, 32768),
    FACT(MaxTextureCubemapLayeredWidth, maxTextureCubemapLayered[0], 32768),
    FACT(MaxTextureCubemapLayeredLayers, maxTextureCubemapLayered[1], 2046),
    FACT(MaxSurface1DWidth, maxSurface1D, 32768),
    FACT(MaxSurface2DWidth, maxSurface2D[0], 131072),
    FACT(MaxSurface2DHeight, maxSurface2D[1], 65536),
    FACT(MaxSurface3DWidth, maxSurface3D[0], 16384),
    FACT(MaxSurface3DHeight, maxSurface3D[1], 16384),
    FACT(MaxSurface3DDepth, maxSurface3D[2], 16384),
    FACT(MaxSurface1DLayeredWidth, maxSurface1DLayered[0], 32768),
    FACT(MaxSurface1DLayeredLayers, maxSurface1DLayered[1], 2048),
    FACT(MaxSurface2DLayeredWidth, maxSurface2DLayered[0], 32768),
    FACT(MaxSurface2DLayeredHeight, maxSurface2DLayered[1], 32768),
    FACT(MaxSurface2DLayeredLayers, maxSurface2DLayered[2], 2048),
    FACT(MaxSurfaceCubemapWidth, maxSurfaceCubemap, 32768),
    FACT(MaxSurfaceCubemapLayeredWidth, maxSurfaceCubemapLayered[0], 32768),
    FACT(MaxSurfaceCubemapLayeredLayers, maxSurfaceCubemapLayered[1], 2046),
    FACT(HostRegisterReadOnlySupported, hostRegisterReadOnlySupported, 1),
    // The simulator has none of these.
    FACT(SparseCudaArraySupported, sparseCudaArraySupported, 0),
    FACT(DeferredMappingCudaArraySupported, deferredMappingCudaArraySupported, 0),
    FACT(TimelineSemaphoreInteropSupported, timelineSemaphoreInteropSupported, 0),
    FACT(GPUDirectRDMASupported, gpuDirectRDMASupported, 0),
    FACT(GPUDirectRDMAFlushWritesOptions, gpuDirectRDMAFlushWritesOptions, 0),
    FACT(GPUDirectRDMAWritesOrdering, gpuDirectRDMAWritesOrdering, 0),
    FACT(MemoryPoolSupportedHandleTypes, memoryPoolSupportedHandleTypes, 0),
    FACT(ClusterLaunch, clusterLaunch, 0),
    FACT(IpcEventSupport, ipcEventSupported, 0),
    FACT(MpsEnabled, mpsEnabled, 0),
    FACT(NumaConfig, deviceNumaConfig, 0),
    FACT(NumaId, deviceNumaId, -1),
    FACT(HostNumaId, hostNumaId, 0),
    FACT(HostNumaMultinodeIpcSupported, hostNumaMultinodeIpcSupported, 0),
    FACT(GpuPciDeviceId, gpuPciDeviceID, 0),
    FACT(GpuPciSubsystemId, gpuPciSubsystemID, 0),
};

#undef FACT

} // namespace

std::optional<int> find_attribute(const Device& device, cudaDeviceAttr attribute) {
    if (const auto own = device.attribute(attribute)) return own;
    for (const Fact& fact : facts) {
        if (fact.attribute == attribute) return fact.h100;
    }
    return std::nullopt;
}

std::uint64_t limit_of(const Device& device, cudaDeviceAttr attribute) {
    return static_cast<std::uint64_t>(find_attribute(device, attribute).value_or(0));
}

cudaDeviceProp properties_of(const Device& device) {
    cudaDeviceProp properties{};
    device.name().copy(properties.name, sizeof properties.name - 1);
    properties.totalGlobalMem = device.total_memory();
    for (const Fact& fact : facts) {
        const std::uint64_t value = limit_of(device, fact.attribute);
        std::memcpy(reinterpret_cast<char*>(&properties) + fact.offset, &value, fact.size);
    }
    return properties;
}

int resident_blocks(const Device& device, std::uint32_t kernel, const KernelSignature& /*signature*/,
                    std::uint64_t threads, std::uint64_t dynamic_shared) {
    if (threads == 0 || threads > limit_of(device, cudaDevAttrMaxThreadsPerBlock)) return 0;
    return device.occupancy(kernel, static_cast<int>(threads), dynamic_shared).value_or(0);
}

} // namespace gridlens::runtime
