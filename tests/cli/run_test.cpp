// `gridlens run`: its streams, exit codes, report and what-ifs.
#include "sim/os/resources.h"
#include "tests/support/report.h"

#include <doctest/doctest.h>

namespace gridlens::testing {
namespace {

std::filesystem::path shipped(const std::string& lesson) {
    return resource_folder() / "lessons" / (lesson + ".cu");
}

void check_says(const CommandResult& result, const std::string& text) {
    CHECK_MESSAGE(contains(result.err, text), "no '", text, "' in: ", result.err);
}

} // namespace

TEST_CASE("standard output is the program's, and the summary goes to standard error") {
    const Run run = run_file(shipped("01_discount"));
    CHECK(run.out == read_file(cases_folder() / "lessons/01_discount.stdout"));
    check_says(run, "discount<<<3, 2>>>(");
    check_says(run, "5 of 6 threads handled an element. The guard i < n stopped 1.");
    CHECK_FALSE(run.launch().contains("rows"));
    CHECK(run_file(shipped("01_discount"), {"--quiet"}).err == "");
}

TEST_CASE("the program gets its arguments and its input, and its status gives exit code 3") {
    const Run run = run_source(R"(#include <stdio.h>
        int main(int argc, char** argv) { int n; scanf("%d", &n); printf("%d %s\n", argc, argv[1]); return n; })",
                               {"--", "--json two words"}, {.input = "7\n"});
    CHECK(run.out == "2 --json two words\n");
    CHECK(run.exit_code == 3);
    CHECK(run.report.at("ending").at("exit_status") == 7);
    check_says(run, "7");
}

TEST_CASE("an error is shown on its line, and wins over the program's status") {
    const Run run = run_source("__global__ void k(int* a) {\n\ta[4] = 1;\n}\n"
                               "int main() { int* a; cudaMalloc(&a, 16); k<<<1, 1>>>(a); return 5; }\n");
    CHECK(run.exit_code == 1);
    check_says(run, "test.cu:2:");
    check_says(run, ": error: " + run.finding("out-of-bounds").at("message").get<std::string>());
    check_says(run, "    2 |     a[4] = 1;\n");
}

TEST_CASE("what cannot start gives exit code 2 and the cause") {
    const Run broken = run_source("__global__ void k() {\n  oops = 1; // \x1b[2J\n}\n");
    CHECK(broken.exit_code == 2);
    check_says(broken, "test.cu:2:3: error: ");
    check_says(broken, "oops = 1; // \\x1b[2J\n      |   ^\n");
    CHECK(broken.report.at("diagnostics").at(0).at("line") == 2);

    const Run missing = run_file("no \"such\"\x1b.cu");
    CHECK(missing.exit_code == 2);
    CHECK_FALSE(contains(missing.err, "\x1b"));
    CHECK(run_file(shipped("01_discount"), {"--device", "cuda:99"}).exit_code == 2);
    CHECK(run_gridlens({"run", "--bogus"}).exit_code == 2);
}

TEST_CASE("rows count atomics both ways, cover wide accesses, and leave out shared memory and faults") {
    const Run run =
        run_source(R"(__global__ void k(int* sum, const float* in, float* out) {
            __shared__ float tile[1];
            const float4 four = reinterpret_cast<const float4*>(in)[1];
            tile[0] = four.x;
            atomicAdd(sum, 1);
            out[0] = tile[0] / 40;
            out[1] = in[0] / in[0];
            out[2] = 1;
        })",
                   split("--detail --grid 1 --block 1 --arg sum=zeros:1 --arg in=iota:8 --arg out=zeros:2"));
    const Json& row = run.launch().at("rows").at(0);
    CHECK(row.at("reads") == Json::parse(R"({"sum": [0], "in": [0, 4, 5, 6, 7]})"));
    CHECK(row.at("writes") == Json::parse(R"({"sum": [0], "out": [0, 1]})"));
    const Json& out = run.launch().at("buffers").at("out");
    CHECK(out.at(0) == 0.1);
    CHECK(contains(out.at(1).get<std::string>(), "nan"));
}

TEST_CASE("a bare kernel shows its defaults and its result") {
    const Run run = run_file(cases_folder() / "guards/discount.cu", split("--arg price=1200,3000 --arg n=2"));
    CHECK(run.exit_code == 0);
    check_says(run, "By default: --grid ");
    check_says(run, "--arg sale=zeros:");
    check_says(run, "sale = 1080, 2700");
}

TEST_CASE("a loop of launches is condensed on the terminal and whole in the report") {
    const Run run = run_source("__global__ void k() {}\nint main() { for (int i = 0; i < 50; i++) k<<<1, 1>>>(); }\n");
    CHECK(run.report.at("launches").size() == 50);
    CHECK(split(run.err, '\n').size() < 8);
    check_says(run, "first of 50");
}

TEST_CASE("what-ifs change a whole program's launch") {
    const auto threads = [](const std::string& lesson, const std::string& options) {
        return run_file(shipped(lesson), split(options)).launch().at("threads");
    };
    CHECK(threads("01_discount", "--set-grid 2 --set-block 4").at("stopped") == 3);
    CHECK(threads("01_discount", "--set-arg n=3").at("worked") == 3);
    CHECK(threads("01_discount", "--guard-off 13").at("faulted") == 1);
    CHECK(threads("07_vectors", "--set-define N=10").at("stopped") == 246);
    CHECK(threads("09_too_few_blocks", "--fit-grid").at("total") == 24);
    CHECK(threads("10_image", "--set-block 2,2 --fit-grid").at("total") == 60);

    check_says(run_gridlens({"run", shipped("01_discount"), "--guard-off", "2"}), "i < n on line 13");
    check_says(run_file(shipped("01_discount"), split("--launch 4 --set-grid 1")), "there is no launch 4");
    const Run unused = run_file(shipped("01_discount"), split("--set-define Q=1 --order 3,0 --buffer cost"));
    for (const char* warning : {"no #define Q", "no launch has a block 3", "no buffer named cost"})
        check_says(unused, warning);
    check_says(run_file(shipped("01_discount"), split("--grid 1")), "has a main");
}

TEST_CASE("Ctrl-C keeps what has run") {
    const Run run = run_source(R"(#include <stdio.h>
        __global__ void k() {}
        int main() {
            k<<<2, 3>>>();
            cudaDeviceSynchronize();
            printf("waiting\n");
            fflush(stdout);
            for (volatile int i = 0;; i = 1) {}
        })",
                               {}, {.interrupt_when = "waiting"});
    CHECK(run.exit_code == 3);
    CHECK(run.report.at("ending").at("kind") == "stopped");
    CHECK(run.launch().at("threads").at("total") == 6);
}

} // namespace gridlens::testing
