// Programs that misbehave. Each ends in a message that names the cause, and the runner lives on.
#include "app/runner/limits.h"
#include "tests/runner/rig.h"

#include <sys/stat.h>

using namespace gridlens;
using namespace gridlens::testing;

TEST_SUITE_BEGIN("limits");

TEST_CASE("the default limits are above what courses need, and can be changed") {
    const Limits limits = process::with_defaults({});
    CHECK(limits.seconds == 300);
    CHECK(limits.output_bytes == 128 << 20);
    CHECK(limits.memory_bytes > 0);
    const Limits own{.seconds = 1e4, .memory_bytes = std::uint64_t{1} << 50, .output_bytes = 5};
    CHECK(process::with_defaults(own) == own);
}

TEST_CASE_FIXTURE(Rig, "a crash names its cause and its line, and keeps the launches and the output before it") {
    const std::string source = R"(#include <assert.h>
#include <stdexcept>
__global__ void fill(int* a) { a[threadIdx.x] = 1; }
int down(int n) { volatile int here = n; return down(n + 1) + here; }
__noinline__ void large() { volatile float a[50000000]; for (int i = 0; i < 50000000; ++i) a[i] = 0; }
int main(int count, char** words) {
    int* device; cudaMalloc(&device, 16); fill<<<1, 4>>>(device); printf("before");
    volatile int zero = count - 2;
    int* volatile none = nullptr;
    char what = words[1][0];
    if (what == 'n') *none = 1;
    if (what == 'w') words[1][1L << 48] = 1;
    if (what == 'c') return strlen((char*)none);
    if (what == 'z') return 7 / zero;
    if (what == 'a') assert(zero == 1);
    if (what == 'd') return device[0];
    if (what == 'r') return down(0);
    if (what == 'l') large();
    if (what == 't') throw std::runtime_error("no luck");
    if (what == 'f') free(device);
    if (what == 'j') { puts(""); ((void (*)())(long)(zero + 8))(); }
})";
    struct Crash {
        const char *argument, *words;
        std::uint32_t line;
    };
    for (const Crash& crash : {Crash{"n", "null pointer", 11},
                               {"w", "memory that is not its own", 12},
                               {"c", "null pointer", 13},
#ifdef __x86_64__
                               {"z", "by zero", 14},
#endif
                               {"a", "assert failed", 15},
                               {"d", "cudaMemcpy", 16},
                               {"r", "calls itself", 4},
                               {"l", "local array is too large", 5},
                               {"t", "no luck", 19},
#ifndef GRIDLENS_ASAN // Its free is not the C library's.
                               {"f", "cudaFree", 20},
#endif
                               {"j", "holds no code", 21}}) {
        request.program_arguments = {crash.argument};
        const auto trace = run(source);
        check_ending(*trace, EndKind::Crashed, crash.words, crash.line);
        CHECK(trace->launches.size() == 1);
        CHECK(contains(trace->output, "before"));
    }
}

TEST_CASE_FIXTURE(Rig, "the time limit says what the program was doing") {
    request.limits.seconds = 1;
    SUBCASE("a host loop") {
        check_ending(*run("int main() {\nwhile (true) {} }"), EndKind::HitLimit, "loop that never ends", 2);
    }
    SUBCASE("a sleep") {
        const auto trace = run("int main() {\nsleep(1000);\nputs(\"woke\"); }");
        check_ending(*trace, EndKind::HitLimit, "sleeping", 2);
        CHECK(trace->output.empty());
    }
    SUBCASE("a host deadlock") {
        check_ending(*run("#include <pthread.h>\nint main() { pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;\n"
                          "pthread_mutex_lock(&m);\npthread_mutex_lock(&m); }"),
                     EndKind::HitLimit, "deadlock", 4);
    }
    SUBCASE("a kernel's loop") {
        check_ending(*run("__global__ void k(int* a) { for (int i = 0; i < 10;) a[0] = i; }\n"
                          "int main() { int* a; cudaMalloc(&a, 4); k<<<1, 1>>>(a); cudaDeviceSynchronize(); }"),
                     EndKind::HitLimit, "loop in the kernel");
    }
    SUBCASE("a kernel's empty loop") {
        check_ending(
            *run("__global__ void k() { while (true) {} }\nint main() { k<<<2, 2>>>(); cudaDeviceSynchronize(); }"),
            EndKind::HitLimit, "loop in the kernel");
    }
    SUBCASE("a loop of launches") {
        check_ending(*run("__global__ void k() {}\nint main() { for (;;) k<<<1, 1>>>(); }"), EndKind::HitLimit,
                     "launches");
    }
}

TEST_CASE_FIXTURE(Rig, "a kernel that waits for ever, or recurses without end, is named") {
    request.limits.seconds = 3;
    const std::string main =
        "\nint main() { int* a; cudaMallocManaged(&a, 4); *a = 0; k<<<2, 2>>>(a); cudaDeviceSynchronize(); }";
    const auto waiting = run("__global__ void k(int* a) {\nwhile (atomicAdd(a, 0) == 0) {} }" + main);
    CHECK(waiting->ending.kind != EndKind::Finished);
    check_ending(*waiting, waiting->ending.kind, "wait", 2);
    check_ending(*run("__device__ int f(int* a, int n) { int r = f(a, n + 1); a[0] = r; return r + n; }\n"
                      "__global__ void k(int* a) { f(a, 0); }" +
                      main),
                 EndKind::Crashed, "stack");
}

