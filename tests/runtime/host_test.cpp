// The user's host code behaves as it would in a program of its own.
#include "tests/runtime/programs.h"

using namespace gridlens::testing;

TEST_CASE("constructors, destructors, atexit and exit run in a program's order") {
    const Run run = run_source(R"(#include <stdio.h>
        #include <stdlib.h>
        __global__ void say() { printf("kernel "); }
        struct Loud {
            const char* name;
            Loud(const char* name) : name(name) { printf("+%s ", name); }
            ~Loud() { printf("-%s ", name); say<<<1, 1>>>(); cudaDeviceSynchronize(); }
        };
        Loud global("global");
        thread_local Loud own("own");
        int main(int count, char** words) {
            atexit([] { printf("atexit "); });
            printf("%d %s %s ", count, words[1], own.name);
            exit(7);
        })",
                               {"--", "word"});
    CHECK(run.out == "+global +own 2 word own -own kernel atexit -global kernel ");
    CHECK(run.report["ending"]["exit_status"] == 7);
}

TEST_CASE("threads, exceptions and call_once work") {
    const Run run = run_source(R"(#include <cstdio>
        #include <mutex>
        #include <stdexcept>
        #include <thread>
        __managed__ int total;
        __global__ void count() { atomicAdd(&total, 1); }
        int main() {
            std::once_flag once;
            const auto work = [&] { std::call_once(once, puts, "once"); count<<<2, 5>>>(); cudaDeviceSynchronize(); };
            std::thread one(work), other(work);
            one.join();
            other.join();
            try { throw std::runtime_error("caught"); } catch (std::exception& error) { printf("%s %d", error.what(), total); }
        })");
    INFO(run.err);
    CHECK(run.out == "once\ncaught 20");
}

TEST_CASE("a function that nothing defines is an error on the line that uses it") {
    const Run run = run_source("int helper(float);\nint main() {\n    return helper(1);\n}\n");
    CHECK(run.exit_code == 2);
    check_says(run.err, "test.cu:3:12: error: 'helper(float)' is declared but never defined");
}

TEST_CASE("host code that uses a device pointer is told so, on its line") {
    const Run run = run_source(program_with("fill<<<1, 64>>>(d, n);\nprintf(\"%d\", d[3]);"));
    CHECK(run.exit_code == 3);
    check_says(run.err, "test.cu:7:");
    check_says(run.err, "Host code dereferenced a device pointer: d (line 5)");
}
