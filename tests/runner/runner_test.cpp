#include "tests/runner/rig.h"

#include <csignal>
#include <sstream>

using namespace gridlens;
using namespace gridlens::testing;

namespace {

constexpr const char* fill_kernel = "__global__ void fill(int* a) { a[blockIdx.x] = blockIdx.x; }\n";
const std::string one_launch =
    std::string(fill_kernel) + "int main() { int* a; cudaMalloc(&a, 16); fill<<<4, 1>>>(a);\n";
constexpr const char* endless_macro = "#define A(x) x x x x x x x x x x\n#define B(x) A(A(A(x)))\nB(B(B(B(;))))\n";

struct Pids {
    int child = 0, worker = 0;
    std::string scratch;
};

constexpr const char* print_pids = R"(printf("%d %d %s\n", getpid(), getppid(), getenv("TMPDIR"));)";

Pids pids_in(const std::string& output) {
    Pids pids;
    std::istringstream(output) >> pids.child >> pids.worker >> pids.scratch;
    REQUIRE(pids.worker > 1);
    return pids;
}

} // namespace

TEST_CASE_FIXTURE(Rig, "output and error keep their order, and the status is the program's") {
    const auto trace = run(R"(int main() { puts("a"); fputs("b\n", stderr); printf("c"); return 7; })");
    check_ending(*trace, EndKind::Finished, "");
    CHECK(trace->ending.exit_status == 7);
    CHECK(trace->output == "a\nb\nc");
    CHECK(trace->device_name == "simulator");
    CHECK(trace->request == request);
    CHECK(runner.take_trace() == nullptr);
    CHECK(runner.status().phase == process::Phase::Idle);
}

TEST_CASE("only a change of the sources or of a file's content compiles again") {
    Rig rig;
    // __TIMESTAMP__ is the file's time when it was compiled.
    const std::string path = rig.folder.write("stamp.h", "#define VALUE 1\nconst char* stamp = __TIMESTAMP__;\n");
    const auto first = rig.run("#include \"stamp.h\"\n" + one_launch + R"(printf("%d %s", VALUE, stamp); })");
    REQUIRE(first->output.starts_with("1 "));

    std::filesystem::last_write_time(path, std::filesystem::last_write_time(path) - std::chrono::hours(48));
    rig.request.block_order.kind = OrderKind::Reverse;
    rig.runner.submit(rig.request);
    const auto reversed = rig.finish();
    CHECK(reversed->output == first->output);
    CHECK(reversed->launches.at(0).block_order() == std::vector<std::uint64_t>{3, 2, 1, 0});

    const auto time = std::filesystem::last_write_time(path);
    rig.folder.write("stamp.h", "#define VALUE 2\nconst char* stamp = __TIMESTAMP__;\n");
    std::filesystem::last_write_time(path, time);
    rig.runner.submit(rig.request);
    CHECK(rig.finish()->output.starts_with("2 "));
}

TEST_CASE_FIXTURE(Rig, "a header that was missing is found once it exists") {
    check_ending(*run("#include \"later.h\"\nint main() { return LATER; }"), EndKind::CouldNotStart, "");
    folder.write("later.h", "#define LATER 4\n");
    runner.submit(request);
    CHECK(finish()->ending.exit_status == 4);
}

TEST_CASE_FIXTURE(Rig, "the newest request wins") {
    SUBCASE("over a run") {
        start(
            R"(int main(int count, char** words) { puts(count > 1 ? words[1] : "spin"); while (count == 1) pause(); })");
        await_output("spin");
        for (int i = 0; i <= 50; ++i) {
            request.program_arguments = {std::to_string(i)};
            runner.submit(request);
        }
        CHECK(finish()->output == "50\n");
    }
    SUBCASE("over a compile that would never end") {
        start(endless_macro);
        await([](const process::RunStatus& status) { return status.phase == process::Phase::Compiling; });
        CHECK(run(R"(int main() { puts("new"); })")->output == "new\n");
    }
}