TEST_CASE_FIXTURE(Rig, "a launch of 10^17 threads is given up early, with the time that it would take") {
    const auto trace = run("__global__ void k(int* a) { if (blockIdx.x == 1u << 31) *a = 1; }\n"
                           "int main() { int* a; cudaMalloc(&a, 4); k<<<dim3(2000000000, 50000), 1000>>>(a); }");
    check_ending(*trace, EndKind::HitLimit, "it would take about");
    REQUIRE(trace->launches.size() == 1);
    CHECK_FALSE(trace->launches[0].finished);
}

TEST_CASE_FIXTURE(Rig, "endless output is cut off, and the trace keeps both of its ends") {
    request.limits.output_bytes = 8 << 20;
    SUBCASE("from the host") {
        const auto trace = run("int main() { puts(\"first\");\nfor (;;) printf(\"%999d\\n\", 1); }");
        check_ending(*trace, EndKind::HitLimit, "output limit of 8 MiB", 2);
        CHECK(trace->output.starts_with("first\n"));
        CHECK(contains(trace->output, "bytes of output are not recorded"));
        CHECK(trace->output.size() < 5 << 20);
    }
    SUBCASE("from a kernel") {
        request.limits.seconds = 2;
        check_ending(*run("__global__ void k() { for (;;) printf(\"%999d\\n\", 1); }\n"
                          "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }"),
                     EndKind::HitLimit, "never ends");
    }
}

TEST_CASE_FIXTURE(Rig, "memory is limited by what is touched, not by what is reserved") {
    request.limits.memory_bytes = 128 << 20;
    // Bounded, so that a broken limit cannot take the machine's memory.
    check_ending(
        *run("void* volatile last; int main() {\n"
             "for (int i = 0; i < 1000; ++i) { last = malloc(1 << 20); memset(last, 1, 1 << 20); usleep(200); } }"),
        EndKind::HitLimit, "memory limit of 128 MiB", 2);
    check_ending(*run("char* volatile p; int main() { p = (char*)malloc(1 << 30); p[0] = 1; usleep(100000); }"),
                 EndKind::Finished, "");
}

TEST_CASE_FIXTURE(Rig, "a huge allocation fails as it would elsewhere") {
#ifndef GRIDLENS_ASAN // Its new never throws.
    check_ending(*run("char* volatile p; int main() {\np = new char[1L << 60]; }"), EndKind::HitLimit, "more memory",
                 2);
#endif
    const auto device = run("int main() { void* p; puts(cudaGetErrorName(cudaMalloc(&p, 1L << 50))); }");
    CHECK(device->output == "cudaErrorMemoryAllocation\n");
}

TEST_CASE("a wait for input that nobody is typing ends at the time limit, and output that nobody reads ends the run") {
    const TempFolder folder;
    const std::string app = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "gridlens";
    folder.write("ask.cu", "#include <stdio.h>\nint main() {\nreturn getchar(); }");
    const CommandResult asked =
        run_program({"sh", "-c", R"(mkfifo in; "$0" run ask.cu --timeout 1 <> in)", app}, {.folder = folder.path()});
    CHECK(asked.exit_code == 3);
    CHECK_MESSAGE(contains(asked.err, "waiting for input"), asked.err);
    CHECK(contains(asked.err, "ask.cu:3"));

    folder.write("yes.cu", "#include <stdio.h>\nint main() { for (;;) puts(\"y\"); }");
    const CommandResult cut =
        run_program({"sh", "-c", R"("$0" run yes.cu --timeout 60 | head -n 1)", app}, {.folder = folder.path()});
    CHECK(cut.out == "y\n");
    CHECK_MESSAGE(contains(cut.err, "nothing reads its output"), cut.err);
}

TEST_CASE_FIXTURE(Rig, "an empty, binary, missing or enormous file is refused") {
    folder.write("empty.cu", "");
    folder.write("binary.cu", std::string("\x7f"
                                          "ELF\2\1\1") +
                                  std::string(500, '\0'));
    std::filesystem::resize_file(folder.write("enormous.cu", "int x;"), std::uint64_t{8} << 30);
    REQUIRE(mkfifo((folder / "pipe.cu").c_str(), 0600) == 0);
    for (const auto& [name, words] : {std::pair{"empty.cu", "empty"},
                                      {"binary.cu", "text"},
                                      {"missing.cu", "missing.cu"},
                                      {"enormous.cu", "large"},
                                      {"pipe.cu", "pipe.cu"}}) {
        request.sources.files = {{folder / name}};
        runner.submit(request);
        const auto trace = finish();
        check_ending(*trace, EndKind::CouldNotStart, "");
        REQUIRE_FALSE(trace->program.diagnostics.empty());
        const Diagnostic& refusal = trace->program.diagnostics.front();
        CHECK_MESSAGE(contains(refusal.message + refusal.explanation, words), refusal.message);
    }
}

TEST_SUITE_END();
