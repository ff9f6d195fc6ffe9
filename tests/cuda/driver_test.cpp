// The GPU device against a driver with no GPU behind it: what it says, and the PTX that it hands over.
#include "tests/runtime/programs.h"

#include <algorithm>
#include <cstdio>
#include <set>

using namespace gridlens::testing;

namespace {

CommandOptions with_driver(const std::string& behaviour, const std::filesystem::path& folder = {}) {
    return {.folder = folder, .environment = {"LD_LIBRARY_PATH=" FAKE_DRIVER_FOLDER, "FAKE_DRIVER=" + behaviour}};
}

Run run_on(const std::string& device, const std::string& behaviour) {
    return run_file(cases_folder() / "guards" / "add.cu", {"--device", device}, with_driver(behaviour));
}

/// `main` is as program_with makes it, and its kernels do nothing.
Run run_with(const Words& settings, const std::string& body, const std::string& checks = "none") {
    CommandOptions options = with_driver("runs");
    options.environment.insert(options.environment.end(), settings.begin(), settings.end());
    return run_source("#include <atomic>\n#include <thread>\n" + program_with(body),
                      {"--device", "cuda", "--checks", checks}, options);
}

bool skip_without_ptxas() {
    const bool is_missing = run_program({"sh", "-c", "command -v ptxas"}).exit_code != 0;
    if (is_missing) std::puts("SKIPPED: ptxas, of the CUDA Toolkit, is not on PATH.");
    return is_missing;
}

/// ptxas holds the code to its own .target and .version. Returns those two lines.
std::string check_assembles(const std::filesystem::path& file, const std::string& checks, const Words& settings = {}) {
    const TempFolder folder;
    CommandOptions options = with_driver("works", folder.path());
    options.environment.insert(options.environment.end(), settings.begin(), settings.end());
    const Run run = run_file(file, {"--device", "cuda", "--checks", checks}, options);
    const CommandResult assembled =
        run_program({"ptxas", "-arch=sm_90", "-O0", "kernels.ptx"}, {.folder = folder.path()});
    INFO(file.string(), run.err, assembled.err);
    CHECK(contains(run.err, "The driver could not compile the kernels for Fake GPU"));
    CHECK(assembled.exit_code == 0);
    return run_program({"grep", "-E", "^.(version|target)", "kernels.ptx"}, {.folder = folder.path()}).out;
}

} // namespace

TEST_CASE("a driver that cannot be used is an error with a next step, in a run and in doctor") {
    const std::vector<Words> problems{{"old", "too old: it supports CUDA 10.2", "Update it to version 495"},
                                      {"no-gpu", "finds no GPU", "CUDA_VISIBLE_DEVICES"},
                                      {"broken", "did not start: CUDA_ERROR_FAKE", "Run nvidia-smi"},
                                      {"stub", "is the CUDA Toolkit's stub", "out of LD_LIBRARY_PATH"}};
    for (const Words& problem : problems) {
        const Run run = run_on("cuda", problem[0]);
        const std::string doctor = run_gridlens({"doctor"}, with_driver(problem[0])).out;
        INFO(run.err, doctor);
        CHECK(run.exit_code == 2);
        CHECK(run.report["launches"].empty());
        for (const std::string& text : {run.err, doctor})
            CHECK((contains(text, problem[1]) && contains(text, problem[2])));
    }
}

TEST_CASE("a GPU that is not there is named") {
    const Run run = run_on("cuda:3", "works");
    CHECK(run.exit_code == 2);
    CHECK(contains(run.err, "There is no GPU number 3: this machine has 1"));
    CHECK(contains(run_gridlens({"doctor"}, with_driver("works")).out, "Fake GPU"));
}

TEST_CASE("a busy GPU and a driver with no compiler are told from faults of the program") {
    check_says(run_on("cuda", "busy").err, "Another program may have it to itself");
    check_says(run_on("cuda", "no-compiler").err, "libnvidia-ptxjitcompiler.so.1, is missing");
}

