// Advice names only a cause that the run or the source shows, and each exact edit that it gives ends the finding.
#include "tests/support/report.h"

#include <doctest/doctest.h>

#include <regex>

namespace gridlens::testing {
namespace {

/// `k(int* a, int* b, int n)` on line 1 and its body on line 2. Each buffer holds `n` ints, and only `a` is set.
std::string program(const std::string& body, const std::string& launch, int n) {
    return "__global__ void k(int* a, int* b, int n) { int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;\n" + body +
           "\n}\nint main() { int *a, *b, n = " + std::to_string(n) +
           "; cudaMalloc(&a, n * sizeof(int)); cudaMemset(a, 0, n * sizeof(int));\ncudaMalloc(&b, n * "
           "sizeof(int));\nk<<<" +
           launch + ">>>(a, b, n); cudaDeviceSynchronize(); cudaFree(a); cudaFree(b); }\n";
}

std::string sample(const std::string& name) {
    return read_file(cases_folder() / "mistakes" / (name + ".cu"));
}

std::string replaced(std::string text, const std::string& old, const std::string& fresh) {
    REQUIRE_MESSAGE(contains(text, old), old);
    return text.replace(text.find(old), old.size(), fresh);
}

std::string message_of(const std::string& source, std::string_view kind, const Words& arguments = {}) {
    const Run run = run_source(source, arguments);
    INFO(run.err);
    return run.finding(kind)["message"].get<std::string>();
}

void check_quiet(const std::string& source, const Words& arguments = {}) {
    const Run run = run_source(source, arguments);
    INFO(source, run.err);
    CHECK(run.exit_code == 0);
    CHECK(run.finding_kinds().empty());
}

/// `advice` is a pattern for the finding's message. `old` becomes `fresh`, in which $1 is the code that it advised.
void follow_advice(const std::string& source, std::string_view kind, const char* advice, const std::string& old,
                   const std::string& fresh) {
    const std::string message = message_of(source, kind);
    std::smatch match;
    INFO(message);
    REQUIRE(std::regex_search(message, match, std::regex(advice)));
    check_quiet(replaced(source, old, match.format(fresh)));
}

TEST_CASE("advice on an overrun ends it") {
    const char* kind = "out-of-bounds";
    follow_advice(program("b[i] = 1;", "3, 8", 20), kind, R"(as in (if \(.*\))\.)", "b[i] =", "$1 b[i] =");
    follow_advice(program("b[i] = a[i - 2];", "2, 8", 16), kind, R"(as in (if \(.*\))\.)", "b[i] =", "$1 b[i] =");
    follow_advice(program("if (i <= n) b[i] = 1;", "3, 8", 20), kind, "Use (.*) there", "<= n", "$1 n");
    follow_advice(program("if (i > n) return; b[i] = 1;", "3, 8", 20), kind, "Use (.*) there", "> n", "$1 n");
    const std::string shared = "extern __shared__ int s[]; s[t] = t; b[i] = s[t];";
    follow_advice(program(shared, "1, 8", 8), kind, "Pass (.*) there", "1, 8", "1, 8, $1");
    follow_advice(program(shared, "1, 8, 8", 8), kind, "not elements. Pass (.*) there", "1, 8, 8", "1, 8, $1");
    for (const char* size : {"(&b, n)", "(&b, 16 * sizeof(int))"}) {
        follow_advice(replaced(program("if (i < n) b[i] = 1;", "3, 8", 20), "(&b, n * sizeof(int))", size), kind,
                      R"(Allocate (.*)\.)", size, "(&b, $1)");
    }
    follow_advice(sample("pantry"), "invalid-pointer", "with (.*) in place", "*shelf", "$1shelf");
}

TEST_CASE("advice on unwritten output ends it") {
    follow_advice(program("if (i < n) b[i] = 1;", "n / 8, 8", 20), "grid-too-small", "Round up: (.*) gives", "n / 8",
                  "$1");
    follow_advice(program("if (n - i > 0) b[n - 1 - i] = 1;", "1, 8", 20), "grid-too-small", "Launch more: (.*) gives",
                  "1, 8", "$1, 8");
    for (const std::string index : {"blockIdx.x + blockDim.x * t", "blockIdx.x * gridDim.x + t", "blockIdx.x * 16 + t",
                                    "blockIdx.x + blockDim.x + t", "blockIdx.x * t", "threadIdx.x + 0"}) {
        const std::string source = program("if (" + index + " < n) b[" + index + "] = 1;", "3, 8", 20);
        follow_advice(replaced(source, ", i = blockIdx.x * blockDim.x + t", ""), "unwritten-output",
                      "The index (.*) reaches", index + " < n) b[" + index, "$1 < n) b[$1");
    }
    follow_advice(sample("orchard"), "unwritten-output", "The index (.*) reaches",
                  "blockIdx.x * blockDim.x + threadIdx.x", "$1");
}

TEST_CASE("a grid that is too small is found however the guard is spelled") {
    for (const std::string guard :
         {"i - n < 0", "i <= n - 1", "n > i", "!(i >= n)", "t < n - (int)(blockIdx.x * blockDim.x)",
          "t < min((int)blockDim.x, n - (int)blockIdx.x * 8)"}) {
        INFO(guard);
        follow_advice(program("if (" + guard + ") b[i] = 1;", "2, 8", 17), "grid-too-small",
                      R"(^1 element of b \(16\).*Round up: (.*) gives)", "2, 8", "$1, 8");
    }
}

TEST_CASE("a wrong index along one axis of a matrix is found") {
    const std::string message = message_of(
        program("int y = blockIdx.y + blockDim.y * threadIdx.y; if (i < n / 8 && y < n / 8) b[y * 8 + i] = 1;",
                "dim3(2, 2), dim3(4, 4)", 64),
        "unwritten-output");
    CHECK(contains(message, "32 elements of b"));
    CHECK(contains(message, "along y"));
}

TEST_CASE("an index that steps over elements on purpose is no mistake") {
    check_quiet(program("if (2 * i < n) b[2 * i] = 1;", "3, 8", 20));
    check_quiet(program("int j = i + 1; if (j < n - 1) b[j] = 1;", "3, 8", 20));
    check_quiet(program("if (i < n && i % 3 == 0) b[i] = 1;", "3, 8", 20));
    check_quiet(program("int j = blockIdx.x + gridDim.x * t; if (j < n - 2) b[j] = 1;", "3, 8", 20));
    check_quiet(program("if (i / 4 < n / 8) b[i] = 1;", "1, 8", 16));
}

TEST_CASE("advice on a race ends it") {
    follow_advice(sample("pennies"), "race", "put (.*) both before", "jar[t] += jar[t + gap];",
                  "int sum = jar[t] + jar[t + gap]; $1; jar[t] = sum; $1;");
    follow_advice(program("b[t] = t;\na[t] = b[t ^ 32];", "1, 64", 64), "race", R"(Put (\S*) between)", "b[t] = t;",
                  "b[t] = t; $1;");
    follow_advice(program("b[t] = t;\na[t] = b[t ^ 1];", "1, 64", 64), "race", R"(Put (__syncwarp\(\)) between)",
                  "b[t] = t;", "b[t] = t; $1;");
    follow_advice(sample("turnstile"), "race", R"(Put (\S*) just before the signal on line 8)", "atomicExch",
                  "$1; atomicExch");
}

TEST_CASE("no cause is named that is not there") {
    const auto overrun = [](const std::string& body, const char* launch) {
        return message_of(program(body, launch, 20), "out-of-bounds");
    };
    const std::string wrapped = overrun("if (i == 3) b[i * 1000000000] = 1;", "3, 8");
    CHECK(contains(wrapped, "size_t"));
    CHECK(!contains(wrapped, "if ("));
    CHECK(!contains(overrun("if (i < n) b[i] = a[a[i] - 1];", "3, 8"), "if ("));
    CHECK(!contains(overrun("b[0] = a[30];", "3, 8"), "guard"));
    CHECK(!contains(overrun("if (t <= n) b[i % n] = a[i];", "3, 8"), "one index too many"));
    CHECK(!contains(overrun("__shared__ int s[4]; s[t * 2] = 1;", "1, 8"), "smaller blocks"));
    CHECK(!contains(message_of(program("a[0] += atomicAdd(a + 1, 1);", "2, 1", 20), "race"), "__threadfence"));
}

TEST_CASE("an unset local array is found, and holds zeros in every thread") {
    follow_advice(sample("recipe"), "uninitialized-read", R"(line 7 with (.*)\.)", "mix[2]", "mix[2] $1");
    CHECK(run_source(sample("recipe")).out == "0 of 64 wrong\n");
    CHECK(contains(
        message_of(program("int m[2][2]; m[0][0] = t; b[i] = m[0][0] + m[1][0];", "1, 8", 8), "uninitialized-read"),
        "m[1][0]"));
    check_quiet(program("int w[3]; w[2] = a[i]; for (int j = 0; j < 2; j++) w[j] = w[j + 1]; b[i] = w[1];", "1, 8", 8));
}

TEST_CASE("an overrun into the next row is found on both engines") {
    const std::string fill = "__shared__ int s[3][4]; s[t / 4][t % 4] = t; __syncthreads();\n";
    for (const char* engine : {"general", "fast"}) {
        CHECK(contains(
            message_of(program(fill + "b[i] = s[1][t % 4 + 1];", "1, 12", 12), "out-of-bounds", {"--engine", engine}),
            "column 4 of s, but a row has 4 elements"));
    }
    check_quiet(program(fill + "b[i] = s[0][t] + (&s[0][0])[t];", "1, 12", 12));
}

TEST_CASE("two extern __shared__ arrays that overwrite each other are found") {
    const std::string both = "extern __shared__ int one[]; extern __shared__ float other[];\n";
    CHECK(contains(
        message_of(program(both + "one[t] = t; other[t] = 2; b[i] = one[t];", "1, 8, 64", 8), "shared-overlap"),
        "reads one[0], whose value a write to other[0] replaced"));
    check_quiet(program(both + "one[t] = t; other[t + 8] = 2; b[i] = one[t] + other[t + 8];", "1, 8, 64", 8));
    check_quiet(program(both + "one[t] = t; a[i] = one[t]; other[t] = 2; b[i] = other[t];", "1, 8, 64", 8));
}

TEST_CASE("lanes outside a mask are found, and values from them only if they reach the result") {
    CHECK(contains(message_of(program("b[i] = __shfl_xor_sync(0xffff, t, 1);", "1, 32", 32), "warp-mask"),
                   "thread 16 is lane 16"));
    const std::string sum =
        "for (int gap = 8; gap > 0; gap /= 2) i += __shfl_down_sync(0xffff, i, gap); if (t == 0) b[0] = i;";
    check_quiet(program(sum, "1, 16", 1));
    CHECK(contains(message_of(program(sum, "1, 12", 1), "warp-mask"), "past the end of the block"));
    CHECK(contains(message_of(program("if (t >= 12) return;" + sum, "1, 16", 1), "warp-mask"), "has exited"));
}

TEST_CASE("advice on deep recursion ends it, and a recursion that becomes a loop needs none") {
    const auto with = [](const std::string& function) { return function + program("b[i] = deep(n);", "1, 1", 100); };
    follow_advice(with("__device__ int deep(int n) { return n == 0 ? 1 : deep(n - 1) % 7 + n; }"), "differs-on-gpu",
                  "call (cudaDeviceSetLimit.*) before", "k<<<", "$1; k<<<");
    check_quiet(with("__device__ int deep(int n) { return n == 0 ? 0 : n + deep(n - 1); }"));
}

TEST_CASE("a warp in step loses updates, and its lanes meet again after a branch") {
    const auto run = [](const std::string& body, const char* block) {
        return run_source(
            "__global__ void k(int* a) { __shared__ int s[32]; int t = threadIdx.x;\n" + body + "}",
            {"--thread-order", "warp", "--detail", "--grid", "1", "--block", block, "--arg", "a=zeros:64"});
    };
    const Run lost = run("a[0] += 1;", "32");
    CHECK(lost.launch()["buffers"]["a"][0] == 1);
    CHECK(contains(lost.finding("race")["message"].get<std::string>(), "updates get lost"));
    CHECK(run("s[t] = t; a[t] = s[31 - t];", "32").launch()["buffers"]["a"][0] == 31);
    CHECK(run("s[t] = 1; for (int pass = 0; pass < 3; pass++) { a[t] += s[31]; if (t == 31) s[t] *= 10; }", "32")
              .launch()["buffers"]["a"][0] == 111);
    const Run lock = run("while (atomicCAS(a, 0, 1) != 0) {}\na[1] += 1; __threadfence(); atomicExch(a, 0);", "64");
    CHECK(lock.launch()["buffers"]["a"][1] == 64);
    CHECK(lock.finding_kinds().empty());
}

} // namespace
} // namespace gridlens::testing
