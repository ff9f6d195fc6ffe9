// What the runtime says of mistakes in host code, and how its errors last.
#include "tests/runtime/programs.h"

using namespace gridlens::testing;

namespace {

/// Each line of the body raises one finding of the kind, with that text.
void check_lines(const char* kind, const std::vector<std::pair<std::string, std::string>>& lines) {
    std::string body;
    for (const auto& line : lines) body += line.first + "\n";
    const Run run = run_source(program_with(body));
    INFO(run.err);
    REQUIRE(run.finding_kinds() == Words(lines.size(), kind));
    for (const Json& finding : run.report["findings"]) {
        check_says(finding["message"], lines.at(finding["line"].get<std::size_t>() - 6).second);
    }
}

} // namespace

TEST_CASE("a refused launch names its limit, its cause and its fix") {
    check_lines(
        "launch-refused",
        {{"int threads = 64, blocks = 1094; fill<<<threads, blocks>>>(d, n);",
          "fill did not run: a block may have at most 1,024 threads, and this one has 1,094. The arguments look "
          "swapped: the number of blocks comes first, then the threads in each. Write <<<blocks, threads>>>."},
         {"fill<<<1, dim3(40, 40)>>>(d, n);", "has 1,600 (40 x 40). The limit is on x * y, not on each side"},
         {"fill<<<1, 5000>>>(d, n);", "<<<20, 256>>> covers 5,000"},
         {"fill<<<n / 256, 256>>>(d, n);", "at least one block, and this one has 0. Integer division rounds down"},
         {"fill<<<dim3(1, 70000), 1>>>(d, n);", "a grid's y may be at most 65,535, and this one's is 70,000"},
         {"fill<<<-1, 4>>>(d, n);", "As an int that is -1"},
         {"fill<<<1, 1, 60000>>>(d, n);", "49,152 bytes of dynamic shared memory, and this one asks for 60,000"}});
}

TEST_CASE("a failed call is explained in the program's own names") {
    check_lines(
        "api-error",
        {{"cudaMemcpy(host, d, 4, cudaMemcpyHostToDevice);",
          "cudaMemcpy failed with cudaErrorInvalidValue (invalid argument). host is not in device memory. The "
          "destination comes first, then the source. Swap them, or use cudaMemcpyDeviceToHost."},
         {"cudaMemcpy(&d, host, 4, cudaMemcpyHostToDevice);", "&d is the address of the pointer itself: pass d."},
         {"cudaMemcpy(&variable, host, 4, cudaMemcpyHostToDevice);", "through cudaMemcpyToSymbol"},
         {"cudaMemcpyToSymbol(&variable, host, 4);", "Pass the variable itself, with no &"},
         {"int* small; cudaMalloc(&small, n); cudaMemset(small, 0, 4 * n);",
          "It covers 256 bytes, but small has only 64 (line 10). An allocation's size is in bytes, not elements: "
          "ask for n * sizeof(*small)."},
         {"cudaFree(host);", "host does not point to memory that CUDA allocated"},
         {"cudaFreeHost(d);", "d (line 5) is given back with cudaFree."},
         {"cudaFree(d); cudaFree(d);", "d was freed already, on line 13"},
         {"cudaMemset(d, 0, 4);", "d was freed on line 13"},
         {"cudaMalloc(&d, -n);", "The size is negative (-64)"},
         {"cudaSetDevice(1);", "There is no device 1"}});
}

TEST_CASE("arguments that CUDA's reference rules out are refused") {
    check_lines(
        "api-error",
        {{"int* m; cudaMallocManaged(&m, n, sizeof(int));", "Its third argument must be cudaMemAttachGlobal"},
         {"cudaHostAlloc(&m, 4, n);", "Its flags are not ones"},
         {"cudaHostRegister(host, 4, n);", "Its flags are not ones"},
         {"cudaEvent_t event; cudaEventCreate(&event, cudaEventInterprocess);", "needs cudaEventDisableTiming"},
         {"cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield);", "just one of"},
         {"cudaMallocAsync(&m, 4, (cudaStream_t)host);", "The stream was never created"},
         {"cudaMallocManaged(&m, 8); cudaStreamAttachMemAsync(0, m);", "to the default stream alone"},
         {"cudaStreamAttachMemAsync(0, m, 4, cudaMemAttachGlobal);", "Only a whole allocation"},
         {"cudaGetSymbolAddress((void**)&m, variable); cudaMemPrefetchAsync(m, 4, 0);", "managed memory only"},
         {"cudaFuncSetAttribute(fill, cudaFuncAttributePreferredSharedMemoryCarveout, 101);", "is a percentage"},
         {"cudaMemcpy3DParms c = {0, {}, {host, 8, 8, 1}, 0, {}, {d, 8, 8, 2}, {8, 2, 2}, cudaMemcpyDefault}; "
          "cudaMemcpy3D(&c);",
          "taller than a slice"},
         {"cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20);", "at most 512 KB"},
         {"cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 4);", "cudaErrorUnsupportedLimit"},
         {"say<<<1, 1>>>(1); cudaDeviceSynchronize(); cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 24);",
          "A kernel has called printf already"}});
}

