// Follows one kernel through the compiler, in the IR that GRIDLENS_DUMP_IR shows.
#include "tests/support/report.h"

#include <doctest/doctest.h>

#include <fmt/core.h>

namespace gridlens::testing {
namespace {

constexpr const char* scale = R"(
__global__ void scale(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i] * 2 + 1;
    __syncthreads();
})";

const Words launch{"--grid", "2", "--block", "64", "--arg", "n=100", "--engine", "fast"};

int count_of(std::string_view part, const std::string& text) {
    int count = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

TEST_CASE("the IR can be read after each pass") {
    const TempFolder folder;
    const Run run = run_source(scale, launch, {.environment = {"GRIDLENS_DUMP_IR=" + folder / "ir"}});
    REQUIRE_MESSAGE(run.exit_code == 0, run.err);
    // By stage and pass, whatever the pass's number.
    const auto after = [&](const std::string& stage, const std::string& pass) {
        for (int number = 0; number < 100; ++number) {
            const std::string path = folder / fmt::format("ir/{}-{:02}-{}.ll", stage, number, pass);
            if (std::filesystem::exists(path)) return read_file(path);
        }
        throw std::runtime_error("there is no dump of " + stage + " after " + pass);
    };

    CHECK(contains(after("instrument", "input"), "getelementptr inbounds"));
    CHECK_FALSE(contains(after("instrument", "drop_assumptions"), "getelementptr inbounds"));
    CHECK_FALSE(contains(after("instrument", "promote_variables"), "alloca"));
    CHECK(count_of("call float @llvm.fma.f32", after("instrument", "fuse_multiply_adds")) == 1);
    const std::string instrumented = after("instrument", "pass_context");
    for (const char* call : {"ptr @__gl_read(", "ptr @__gl_write(", "i32 @__gl_guard(", "void @__gl_mark("})
        CHECK_MESSAGE(count_of(std::string("call ") + call, instrumented) == 1, call);
    CHECK_FALSE(contains(instrumented, "!dbg"));

    const std::string general = after("general", "replace_gpu_calls");
    CHECK(contains(general, "call i32 @__gl_barrier("));
    CHECK_FALSE(contains(general, "call i32 @llvm.nvvm."));

    // Consecutive addresses become one checked vector access each.
    const std::string widened = after("fast-kernel0-64x1x1", "widen");
    CHECK(count_of("call ptr @__gl_read_run(", widened) == 1);
    CHECK(count_of("call ptr @__gl_write_run(", widened) == 1);
    CHECK(contains(after("fast-kernel0-64x1x1", "optimise"), "@llvm.fma.v64f32"));
}

TEST_CASE("a dump folder that cannot be made is named") {
    const TempFolder folder;
    const Run run = run_source(scale, launch, {.environment = {"GRIDLENS_DUMP_IR=" + folder.write("file", "")}});
    CHECK(run.exit_code != 0);
    CHECK_MESSAGE(contains(run.err, "Set GRIDLENS_DUMP_IR to a folder"), run.err);
}

} // namespace
} // namespace gridlens::testing
