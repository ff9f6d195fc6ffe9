// --against: no right answer is marked wrong, and no wrong one right.
#include "tests/support/report.h"

#include <doctest/doctest.h>

namespace gridlens::testing {
namespace {

using Edits = std::vector<std::pair<std::string, std::string>>;

/// Every occurrence is replaced.
std::string with_edits(std::string text, const Edits& edits) {
    for (const auto& [old, fresh] : edits) {
        REQUIRE_MESSAGE(contains(text, old), old);
        for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += fresh.size())
            text.replace(at, old.size(), fresh);
    }
    return text;
}

Run run_against(const std::string& answer, const std::string& reference, Words arguments = {},
                const std::string& input = "") {
    const TempFolder folder;
    arguments.insert(arguments.begin(), {"--against", folder.write("reference.cu", reference)});
    return run_file(folder.write("answer.cu", answer), arguments, {.input = input});
}

/// The answer is the reference with these edits.
Run check_grade(const std::string& reference, const Edits& edits, const std::string& grade,
                const std::string& says = "", const Words& arguments = {}) {
    const Run run = run_against(with_edits(reference, edits), reference, arguments);
    INFO((edits.empty() ? "" : edits.front().second), "\n", run.err);
    CHECK(run.report.at("against").at("grade") == grade);
    CHECK(contains(run.err, says));
    if (grade == "solved" || grade == "unsure") CHECK(run.exit_code == 0);
    if (grade == "differs") CHECK(run.exit_code == 1);
    return run;
}

const std::string triple = R"(#include <cstdio>
#define N 20
__global__ void triple(const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 3 * in[i];
}
int main() {
  static int values[N], result[N];
  for (int i = 0; i < N; i++) values[i] = i + 1;
  int *d_in, *d_out;
  cudaMalloc(&d_in, sizeof values);
  cudaMalloc(&d_out, sizeof values);
  cudaMemcpy(d_in, values, sizeof values, cudaMemcpyHostToDevice);
  triple<<<(N + 7) / 8, 8>>>(d_in, d_out, N);
  cudaMemcpy(result, d_out, sizeof result, cudaMemcpyDeviceToHost);
  printf("first %d\n", result[0]);
}
)";
const std::string triple_work = "if (i < n) out[i] = 3 * in[i];",
                  triple_launch = "triple<<<(N + 7) / 8, 8>>>(d_in, d_out, N);",
                  triple_copy = "cudaMemcpy(result, d_out, sizeof result, cudaMemcpyDeviceToHost);",
                  triple_print = R"(printf("first %d\n", result[0]);)";

const std::string float_sum = R"(#include <cstdio>
__global__ void sum(const float* in, float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, in[i]);
}
int main() {
  const int n = 1000;
  float *in, *total;
  cudaMallocManaged(&in, n * sizeof(float));
  cudaMallocManaged(&total, sizeof(float));
  for (int i = 0; i < n; i++) in[i] = 1.0f / (i + 3);
  sum<<<8, 128>>>(in, total, n);
  cudaDeviceSynchronize();
  printf("%.7f\n", *total);
}
)";

const std::string bare_scale = R"(__global__ void scale(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}
)";

} // namespace

