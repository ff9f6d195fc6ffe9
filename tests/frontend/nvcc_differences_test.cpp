// Code that runs here, and that nvcc 13.0 refuses or a GPU computes otherwise.
#include "tests/frontend/compile.h"

namespace gridlens::testing {
namespace {

/// The body starts on line 4.
std::shared_ptr<const Trace> run_device_code(const std::string& body) {
    return run_text(
        "#include <limits>\nconst int table[2] = {1, 2}; __constant__ int own[2]; constexpr int twice(int x) "
        "{ return 2 * x; }\n__global__ void k(double* o, int n, float f) {\n" +
        body + "\n}\nint main() { return (int)sqrt(4) - (int)pow(2, 1) + table[twice(0)] - 1; }");
}

TEST_CASE("what nvcc or a GPU does otherwise gets one warning for each habit") {
    const std::vector<std::pair<std::string, std::string>> lines{
        {"*o = sqrt(n) + sqrt(n + 1);", "nvcc refuses sqrt(int)"},
        {"*o = fmax(f, 0);", "nvcc refuses fmax(float, int)"},
        {"*o = std::numeric_limits<float>::max() + twice(n);", "--expt-relaxed-constexpr"},
        {"*o = table[n];", "host array 'table'"},
        {"__shared__ float s[warpSize]; *o = s[n];", "warpSize is a variable"},
        {"*o = [] __device__ { return 1; }();", "--extended-lambda"},
        {"*o = (int)pow(2, n);", "one too low"},
        {"int bits = log2((double)n); *o = bits;", "one too low"},
        {R"(printf("%5zu", sizeof n);)", "does not know %zu"}};
    for (const auto& [code, words] : lines) check_says(*run_device_code(code), Severity::Warning, 4, words);
}

TEST_CASE("a two-sided template may call a host function, and a thread that gets there traps") {
    const auto run_with = [](const std::string& on_host) {
        return run_text(R"(int next(int x) { return x + 1; }
template <class T> __host__ __device__ T step(T x, bool on_host) { return on_host ? next(x) : 2 * x; }
__global__ void k(int* o, bool on_host) { *o = step(4, on_host); }
int main() { int* o; cudaMallocManaged(&o, 4); k<<<1, 1>>>(o, )" +
                        on_host + R"(); cudaDeviceSynchronize(); printf("%d %d", *o, step(4, true)); })");
    };
    const auto avoided = run_with("false");
    check_says(*avoided, Severity::Warning, 2, "this call of next");
    CHECK(avoided->output == "8 5");
    CHECK(avoided->findings.empty());
    const auto reached = run_with("true");
    REQUIRE(!reached->findings.empty());
    CHECK(reached->findings.front().kind == FindingKind::Assert);
    CHECK(reached->findings.front().where.line == 2);
}

TEST_CASE("what nvcc accepts gets no such warning") {
    const auto trace =
        run_device_code(R"(*o = pow(n, 2) + pow(f, 2) + abs(n) + sqrtf(n) + sqrt((float)n) + fmax(f, 0.0f);
        *o = own[n] + sizeof table + n / warpSize + [&] { return n; }() + (int)pow(f, 2.2) + lrint(pow(2, n));
        printf("100%%zero");)");
    INFO(complaints(*trace));
    CHECK(trace->program.diagnostics.empty());
}

} // namespace
} // namespace gridlens::testing
