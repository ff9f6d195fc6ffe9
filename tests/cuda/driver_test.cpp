// The GPU device against a driver with no GPU behind it: what it says, and the PTX that it hands over.
#include "tests/support/report.h"

#include <doctest/doctest.h>

#include <cstdio>

using namespace gridlens::testing;

namespace {

CommandOptions with_driver(const std::string& behaviour, const std::filesystem::path& folder = {}) {
    return {.folder = folder, .environment = {"LD_LIBRARY_PATH=" FAKE_DRIVER_FOLDER, "FAKE_DRIVER=" + behaviour}};
}

Run run_on(const std::string& device, const std::string& behaviour) {
    return run_file(cases_folder() / "guards" / "add.cu", {"--device", device}, with_driver(behaviour));
}

} // namespace

TEST_CASE("a driver that cannot be used is an error with a next step, in a run and in doctor") {
    const std::vector<Words> problems{{"old", "too old: it supports CUDA 10.2", "Update it to version 495"},
                                      {"no-gpu", "finds no GPU", "CUDA_VISIBLE_DEVICES"},
                                      {"broken", "did not start: CUDA_ERROR_FAKE", "Run nvidia-smi"}};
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

TEST_CASE("the PTX of each kind of device code assembles" * doctest::test_suite("ptxas")) {
    if (run_program({"sh", "-c", "command -v ptxas"}).exit_code != 0) {
        std::puts("SKIPPED: ptxas, of the CUDA Toolkit, is not on PATH.");
        return;
    }
    for (const char* name : {"convolution_constant", "device_malloc_free", "device_recursion", "managed_memory",
                             "math_functions", "printf_formats", "syncthreads_predicates"}) {
        for (const char* checks : {"bounds", "none"}) {
            const TempFolder folder;
            const Run run = run_file(cases_folder() / "programs" / (std::string(name) + ".cu"),
                                     {"--device", "cuda", "--checks", checks}, with_driver("works", folder.path()));
            const CommandResult assembled =
                run_program({"ptxas", "-arch=sm_90", "-O0", "kernels.ptx"}, {.folder = folder.path()});
            INFO(std::string(name), run.err, assembled.err);
            CHECK(contains(run.err, "The driver could not compile the kernels for Fake GPU"));
            CHECK(assembled.exit_code == 0);
        }
    }
}