TEST_CASE("a right answer may have other names, launches, buffers and copies" * doctest::test_suite("against")) {
    check_grade(triple, {{"triple", "thrice"}, {"out", "y"}, {"d_in", "x"}, {"(N + 7) / 8, 8", "1, 32"}}, "solved",
                "in all 20 elements");
    check_grade(triple,
                {{triple_launch, "int* tmp; cudaMalloc(&tmp, sizeof values); triple<<<3, 8>>>(d_in, tmp, N);"
                                 "triple<<<1, 10>>>(d_in, d_out, 10); triple<<<1, 10>>>(d_in + 10, d_out + 10, 10);"}},
                "solved");
    check_grade(triple, {{"d_in, d_out, N", "d_in, d_in, N"}, {"result, d_out", "result, d_in"}}, "solved");
    check_grade(triple,
                {{triple_launch, ""},
                 {triple_copy, "for (int at = 0; at < N; at += 5) { triple<<<1, 5>>>(d_in + at, d_out, 5);"
                               "cudaMemcpy(result + at, d_out, 5 * sizeof(int), cudaMemcpyDeviceToHost); }"}},
                "solved");
    check_grade(triple,
                {{"cudaMalloc(&d_out, sizeof values)", "cudaMallocManaged(&d_out, 32 * sizeof(int))"},
                 {triple_copy, "cudaDeviceSynchronize(); result[0] = d_out[0];"}},
                "solved");
    check_grade(triple, {{triple_print, R"(fprintf(stderr, "debug\n"); printf("first  %d \n\n", result[0]);)"}},
                "solved");
}

TEST_CASE("wrong elements are named, with their values, at the line that wrote them" * doctest::test_suite("against")) {
    const Run run =
        check_grade(triple, {{"3 * in[i]", "i % 7 == 5 ? 0 : 3 * in[i]"}}, "differs",
                    "3 of the 20 elements of out differ from the reference: 5, 12, 19. out[5] is 0, and should be 18.");
    CHECK(run.finding_kinds() == Words{"wrong-result"});
    CHECK(differences({{"severity", "error"}, {"line", 5}, {"count", 3}, {"launch", 0}}, run.finding("wrong-result")) ==
          "");
    const Run printed = check_grade(triple, {{"first %d", "First %d"}}, "differs",
                                    R"(Line 1 of the output is "First 3", and should be "first 3".)");
    CHECK(printed.finding("wrong-output").at("line") == 16);
}

TEST_CASE("the right output does not excuse a kernel" * doctest::test_suite("against")) {
    const std::pair<std::string, std::string> fixed{triple_print, R"(printf("first 3\n");)"};
    check_grade(triple, {{triple_work, ""}, fixed}, "differs", "was never written, and should be 3");
    check_grade(triple, {{triple_launch, ""}, fixed}, "differs", "launches no kernel");
    check_grade(triple, {{triple_copy, ""}, fixed}, "differs", "never copied back");
    check_grade(triple, {{"sizeof result", "8"}}, "differs", "only 2 of the 20 elements");
    check_grade(triple, {{triple_work, ""}, {"i + 1", "3 * i + 3"}, {"result, d_out", "result, d_in"}}, "differs",
                "No kernel writes");
    check_grade(triple, {{"if (i < n) ", ""}}, "has-errors", "out-of-bounds");
    CHECK(check_grade(triple, {{triple_print, triple_print + "return 4;"}}, "has-errors").exit_code == 3);
    CHECK(check_grade(triple, {{triple_print, triple_print + "*(volatile int*)0 = 1;"}}, "unfinished").exit_code == 3);
    CHECK(check_grade(triple, {{triple_work, "oops"}}, "unfinished").exit_code == 2);
}

TEST_CASE("a buffer is compared to its end, past what a trace keeps" * doctest::test_suite("against")) {
    check_grade(triple, {{"3 * in[i]", "i == n - 1 ? 0 : 3 * in[i]"}}, "differs",
                "out[199999] is 0, and should be 600000", {"--set-define", "N=200000"});
}

TEST_CASE("each of several results must be right, and in its own place" * doctest::test_suite("against")) {
    const std::string twice = with_edits(
        triple, {{triple_print, "triple<<<3, 8>>>(d_out, d_in, N);" + with_edits(triple_copy, {{"d_out", "d_in"}})}});
    check_grade(
        twice,
        {{triple_launch + "\n  " + triple_copy, "triple<<<1, 20>>>(d_in, d_out, 10);" + triple_copy + triple_launch}},
        "differs", "10 to 19");
    const std::string both =
        R"(__global__ void order(int* low, int* high) { low[threadIdx.x] = 1; high[threadIdx.x] = 2; }
int main() { int *low, *high; cudaMallocManaged(&low, 16); cudaMallocManaged(&high, 16);
  order<<<1, 4>>>(low, high); cudaDeviceSynchronize(); })";
    check_grade(both, {{"(low, high)", "(high, low)"}}, "differs", "8 of 8 elements");
}

