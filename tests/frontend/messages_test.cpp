// What a beginner reads when a file does not compile: one message, on the right line, that names the cause.
#include "tests/frontend/compile.h"

namespace gridlens::testing {
namespace {

struct Mistake {
    const char* source;
    std::uint32_t line;
    const char* words;
};

void check_each(Severity severity, std::initializer_list<Mistake> mistakes) {
    for (const Mistake& mistake : mistakes)
        check_says(*run_text(mistake.source), severity, mistake.line, mistake.words);
}

} // namespace

TEST_CASE("each rule for kernels is explained") {
    check_each(
        Severity::Error,
        {
            {"\n__global__ int k() { return 1; }\nint main() { k<<<1, 1>>>(); }", 2, "A kernel returns void"},
            {"__global__ void k(int n, ...) {}", 1, "takes a fixed list of arguments"},
            {"int h() { return 1; }\n__global__ void k() { h(); }", 2, "cannot call a host function"},
            {"__device__ int d() { return 1; }\nint main() { return d(); }", 2, "host code cannot call it"},
            {"int main() {\n return threadIdx.x; }", 2, "host code cannot read 'threadIdx'"},
            {"int main() {\n dim3 grid = gridDim; }", 2, "host code cannot read 'gridDim'"},
            {"__global__ void k() {}\nint main() { k(); }", 2, "A kernel is called with <<<blocks, threads>>>"},
            {"__global__ void k() {}\nint main() { k<<1, 1>>(); }", 2, "three angle brackets"},
            {"void k() {}\nint main() { k<<<1, 1>>>(); }", 2, "Put __global__ before"},
            {"int n;\n__global__ void k() { n = 1; }", 2, "in the host's memory"},
            {"#include <iostream>\n__global__ void k() { std::cout << 1; }", 2, "Use printf"},
            {"__global__ void k(int n) {\n __shared__ int s[n]; }", 2, "extern __shared__"},
            {"__global__ void k(int* a) {\n a[blockIdx * blockDim + threadIdx] = 1; }", 2, "Pick one: threadIdx.x"},
            {"#include <vector>\n__global__ void k(std::vector<int> v) { v[0] = 1; }", 2,
             "that pointer and the length"},
            {"__host__ __device__ int f() {\n return rand(); }\n__global__ void k(int* a) { *a = f(); }", 2,
             "cannot call a host function"},
            {"_global_ void k() {}", 1, "two underscores"},
        });
    check_each(Severity::Warning,
               {
                   {"__device__ int n;\nint main() { n = 1; }", 2, "Use cudaMemcpyToSymbol"},
                   {"extern __device__ int n;\n__global__ void k() { n = 1; }\nint main() { k<<<1, 1>>>(); }", 2,
                    "'n' is declared extern but never defined"},
                   {"__global__ void k(int* a) { int sum;\n sum += *a; *a = sum; }\nint main() {}", 2,
                    "holds leftovers until it is set"},
               });
}

TEST_CASE("what pasting does to code is named") {
    check_each(Severity::Error,
               {
                   {"int main() {\n printf(“%d\\n”, 1);\n}", 2, "“ is a curly quote, where C++ needs a plain \""},
                   {"// 你好，世界\nint main() {\n puts(\"好，\")；\n}", 3, "； is a full-width character"},
                   {"#define N 4；\nint main() {\n return N;\n}", 1, "full-width"},
                   {"int main() {\n return 2 – 1;\n}", 2, "typographic dash"},
                   {"#include <stdio.h> __global__ void k() {}\nint main() { k<<<1, 1>>>(); }", 1,
                    "same line as this #include"},
                   {"#include <stdio.h> int main() { puts(\"a\"); }", 1, "same line as this #include"},
               });
}

TEST_CASE("what is not supported gets one sentence at its line") {
    check_each(Severity::Error,
               {
                   {"\n#include <cufft.h>\nint main() { cufftHandle plan; }", 2, "not support cuFFT"},
                   {"#include <thrust/system/cuda/experimental/pinned_allocator.h>\nint main() { pinned<int> p; }", 1,
                    "not part of CCCL 3.0"},
                   {"#include <cublas_v2.h>\nint main() { cublasStrsm(); }", 2, "not support this part of cuBLAS"},
                   {"#include <curand_kernel.h>\n__global__ void k(curandStateSobol32* s) {}", 2,
                    "not support this part of cuRAND"},
                   {"#include <cuda_gl_interop.h>\nint main() { GLuint buffer; }", 1, "not support OpenGL interop"},
                   {"int main() {\n cudaMipmappedArray_t levels; }", 2, "not support mipmaps"},
                   {"template <class T> __global__ void c(T) {}\n__global__ void k() { c<<<1, 1>>>(1); }", 2,
                    "cannot make this launch"},
                   {"__global__ void c() {}\n__global__ void k() { c<<<1, 1>>>();\n cudaDeviceSynchronize(); }", 3,
                    "cannot wait for its children"},
                   {"int main() {\n cudaGraphConditionalHandle h; }", 2, "not support this part of CUDA graphs"},
                   {"#include <windows.h>\nint main() { LARGE_INTEGER start; }", 1, "only on Windows"},
                   {"#include \"missing.h\"\nint main() {}", 1, "name that folder with -I"},
               });
}

TEST_CASE("a missing library's header is left out if nothing uses it") {
    check_each(Severity::Note, {{"\n#include <cufft.h> // One day.\nint main() {}", 2, "cufft.h is not here"}});
    check_each(Severity::Error, {{"#include <cufft.h>\nint main() { int count = 0;\n return coumt; }", 3, "coumt"}});
}

TEST_CASE("older course code runs, with a note") {
    check_each(
        Severity::Note,
        {
            {"int main() {\n cudaThreadSynchronize();\n cudaThreadSynchronize(); }", 2, "uses cudaDeviceSynchronize"},
            {"int main() { cudaDeviceProp p{};\n return p.clockRate; }", 2, "clockRate is from an older CUDA"},
            {"int main() { cudaDeviceProp p{};\n return p.deviceOverlap; }", 2, "asyncEngineCount"},
            {"__global__ void k(float* a) {\n *a = __shfl_down(1.0f, 1); }", 2, "__shfl_down_sync"},
            {"int main() { int* p; cudaMallocManaged(&p, 4);\n"
             " cudaMemPrefetchAsync(p, 4, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0);\n"
             " cudaMemPrefetchAsync(p, 4, 0); }",
             3, "this form of cudaMemPrefetchAsync"},
        });
}

TEST_CASE("an error inside a library's template is shown on the user's line") {
    const auto trace = run_text("#include <algorithm>\nstruct S {};\nint main() { S s[2];\n std::max(s[0], s[1]); }");
    check_says(*trace, Severity::Error, 4, "invalid operands");
}

TEST_CASE("a file full of errors gets only the first few") {
    std::string text;
    for (int line = 0; line < 500; ++line) text += "this is prose;\n";
    const auto trace = run_text(text);
    REQUIRE(trace->program.diagnostics.size() == 8);
    CHECK(trace->program.diagnostics.front().where.line == 1);
}

} // namespace gridlens::testing
