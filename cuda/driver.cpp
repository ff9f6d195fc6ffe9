#include "cuda/driver.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>

namespace gridlens {
namespace {

/// The first that reads the PTX version which gridlens writes.
constexpr int oldest_version = 11050;
constexpr const char* use_simulator = "The simulator (--device cpu) needs no GPU.";

void* open_library() {
    for (const char* path : {"libcuda.so.1", "/usr/lib/wsl/lib/libcuda.so.1"}) {
        if (void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL)) return library;
    }
    throw GpuUnavailable("No NVIDIA driver was found (libcuda.so.1).",
                         fmt::format("If this machine has an NVIDIA GPU, install its driver (on Debian, the packages "
                                     "nvidia-driver and libcuda1; under WSL2, the Windows driver). {}",
                                     use_simulator));
}

GpuUnavailable too_old(int version) {
    return {fmt::format("The NVIDIA driver is too old: it supports CUDA {}, and gridlens needs {}.",
                        version_text(version), version_text(oldest_version)),
            fmt::format("Update it to version 495 or later. {}", use_simulator), version};
}

template <class Function>
bool look_up(void* library, const char* name, Function& function) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    return function != nullptr;
}

std::string describe_with(const Driver& loaded, CUresult result) {
    const char *name = nullptr, *text = nullptr;
    if (loaded.cuGetErrorName(result, &name) != CUDA_SUCCESS ||
        loaded.cuGetErrorString(result, &text) != CUDA_SUCCESS) {
        return fmt::format("error {}", static_cast<int>(result));
    }
    return fmt::format("{} ({})", name, text);
}

void start(const Driver& loaded) {
    int count = 0;
    CUresult result = loaded.cuInit(0);
    if (result == CUDA_SUCCESS) result = loaded.cuDeviceGetCount(&count);
    if (result == CUDA_SUCCESS && count > 0) return;
    if (result == CUDA_SUCCESS || result == CUDA_ERROR_NO_DEVICE) {
        throw GpuUnavailable("The NVIDIA driver is installed, but finds no GPU.",
                             fmt::format("Check that nvidia-smi lists one, and that CUDA_VISIBLE_DEVICES does not hide "
                                         "it; on a cluster, ask for a node with a GPU. {}",
                                         use_simulator),
                             loaded.version);
    }
    throw GpuUnavailable(fmt::format("The NVIDIA driver did not start: {}.", describe_with(loaded, result)),
                         fmt::format("Run nvidia-smi once, which loads it, or restart the machine if it has just been "
                                     "updated. {}",
                                     use_simulator),
                         loaded.version);
}

Driver load() {
    // It stays open: the driver has threads of its own.
    void* const library = open_library();
    Driver loaded;
    bool is_complete = look_up(library, "cuEventElapsedTime", loaded.elapsed_time);
#define VERSIONED_NAME(function) #function
#define LOOK_UP(function) is_complete &= look_up(library, VERSIONED_NAME(function), loaded.function);
    GRIDLENS_DRIVER_FUNCTIONS(LOOK_UP)
#undef LOOK_UP
#undef VERSIONED_NAME
    if (loaded.cuDriverGetVersion != nullptr) loaded.cuDriverGetVersion(&loaded.version);
    if (!is_complete || (loaded.version != 0 && loaded.version < oldest_version)) throw too_old(loaded.version);
    start(loaded);
    return loaded;
}

} // namespace

const Driver& driver() {
    static const Driver loaded = load();
    return loaded;
}

std::string version_text(int version) {
    return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string describe(CUresult result) {
    return describe_with(driver(), result);
}

void check(CUresult result, const char* step) {
    if (result == CUDA_SUCCESS) return;
    const char* advice = result == CUDA_ERROR_OUT_OF_MEMORY
                             ? "Close other programs that use it, use smaller data, or run with --checks none."
                             : "Run the program on the simulator (--device cpu), which checks it in more detail.";
    throw std::runtime_error(fmt::format("The GPU failed while {}: {}. {}", step, describe(result), advice));
}

std::string name_of(CUdevice device) {
    std::array<char, 256> name{};
    check(driver().cuDeviceGetName(name.data(), name.size() - 1, device), "telling its name");
    return name.data();
}

void upload(std::uint64_t to, const void* from, std::size_t bytes) {
    if (bytes != 0) check(driver().cuMemcpyHtoD(to, from, bytes), "copying to its memory");
}

void download(void* to, std::uint64_t from, std::size_t bytes) {
    if (bytes != 0) check(driver().cuMemcpyDtoH(to, from, bytes), "copying from its memory");
}

void* GpuBuffer::reserve_bytes(std::size_t bytes, bool zero) {
    if (bytes > capacity_) {
        release();
        check(driver().cuMemAlloc(&address_, bytes), "making room for the recording");
        capacity_ = bytes;
    }
    if (zero && bytes != 0) check(driver().cuMemsetD8(address_, 0, bytes), "clearing the recording");
    return reinterpret_cast<void*>(address_);
}

void GpuBuffer::release() {
    if (capacity_ != 0) driver().cuMemFree(address_);
    address_ = 0;
    capacity_ = 0;
}

} // namespace gridlens
