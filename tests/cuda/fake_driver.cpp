// A libcuda.so.1 with no GPU behind it. FAKE_DRIVER says how it behaves: "old", "no-gpu", "broken", or else it has
// one GPU, which saves any PTX that it is given as kernels.ptx and then refuses it.
#include "cuda/driver.h"

#include <cstdlib>
#include <cstring>
#include <fstream>

namespace {

bool is(std::string_view behaviour) {
    const char* asked = std::getenv("FAKE_DRIVER");
    return asked != nullptr && behaviour == asked;
}

template <class Value>
CUresult answer(Value* place, Value value) {
    *place = value;
    return CUDA_SUCCESS;
}

} // namespace

CUresult cuInit(unsigned /*flags*/) {
    return is("no-gpu") ? CUDA_ERROR_NO_DEVICE : is("broken") ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
    return answer(version, is("old") ? 10020 : 13000);
}

CUresult cuGetErrorName(CUresult /*error*/, const char** name) {
    return answer(name, "CUDA_ERROR_FAKE");
}

CUresult cuGetErrorString(CUresult /*error*/, const char** text) {
    return answer(text, "no real driver");
}

CUresult cuDeviceGetCount(int* count) {
    return answer(count, 1);
}

CUresult cuDeviceGetName(char* name, int length, CUdevice /*device*/) {
    std::strncpy(name, "Fake GPU", static_cast<std::size_t>(length));
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice /*device*/) {
    return answer(value, attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 0);
}

CUresult cuModuleLoadDataEx(CUmodule* /*module*/, const void* ptx, unsigned /*count*/, CUjit_option* /*options*/,
                            void** /*values*/) {
    std::ofstream("kernels.ptx") << static_cast<const char*>(ptx);
    return CUDA_ERROR_INVALID_PTX;
}