TEST_CASE("floats agree within a tolerance that is stated" * doctest::test_suite("against")) {
    const Edits backwards{{"in[i]);", "in[n - 1 - i]);"}};
    check_grade(float_sum, backwards, "solved", "within the tolerance of 0.0001");
    check_grade(float_sum, backwards, "differs", "total[0] is", {"--tolerance", "0"});
    check_grade(float_sum, {{"(i < n) atomic", "(i < n - 1) atomic"}}, "differs");
    check_grade(float_sum, {{"in[i]);", "in[i] * NAN);"}}, "differs", "nan");
    check_grade(with_edits(float_sum, {{"in[i]);", "in[i] * NAN);"}}), {{"* NAN", "* -NAN"}}, "solved");
    // Rounding does not turn one whole number into another.
    check_grade(bare_scale, {{"2 * in[i]", "2 * in[i] + (i == 39999)"}}, "differs", "out[39999]", {"--arg", "n=40000"});
}

TEST_CASE("the sums that a reduction leaves behind its result do not count" * doctest::test_suite("against")) {
    const std::string passes = R"(__global__ void sum(const int* in, int* out) {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, in[blockIdx.x * blockDim.x + threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}
int main() {
  int *in, *out;
  cudaMallocManaged(&in, 256);
  cudaMallocManaged(&out, 256);
  for (int i = 0; i < 64; i++) in[i] = i;
  sum<<<8, 8>>>(in, out); sum<<<1, 8>>>(out, out);
  cudaDeviceSynchronize();
})";
    check_grade(passes, {{"8, 8", "4, 16"}, {"1, 8", "1, 4"}}, "solved", "working memory (out[1…])");
    check_grade(passes, {{"1, 8", "1, 7"}}, "differs", "out[0] is 1540, and should be 2016.");
}

TEST_CASE("a sum that the host finishes is left to a person" * doctest::test_suite("against")) {
    const Run run = check_grade(float_sum,
                                {{"atomicAdd(total,", "atomicAdd(total + blockIdx.x,"},
                                 {"&total, sizeof(float)", "&total, 8 * sizeof(float)"},
                                 {"printf", "for (int b = 1; b < 8; b++) *total += total[b]; printf"}},
                                "unsure", "check this by hand");
    CHECK(run.finding("wrong-result").at("severity") == "warning");
}