TEST_CASE("the heap's size is fixed by its first use, until a reset restores it") {
    const Run run = run_source(R"(__global__ void take() { void* p = malloc(12 << 20); printf("%d ", p != 0); free(p); }
        void set_and_take() { printf("%d ", cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20)); take<<<1, 1>>>(); }
        int main() {
            set_and_take();
            cudaDeviceReset();
            take<<<1, 1>>>();
            cudaDeviceSynchronize();
            set_and_take();
            cudaDeviceSynchronize();
        })");
    CHECK(run.out == "0 1 0 1 0 ");
}

TEST_CASE("a kernel's error reaches callbacks, queries, and calls that wait only sometimes") {
    const std::vector<Words> sightings{
        {R"(cudaStreamAddCallback(0, [](cudaStream_t, cudaError_t e, void*) { printf("%d ", e); }, 0, 0))", "700 0"},
        {R"(cudaLaunchHostFunc(0, [](void*) { printf("ran "); }, 0))", "0"},
        {"(cudaEventRecord(event), cudaEventQuery(event))", "700"},
        {"cudaMemcpyAsync(host, d, 4, cudaMemcpyDeviceToHost)", "700"},
        {"cudaMemcpyAsync(pinned, d, 4, cudaMemcpyDeviceToHost)", "0"},
        {"cudaMemset(pinned, 0, 4)", "700"},
        {"cudaMemset(d, 0, 4)", "0"}};
    const std::string start = "cudaEvent_t event; cudaEventCreate(&event); int* pinned; cudaMallocHost(&pinned, 4);"
                              "fill<<<1, 1>>>(host, 1);";
    for (const Words& sighting : sightings)
        CHECK(run_source(program_with(start + "printf(\"%d\", " + sighting[0] + ");")).out == sighting[1]);
    const std::string blocked = program_with(start + "printf(\"%d\", cudaMalloc(&d, 4));");
    CHECK(run_source(blocked, {}, {.environment = {"CUDA_LAUNCH_BLOCKING=1"}}).out == "700");
}

TEST_CASE("memory from cudaMallocAsync outlives a reset, and freeing it does not wait") {
    const Run run = run_source(program_with(R"(cudaMallocAsync(&d, 4, 0);
        cudaDeviceReset();
        say<<<1, 1>>>(1);
        printf("%d ", cudaFree(d));
        cudaDeviceSynchronize();)"));
    CHECK(run.out == "0 device 1\n");
}

TEST_CASE("only a cooperative launch, or a bare kernel, may wait for its whole grid") {
    const std::string kernel = R"(#include <cooperative_groups.h>
        __global__ void meet() { cooperative_groups::this_grid().sync(); })";
    const Run run = run_source(kernel + R"(
        int main() {
            cudaLaunchCooperativeKernel(meet, 3, 4, nullptr);
            printf("%d ", cudaDeviceSynchronize());
            meet<<<3, 4>>>();
            printf("%d", cudaDeviceSynchronize());
        })");
    CHECK(run.out == "0 719");
    REQUIRE(run.finding_kinds() == Words{"assert"});
    check_says(run.err, "meet waits for its whole grid, which only a cooperative launch allows");
    CHECK(run_source(kernel, {"--grid", "3"}).finding_kinds().empty());
}

TEST_CASE("sizes that nvcc refuses are compile errors") {
    const std::vector<Words> programs{
        {"__global__ void k(int* p) { __shared__ int s[12289]; s[*p] = 1; *p = s[0]; }",
         "k has 49,156 bytes of __shared__"},
        {"__constant__ char a[40000];\n__constant__ char b[40000];\n__global__ void k(int* p) { *p = a[0] + b[0]; }",
         "the file has 80,000 bytes of __constant__"},
        {"struct Big { char c[32765]; }; __global__ void k(Big big) {}", "The parameters of k take 32,765 bytes"}};
    for (const Words& program : programs) {
        const Run run = run_source(program[0]);
        check_says(run.err, program[1]);
        CHECK(run.exit_code == 2);
    }
    CHECK(run_source(R"(const __device__ int table[20000] = {1};
        __global__ void k(int* p) { __shared__ int s[12288], unused[9]; s[0] = table[*p]; *p = s[0]; })",
                     {"--block", "1"})
              .exit_code == 0);
}

