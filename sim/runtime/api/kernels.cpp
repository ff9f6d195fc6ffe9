// The CUDA functions that register, launch and describe kernels.
#include "sim/runtime/api/kernels.h"

#include "sim/runtime/device_facts.h"
#include "sim/runtime/runtime.h"

#include <cstring>

using namespace gridlens;
using namespace gridlens::runtime;

namespace {

struct Configuration {
    dim3 grid, block;
    std::size_t shared_bytes = 0;
    cudaStream_t stream = nullptr;
    Location where;
};

/// A stack, because a launch's arguments are evaluated after its <<<>>>, and may launch kernels themselves.
thread_local std::vector<Configuration> configurations;

Bytes pack(const KernelSignature& signature, void** arguments) {
    require(arguments != nullptr || signature.parameters.empty(),
            tr_later("The array of arguments is a null pointer."));
    Bytes packed(signature.argument_bytes);
    for (std::size_t index = 0; index < signature.parameters.size(); ++index) {
        const Range place = signature.parameters[index];
        if (place.end > place.begin) std::memcpy(&packed[place.begin], arguments[index], place.end - place.begin);
    }
    return packed;
}

cudaError_t launch(const char* name, const void* function, const Configuration& shape, void** arguments,
                   bool cooperative) {
    return device_call(name, [&](Runtime& runtime) {
        const std::uint32_t kernel = runtime.launcher.kernel_of(function);
        runtime.launcher.launch({.kernel = kernel,
                                 .grid = {shape.grid.x, shape.grid.y, shape.grid.z},
                                 .block = {shape.block.x, shape.block.y, shape.block.z},
                                 .shared_bytes = shape.shared_bytes,
                                 .stream = runtime.number_of(shape.stream),
                                 .cooperative = cooperative,
                                 .arguments = pack(runtime.module.kernels[kernel], arguments)});
    });
}

const KernelSignature& signature_of(const Runtime& runtime, const void* function) {
    return runtime.module.kernels[runtime.launcher.kernel_of(function)];
}

int occupancy(const Runtime& runtime, const void* function, std::uint64_t threads, std::size_t dynamic_shared) {
    const std::uint32_t kernel = runtime.launcher.kernel_of(function);
    if (dynamic_shared > runtime.launcher.dynamic_shared_limit(kernel)) return 0;
    return resident_blocks(runtime.device, kernel, runtime.module.kernels[kernel], threads, dynamic_shared);
}

cudaError_t check_kernel(const char* name, const void* function) {
    return device_call(name, [&](Runtime& runtime) { runtime.launcher.kernel_of(function); });
}

} // namespace

void** __cudaRegisterFatBinary(void*) {
    static void* handle = nullptr;
    return &handle;
}

void __cudaRegisterFatBinaryEnd(void**) {}

void __cudaUnregisterFatBinary(void**) {}

int __cudaRegisterFunction(void**, const void* host_stub, const char* symbol) {
    Runtime::current()->launcher.register_kernel(host_stub, symbol);
    return 0;
}

void __cudaRegisterVar(void**, void* host_address, const char* symbol) {
    Runtime::current()->register_variable(host_address, symbol);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedMem, cudaStream_t stream) {
    configurations.push_back({grid, block, sharedMem, stream, Runtime::caller()});
    return 0;
}

int __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, cudaStream_t* stream) {
    // A kernel called through a plain function pointer has no configuration, and is refused as an empty launch.
    Configuration latest{.grid = 0, .where = Runtime::caller()};
    if (!configurations.empty()) {
        latest = configurations.back();
        configurations.pop_back();
    }
    *grid = latest.grid;
    *block = latest.block;
    *shared_bytes = latest.shared_bytes;
    *stream = latest.stream;
    Runtime::caller() = latest.where;
    return 0;
}