TEST_CASE("a kernel's error on a GPU lasts, and is one finding that names its cause") {
    const std::vector<Words> failures{{"700", "host, null or freed pointer"},
                                      {"702", "drives a display"},
                                      {"710", "An assert failed"},
                                      {"714", "stack overflowed"},
                                      {"715", "an instruction that it may not"},
                                      {"716", "not a multiple of"},
                                      {"717", "neither global nor shared"},
                                      {"718", "virtual function"},
                                      {"719", "__trap()"}};
    for (const Words& failure : failures) {
        const Run run = run_with({"FAKE_FAILURE=" + failure[0]}, R"(fill<<<1, 1>>>(d, n);
            printf("%d ", cudaMalloc(&d, 4));
            printf("%d", cudaDeviceSynchronize());)");
        CHECK(run.out == failure[0] + " " + failure[0]);
        REQUIRE(run.finding_kinds() == Words{"api-error"});
        check_says(run.finding("api-error")["message"], failure[1]);
    }
}

TEST_CASE("a launch that a GPU only refuses leaves it usable") {
    for (const Words& refusal :
         {Words{"2", "do not fit"}, Words{"701", "more registers"}, Words{"720", "all run at once"}}) {
        const Run run = run_with({"FAKE_REFUSAL=" + refusal[0]}, R"(fill<<<1, 1>>>(d, n);
            printf("%d ", cudaGetLastError());
            printf("%d", cudaDeviceSynchronize());)");
        CHECK(run.out == refusal[0] + " 0");
        check_says(run.finding("api-error")["message"], refusal[1]);
    }
}

TEST_CASE("free memory, limits and a kernel's resources are the GPU's own") {
    const std::string body = R"(size_t free, total;
        cudaFuncAttributes kernel;
        cudaMemGetInfo(&free, &total);
        cudaFuncGetAttributes(&kernel, fill);
        cudaDeviceGetAttribute(&n, cudaDevAttrPageableMemoryAccess, 0);
        printf("%zu %zu %d %d %d %d", free >> 30, total >> 30, cudaDeviceSetLimit(cudaLimitMallocHeapSize, total),
               kernel.numRegs, kernel.maxThreadsPerBlock, n);)";
    CHECK(run_with({}, body).out == "1 8 2 128 512 1");
    CHECK(run_with({}, body, "bounds").out == "1 8 2 32 1024 0");
}

TEST_CASE("what another host thread prints during a launch is not taken for the kernel's") {
    const Run run = run_with({}, R"(std::atomic<int> lines{0};
        std::thread other([&] { while (lines++ < 50000) puts("host"); });
        for (int launch = 0; launch < 5000 && lines < 50000; ++launch) say<<<1, 1>>>(1);
        other.join();)");
    CHECK(std::ranges::count(run.out, '\n') == 50000);
    CHECK(run.finding_kinds().empty());
}

TEST_CASE("kernels reach registered and __managed__ memory that a GPU maps at an address of its own") {
    const std::string source = "__managed__ int shared_with_host[8];\n" + program_with(R"(int* mapped;
        printf("%d ", cudaHostRegister(host, sizeof host, cudaHostRegisterMapped));
        cudaHostGetDevicePointer((void**)&mapped, host, 0);
        fill<<<1, 1>>>(mapped + 3, n);
        fill<<<1, 1>>>(shared_with_host + 2, n);
        cudaDeviceSynchronize();
        printf("%d %d %d", host[3], shared_with_host[2], cudaHostUnregister(host));)");
    for (const char* checks : {"none", "bounds"})
        CHECK(
            run_source(source, {"--device", "cuda", "--checks", checks, "--engine", "fast"}, with_driver("maps")).out ==
            "0 7 7 0");
}

TEST_CASE("a program may ask about its terminal as glibc 2.42 does") {
    const std::string source =
        "#include <asm/termbits.h>\n#include <errno.h>\n#include <sys/ioctl.h>\n" + program_with(R"(termios2 settings{};
        for (unsigned long request : {TCGETS2, TCSETS2, TCSETSW2, TCSETSF2})
            printf("%d", ioctl(1, request, &settings) == 0 || errno == ENOTTY);)");
    for (const char* device : {"cpu", "cuda"})
        CHECK(run_source("#include <initializer_list>\n" + source, {"--device", device}, with_driver("runs")).out ==
              "1111");
}

