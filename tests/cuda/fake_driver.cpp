// A libcuda.so.1 with no GPU behind it. FAKE_DRIVER says how it behaves: "old", "no-gpu", "broken", "stub", "busy",
// "no-compiler"; "runs", where kernels load and do nothing; or else it saves any PTX as kernels.ptx and refuses it.
// These hold numbers: FAKE_VERSION, FAKE_ARCHITECTURE, FAKE_REFUSAL (of a launch) and FAKE_FAILURE (of its kernel).
// Host memory is mapped at another address, as under WSL2. "maps" is as "runs", but a kernel whose first argument
// points there stores 7.
#include "cuda/driver.h"

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <utility>

namespace {

bool is(std::string_view behaviour) {
    const char* asked = std::getenv("FAKE_DRIVER");
    return asked != nullptr && behaviour == asked;
}

int number_in(const char* variable, int otherwise) {
    const char* text = std::getenv(variable);
    return text != nullptr ? std::atoi(text) : otherwise;
}

CUresult lasting_error = CUDA_SUCCESS;
constexpr CUdeviceptr mapping_shift = CUdeviceptr{1} << 48;

template <class Value>
CUresult answer(Value* place, Value value) {
    *place = value;
    return CUDA_SUCCESS;
}

} // namespace

CUresult cuInit(unsigned /*flags*/) {
    if (is("stub")) return CUDA_ERROR_STUB_LIBRARY;
    return is("no-gpu") ? CUDA_ERROR_NO_DEVICE : is("broken") ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
    return is("stub") ? CUDA_ERROR_STUB_LIBRARY : answer(version, is("old") ? 10020 : number_in("FAKE_VERSION", 13000));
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
    const int architecture = number_in("FAKE_ARCHITECTURE", 90);
    if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) return answer(value, architecture / 10);
    if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) return answer(value, architecture % 10);
    return attribute == CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS ? answer(value, 1) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* /*context*/, CUdevice /*device*/) {
    return is("busy") ? CUDA_ERROR_INVALID_DEVICE : CUDA_SUCCESS;
}

CUresult cuModuleLoadDataEx(CUmodule* /*module*/, const void* ptx, unsigned /*count*/, CUjit_option* /*options*/,
                            void** /*values*/) {
    if (is("runs") || is("maps")) return CUDA_SUCCESS;
    if (is("no-compiler")) return CUDA_ERROR_JIT_COMPILER_NOT_FOUND;
    std::ofstream("kernels.ptx") << static_cast<const char*>(ptx);
    return CUDA_ERROR_INVALID_PTX;
}

CUresult cuDeviceTotalMem(std::size_t* bytes, CUdevice /*device*/) {
    return answer(bytes, std::size_t{8} << 30);
}

CUresult cuMemGetInfo(std::size_t* free, std::size_t* total) {
    *free = std::size_t{1} << 30;
    return cuDeviceTotalMem(total, 0);
}

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
    static CUdeviceptr next = CUdeviceptr{1} << 40;
    return answer(address, std::exchange(next, next + bytes));
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, std::size_t* /*bytes*/, CUmodule /*module*/, const char* /*name*/) {
    return cuMemAlloc(address, std::size_t{1} << 24);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* memory, unsigned /*flags*/) {
    return answer(address, reinterpret_cast<CUdeviceptr>(memory) + mapping_shift);
}

CUresult cuCtxSetLimit(CUlimit /*limit*/, std::size_t value) {
    return value > std::size_t{1} << 30 ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction /*function*/) {
    return answer(value, attribute == CU_FUNC_ATTRIBUTE_NUM_REGS ? 128 : 512);
}

CUresult cuLaunchKernel(CUfunction /*function*/, unsigned /*grid_x*/, unsigned /*grid_y*/, unsigned /*grid_z*/,
                        unsigned /*block_x*/, unsigned /*block_y*/, unsigned /*block_z*/, unsigned /*shared*/,
                        CUstream /*stream*/, void** parameters, void** /*extra*/) {
    if (is("maps")) {
        CUdeviceptr first = 0;
        std::memcpy(&first, parameters[0], sizeof first);
        if (first >= mapping_shift) *reinterpret_cast<int*>(first - mapping_shift) = 7;
    }
    lasting_error = static_cast<CUresult>(number_in("FAKE_FAILURE", 0));
    return static_cast<CUresult>(number_in("FAKE_REFUSAL", 0));
}

CUresult cuCtxSynchronize() {
    return lasting_error;
}
