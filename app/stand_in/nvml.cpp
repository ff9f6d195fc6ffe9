// As much of NVIDIA's management library as a program needs to find the stand-in's one device.
#include "app/stand_in/channel.h"

#include <cstdio>
#include <cstring>

namespace gridlens::process {
namespace {

constexpr int nvml_not_supported = 3, compute_major = 75, compute_minor = 76;

int write_text(char* text, unsigned room, const std::string& value) {
    std::snprintf(text, room, "%s", value.c_str());
    return Success;
}

} // namespace

DRIVER_CALL nvmlInit() {
    return Success;
}
DRIVER_CALL nvmlShutdown() {
    return Success;
}
DRIVER_CALL nvmlSystemGetDriverVersion(char* text, unsigned room) {
    return write_text(text, room, "580.0.0");
}
DRIVER_CALL nvmlDeviceGetCount(unsigned* count) {
    return give(count, 1);
}
DRIVER_CALL nvmlDeviceGetHandleByIndex(unsigned, std::uint64_t* device) {
    return give(device, 1);
}
DRIVER_CALL nvmlDeviceGetName(std::uint64_t, char* text, unsigned room) {
    return write_text(text, room, ask(GuestOperation::DeviceName).payload);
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
    ask_for(major, GuestOperation::Attribute, {compute_major});
    return ask_for(minor, GuestOperation::Attribute, {compute_minor});
}

DRIVER_CALL nvmlDeviceGetMemoryInfo(std::uint64_t, std::array<std::uint64_t, 3>* total_free_used) {
    const auto [free, total] = ask(GuestOperation::MemoryInfo).values;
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
