// The cuBLAS functions that compute nothing: handles, statuses and copies.
#include "sim/runtime/blas_call.h"
#include "sim/runtime/transfer.h"

#include <memory>

using namespace gridlens;
using namespace gridlens::runtime;

namespace {

struct BlasStatusWords {
    cublasStatus_t status;
    const char *name, *text;
};

// Programs print these, so they are cuBLAS's own words.
constexpr BlasStatusWords blas_status_words[] = {
    {CUBLAS_STATUS_SUCCESS, "CUBLAS_STATUS_SUCCESS", "success"},
    {CUBLAS_STATUS_NOT_INITIALIZED, "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"},
    {CUBLAS_STATUS_INVALID_VALUE, "CUBLAS_STATUS_INVALID_VALUE",
     "an unsupported value or parameter was passed to the function"},
    {CUBLAS_STATUS_MAPPING_ERROR, "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"},
    {CUBLAS_STATUS_EXECUTION_FAILED, "CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"},
};

BlasStatusWords words_of_blas_status(int status) {
    for (const BlasStatusWords& words : blas_status_words) {
        if (words.status == status) return words;
    }
    return {CUBLAS_STATUS_INTERNAL_ERROR, "<unknown>", "<unknown>"};
}

const char* blas_status_name(int status) {
    return words_of_blas_status(status).name;
}

std::map<cublasHandle_t, std::unique_ptr<cublasContext>>& blas_handles() {
    // Never destroyed, since the program's own destructors may come later.
    static auto& all = *new std::map<cublasHandle_t, std::unique_ptr<cublasContext>>;
    return all;
}

/// The source is argument `from_argument` of the call, and the destination two further on.
cublasStatus_t copy_columns(const char* name, int rows, int columns, int element_size, const void* from,
                            int from_leading, void* to, int to_leading, std::size_t from_argument,
                            cudaMemcpyKind kind) {
    const auto copy = [&](Runtime& runtime) {
        require_blas_value(
            rows >= 0 && columns >= 0 && element_size > 0 && from_leading > 0 && to_leading > 0,
            tr_later("A size is negative, or an element size, increment or leading dimension is not positive."));
        const auto bytes = [&](int count) {
            return static_cast<std::size_t>(count) * static_cast<std::size_t>(element_size);
        };
        cudaExtent extent{bytes(rows), static_cast<std::size_t>(columns), 1};
        // As one row, the host's side is checked too.
        if (from_leading == rows && to_leading == rows) extent = {extent.width * extent.height, 1, 1};
        copy_memory(runtime, {to, from_argument + 2, bytes(to_leading)}, {from, from_argument, bytes(from_leading)},
                    extent, kind, blocking);
    };
    return static_cast<cublasStatus_t>(serve_library(name, {CUBLAS_STATUS_MAPPING_ERROR, blas_status_name}, copy));
}

} // namespace

cublasStatus_t gridlens::runtime::serve_blas(const char* name, const std::function<void(Runtime&)>& body) {
    return static_cast<cublasStatus_t>(serve_library(name, {CUBLAS_STATUS_EXECUTION_FAILED, blas_status_name}, body));
}

cublasContext& gridlens::runtime::blas_context(cublasHandle_t handle) {
    if (blas_handles().contains(handle)) return *handle;
    throw LibraryFailure{CUBLAS_STATUS_NOT_INITIALIZED,
                         tr("The handle was never created, or has been destroyed. Call cublasCreate first.")};
}

void gridlens::runtime::require_blas_value(bool condition, const char* reason) {
    if (!condition) throw LibraryFailure{CUBLAS_STATUS_INVALID_VALUE, tr(reason)};
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
    return serve_blas(__func__, [&](Runtime&) {
        auto context = std::make_unique<cublasContext>();
        answer(handle) = context.get();
        blas_handles()[*handle] = std::move(context);
    });
}

// It waits for the device, as its documentation says.
cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    const cublasStatus_t status = serve_blas(__func__, [&](Runtime&) { blas_handles().erase(&blas_context(handle)); });
    if (status == CUBLAS_STATUS_SUCCESS) cudaDeviceSynchronize();
    return status;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    return serve_blas(__func__, [&](Runtime&) { blas_context(handle).stream = stream; });
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
    return serve_blas(__func__, [&](Runtime&) { answer(stream) = blas_context(handle).stream; });
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
    return serve_blas(__func__, [&](Runtime&) { blas_context(handle).pointer_mode = mode; });
}

cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
    return serve_blas(__func__, [&](Runtime&) { answer(mode) = blas_context(handle).pointer_mode; });
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t) {
    return serve_blas(__func__, [&](Runtime&) { blas_context(handle); });
}

const char* cublasGetStatusName(cublasStatus_t status) {
    return blas_status_name(status);
}

const char* cublasGetStatusString(cublasStatus_t status) {
    return words_of_blas_status(status).text;
}

cublasStatus_t cublasSetVector(int n, int elemSize, const void* x, int incx, void* y, int incy) {
    return copy_columns(__func__, 1, n, elemSize, x, incx, y, incy, 2, cudaMemcpyHostToDevice);
}

cublasStatus_t cublasGetVector(int n, int elemSize, const void* x, int incx, void* y, int incy) {
    return copy_columns(__func__, 1, n, elemSize, x, incx, y, incy, 2, cudaMemcpyDeviceToHost);
}

cublasStatus_t cublasSetMatrix(int rows, int cols, int elemSize, const void* A, int lda, void* B, int ldb) {
    return copy_columns(__func__, rows, cols, elemSize, A, lda, B, ldb, 3, cudaMemcpyHostToDevice);
}

cublasStatus_t cublasGetMatrix(int rows, int cols, int elemSize, const void* A, int lda, void* B, int ldb) {
    return copy_columns(__func__, rows, cols, elemSize, A, lda, B, ldb, 3, cudaMemcpyDeviceToHost);
}
