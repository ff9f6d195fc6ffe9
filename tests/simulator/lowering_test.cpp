// Kernels that LLVM, left to itself, would make something else of than a GPU does.
#include "tests/simulator/rig.h"

#include <doctest/doctest.h>

namespace gridlens::testing {
namespace {

/// Launches `k` on each engine, with 128 threads, `in[i] = i` and `n = 4`.
std::vector<Launched> on_each_engine(const std::string& source) {
    const Rig rig(source);
    Numbers in(1024);
    for (int at = 0; at < 1024; ++at) in[at] = at;
    std::vector<Launched> runs;
    for (const Engine engine : {Engine::General, Engine::Fast}) {
        runs.push_back(rig.launch("k", {1}, {128}, in, Numbers(128), 4, {.engine = engine}));
        CHECK_MESSAGE(runs.back().engine().kind == engine, runs.back().engine().reason);
    }
    return runs;
}

TEST_CASE("an overrun of a local variable at a fixed place is reported") {
    for (const Launched& got : on_each_engine(R"(
__device__ void fill(int* pair) { pair[0] = 1;
    pair[1] = 2; }
__global__ void k(int* in, int* out, int n) {
    int one, three[3] = {n, n, n};
    fill(&one);
    out[threadIdx.x] = one + three[3];
})")) {
        std::set<std::uint32_t> lines;
        for (const Finding& finding : got.outcome.findings)
            if (finding.kind == FindingKind::OutOfBounds) lines.insert(finding.where.line);
        CHECK(lines == std::set<std::uint32_t>{3, 7});
        CHECK(got.out == Numbers(128, 1));
    }
}

TEST_CASE("a write to a literal does not crash the simulator") {
    for (const Launched& got : on_each_engine(R"(
__global__ void k(int* in, int* out, int n) {
    char* word = "hello";
    if (threadIdx.x == 0) { word[n] = 'x'; out[0] = word[n]; }
})")) {
        CHECK(got.out[0] == 'x');
    }
}

TEST_CASE("hundreds of library calls fit on a group's stack") {
    std::string source = "#define TEN(a) a a a a a a a a a a\n"
                         "__global__ void k(int* in, int* out, int n) {\ndouble x = threadIdx.x;\n";
    for (int part = 0; part < 4; ++part) source += "TEN(TEN(x = sin(x + 1);)) __syncthreads();\n";
    const std::vector<Launched> runs = on_each_engine(source + "out[threadIdx.x] = x * 1000; }");
    CHECK(runs[0].out == Numbers(128, 934));
    CHECK(runs[1].out == runs[0].out);
}

} // namespace
} // namespace gridlens::testing