TEST_CASE("a wrong result on a GPU is laid at gridlens's door, unless the kernel leaves it open") {
    // The fake GPU leaves every element 0.
    const std::vector<std::pair<std::string, bool>> kernels{
        {"out[t] = t + 1;", true},
        {"s[t] = t + 1; __syncthreads(); out[t] = s[31 - t];", true},
        {"atomicAdd(out, 1);", true},
        {"real[t] = expf(t); out[t] = t + 1;", true},
        {"real[t] = t + 0.5f;", true},
        {"int own[4] = {}; own[t % 4] = 1; out[t] = own[t / 8];", true},
        {"real[t] = -0.0f;", false},
        {"real[t] = expf(t);", false},
        {"s[t] = powf(2, t % 8); __syncthreads(); out[t] = s[31 - t];", false},
        {"if (cosf(t) > 0) out[t] = 1;", false},
        {"out[t + 32 * (int)cosf(t)] = 1;", false},
        {"float cosine; sincosf(t, real + t, &cosine); out[t] = 9 * cosine;", false},
        {"atomicAdd(real, 0.1f);", false},
        {"out[t] = atomicAdd(out + 40, 1); __syncthreads(); if (t == 0) out[40] = 0;", false},
        {"atomicAdd(out, 1); atomicMax(out, 9);", false},
        {"atomicExch(out, t + 1);", false},
        {"out[t] = __activemask();", false},
        {"out[t] = clock() | 1;", false},
        {"int own[4]; own[t % 4] = 1; out[t] = own[t / 8];", false},
        {"out[t] = s[t] + 1;", false},
        {"out[0] = t + 1;", false}};
    std::string source, launches;
    std::set<int> expected;
    const int first_launch_line = static_cast<int>(kernels.size()) + 2;
    for (int number = 0; const auto& [body, is_fixed] : kernels) {
        const std::string name = "k" + std::to_string(number);
        source += "__global__ void " + name + "(int* out, float* real) { __shared__ int s[32]; int t = threadIdx.x; " +
                  body + " }\n";
        launches += name + "<<<1, 32>>>(out, real);\n";
        if (is_fixed) expected.insert(first_launch_line + number);
        ++number;
    }
    source += "int main() { int* out; float* real; cudaMalloc(&out, 256); cudaMalloc(&real, 256); "
              "cudaMemset(out, 0, 256); cudaMemset(real, 0, 256);\n" +
              launches + "}";
    const Run run = run_source(source, {"--device", "cuda", "--engine", "fast"}, with_driver("runs"));
    std::set<int> blamed;
    for (const Json& finding : run.report["findings"]) {
        if (finding["kind"] == "devices-disagree") blamed.insert(finding["line"].get<int>());
    }
    INFO(run.err);
    CHECK(Json(blamed) == Json(expected));
    check_says(run.finding("devices-disagree")["message"],
               "out[0] is 0 on the GPU but 1 on the simulator. 32 elements");
    check_says(run.finding("devices-disagree")["message"], "a fault in gridlens, not in your program");
    CHECK(run.exit_code == 1);
}

TEST_CASE("the PTX of each kind of device code assembles, for the oldest GPU too" * doctest::test_suite("ptxas")) {
    if (skip_without_ptxas()) return;
    for (const char* name : {"convolution_constant", "device_malloc_free", "device_recursion", "managed_memory",
                             "math_functions", "printf_formats", "syncthreads_predicates"}) {
        const auto file = cases_folder() / "programs" / (std::string(name) + ".cu");
        for (const char* checks : {"bounds", "none"}) check_assembles(file, checks);
        check_assembles(file, "bounds", {"FAKE_ARCHITECTURE=60", "FAKE_VERSION=11050"});
    }
}

TEST_CASE("the PTX of textures, cuRAND, child launches and wide tiles assembles" * doctest::test_suite("ptxas")) {
    if (skip_without_ptxas()) return;
    for (const char* name : {"texture_reference", "random_darts", "child_launch", "wide_tile"}) {
        const auto file = cases_folder() / "libraries" / (std::string(name) + ".cu");
        for (const char* checks : {"bounds", "none"}) check_assembles(file, checks);
    }
}

