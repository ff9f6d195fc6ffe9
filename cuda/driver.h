// The CUDA driver, loaded at run time so that gridlens starts on machines that have none.
#pragma once

#include "sim/text/words.h"

#include <cuda.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace gridlens::gpu {

// cuda.h turns some of these names into those of later versions, such as cuMemAlloc_v2; the members follow.
// clang-format off
#define GRIDLENS_DRIVER_FUNCTIONS(apply)                                                                               \
    apply(cuInit) apply(cuDriverGetVersion) apply(cuGetErrorName) apply(cuGetErrorString)                              \
    apply(cuDeviceGetCount) apply(cuDeviceGet) apply(cuDeviceGetName) apply(cuDeviceGetAttribute)                      \
    apply(cuDeviceTotalMem) apply(cuDevicePrimaryCtxRetain) apply(cuDevicePrimaryCtxRelease)                           \
    apply(cuCtxSetCurrent) apply(cuCtxSynchronize) apply(cuCtxSetLimit) apply(cuStreamQuery)                           \
    apply(cuModuleLoadDataEx) apply(cuModuleUnload) apply(cuModuleGetFunction) apply(cuModuleGetGlobal)                \
    apply(cuFuncGetAttribute) apply(cuFuncSetAttribute) apply(cuOccupancyMaxActiveBlocksPerMultiprocessor)             \
    apply(cuLaunchKernel) apply(cuLaunchCooperativeKernel)                                                             \
    apply(cuEventCreate) apply(cuEventDestroy) apply(cuEventRecord)                                                    \
    apply(cuMemGetInfo) apply(cuMemAlloc) apply(cuMemAllocManaged) apply(cuMemFree)                                    \
    apply(cuMemHostAlloc) apply(cuMemFreeHost) apply(cuMemHostRegister) apply(cuMemHostUnregister)                     \
    apply(cuMemHostGetDevicePointer) apply(cuMemcpy) apply(cuMemcpyHtoD) apply(cuMemcpyDtoH) apply(cuMemsetD8)
// clang-format on

struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name.
#define GRIDLENS_DRIVER_MEMBER(function) decltype(&::function) function = nullptr;
    GRIDLENS_DRIVER_FUNCTIONS(GRIDLENS_DRIVER_MEMBER)
#undef GRIDLENS_DRIVER_MEMBER
    /// Its first version: the one that cuda.h 13 names is missing from older drivers.
    CUresult (*elapsed_time)(float* milliseconds, CUevent start, CUevent end) = nullptr;
    int version = 0; ///< 13000 for CUDA 13.0.
};

struct GpuUnavailable : std::runtime_error {
    GpuUnavailable(const std::string& problem, const std::string& next_step, int driver_version = 0)
        : std::runtime_error(problem + " " + next_step), problem_length(problem.size()),
          driver_version(driver_version) {}

    std::string problem() const { return {what(), problem_length}; }
    std::string next_step() const { return what() + problem_length + 1; }

    std::size_t problem_length;
    int driver_version;
};

namespace failed_while {
inline constexpr const char* answering = tr_later("The GPU failed while being asked about itself: {}.");
inline constexpr const char* loading = tr_later("The GPU failed while loading the kernels: {}.");
inline constexpr const char* copying = tr_later("The GPU failed while copying memory: {}.");
inline constexpr const char* filling = tr_later("The GPU failed while filling memory: {}.");
inline constexpr const char* mapping = tr_later("The GPU failed while mapping host memory: {}.");
inline constexpr const char* preparing = tr_later("The GPU failed while making room for the recording: {}.");
} // namespace failed_while

/// "The simulator (--device cpu) needs no GPU.", after `next_step`.
std::string or_use_simulator(const std::string& next_step);

/// Loads and starts the driver on first use. Throws GpuUnavailable unless it has a GPU.
const Driver& driver();
/// "13.0"
std::string version_text(int version);
/// "CUDA_ERROR_OUT_OF_MEMORY (out of memory)"
std::string describe(CUresult result);
/// Throws std::runtime_error. `step` is one of `failed_while`.
void check(CUresult result, const char* step);
std::string name_of(CUdevice device);
/// 75 for compute capability 7.5.
int architecture_of(CUdevice device);

void upload(std::uint64_t to, const void* from, std::size_t bytes);
void download(void* to, std::uint64_t from, std::size_t bytes);

template <class Item>
std::vector<Item> download(const Item* from, std::size_t count) {
    std::vector<Item> items(count);
    download(items.data(), reinterpret_cast<std::uint64_t>(from), count * sizeof(Item));
    return items;
}

/// Device memory of gridlens's own, kept from launch to launch. It grows as needed, and then loses its contents.
class GpuBuffer {
public:
    GpuBuffer() = default;
    GpuBuffer(const GpuBuffer&) = delete;
    GpuBuffer& operator=(const GpuBuffer&) = delete;
    ~GpuBuffer() { release(); }

    template <class Item>
    Item* reserve(std::size_t count) {
        return static_cast<Item*>(reserve_bytes(count * sizeof(Item), false));
    }
    template <class Item>
    Item* zeroed(std::size_t count) {
        return static_cast<Item*>(reserve_bytes(count * sizeof(Item), true));
    }
    template <class Item>
    Item* filled(const std::vector<Item>& items) {
        Item* const place = reserve<Item>(items.size());
        upload(address_, items.data(), items.size() * sizeof(Item));
        return place;
    }
    std::size_t capacity() const { return capacity_; }
    void release();

private:
    void* reserve_bytes(std::size_t bytes, bool zero);

    CUdeviceptr address_ = 0;
    std::size_t capacity_ = 0;
};

} // namespace gridlens::gpu
