// A real GPU must report what the simulator does. Every kernel here ends.
#include "sim/trace/format/trace_file.h"
#include "tests/support/report.h"

#include <doctest/doctest.h>

#include <set>

using namespace gridlens::testing;

namespace {

Run run_on_gpu(std::string_view source, const std::string& options) {
    return run_source(source, split("--device cuda " + options));
}

Json picked(const Json& list, const Words& keys) {
    Json kept = Json::array();
    for (const Json& item : list) {
        Json& part = kept.emplace_back(Json::object());
        for (const std::string& key : keys) part[key] = item.value(key, Json());
    }
    return kept;
}

/// Returns the GPU's run.
Run check_same(std::string_view source, const std::string& options) {
    const Run simulated = run_source(source, split(options));
    Run real = run_on_gpu(source, options);
    INFO(real.err);
    const Words launch_keys{"kernel", "threads", "guards", "buffers", "rows"},
        finding_keys{"kind", "line", "count", "message"};
    CHECK(differences(picked(simulated.report["launches"], launch_keys),
                      picked(real.report["launches"], launch_keys)) == "");
    CHECK(differences(picked(simulated.report["findings"], finding_keys),
                      picked(real.report["findings"], finding_keys)) == "");
    CHECK(real.exit_code == simulated.exit_code);
    CHECK(real.out == simulated.out);
    return real;
}

constexpr const char* add = R"(__global__ void add(const float* a, const float* b, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = a[i] + b[i];
})";

} // namespace