TEST_CASE("the simulator that checks a GPU's launch reads its own copy of cuRAND's table") {
    const std::string source = R"(#include <curand_kernel.h>
        __global__ void seed(int sequence) {
            curandState state;
            curand_init(1, sequence, 0, &state);
            printf("%u", curand(&state));
        }
        int main() {
            seed<<<1, 1>>>(7);
            printf("%d", cudaDeviceSynchronize());
        })";
    CHECK(run_source(source, {"--device", "cuda", "--engine", "fast"}, with_driver("runs")).out == "0");
}

TEST_CASE("a recorded warp is gathered before each barrier, which stays the usual one") {
    const TempFolder folder;
    const auto file = folder.write("wait.cu", R"(__global__ void wait(int* out) {
        __syncthreads();
        out[threadIdx.x] = __syncthreads_count(out[threadIdx.x]);
    })");
    run_file(file, {"--device", "cuda"}, with_driver("works", folder.path()));
    const std::string waits = run_program({"grep", "-oE", "bar[.]warp[.]sync|bar(rier)?[.](sync|red)", "kernels.ptx"},
                                          {.folder = folder.path()})
                                  .out;
    const std::string one_entry = "bar.warp.sync\nbar.sync\nbar.warp.sync\nbar.red\n";
    CHECK(waits == one_entry + one_entry);
}

TEST_CASE("device code is compiled for the GPU's own __CUDA_ARCH__" * doctest::test_suite("ptxas")) {
    if (skip_without_ptxas()) return;
    const TempFolder folder;
    const auto file = folder.write("fallback.cu", R"(__global__ void sum(unsigned* out) {
    #if __CUDA_ARCH__ >= 800
        asm("redux.sync.add.u32 %0, %0, -1;" : "+r"(out[threadIdx.x]));
    #else
        out[threadIdx.x] += __shfl_xor_sync(~0u, out[threadIdx.x], 1);
    #endif
    })");
    for (const std::string number : {"61", "75", "86"})
        check_says(check_assembles(file, "bounds", {"FAKE_ARCHITECTURE=" + number}), "sm_" + number);
}

TEST_CASE("the simulator that checks a GPU's launch takes the GPU's branches") {
    CommandOptions options = with_driver("runs");
    options.environment.emplace_back("FAKE_ARCHITECTURE=75");
    const std::string source = R"(__global__ void tell(int* out) {
    #ifdef __CUDA_ARCH__
        *out = __CUDA_ARCH__;
    #endif
    })";
    const Run run = run_source(source, split("--device cuda --engine fast --grid 1 --block 1"), options);
    check_says(run.finding("devices-disagree")["message"], "750 on the simulator");
}

TEST_CASE("the PTX suits the GPU and its driver" * doctest::test_suite("ptxas")) {
    if (skip_without_ptxas()) return;
    const TempFolder folder;
    const auto groups = folder.write("groups.cu", R"(#include <cooperative_groups.h>
        using namespace cooperative_groups;
        __global__ void split(int* out) { *out = binary_partition(tiled_partition(coalesced_threads(), 4), *out).size(); })");
    CHECK(check_assembles(groups, "none", {"FAKE_ARCHITECTURE=61", "FAKE_VERSION=11050"}) ==
          ".version 7.5\n.target sm_61\n");
    CHECK(check_assembles(groups, "none", {"FAKE_ARCHITECTURE=89", "FAKE_VERSION=11070"}) ==
          ".version 7.5\n.target sm_86\n");
    CHECK(check_assembles(groups, "none", {"FAKE_ARCHITECTURE=120", "FAKE_VERSION=12060"}) ==
          ".version 8.5\n.target sm_90\n");
    run_file(groups, {"--device", "cuda"}, [&] {
        CommandOptions options = with_driver("works", folder.path());
        options.environment.emplace_back("FAKE_ARCHITECTURE=121");
        return options;
    }());
    check_says(read_file(folder / "kernels.ptx"), ".version 8.7\n.target sm_120\n");

    const auto large = folder.write("large.cu", R"(struct Row { int at[2000]; };
        const __device__ int table[20000] = {1, 2};
        __global__ void pick(Row row, int* out) { *out = table[row.at[threadIdx.x]]; })");
    for (const char* checks : {"bounds", "none"}) check_assembles(large, checks, {"FAKE_VERSION=12010"});
}
