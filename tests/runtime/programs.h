// Small programs for the runtime's tests.
#pragma once

#include "tests/support/report.h"

#include <doctest/doctest.h>

namespace gridlens::testing {

/// A program whose `main` has `int host[64], *d` with room for 64 ints in each. `body` starts on line 6.
inline std::string program_with(const std::string& body) {
    return "#include <stdio.h>\n"
           "__device__ int variable = 5;\n"
           "__global__ void fill(int* out, int n) { if (threadIdx.x < n) out[threadIdx.x] = n; }\n"
           "__global__ void say(int n) { printf(\"device %d\\n\", n); }\n"
           "int main() { int host[64] = {}, *d, n = 64; cudaMalloc((void**)&d, n * sizeof(int));\n" +
           body + "\n}\n";
}

inline void check_says(const std::string& text, const std::string& part) {
    INFO(text);
    CHECK_MESSAGE(contains(text, part), part);
}

} // namespace gridlens::testing
