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
