// The default pool of cudaMallocAsync. Ours keeps no memory, so its settings are only checked.
#include "sim/runtime/runtime.h"

using namespace gridlens;
using namespace gridlens::runtime;

struct CUmemPoolHandle_st {};

namespace {

CUmemPoolHandle_st default_pool;

void require_default_pool(cudaMemPool_t pool) {
    require(pool == &default_pool, tr_later("That is not a pool. Get the device's with cudaDeviceGetDefaultMemPool."));
}

} // namespace

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
    return device_call(__func__, [&](Runtime&) {
        require(device == 0, tr_later("The program sees one device, number 0."), cudaErrorInvalidDevice);
        answer(pool) = &default_pool;
    });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr, void* value) {
    return device_call(__func__, [&](Runtime&) {
        require_default_pool(pool);
        require(value != nullptr,
                tr_later("The pointer to the value is null. Pass the address of a variable, with &."));
    });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) {
    return device_call(__func__, [&](Runtime&) { require_default_pool(pool); });
}
