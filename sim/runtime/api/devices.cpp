// The CUDA functions that choose, query and configure the device. A program sees one: the device that it was run on.
#include "sim/runtime/device_facts.h"
#include "sim/runtime/runtime.h"

#include <array>
#include <bit>

using namespace gridlens;
using namespace gridlens::runtime;

namespace {

constexpr std::array<std::size_t, 7> default_limits{1024, 8650752, 8388608, 2, 2048, 64, 9830400};

void require_first_device(int device) {
    if (device == 0) return;
    throw ApiFailure{cudaErrorInvalidDevice,
                     tr("There is no device {}: the program sees one device, number 0.", device)};
}

void require_limit(cudaLimit limit) {
    require(static_cast<std::size_t>(limit) < default_limits.size(), tr_later("That is not a cudaLimit."),
            cudaErrorUnsupportedLimit);
}

void require_settable(const Runtime& runtime, cudaLimit limit, std::size_t value) {
    constexpr std::size_t most_stack_bytes = 512 << 10;
    require_limit(limit);
    require(limit != cudaLimitStackSize || value <= most_stack_bytes,
            tr_later("A thread's stack may have at most 512 KB."));
    require(limit != cudaLimitPrintfFifoSize || !runtime.settings.has_printed,
            tr_later("A kernel has called printf already. Set this limit before the first launch."));
    require(limit != cudaLimitMallocHeapSize || !runtime.settings.has_used_heap,
            tr_later("A kernel that uses malloc or free has run already. Set this limit before the first launch."));
    require(limit != cudaLimitDevRuntimeSyncDepth || limit_of(runtime.device, cudaDevAttrComputeCapabilityMajor) < 9,
            tr_later("Devices of compute capability 9.0 and later have no such limit. Leave the call out."),
            cudaErrorUnsupportedLimit);
}

void set_limit(Runtime& runtime, cudaLimit limit, std::size_t value) {
    try {
        runtime.device.set_limit(limit, value);
    } catch (const LimitRefused& refusal) {
        throw ApiFailure{static_cast<cudaError_t>(refusal.error),
                         tr("This GPU does not allow {} for that limit. Ask for less.", grouped(value))};
    }
    runtime.settings.limits[limit] = value;
}

cudaError_t synchronize(const char* name) {
    return device_call(name, [](Runtime& runtime) {
        runtime.streams.host_waits(runtime.streams.all_of_device());
        runtime.wait();
    });
}

cudaError_t reset(const char* name) {
    return api_call(name, [](Runtime& runtime) {
        runtime.streams.host_waits(runtime.streams.order.everything());
        for (const cudaLimit limit : {cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize}) {
            if (runtime.settings.limits.contains(limit)) set_limit(runtime, limit, default_limits.at(limit));
        }
        runtime.reset_device();
    });
}

template <class Value>
cudaError_t answer_with(const char* name, Value* place, Value value) {
    return api_call(name, [&](Runtime&) { answer(place) = value; });
}

} // namespace

cudaError_t cudaGetDeviceCount(int* count) {
    return answer_with(__func__, count, 1);
}

cudaError_t cudaGetDevice(int* device) {
    return answer_with(__func__, device, 0);
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) {
    return answer_with(__func__, device, 0);
}

cudaError_t cudaSetDevice(int device) {
    return api_call(__func__, [&](Runtime&) { require_first_device(device); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
    return api_call(__func__, [&](Runtime& runtime) {
        require_first_device(device);
        answer(prop) = properties_of(runtime.device);
    });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
    return api_call(__func__, [&](Runtime& runtime) {
        require_first_device(device);
        const std::optional<int> found = find_attribute(runtime.device, attr);
        require(found.has_value(), tr_later("That is not a cudaDeviceAttr that gridlens knows."));
        answer(value) = *found;
    });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return api_call(__func__, [&](Runtime& runtime) {
        require_flags(flags, cudaDeviceMask);
        require(std::popcount(flags & cudaDeviceScheduleMask) <= 1,
                tr_later("Give just one of the cudaDeviceSchedule flags."));
        runtime.settings.flags = flags;
    });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    return api_call(__func__, [&](Runtime& runtime) { answer(flags) = runtime.settings.flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return device_call(__func__, [&](Runtime& runtime) {
        require_settable(runtime, limit, value);
        set_limit(runtime, limit, value);
    });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return device_call(__func__, [&](Runtime& runtime) {
        require_limit(limit);
        answer(value) = runtime.settings.limits.try_emplace(limit, default_limits.at(limit)).first->second;
    });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
    return device_call(__func__, [&](Runtime& runtime) { runtime.settings.cache = config; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
    return device_call(__func__, [&](Runtime& runtime) { answer(config) = runtime.settings.cache; });
}

// Banks have been four bytes wide, whatever a program asks, since Maxwell.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
    return cudaSuccess;
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
    return answer_with(__func__, config, cudaSharedMemBankSizeFourByte);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = -5;
    return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccess, int device, int peer) {
    return api_call(__func__, [&](Runtime&) {
        require_first_device(device);
        require_first_device(peer);
        answer(canAccess) = 0;
    });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) {
    return api_call(__func__, [&](Runtime&) {
        require_first_device(peer);
        throw ApiFailure{cudaErrorPeerAccessUnsupported, tr("The program sees one device, so it has no peer.")};
    });
}

cudaError_t cudaDeviceDisablePeerAccess(int) {
    return api_call(__func__, [](Runtime&) {
        throw ApiFailure{cudaErrorPeerAccessNotEnabled, tr("The program sees one device, so it has no peer.")};
    });
}

cudaError_t cudaDeviceSynchronize() {
    return synchronize(__func__);
}

cudaError_t cudaDeviceReset() {
    return reset(__func__);
}

cudaError_t cudaDriverGetVersion(int* version) {
    return answer_with(__func__, version, CUDART_VERSION);
}

cudaError_t cudaRuntimeGetVersion(int* version) {
    return answer_with(__func__, version, CUDART_VERSION);
}

// As with no profiler attached.
cudaError_t cudaProfilerStart() {
    return cudaSuccess;
}

cudaError_t cudaProfilerStop() {
    return cudaSuccess;
}

cudaError_t cudaThreadSynchronize() {
    return synchronize(__func__);
}

cudaError_t cudaThreadExit() {
    return reset(__func__);
}

cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
    return cudaDeviceSetLimit(limit, value);
}

cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) {
    return cudaDeviceGetLimit(value, limit);
}

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) {
    return cudaDeviceSetCacheConfig(config);
}