TEST_CASE("times, and orders that CUDA leaves open, are not compared" * doctest::test_suite("against")) {
    const std::string timed =
        "#include <chrono>\n" +
        with_edits(
            triple,
            {{triple_print,
              R"(printf("first %d, %lld\n", result[0], (long long)std::chrono::steady_clock::now().time_since_epoch().count());
           printf("took %.1f ms\n", 0.1);)"}});
    check_grade(timed, {{"0.1", "7.5"}}, "solved", "times or addresses on 2 lines");
    check_grade(timed, {{"result[0],", "4,"}}, "differs", "Line 1 of the output");
    // With no clock in the program, a number of seconds is a result.
    check_grade(with_edits(triple, {{"first %d", "time %d s"}}), {{"result[0])", "4)"}}, "differs");

    const std::string hello = "#include <cstdio>\n__global__ void hello() { printf(\"I am %d\\n\", blockIdx.x); }\n"
                              "int main() { hello<<<3, 1>>>(); cudaDeviceSynchronize(); }";
    check_grade(hello, {}, "solved", "in another order", {"--order", "reverse"});
    check_grade(hello, {{"blockIdx.x", "blockIdx.x / 2"}}, "differs");
    const std::string filter = "__global__ void odd(int* out, int* count) { int i = blockIdx.x * 4 + threadIdx.x;"
                               "if (i % 2) out[atomicAdd(count, 1)] = i; }";
    const Words data = split("--grid 3 --block 4 --arg out=zeros:6 --arg count=0 --order reverse");
    check_grade(filter, {}, "solved", "values in another order", data);
    check_grade(filter, {{"= i; }", "= i + 1; }"}}, "differs", "", data);
}

TEST_CASE("a bare kernel gets the reference's data, whatever its names" * doctest::test_suite("against")) {
    const Words random{"--arg", "in=random:50"};
    check_grade(
        bare_scale,
        {{"scale", "twice"}, {"* in,", "* x,"}, {"in[", "x["}, {"out", "y"}, {"int n", "int size"}, {"< n", "< size"}},
        "solved", "in all 50 elements", random);
    check_grade(bare_scale, {{"if (i < n) out[i] = 2 * in[i];", ""}}, "differs", "No kernel writes to out");
    check_grade(bare_scale, {{"blockIdx.x * blockDim.x + ", ""}}, "differs");
    check_grade(bare_scale, {{"const ", ""}, {"out[i] =", "in[i] ="}}, "differs", "No kernel writes to out");
}

TEST_CASE("both programs get the input and the arguments" * doctest::test_suite("against")) {
    const std::string reads =
        "#include <cstdlib>\n" +
        with_edits(triple, {{"main()", "main(int, char** argv)"},
                            {"values[i] = i + 1;", R"(values[i] = atoi(argv[1]); scanf("%d", values);)"}});
    const Run run = run_against(reads, reads, {"--", "5"}, "11\n");
    CHECK(run.out == "first 33\n");
    CHECK(run.report.at("against").at("grade") == "solved");
    CHECK(run_against(with_edits(reads, {{"atoi(argv[1])", "4"}}), reads, {"--", "5"}, "11\n").exit_code == 1);
}

TEST_CASE("a reference that cannot be used takes the blame" * doctest::test_suite("against")) {
    const auto check_blamed = [](const Run& run, const std::string& says) {
        INFO(run.err);
        CHECK(run.exit_code == 2);
        CHECK(run.report.at("against").at("grade") == "bad-reference");
        CHECK(run.finding_kinds().empty());
        CHECK(contains(run.err, "reference.cu cannot be used"));
        CHECK(contains(run.err, says));
    };
    check_blamed(run_source(triple, {"--against", "reference.cu"}), "reference.cu");
    check_blamed(run_against(triple, with_edits(triple, {{"3 * in", "3 * nope"}})),
                 "reference.cu:5: use of undeclared");
    check_blamed(run_against(triple, with_edits(triple, {{"if (i < n) ", ""}})), "reference.cu:5:");
    check_blamed(run_against(triple, "int main() { return 1; }"), "returned 1");
    check_blamed(run_against(triple, "int main() {}"), "prints nothing");
    check_blamed(run_against(triple, "#include <cstdlib>\n#include <ctime>\n" +
                                         with_edits(triple, {{"int *d_in", "srand(time(0)); int *d_in"}})),
                 "fixed seed");
    for (const char* options : {"--set-grid 1", "--checks none", "--tolerance much"})
        CHECK(run_gridlens(split(std::string("run a.cu --against b.cu ") + options))
                  .err.starts_with("gridlens: error: --"));
}

TEST_CASE("a saved trace keeps the finding and the grade" * doctest::test_suite("against")) {
    const TempFolder folder;
    const Run first = check_grade(triple, {{"3 * in", "4 * in"}}, "differs", "", {"--save", folder / "a.gltrace"});
    const Run again = run_file(folder / "a.gltrace");
    CHECK(again.exit_code == 1);
    CHECK(again.report.at("findings") == first.report.at("findings"));
    CHECK(again.report.at("against") == first.report.at("against"));
}

} // namespace gridlens::testing
