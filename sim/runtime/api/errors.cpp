// The CUDA functions that tell of errors.
#include "sim/runtime/runtime.h"

using namespace gridlens;
using namespace gridlens::runtime;

namespace {

struct ErrorText {
    cudaError_t code;
    const char *name, *text;
};

constexpr ErrorText error_texts[] = {
// NOLINTNEXTLINE(bugprone-reserved-identifier): user code sees the table too.
#define __GRIDLENS_ERROR(name, number, text) {name, #name, text},
#include "sim/headers/gridlens/error_codes.h"
#undef __GRIDLENS_ERROR
};

ErrorText text_of(cudaError_t code) {
    for (const ErrorText& known : error_texts) {
        if (known.code == code) return known;
    }
    return {code, "unrecognized error code", "unrecognized error code"};
}

} // namespace

cudaError_t cudaGetLastError() {
    return Runtime::last_error(true);
}

cudaError_t cudaPeekAtLastError() {
    return Runtime::last_error(false);
}

const char* cudaGetErrorName(cudaError_t error) {
    return text_of(error).name;
}

const char* cudaGetErrorString(cudaError_t error) {
    return text_of(error).text;
}
