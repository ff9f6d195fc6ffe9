// What is built on the counts: large launches, divergence, saved traces and pictures.
#include "sim/describe/colour_mode.h"
#include "sim/trace/format/trace_file.h"
#include "tests/support/report.h"

#include <doctest/doctest.h>

#include <numeric>

namespace gridlens::testing {
namespace {

Trace traced(const std::filesystem::path& source, Words arguments) {
    const TempFolder folder;
    arguments.insert(arguments.end(), {"--save", folder / "run.gltrace", "--registers", "32"});
    const Run run = run_file(source, arguments);
    INFO(run.err);
    REQUIRE(run.exit_code == 0);
    return load_trace(folder / "run.gltrace");
}

} // namespace

TEST_CASE("blocks and passes that repeat one another cost what they cost one by one") {
    const TempFolder folder;
    const std::string source = folder.write("many.cu", R"(struct Three { int a, b, c; };
__global__ void mixed(const int* in, const Three* wide, int* out, int* bins, int n, int step) {
  __shared__ int tile[256];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
  int t = threadIdx.y * blockDim.x + threadIdx.x, sum = 0;
  tile[t] = x < n ? in[i] : 0;
  __syncthreads();
  if (x == 0 || x >= n - 1) return;
  for (int k = 0; k <= t % 3; ++k) sum += in[i - 1 + k] + tile[t / 2 * 2];
  if (blockIdx.x % 7 == 5) sum += in[x * step];
  if (t == 0) sum += in[blockIdx.x + 7];
  if (blockDim.y == 1 || blockIdx.y == 2) sum += in[blockIdx.x * 3 + threadIdx.y];
  for (int k = 0; k < 45 && y < 2; ++k) { // Even passes: of single elements, rows, bytes and structs, and backwards.
    Three whole = wide[k];
    sum += in[k] + in[x + 3 * k] + ((const char*)in)[5 * threadIdx.x + k] + in[99 - k] + in[0] + whole.c;
  }
  out[i] = sum + wide[i].b + in[x * step + 1];
  atomicAdd(&bins[x / 4], 1);
}
int main() {
  int *in, *out, *bins; Three* wide;
  const int count = 1 << 16;
  cudaMalloc(&in, 4 * count); cudaMalloc(&out, 4 * count); cudaMalloc(&bins, 4 * count); cudaMalloc(&wide, 12 * count);
  cudaMemset(in, 0, 4 * count); cudaMemset(bins, 0, 4 * count); cudaMemset(wide, 0, 12 * count);
  mixed<<<dim3(32, 6), dim3(16, 16)>>>(in, wide, out, bins, 504, 3);
  mixed<<<dim3(40, 12), dim3(8, 8)>>>(in, wide, out, bins, 317, 2);
  mixed<<<300, 128>>>(in, wide, out, bins, 38001, 1);
})");
    const Trace one_by_one = traced(source, {"--cost", "--engine", "general"});
    for (const Words& how : {Words{"--order", "forward"}, Words{"--order", "shuffle"},
                             Words{"--order", "parallel", "--checks", "bounds"}}) {
        Words arguments{"--cost", "--engine", "fast"};
        arguments.insert(arguments.end(), how.begin(), how.end());
        const Trace fast = traced(source, arguments);
        for (std::size_t launch = 0; launch < 3; ++launch) {
            INFO(how[1], ", launch ", launch);
            REQUIRE(fast.launches.at(launch).engine.kind == Engine::Fast);
            const LaunchCost &got = fast.launches[launch].cost.value(),
                             &wanted = one_by_one.launches[launch].cost.value();
            CHECK(got.sites == wanted.sites);
            CHECK(got.lines == wanted.lines);
            CHECK(got.buffers == wanted.buffers);
            CHECK(got.idle_share == wanted.idle_share);
            CHECK(got.requests == wanted.requests);
        }
    }
}

TEST_CASE("divergence follows the active lanes, on both engines") {
    const auto shares = [](const char* engine) {
        const Trace trace =
            traced(cases_folder() / "costs/reductions.cu", {"--colour", "divergence", "--engine", engine});
        std::vector<int> sums;
        for (const Launch& launch : trace.launches) {
            const std::span<const std::uint8_t> idle = idle_shares(launch, 0);
            sums.push_back(std::accumulate(idle.begin(), idle.end(), 0));
        }
        return sums;
    };
    const std::vector<int> general = shares("general");
    CHECK(general == shares("fast"));
    CHECK(general.at(1) > 0);
    CHECK(general.at(1) == general.at(2));
    CHECK(general.at(0) > 2 * general.at(1));
}

TEST_CASE("lanes that take turns in a loop diverge, although each does as much as the others") {
    const TempFolder folder;
    const std::string source = folder.write("turns.cu", R"(__global__ void turns(int* out) {
  for (int k = 0; k < 4; ++k)
    if ((threadIdx.x + k) % 2 == 0)
      out[threadIdx.x] = k;
})");
    const Trace trace = traced(source, {"--cost", "--grid", "1", "--block", "32"});
    const LaunchCost& cost = trace.launches.at(0).cost.value();
    CHECK(cost.sites.at(0).totals == CostTotals{4, 64, 16, 8});
    CHECK(cost.idle_share.at(0) > 0);
    CHECK(cost.requests.at(3).iteration == std::vector<std::uint32_t>{3});
    CHECK(cost.requests.at(3).lanes == 0xaaaaaaaa);
}