TEST_CASE("a copy that overruns a host array is cut short and explained") {
    check_lines("out-of-bounds",
                {{"int* heap = (int*)malloc(n); cudaMemcpy(d, heap, n * sizeof(int), cudaMemcpyHostToDevice);",
                  "cudaMemcpy reads 256 bytes of host memory, but heap has only 64; the rest was not copied. malloc "
                  "takes bytes, not elements: ask for n * sizeof(*heap)"},
                 {"cudaMemcpy(&heap, d, 256, cudaMemcpyDeviceToHost);", "&heap is the pointer itself, not its data"},
                 {"cudaMemcpy(host + 1, d, 256, cudaMemcpyDeviceToHost);",
                  "writes 256 bytes of host memory, but host + 1 has only 252"}});
}

TEST_CASE("a size in elements is a partial copy, unless something shows that bytes were meant") {
    const std::string launch = "fill<<<1, 64>>>(d, n);\n";
    const Run run = run_source(program_with(launch + "cudaMemcpy(host, d, n, cudaMemcpyDeviceToHost);"));
    CHECK(run.finding("partial-copy")["count"] == 48);
    CHECK(
        run.finding("partial-copy")["message"] ==
        "cudaMemcpy copies 64 bytes, which is only 16 of the 64 elements of d: 48 elements (16 to 63) never reach the "
        "host. The size is in bytes, not elements: write n * sizeof(int).");

    for (const char* copies :
         {"cudaMemcpy(host, d, 16 * sizeof(int), cudaMemcpyDeviceToHost);",
          "for (int at = 0; at < n; at += 16) cudaMemcpy(host + at, d + at, n, cudaMemcpyDefault);"}) {
        CHECK(run_source(program_with(launch + copies)).finding_kinds().empty());
    }
}

TEST_CASE("output that is never flushed is reported, not printed") {
    const Run run = run_source(program_with("say<<<1, 1>>>(1); cudaFree(d);\nsay<<<1, 3>>>(2); cudaStreamQuery(0);"));
    CHECK(run.out == "device 1\n");
    CHECK(run.finding("output-lost")["line"] == 7);
    check_says(run.finding("output-lost")["message"], "say printed 3 lines that never appeared");
}

TEST_CASE("a kernel's error shows at the next wait, lasts, and is one finding") {
    const Run run = run_source(program_with(R"(fill<<<1, 1>>>(host, 1);
        printf("%d ", cudaGetLastError());
        printf("%d ", cudaDeviceSynchronize());
        printf("%d ", cudaGetLastError());
        printf("%d ", cudaMalloc(&d, 4));
        printf("%d ", cudaDeviceReset());
        printf("%d", cudaMalloc(&d, 4));)"));
    CHECK(run.out == "0 700 700 700 0 46");
    CHECK(run.finding_kinds() == Words{"invalid-pointer"});
}

TEST_CASE("a reset frees memory and gives variables their first values") {
    const Run run = run_source(program_with(R"(cudaMemcpyToSymbol(variable, host, 4);
        cudaDeviceReset();
        cudaMemcpyFromSymbol(host, variable, 4);
        printf("%d %d", host[0], cudaFree(d));)"));
    CHECK(run.out == "5 1");
}

TEST_CASE("properties, occupancy, 3-D copies and event timings") {
    const Run run = run_source(program_with(R"(cudaDeviceProp p;
        cudaGetDeviceProperties(&p, 0);
        int blocks, grid, block;
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, fill, 256, 40000);
        cudaOccupancyMaxPotentialBlockSize(&grid, &block, fill);
        printf("%s %d %zu %d %d %d ", p.name, p.maxThreadsDim[2], p.sharedMemPerBlock, blocks, grid, block);
        cudaMemcpy3DParms copy = {};
        copy.extent = make_cudaExtent(8, 2, 2);
        cudaMalloc3D(&copy.srcPtr, copy.extent);
        cudaMemset3D(copy.srcPtr, 1, copy.extent);
        copy.dstPtr = make_cudaPitchedPtr(host, 16, 4, 4);
        copy.kind = cudaMemcpyDeviceToHost;
        cudaMemcpy3D(&copy);
        printf("%x %x %x", host[1], host[2], host[21]);
        cudaEvent_t event;
        float ms;
        cudaEventCreate(&event); cudaEventRecord(event); cudaEventElapsedTime(&ms, event, event);)"));
    CHECK(run.out == "simulator 64 49152 5 264 1024 1010101 0 1010101");
    CHECK(run.report["notes"][0] == "Event timings are the simulator's, not a GPU's.");
}