TEST_SUITE("gpu") {

    TEST_CASE("rows, results, start order and SMs") {
        if (skip_without_gpu()) return;
        const Run run = check_same(add, "--detail --block 100 --arg n=1234");
        const auto order = run.launch()["block_order"].get<std::set<int>>();
        CHECK(order.size() == 13);
        CHECK(run.launch()["block_sm"].get<std::set<int>>().size() > 1);
        CHECK(differences(Json::parse(R"({"verdict": "independent", "from_simulator": true, "gpu_differs": 0})"),
                          run.launch()["order"]) == "");
    }

    TEST_CASE("a buffer counts as read or written only if a thread did so") {
        if (skip_without_gpu()) return;
        std::string source = R"(__global__ void use(int* in, int* out, int* sum, int* idle, int n) {
            int t = threadIdx.x;
            if (n < 0) idle[t] += in[t] = out[t];
            if (t == 5) atomicAdd(sum, in[0]);
            out[t] = 1;
        )";
        std::string expected = "in r-,out -w,sum rw,idle --,";
        // More than have a bit in a thread's registers.
        for (int array = 0; array < 40; ++array) {
            const std::string name = "s" + std::to_string(array), number = std::to_string(array);
            source += "__shared__ int " + name + "[32]; if (" + number + " % 3 < n) " + name + "[t] = t; if (" +
                      number + " % 3 < n - 1) out[t] = " + name + "[t];";
            expected += name + (array % 3 == 0 ? " rw," : array % 3 == 1 ? " -w," : " --,");
        }
        for (const std::string device : {"cpu", "cuda"}) {
            const TempFolder folder;
            const std::string saved = folder / "use.gltrace";
            run_source(source + "}",
                       split("--grid 1 --block 32 --arg n=2 --arg in=iota:32 --arg out=zeros:32 --device " + device +
                             " --save " + saved));
            const gridlens::Trace trace = gridlens::load_trace(saved);
            std::string seen;
            for (const gridlens::Buffer& buffer : trace.launches.at(0).buffers)
                seen += buffer.name + (buffer.is_read ? " r" : " -") + (buffer.is_written ? "w," : "-,");
            CHECK(seen == expected);
        }
    }

    TEST_CASE("large launches keep their counts") {
        if (skip_without_gpu()) return;
        check_same(add, "--checks bounds --arg n=10000019");
        check_same(R"(__global__ void blur(const float* in, float* out, int w, int h) {
        int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
        if (x >= w || y >= h) return;
        out[y * w + x] = (x > 0 ? in[y * w + x - 1] : 0) + in[y * w + x];
    })",
                   "--checks bounds --block 20,7 --arg w=3001 --arg h=2002");
        // No two warps are alike here, so the recording runs out of room for elements.
        check_same(R"(__global__ void scatter(int* bins, int n) {
        unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) atomicAdd(&bins[(i * i * 2654435761u >> 7) % n], 1);
    })",
                   "--checks bounds --arg n=8000009");
    }

    TEST_CASE("threads that leave before a barrier are recorded") {
        if (skip_without_gpu()) return;
        const char* source = R"(__global__ void odd(int* out, int n) {
        __shared__ int seen[64];
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i >= n || i % 2 == 0) return;
        seen[threadIdx.x] = i;
        int here = __syncthreads_count(1);
        out[i] = seen[threadIdx.x] + here;
    })";
        check_same(source, "--detail --arg n=150");
        check_same(source, "--checks bounds --arg n=5000001");
    }

    TEST_CASE("invalid accesses are dropped, counted and worded alike, however many") {
        if (skip_without_gpu()) return;
        check_same(add, "--detail --arg n=100 --arg out=zeros:90 --arg b=iota:95");
        check_same(add, "--checks bounds --arg n=6000000 --arg out=zeros:1000");
        check_same(R"(__global__ void local(int* out) {
        __shared__ int tile[4];
        int mine[2] = {1, 2};
        tile[threadIdx.x] = 5;
        out[threadIdx.x] = mine[threadIdx.x];
    })",
                   "--detail --block 6");
    }

    TEST_CASE("loaded pointers are checked against their own allocation") {
        if (skip_without_gpu()) return;
        check_same(R"(#include <cstdio>
    __global__ void rows(int** table, int n) { table[threadIdx.x % 2][threadIdx.x] = n; }
    __global__ void one(int* p) { *p = 1; }
    int main() {
        int *both[2], **table, host[4];
        cudaMalloc(&both[0], 16);
        cudaMalloc(&both[1], 64);
        cudaMalloc(&table, sizeof both);
        cudaMemcpy(table, both, sizeof both, cudaMemcpyHostToDevice);
        rows<<<1, 8>>>(table, 7);
        cudaFree(both[1]);
        one<<<1, 1>>>(both[1]);
        printf("%d\n", cudaMemcpy(host, both[0], 16, cudaMemcpyDeviceToHost));
    })",
                   "--checks bounds");
    }

    TEST_CASE("a failed assert keeps the recording and fails later calls") {
        if (skip_without_gpu()) return;
        const Run run = check_same(R"(#include <cassert>
    #include <cstdio>
    __global__ void test(int* out) { assert(threadIdx.x < 5); out[threadIdx.x] = 1; }
    int main() {
        int* out;
        cudaMalloc(&out, 32);
        test<<<1, 8>>>(out);
        printf("%d\n", cudaDeviceSynchronize());
    })",
                                   "--checks all");
        CHECK(run.out == "710\n");
        CHECK(contains(run.err, "thread: [5,0,0] Assertion `threadIdx.x < 5` failed."));
    }

    TEST_CASE("untouched kernels run, and a GPU's error is named") {
        if (skip_without_gpu()) return;
        const Run run = run_on_gpu(R"(#include <cstdio>
    __managed__ int total = 40;
    __constant__ int step = 1;
    __global__ void count(int* p) { printf("%d\n", atomicAdd(&total, step) >= 40); if (p) *p = 1; }
    int main() {
        count<<<1, 2>>>(nullptr);
        cudaDeviceSynchronize();
        printf("%d\n", total);
        count<<<1, 1>>>((int*)8);
        return cudaDeviceSynchronize() == cudaErrorIllegalAddress ? 0 : 1;
    })",
                                   "--checks none");
        INFO(run.err);
        CHECK(run.out.starts_with("1\n1\n42\n"));
        CHECK(run.exit_code == 0);
        CHECK(contains(run.finding("api-error")["message"].get<std::string>(), "CUDA_ERROR_ILLEGAL_ADDRESS"));
    }

    TEST_CASE("each error of an untouched kernel ends in its cause") {
        if (skip_without_gpu()) return;
        const std::vector<Words> failures{{"*(int*)8 = 1;", "700", "host, null or freed pointer"},
                                          {"*(int*)((char*)p + 1) = 1;", "716", "not a multiple of its value's size"},
                                          {"assert(p == nullptr);", "710", "An assert failed"},
                                          {"__trap();", "719", "reached __trap()"}};
        for (const Words& failure : failures) {
            const Run run = run_on_gpu("__global__ void fail(int* p) { " + failure[0] + R"( }
    int main() {
        int* p;
        cudaMalloc(&p, 64);
        fail<<<1, 1>>>(p);
        cudaMalloc(&p, 64);
        printf("%d", cudaDeviceSynchronize());
    })",
                                       "--checks none");
            INFO(run.err);
            CHECK(run.out == failure[1]);
            CHECK(run.finding_kinds() == Words{"api-error"});
            CHECK(contains(run.err, failure[2]));
            CHECK(contains(run.err, "Run it without --checks none"));
        }
    }

    TEST_CASE("a block with too many registers is refused, and the size that the GPU gives then runs") {
        if (skip_without_gpu()) return;
        const Run run = run_on_gpu(R"(__global__ void hungry(volatile int* p) {
        int kept[150];
    #pragma unroll
        for (int i = 0; i < 150; ++i) kept[i] = p[i];
    #pragma unroll
        for (int i = 0; i < 150; ++i) p[i] = kept[149 - i];
    }
    int main() {
        int* p;
        cudaFuncAttributes kernel;
        cudaMalloc(&p, 600);
        cudaFuncGetAttributes(&kernel, hungry);
        hungry<<<1, 1024>>>(p);
        printf("%d ", cudaGetLastError());
        hungry<<<1, kernel.maxThreadsPerBlock>>>(p);
        printf("%d ", cudaGetLastError());
        printf("%d %d", cudaDeviceSynchronize(), kernel.numRegs > 64);
    })",
                                   "--checks none");
        INFO(run.err);
        CHECK(run.out == "701 0 0 1");
        CHECK(contains(run.err, "more registers than the GPU has"));
    }

    TEST_CASE("large parameters and tables, neighbouring managed variables, limits and host threads work") {
        if (skip_without_gpu()) return;
        const char* source = R"(#include <thread>
    struct Row { int at[2000]; };
    const __device__ int table[20000] = {1, 2};
    __managed__ int first = 10, second = 20;
    __global__ void pick(Row row) { first += second + table[row.at[1999 - threadIdx.x]]; }
    int main() {
        size_t free, total;
        Row row{};
        row.at[1999] = 1;
        const int limit = cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 24);
        std::thread([&] { pick<<<1, 1>>>(row); cudaMemGetInfo(&free, &total); }).join();
        const int error = cudaDeviceSynchronize();
        printf("%d %d %d %d ", limit, error, first, free > 0 && free < total);
        printf("%d", cudaDeviceReset());
    })";
        for (const char* checks : {"--checks all", "--checks none"}) {
            const Run run = run_on_gpu(source, checks);
            INFO(run.err);
            CHECK(run.out == "0 0 32 1 0");
        }
    }

    TEST_CASE("a barrier across the grid traps unless the launch is cooperative") {
        if (skip_without_gpu()) return;
        const char* source = R"(#include <cooperative_groups.h>
    __global__ void meet() { cooperative_groups::this_grid().sync(); }
    int main() {
        meet<<<2, 32>>>();
        printf("%d", cudaDeviceSynchronize());
    })";
        for (const Words& level : {Words{"--checks bounds", "only a cooperative launch allows"},
                                   Words{"--checks none", "is not cooperative"}}) {
            const Run run = run_on_gpu(source, level[0]);
            INFO(run.err);
            CHECK(run.out == "719");
            CHECK(contains(run.err, level[1]));
        }
    }

    TEST_CASE("a result that depends on order is compared with the simulator's") {
        if (skip_without_gpu()) return;
        const Run run =
            run_on_gpu("__global__ void lose(int* total) { *total += 1; }", "--grid 64 --block 64 --arg total=0");
        CHECK(run.finding("race")["from_simulator"] == true);
        CHECK(run.launch()["order"]["verdict"] == "conflict");
        CHECK(run.launch()["order"]["gpu_differs"] == 1);
    }

    TEST_CASE("a launch too big for the simulator is unchecked, and still pictured") {
        if (skip_without_gpu()) return;
        const Run run = run_on_gpu(add, "--arg n=300000000 --arg a=zeros:300000000 --arg b=zeros:300000000");
        CHECK(run.launch()["order"]["verdict"] == "unchecked");
        CHECK(run.launch()["threads"]["worked"] == 300000000);
    }

    TEST_CASE("inline PTX that is not translated runs, with no verdict") {
        if (skip_without_gpu()) return;
        const Run run = run_on_gpu(R"(__global__ void lanes(int* out) {
        int lane;
        asm("sad.u32 %0, %1, 0, 0;" : "=r"(lane) : "r"(threadIdx.x));
        out[threadIdx.x] = lane;
    })",
                                   "--detail --block 3");
        CHECK(run.launch()["buffers"]["out"] == Json::array({0, 1, 2}));
        CHECK(run.launch()["order"]["verdict"] == "unchecked");
    }

} // TEST_SUITE
