#include "cuda/driver.h"

#include <array>
#include <dlfcn.h>

namespace gridlens::gpu {
namespace {

/// The first that reads the PTX version which gridlens writes.
constexpr int oldest_version = 11050;

void* open_library() {
    for (const char* path : {"libcuda.so.1", "/usr/lib/wsl/lib/libcuda.so.1"}) {
        if (void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL)) return library;
    }
    throw GpuUnavailable(
        tr("No NVIDIA driver was found (libcuda.so.1)."),
        or_use_simulator(tr("If this machine has an NVIDIA GPU, install its driver (on Debian, the packages "
                            "nvidia-driver and libcuda1; under WSL2, the Windows driver).")));
}

GpuUnavailable too_old(int version) {
    return {tr("The NVIDIA driver is too old: it supports CUDA {}, and gridlens needs {}.", version_text(version),
               version_text(oldest_version)),
            or_use_simulator(tr("Update it to version 495 or later.")), version};
}

GpuUnavailable only_a_stub() {
    return {tr("The libcuda.so.1 that was found is the CUDA Toolkit's stub, not a driver."),
            or_use_simulator(tr("Take the toolkit's stubs folder out of LD_LIBRARY_PATH."))};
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
        return tr("error {}", static_cast<int>(result));
    }
    return fmt::format("{} ({})", name, text);
}

void start(const Driver& loaded) {
    int count = 0;
    CUresult result = loaded.cuInit(0);
    if (result == CUDA_SUCCESS) result = loaded.cuDeviceGetCount(&count);
    if (result == CUDA_SUCCESS && count > 0) return;
    if (result == CUDA_SUCCESS || result == CUDA_ERROR_NO_DEVICE) {
        throw GpuUnavailable(
            tr("The NVIDIA driver is installed, but finds no GPU."),
            or_use_simulator(tr("Check that nvidia-smi lists one, and that CUDA_VISIBLE_DEVICES does not hide "
                                "it; on a cluster, ask for a node with a GPU.")),
            loaded.version);
    }
    if (result == CUDA_ERROR_STUB_LIBRARY) throw only_a_stub();
    throw GpuUnavailable(
        tr("The NVIDIA driver did not start: {}.", describe_with(loaded, result)),
        or_use_simulator(
            tr("Run nvidia-smi once, which loads it, or restart the machine if it has just been updated.")),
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

std::string or_use_simulator(const std::string& next_step) {
    return sentences({next_step, tr("The simulator (--device cpu) needs no GPU.")});
}

std::string version_text(int version) {
    return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string describe(CUresult result) {
    return describe_with(driver(), result);
}

void check(CUresult result, const char* step) {
    if (result == CUDA_SUCCESS) return;
    const std::string advice =
        result == CUDA_ERROR_OUT_OF_MEMORY
            ? tr("Close other programs that use it, use smaller data, or run with --checks none.")
            : tr("Run the program on the simulator (--device cpu), which checks it in more detail.");
    throw std::runtime_error(sentences({tr(step, describe(result)), advice}));
}

std::string name_of(CUdevice device) {
    std::array<char, 256> name{};
    check(driver().cuDeviceGetName(name.data(), name.size() - 1, device), failed_while::answering);
    return name.data();
}

int architecture_of(CUdevice device) {
    int major = 0, minor = 0;
    driver().cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    driver().cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    return 10 * major + minor;
}

void upload(std::uint64_t to, const void* from, std::size_t bytes) {
    if (bytes != 0) check(driver().cuMemcpyHtoD(to, from, bytes), failed_while::copying);
}

void download(void* to, std::uint64_t from, std::size_t bytes) {
    if (bytes != 0) check(driver().cuMemcpyDtoH(to, from, bytes), failed_while::copying);
}

void* GpuBuffer::reserve_bytes(std::size_t bytes, bool zero) {
    if (bytes > capacity_) {
        release();
        check(driver().cuMemAlloc(&address_, bytes), failed_while::preparing);
        capacity_ = bytes;
    }
    if (zero && bytes != 0) check(driver().cuMemsetD8(address_, 0, bytes), failed_while::preparing);
    return reinterpret_cast<void*>(address_);
}

void GpuBuffer::release() {
    if (capacity_ != 0) driver().cuMemFree(address_);
    address_ = 0;
    capacity_ = 0;
}

} // namespace gridlens::gpu
