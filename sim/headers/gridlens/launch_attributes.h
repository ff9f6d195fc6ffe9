// cudaLaunchKernelEx, and the attributes of launches and streams. All but `cooperative` are hints that change no
// result. Those of clusters are left out, so that a program that needs them is refused.
#pragma once

#include "../cuda_runtime_api.h"

enum cudaAccessProperty : int {
    cudaAccessPropertyNormal = 0,
    cudaAccessPropertyStreaming = 1,
    cudaAccessPropertyPersisting = 2,
};

struct cudaAccessPolicyWindow {
    void* base_ptr;
    size_t num_bytes;
    float hitRatio;
    cudaAccessProperty hitProp, missProp;
};

enum cudaSynchronizationPolicy : int {
    cudaSyncPolicyAuto = 1,
    cudaSyncPolicySpin = 2,
    cudaSyncPolicyYield = 3,
    cudaSyncPolicyBlockingSync = 4,
};

enum cudaLaunchAttributeID : int {
    cudaLaunchAttributeIgnore = 0,
    cudaLaunchAttributeAccessPolicyWindow = 1,
    cudaLaunchAttributeCooperative = 2,
    cudaLaunchAttributeSynchronizationPolicy = 3,
    cudaLaunchAttributeProgrammaticStreamSerialization = 6,
    cudaLaunchAttributePriority = 8,
    cudaLaunchAttributePreferredSharedMemoryCarveout = 14,
};

union cudaLaunchAttributeValue {
    char pad[64];
    cudaAccessPolicyWindow accessPolicyWindow;
    cudaSynchronizationPolicy syncPolicy;
    int cooperative, programmaticStreamSerializationAllowed, priority;
    unsigned sharedMemCarveout;
};

struct cudaLaunchAttribute {
    cudaLaunchAttributeID id;
    cudaLaunchAttributeValue val;
};

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute* attrs;
    unsigned numAttrs;
};

typedef cudaLaunchAttributeID cudaStreamAttrID;
typedef cudaLaunchAttributeValue cudaStreamAttrValue;
#define cudaStreamAttributeAccessPolicyWindow cudaLaunchAttributeAccessPolicyWindow
#define cudaStreamAttributeSynchronizationPolicy cudaLaunchAttributeSynchronizationPolicy

inline cudaError_t cudaStreamSetAttribute(cudaStream_t __stream, cudaStreamAttrID, const cudaStreamAttrValue*) {
    unsigned __flags;
    return cudaStreamGetFlags(__stream, &__flags); // Checks the handle.
}

inline cudaError_t cudaCtxResetPersistingL2Cache() {
    return cudaSuccess;
}

inline cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* __config, const void* __kernel, void** __arguments) {
    if (__config == nullptr) return cudaErrorInvalidValue;
    for (unsigned __index = 0; __index < __config->numAttrs; ++__index) {
        const cudaLaunchAttribute& __one = __config->attrs[__index];
        if (__one.id == cudaLaunchAttributeCooperative && __one.val.cooperative != 0)
            return cudaLaunchCooperativeKernel(__kernel, __config->gridDim, __config->blockDim, __arguments,
                                               __config->dynamicSmemBytes, __config->stream);
    }
    return cudaLaunchKernel(__kernel, __config->gridDim, __config->blockDim, __arguments, __config->dynamicSmemBytes,
                            __config->stream);
}

template <class... _Parameters>
struct __gridlens_launch {
    /// Calling this converts each argument to its parameter's type.
    static cudaError_t __with(const cudaLaunchConfig_t* __config, const void* __kernel, _Parameters... __values) {
        void* __arguments[] = {(void*)__builtin_addressof(__values)..., nullptr};
        return cudaLaunchKernelExC(__config, __kernel, __arguments);
    }
};

template <class... _Parameters, class... _Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* __config, void (*__kernel)(_Parameters...),
                               _Arguments&&... __arguments) {
    return __gridlens_launch<_Parameters...>::__with(__config, (const void*)__kernel,
                                                     static_cast<_Arguments&&>(__arguments)...);
}