cudaError_t cudaLaunchKernel(const void* func, dim3 grid, dim3 block, void** args, size_t sharedMem,
                             cudaStream_t stream) {
    return launch(chevron_launch, func, {grid, block, sharedMem, stream}, args, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 grid, dim3 block, void** args, size_t sharedMem,
                                        cudaStream_t stream) {
    return launch(__func__, func, {grid, block, sharedMem, stream}, args, true);
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
    return device_call(__func__, [&](Runtime& runtime) {
        const std::uint32_t kernel = runtime.launcher.kernel_of(func);
        if (attr == cudaFuncAttributePreferredSharedMemoryCarveout) {
            require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared,
                    tr_later("The carveout is a percentage, from 0 to 100."));
            return;
        }
        require(attr == cudaFuncAttributeMaxDynamicSharedMemorySize,
                tr_later("That is not a cudaFuncAttribute that gridlens knows."));
        const std::uint64_t total = static_cast<std::uint64_t>(value) + signature_of(runtime, func).static_shared_bytes;
        require(
            value >= 0 && total <= limit_of(runtime.device, cudaDevAttrMaxSharedMemoryPerBlockOptin),
            tr_later(
                "A block cannot have so much shared memory: see sharedMemPerBlockOptin in the device's properties."));
        runtime.launcher.allow_dynamic_shared(kernel, static_cast<std::uint64_t>(value));
    });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
    return device_call(__func__, [&](Runtime& runtime) {
        const KernelSignature& kernel = signature_of(runtime, func);
        const auto version = static_cast<int>(10 * limit_of(runtime.device, cudaDevAttrComputeCapabilityMajor) +
                                              limit_of(runtime.device, cudaDevAttrComputeCapabilityMinor));
        const KernelResources resources =
            runtime.device.resources(runtime.launcher.kernel_of(func))
                .value_or(KernelResources{assumed_registers, 0, static_cast<int>(kernel.max_threads)});
        answer(attr) = {.sharedSizeBytes = kernel.static_shared_bytes,
                        .localSizeBytes = static_cast<std::size_t>(resources.local_bytes),
                        .maxThreadsPerBlock = resources.max_threads,
                        .numRegs = resources.registers,
                        .ptxVersion = version,
                        .binaryVersion = version,
                        .maxDynamicSharedSizeBytes =
                            static_cast<int>(runtime.launcher.dynamic_shared_limit(runtime.launcher.kernel_of(func))),
                        .preferredShmemCarveout = cudaSharedmemCarveoutDefault};
    });
}

cudaError_t cudaFuncSetCacheConfig(const void* func, cudaFuncCache) {
    return check_kernel(__func__, func);
}

cudaError_t cudaFuncSetSharedMemConfig(const void* func, cudaSharedMemConfig) {
    return check_kernel(__func__, func);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func, int blockSize,
                                                          size_t dynamicSMemSize) {
    return device_call(__func__, [&](Runtime& runtime) {
        require(blockSize > 0, tr_later("The block size must be at least 1."));
        answer(numBlocks) = occupancy(runtime, func, static_cast<std::uint64_t>(blockSize), dynamicSMemSize);
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func, int blockSize,
                                                                   size_t dynamicSMemSize, unsigned) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize, dynamicSMemSize);
}

cudaError_t __cudaOccupancyMaxPotentialBlockSize(int* minGridSize, int* blockSize, const void* func,
                                                 size_t dynamicSMemSize, int blockSizeLimit) {
    return device_call("cudaOccupancyMaxPotentialBlockSize", [&](Runtime& runtime) {
        constexpr int warp = warp_size;
        int largest = static_cast<int>(signature_of(runtime, func).max_threads);
        if (blockSizeLimit > 0) largest = std::min(largest, blockSizeLimit);
        int best_threads = 0, best_blocks = 0;
        for (int threads = largest; threads > 0; threads = (threads - 1) / warp * warp) {
            const int blocks = occupancy(runtime, func, static_cast<std::uint64_t>(threads), dynamicSMemSize);
            if (blocks * threads <= best_blocks * best_threads) continue;
            best_threads = threads;
            best_blocks = blocks;
        }
        answer(blockSize) = best_threads;
        answer(minGridSize) = best_blocks * static_cast<int>(limit_of(runtime.device, cudaDevAttrMultiProcessorCount));
    });
}
