// As much of NVIDIA's management library as a program needs to find the stand-in's one device.
#include "app/stand_in/channel.h"

#include <cstdio>

namespace gridlens::process {

DRIVER_CALL cuDeviceGetName(char* name, int room, int device);
DRIVER_CALL cuDeviceGetAttribute(int* value, int attribute, int device);
DRIVER_CALL cuMemGetInfo(std::size_t* free, std::size_t* total);

namespace {

constexpr int nvml_not_supported = 3, compute_major = 75, compute_minor = 76;

} // namespace

DRIVER_CALL nvmlInit() {
    return Success;
}
DRIVER_CALL nvmlShutdown() {
    return Success;
}
DRIVER_CALL nvmlSystemGetDriverVersion(char* text, unsigned room) {
    std::snprintf(text, room, "580.0.0");
    return Success;
}
DRIVER_CALL nvmlDeviceGetCount(unsigned* count) {
    return give(count, 1);
}
DRIVER_CALL nvmlDeviceGetHandleByIndex(unsigned, std::uint64_t* device) {
    return give(device, 1);
}
DRIVER_CALL nvmlDeviceGetName(std::uint64_t, char* text, unsigned room) {
    return cuDeviceGetName(text, static_cast<int>(room), 0);
}
DRIVER_CALL nvmlDeviceGetMigMode(std::uint64_t, unsigned*, unsigned*) {
    return nvml_not_supported;
}
DRIVER_CALL nvmlDeviceGetTotalEccErrors(std::uint64_t, int, int, std::uint64_t*) {
    return nvml_not_supported;
}
DRIVER_CALL nvmlDeviceGetCurrentClocksThrottleReasons(std::uint64_t, std::uint64_t* reasons) {
    return give(reasons, 0);
}
DRIVER_CALL nvmlDeviceGetComputeRunningProcesses(std::uint64_t, unsigned* count, void*) {
    return give(count, 0);
}

extern "C" __attribute__((visibility("default"))) const char* nvmlErrorString(int) {
    return "not supported";
}

DRIVER_CALL nvmlDeviceGetCudaComputeCapability(std::uint64_t, int* major, int* minor) {
    cuDeviceGetAttribute(major, compute_major, 0);
    return cuDeviceGetAttribute(minor, compute_minor, 0);
}

DRIVER_CALL nvmlDeviceGetMemoryInfo(std::uint64_t, std::array<std::uint64_t, 3>* total_free_used) {
    std::size_t free = 0, total = 0;
    cuMemGetInfo(&free, &total);
    return give(total_free_used, {total, free, total - free});
}

DRIVER_CALL nvmlDeviceGetPciInfo(std::uint64_t, void* location) {
    struct PciLocation {
        char short_name[16];
        unsigned domain, bus, device, device_id, subsystem_id;
        char name[32];
    };
    return give(static_cast<PciLocation*>(location), {"0000:00:00.0", 0, 0, 0, 0, 0, "00000000:00:00.0"});
}

} // namespace gridlens::process
