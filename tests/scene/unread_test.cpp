#include "app/scene/buffer_pane.h"
#include "sim/describe/all_clear.h"
#include "tests/scene/runs.h"

#include <doctest/doctest.h>

namespace gridlens::testing {
namespace {

SharedTrace run_halving_sum(const std::string& threads) {
    return run_source(R"(__global__ void sum(const int* in, int* out) {
        __shared__ int part[8];
        int t = threadIdx.x;
        part[t] = in[t];
        __syncthreads();
        for (int gap = blockDim.x / 2; gap > 0; gap /= 2) {
            if (t < gap) part[t] += part[t + gap];
            __syncthreads();
        }
        if (t == 0) *out = part[0];
    })",
                      "--grid 1 --arg in=iota:8 --arg out=zeros:1 --block " + threads);
}

view::UnreadWrites dropped_sums(const Trace& trace) {
    const Launch& launch = trace.launches.front();
    return view::unread_in_block(trace.program, launch, view::buffer_named(launch, "part"), 0);
}

TEST_CASE("the partial sum that a reduction drops is marked") {
    CHECK(dropped_sums(*run_halving_sum("8")).empty());
    CHECK(dropped_sums(*run_halving_sum("6")) == view::UnreadWrites{{2, 1}});
}

TEST_CASE("what a later launch leaves unread is marked") {
    const SharedTrace trace = run_source(R"(__global__ void fill(int* sums) { sums[threadIdx.x] = 1; }
        __global__ void add(const int* sums, int* total) { atomicAdd(total, sums[threadIdx.x]); }
        int main() {
            int *sums, *total;
            cudaMalloc(&sums, 24), cudaMalloc(&total, 4), cudaMemset(total, 0, 4);
            fill<<<1, 6>>>(sums);
            add<<<1, 4>>>(sums + 1, total);
        })");
    CHECK(view::unread_by_later_launches(*trace, 0, 0) == std::vector<Range>{{0, 1}, {5, 6}});
}

TEST_CASE("nothing wrong is never said beside unwritten output") {
    const auto verdict = [](const std::string& threads) {
        return all_clear(*run_source("__global__ void k(int* out) { out[threadIdx.x] = 1; }",
                                     "--grid 1 --arg out=zeros:8 --block " + threads),
                         0);
    };
    CHECK(verdict("8").starts_with("Nothing wrong was found. Every element of out is written. No access was invalid"));
    CHECK(verdict("5").starts_with("This launch leaves 3 of the 8 elements of out unwritten"));
    CHECK(verdict("5").find("Nothing wrong") == std::string::npos);
}

} // namespace
} // namespace gridlens::testing
