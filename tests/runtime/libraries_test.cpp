// Inline PTX, Thrust's launches and host libraries: what is refused, and where findings are placed.
#include "tests/runtime/programs.h"

using namespace gridlens::testing;

TEST_CASE("unknown PTX is refused by name, when its kernel is launched") {
    const Run run = run_source(R"(__global__ void fine() { printf("ran"); }
        __global__ void carry(unsigned* a) {
            asm("add.cc.u32 %0, %0, 1;" : "+r"(*a)); }
        int main(int count, char**) { fine<<<1, 1>>>(); cudaDeviceSynchronize(); carry<<<1, 1>>>(nullptr); puts("on"); })");
    CHECK(run.out == "ran");
    CHECK(run.exit_code == 2);
    check_says(run.err, "test.cu:3:");
    check_says(run.err, "carry cannot run: the simulator does not support `add.cc.u32` in inline PTX");
}

TEST_CASE("an access in PTX is checked at its line") {
    const Run run = run_source(R"(__global__ void load(const int* in, int* out) {
        asm("ld.global.nc.u32 %0, [%1+4];" : "=r"(out[threadIdx.x]) : "l"(in + threadIdx.x)); })",
                               {"--grid", "1", "--block", "4", "--arg", "in=1,2,3,4"});
    CHECK(run.finding_kinds() == Words{"out-of-bounds"});
    check_says(run.err, "test.cu:2:");
    check_says(run.err, "thread 3 reads in[4]");
}

TEST_CASE("a library's launches are folded, and its findings are at the user's call") {
    const Run run = run_source(R"(#include <thrust/device_vector.h>
        #include <thrust/scan.h>
        struct Half : thrust::unary_function<int, int> { __device__ int operator()(int x) const { return x / 2; } };
        int main() {
            thrust::device_vector<int> v(9000, 3), small(900);
            thrust::inclusive_scan(v.begin(), v.end(), v.begin());
            printf("%d", int(v.back()));
            thrust::transform(v.begin(), v.begin() + 1000, small.begin(), Half());
            int* sum = small.data().get();
            thrust::for_each_n(v.begin(), 64, [=] __device__(int x) { sum[0] += x; });
        })",
                               {"--order", "reverse"});
    INFO(run.err);
    CHECK(run.out == "27000");
    REQUIRE(run.finding_kinds() == Words{"out-of-bounds", "race"});
    CHECK(run.finding("out-of-bounds")["line"] == 8);
    check_says(run.err, "writes out[");
    CHECK(run.finding("race")["line"] == 10);
    check_says(run.err, " sum[0]");
    check_says(run.err, "thrust::unary_function is from an older CUDA");
    check_says(run.err, "Thrust and CUB made 6 launches of their own, from lines 5, 6, 8, 10");
    CHECK(run.launch(3)["kernel"] == "DeviceScanKernel");
    CHECK(run.launch(3)["library"] == "CUB");
}

TEST_CASE("-l loads a library inside the sandbox") {
    const std::string source = R"(extern "C" int answer(), was_confined;
        int main() { printf("%d %d", answer(), was_confined); })";
    CHECK(run_source(source, {"-lanswer", "-lm", "-lcudart", "-L", ANSWER_FOLDER}).out == "42 1");
    check_says(run_source(source, {"-lanswer"}).err, "-lanswer could not be loaded");
    check_says(run_source(source).err, "name that with -l");
}

TEST_CASE("a register with one %, and a __shared__ object with a constructor, are taken as nvcc takes them") {
    const Run run = run_source(R"(struct Count { int n; __device__ Count() : n(5) {} };
        __global__ void show() {
            __shared__ Count count;
            asm("mov.u32 %0, %ntid.x; add.u32 %0, %0, %%laneid;" : "=r"(count.n));
            printf("%d", count.n);
        })",
                               {"--grid", "1", "--block", "1"});
    INFO(run.err);
    CHECK(run.out == "1");
}