TEST_CASE("recursion, pointers that differ between lanes, and textures") {
    const Run run = run_source(
        R"(__device__ int depth(const int* a, int n) { return n == 0 ? 0 : a[n * 32 + threadIdx.x] + depth(a, n - 1); }
__global__ void recurse(const int* a, int* out) { out[threadIdx.x] = depth(a, threadIdx.x < 8 ? 3 : 1); }
__global__ void choose(const int* a, int* out) {
  __shared__ int near[32];
  near[threadIdx.x] = 1;
  const int* from = threadIdx.x < 16 ? a : near;
  out[threadIdx.x] = from[threadIdx.x];
}
__global__ void fetch(cudaTextureObject_t texture, int* out) { out[threadIdx.x] = tex1Dfetch<int>(texture, threadIdx.x); }
int main() {
  int *a, *out;
  cudaMalloc(&a, 1024); cudaMemset(a, 0, 1024); cudaMalloc(&out, 128);
  recurse<<<1, 32>>>(a, out);
  choose<<<1, 32>>>(a, out);
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {a, cudaCreateChannelDesc<int>(), 1024};
  cudaTextureDesc reading = {};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &reading, nullptr);
  fetch<<<1, 32>>>(texture, out);
})",
        {"--cost", "--registers", "32"});
    CHECK(differences(R"([{"cost": {"global_reads": {"requests": 3, "sectors": 6, "lanes": 48}}},
                          {"cost": {"global_reads": {"requests": 1, "sectors": 2}, "shared": {"requests": 2, "lanes": 48}}},
                          {"cost": {"global_reads": {"requests": 0}, "global_writes": {"sectors": 4}}}])"_json,
                      run.report.at("launches")) == "");
}

TEST_CASE("a saved trace draws every page of the cost view, for the line that is asked for") {
    const TempFolder folder;
    const std::string trace = folder / "run.gltrace", picture = folder / "cost.svg";
    run_file(cases_folder() / "costs/matmuls.cu", {"--cost", "--gpu-model", "t4", "--save", trace});
    REQUIRE(run_gridlens({"run", trace, "--cost-line", "16", "--launch", "1", "--svg", picture}).exit_code == 0);
    const std::string svg = read_file(picture);
    for (const char* text : {"Line 16", "4 times each", "Launches side by side", "An SM of the T4"}) {
        CAPTURE(text);
        CHECK(contains(svg, text));
    }
    const CommandResult missed = run_gridlens({"run", trace, "--cost-line", "16", "--svg", picture});
    CHECK(missed.exit_code != 0);
    CHECK(contains(missed.err, "did not run line 16"));
}

} // namespace gridlens::testing
