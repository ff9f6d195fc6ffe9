// The driver's devices and contexts. There is one of each.
#include "app/stand_in/channel.h"

#include <cstdio>
#include <cstring>
#include <map>

namespace gridlens::process {
namespace {

constexpr int driver_version = 13000, invalid_device = 101;
constexpr std::uint64_t the_context = 0xc0de;
/// The PCI location, which must agree with nvml.cpp's whatever the device.
constexpr int pci_bus = 33, pci_device = 34, pci_domain = 50;
/// The driver's attributes for what the stand-in lacks: virtual memory, pools, multicast, exported handles.
constexpr int absent_features[] = {102, 103, 110, 115, 116, 124, 128, 132};

thread_local std::uint64_t current_context = 0;

int error_text(int error, bool name, const char** text) {
    std::string asked = ask(GuestOperation::ErrorText, {static_cast<std::uint64_t>(error), name}).payload;
    static std::map<std::pair<int, bool>, std::string> texts;
    const std::lock_guard lock(table_mutex());
    return give(text, texts.try_emplace({error, name}, std::move(asked)).first->second.c_str());
}

} // namespace

DRIVER_CALL cuInit(unsigned) {
    return Success;
}
DRIVER_CALL cuDriverGetVersion(int* version) {
    return give(version, driver_version);
}
DRIVER_CALL cuGetErrorName(int error, const char** text) {
    return error_text(error, true, text);
}
DRIVER_CALL cuGetErrorString(int error, const char** text) {
    return error_text(error, false, text);
}
DRIVER_CALL cuProfilerStart() {
    return Success;
}
DRIVER_CALL cuProfilerStop() {
    return Success;
}

DRIVER_CALL cuDeviceGetCount(int* count) {
    return give(count, 1);
}
DRIVER_CALL cuDeviceGet(int* device, int number) {
    return number == 0 ? give(device, 0) : invalid_device;
}
DRIVER_CALL cuDeviceCanAccessPeer(int* can, int, int) {
    return give(can, 0);
}

DRIVER_CALL cuDeviceGetP2PAttribute(int* value, int, int, int) {
    return give(value, 0);
}

DRIVER_CALL cuDeviceGetName(char* name, int room, int) {
    std::snprintf(name, room, "%s", ask(GuestOperation::DeviceName).payload.c_str());
    return Success;
}

DRIVER_CALL cuDeviceGetUuid(char* uuid, int) {
    std::memset(uuid, 0, 16);
    return Success;
}

DRIVER_CALL cuDeviceGetAttribute(int* value, int attribute, int) {
    *value = 0;
    if (attribute == pci_bus || attribute == pci_device || attribute == pci_domain) return Success;
    for (const int absent : absent_features) {
        if (attribute == absent) return Success;
    }
    return ask_for(value, GuestOperation::Attribute, {static_cast<std::uint64_t>(attribute)});
}

DRIVER_CALL cuMemGetInfo(std::size_t* free, std::size_t* total) {
    const Answer answer = ask(GuestOperation::MemoryInfo);
    give(free, answer.values[0]);
    give(total, answer.values[1]);
    return answer.status;
}
DRIVER_CALL cuDeviceTotalMem(std::size_t* total, int) {
    return cuMemGetInfo(nullptr, total);
}

DRIVER_CALL cuDevicePrimaryCtxRetain(std::uint64_t* context, int) {
    return give(context, the_context);
}
DRIVER_CALL cuDevicePrimaryCtxRelease(int) {
    return Success;
}
DRIVER_CALL cuDevicePrimaryCtxReset(int) {
    return Success;
}
DRIVER_CALL cuDevicePrimaryCtxSetFlags(int, unsigned) {
    return Success;
}
DRIVER_CALL cuCtxCreate(std::uint64_t* context, unsigned, int) {
    return give(context, current_context = the_context);
}
DRIVER_CALL cuCtxDestroy(std::uint64_t) {
    return Success;
}
DRIVER_CALL cuCtxGetCurrent(std::uint64_t* context) {
    return give(context, current_context);
}
DRIVER_CALL cuCtxSetCurrent(std::uint64_t context) {
    return give(&current_context, context);
}
DRIVER_CALL cuCtxPushCurrent(std::uint64_t context) {
    return give(&current_context, context);
}
DRIVER_CALL cuCtxGetDevice(int* device) {
    return give(device, 0);
}
DRIVER_CALL cuCtxGetId(std::uint64_t, std::uint64_t* id) {
    return give(id, 1);
}
DRIVER_CALL cuCtxSynchronize() {
    return ask(GuestOperation::Synchronize).status;
}

DRIVER_CALL cuCtxPopCurrent(std::uint64_t* context) {
    give(context, current_context);
    return Success;
}

DRIVER_CALL cuCtxGetStreamPriorityRange(int* least, int* greatest) {
    give(least, 0);
    give(greatest, 0);
    return Success;
}

} // namespace gridlens::process