TEST_CASE_FIXTURE(Rig, "Stop keeps what has run") {
    SUBCASE("in a host loop") {
        start(one_launch + "puts(\"spin\");\nfor (volatile int i = 0;; i = i + 1) {} }");
        await_output("spin");
        runner.stop();
        const auto trace = finish();
        check_ending(*trace, EndKind::Stopped, "stopped", 4);
        CHECK(trace->launches.size() == 1);
    }
    SUBCASE("in a launch, which shows its progress") {
        request.limits.seconds = 1e6;
        start("__global__ void slow(int* a) { for (volatile int i = 0; i < 100000; i = i + 1) {} a[blockIdx.x] = 1; }\n"
              "int main() { int* a; cudaMalloc(&a, 4 << 20); slow<<<1 << 20, 1>>>(a); cudaDeviceSynchronize(); }");
        const process::RunStatus status =
            await([](const process::RunStatus& now) { return now.seconds_left.has_value(); });
        CHECK(status.blocks == 1 << 20);
        runner.stop();
        const auto trace = finish();
        check_ending(*trace, EndKind::Stopped, "part way");
        REQUIRE(trace->launches.size() == 1);
        CHECK_FALSE(trace->launches[0].finished);
        CHECK(trace->launches[0].counts.worked >= status.blocks_done);
    }
    SUBCASE("in a program that ignores signals") {
        start("#include <signal.h>\nint main() { sigset_t all; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, 0);\n"
              "puts(\"deaf\"); for (;;) pause(); }");
        await_output("deaf");
        runner.stop();
        check_ending(*finish(), EndKind::Stopped, "stopped");
    }
    SUBCASE("in a compile") {
        start(endless_macro);
        await([](const process::RunStatus& status) { return status.phase == process::Phase::Compiling; });
        runner.stop();
        check_ending(*finish(), EndKind::Stopped, "stopped");
    }
}

TEST_CASE_FIXTURE(Rig, "a prompt shows before its answer, and waiting for the answer is not timed") {
    request.limits.seconds = 1;
    start(R"(int main() { int n, sum = 0; printf("n? "); while (scanf("%d", &n) == 1) sum += n; printf("%d", sum); })");
    const process::RunStatus status =
        await([](const process::RunStatus& now) { return now.waits_for_input && now.seconds > 1.5; });
    CHECK(status.output == "n? ");
    std::string numbers;
    for (int i = 0; i < 50'000; ++i) numbers += "2\n"; // More than a pipe holds.
    runner.send_input(numbers);
    runner.close_input();
    CHECK(finish()->output == "n? 100000");
}

TEST_CASE("on the command line, standard output is the program's, byte for byte") {
    const TempFolder folder;
    const std::string file = folder.write("copy.cu", "#include <stdio.h>\nint main() { fputs(\"aside\", stderr);\n"
                                                     "for (int c; (c = getchar()) != EOF;) putchar(c); }");
    std::string bytes;
    for (int i = 0; i < 300'000; ++i) bytes += static_cast<char>(i * 7 + i / 256);
    const CommandResult result = run_gridlens({"run", file}, {.input = bytes});
    CHECK(result.exit_code == 0);
    CHECK((result.out == bytes));
    CHECK(result.err.starts_with("aside"));
}

TEST_CASE_FIXTURE(Rig, "a killed worker is named and replaced, and leaves nothing behind") {
    start(one_launch + print_pids + "for (;;) pause(); }");
    const Pids pids = pids_in(await_output("\n").output);
    kill(pids.worker, SIGKILL);
    const auto trace = finish();
    check_ending(*trace, EndKind::Crashed, "worker process was killed");
    CHECK(trace->launches.size() == 1);
    testing::await([&] { return is_gone(pids.child); });
    CHECK_FALSE(std::filesystem::exists(pids.scratch));
    CHECK(run("int main() { return 3; }")->ending.exit_status == 3);
}

TEST_CASE("no process outlives its runner") {
    Pids pids;
    {
        Rig rig;
        rig.start(std::string("int main() {") + print_pids + "for (;;) pause(); }");
        pids = pids_in(rig.await_output("\n").output);
        CHECK(std::filesystem::is_directory(pids.scratch));
    }
    CHECK(kill(pids.child, 0) == -1);
    CHECK(kill(pids.worker, 0) == -1);
    CHECK_FALSE(std::filesystem::exists(pids.scratch));
}

TEST_CASE("no process outlives an app that is killed") {
    const TempFolder folder;
    folder.write("spin.cu", std::string("#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main() {") +
                                print_pids + "sleep(300); }");
    const std::string script = R"(mkfifo out; "$0" run spin.cu > out & read -r line < out; kill -9 $!; echo "$line")";
    const std::string app = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "gridlens";
    const Pids pids = pids_in(run_program({"sh", "-c", script, app}, {.folder = folder.path()}).out);
    await([&] { return is_gone(pids.child) && is_gone(pids.worker); });
    CHECK_FALSE(std::filesystem::exists(pids.scratch));
}

TEST_CASE("the search for a GPU finds one, or says why not and what to do") {
    const process::GpuStatus status = process::probe_gpus();
    CHECK(status.names.empty() == !status.problem.empty());
    CHECK(status.names.empty() == !status.next_step.empty());
    CHECK_FALSE(contains(status.problem, "gave no answer"));
}
