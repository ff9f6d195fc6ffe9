// Numba and Mojo. The suites of those names need the language, and skip without it.
#include "app/languages/dialect.h"
#include "app/languages/installed.h"
#include "sim/os/resources.h"
#include "tests/support/cases.h"
#include "tests/support/report.h"

#include <doctest/doctest.h>

#include <cstdio>
#include <cstdlib>

namespace gridlens::testing {
namespace {

namespace fs = std::filesystem;

/// CI installs both languages, and sets this variable so that a lost one cannot pass as a skip.
bool skip_without(const process::Installation& language) {
    if (language.is_usable()) return false;
    REQUIRE_MESSAGE(std::getenv("GRIDLENS_REQUIRE_LANGUAGES") == nullptr, language.problem);
    std::printf("SKIPPED: %s\n", language.problem.c_str());
    return true;
}

void check_language_cases(const std::string& extension, const std::string& device) {
    check_cases(cases_folder() / "languages", cases_folder() / "languages", device, {}, extension);
    check_cases(cases_folder() / "lessons", resource_folder() / "lessons", device, {}, extension);
}

Run run_python(const std::string& text, const Words& arguments = {}, const CommandOptions& options = {}) {
    return run_file(TempFolder().write("test.py", text), arguments, options);
}

/// A program that stands for a compiler.
std::string write_script(const TempFolder& folder, const std::string& body) {
    std::string path = folder.write("compiler", "#!/bin/sh\n" + body);
    fs::permissions(path, fs::perms::owner_all);
    return path;
}

TEST_CASE("advice is respelled, and what only C++ has is left out") {
    const std::string advice =
        "Thread 1 reads m[2][3]. Put __syncthreads() between them. Set it first, with cudaMemset. "
        "Round up: (n + 7) / 8. Write <<<3, 8>>>, and if (i < f(n) && blockIdx.x > 0).";
    CHECK(
        process::in_dialect(FileKind::Python, advice) ==
        "Thread 1 reads m[2, 3]. Put cuda.syncthreads() between them. Round up: (n + 7) // 8. Write [3, 8], and if i < "
        "f(n) and cuda.blockIdx.x > 0.");
    CHECK(process::in_dialect(FileKind::Mojo, advice) == "Thread 1 reads m[2, 3]. Put barrier() between them. Round "
                                                         "up: (n + 7) // 8. Write grid_dim=3, block_dim=8, and "
                                                         "if i < f(n) and block_idx.x > 0.");
    CHECK(process::in_dialect(FileKind::Python, "cudaMemcpyAsync failed with cudaErrorInvalidValue.") ==
          "memcpy async failed with cudaErrorInvalidValue.");
}

TEST_CASE("a language that is absent is named, with what to install") {
    const TempFolder folder;
    const CommandOptions without{.environment = {"GRIDLENS_PYTHON=no-such-python", "GRIDLENS_MOJO=no-such-mojo"}};
    for (const auto& [file, package] : {std::pair{"a.py", "numba-cuda[cu12]=="}, {"a.mojo", "mojo-compiler=="}}) {
        const Run run = run_file(folder.write(file, "x = 1\n"), {}, without);
        CHECK(run.exit_code == 2);
        CHECK_MESSAGE(contains(run.err, package), run.err);
        CHECK(contains(run_gridlens({"doctor"}, without).out, package));
    }
}

TEST_CASE("an untried Mojo gets a warning, and IR that cannot be read a refusal") {
    const TempFolder folder;
    const std::string mojo = write_script(folder, R"sh(
        [ "$1" = --version ] && echo "Mojo 9.9.9" && exit
        echo "define void @k() { frobnicate }" > "$(dirname "$2")/k.nvptx.ll")sh");
    const Run run =
        run_file(folder.write("a.mojo", "def k():\n    pass\n"), {}, {.environment = {"GRIDLENS_MOJO=" + mojo}});
    CHECK(run.exit_code == 2);
    CHECK_MESSAGE(contains(run.err, "Mojo 9.9.9 is untried"), run.err);
    CHECK(contains(run.err, "cannot read the code"));
}

TEST_CASE("the Numba cases and lessons pass" * doctest::test_suite("numba")) {
    if (!skip_without(process::find_numba())) check_language_cases(".py", "cpu");
}

TEST_CASE("a script's own mistakes are shown at its lines" * doctest::test_suite("numba")) {
    if (skip_without(process::find_numba())) return;
    const Run syntax = run_python("x = 1\nif x\n    pass\n");
    CHECK(syntax.exit_code == 2);
    CHECK_MESSAGE(contains(syntax.err, "test.py:2:5: error: expected ':'"), syntax.err);
    const Run typing = run_python("from numba import cuda\n@cuda.jit\ndef k():\n    missing[0] = 1\nk[1, 1]()\n");
    CHECK(typing.report.at("launches").empty());
    CHECK_MESSAGE(contains(typing.err, "'missing' is not defined"), typing.err);
    CHECK_FALSE(contains(typing.err, "compiler_machinery"));
}

TEST_CASE("a script has its arguments, its input and its own modules" * doctest::test_suite("numba")) {
    if (skip_without(process::find_numba())) return;
    const TempFolder folder;
    folder.write("kernels.py", "from numba import cuda\n@cuda.jit\ndef fill(a):\n    a[cuda.grid(1)] = 1\n");
    const std::string script = folder.write("main.py", "import sys\nfrom kernels import cuda, fill\n"
                                                       "fill[1, int(sys.argv[1])](cuda.device_array(int(input())))\n");
    const CommandResult result =
        run_gridlens({"run", script, "--save", folder / "a.gltrace", "--", "4"}, {.input = "3\n"});
    CHECK_MESSAGE(contains(result.err, "kernels.py:4:5: error: Block 0, thread 3 writes a[3]"), result.err);
    CHECK(contains(run_gridlens({"run", folder / "a.gltrace"}).err, "fill[1, 4](a)"));
}

TEST_CASE("a script gets the stand-in where another driver is installed" * doctest::test_suite("numba")) {
    if (skip_without(process::find_numba())) return;
    const TempFolder driver;
    const std::string source = driver.write("driver.cpp", "");
    REQUIRE(
        run_program({"g++", "-shared", "-Wl,-soname,libcuda.so.1", source, "-o", driver / "libcuda.so"}).exit_code ==
        0);
    const Run run = run_file(cases_folder() / "languages" / "discount.py", {},
                             {.environment = {"LD_LIBRARY_PATH=" + driver.path().string()}});
    CHECK_MESSAGE(run.exit_code == 0, run.err);
}

TEST_CASE("a script is under the sandbox and the limits" * doctest::test_suite("numba")) {
    if (skip_without(process::find_numba())) return;
    const TempFolder elsewhere;
    const std::string outside = elsewhere / "written";
    const Run confined = run_python("import socket, subprocess, sys\n"
                                    "for attempt in (socket.socket, lambda: subprocess.run(['true'])):\n"
                                    "    try: attempt()\n"
                                    "    except PermissionError: print('refused')\n"
                                    "open(sys.argv[1], 'w')\n",
                                    {"--", outside});
    const std::string doctor = run_gridlens({"doctor"}).out;
    if (!contains(doctor, "missing  Sandbox")) {
        CHECK(confined.out == "refused\nrefused\n");
        CHECK_FALSE(fs::exists(outside));
    }
    CHECK(contains(run_python("import time\ndata = b'x' * (900 << 20)\ntime.sleep(60)\n", {"--max-memory", "500M"}).err,
                   "memory"));
    CHECK(contains(run_python("while True: pass\n", {"--timeout", "3"}).err, "time limit"));
}

TEST_CASE("the Mojo cases and lessons pass" * doctest::test_suite("mojo")) {
    if (skip_without(process::find_mojo())) return;
    check_language_cases(".mojo", "cpu");
    const Run older = run_file(cases_folder() / "languages" / "add_fn.mojo");
    CHECK_MESSAGE(contains(older.err, "Older Mojo began a function with fn; write def."), older.err);
}

TEST_CASE("a Mojo kernel that has only moved gets its new lines" * doctest::test_suite("mojo")) {
    if (skip_without(process::find_mojo())) return;
    const std::string kernel = read_file(cases_folder() / "languages" / "bare.mojo");
    for (const int comments : {0, 2}) {
        const Run run = run_file(TempFolder().write("moved.mojo", (comments == 0 ? "" : "# One\n# Two\n") + kernel));
        CHECK(run.launch(0).at("guards").at(0).at("line") == 11 + comments);
    }
}

TEST_CASE("the Numba cases pass on a GPU" * doctest::test_suite("gpu")) {
    if (!skip_without_gpu() && !skip_without(process::find_numba())) check_language_cases(".py", "cuda");
}

TEST_CASE("the Mojo cases pass on a GPU" * doctest::test_suite("gpu")) {
    if (!skip_without_gpu() && !skip_without(process::find_mojo())) check_language_cases(".mojo", "cuda");
}

} // namespace
} // namespace gridlens::testing
