// Each attempt is aimed at a file, a process or a loopback server of this test, and is shown to work when lifted.
#include "app/protocol/linux_features.h"
#include "app/runner/limits.h"
#include "sim/os/descriptor.h"
#include "tests/runner/rig.h"

#include <algorithm>
#include <future>
#include <linux/filter.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

using namespace gridlens;
using namespace gridlens::testing;

namespace {

bool has_note(const Trace& trace, std::string_view words) {
    return std::ranges::any_of(trace.notes, [&](const std::string& note) { return contains(note, words); });
}

bool is_missing(bool feature, const std::string& why) {
    if (!feature) MESSAGE("not checked: ", why);
    return !feature;
}

template <class Address>
Descriptor listen_at(Address& address, int family, int type) {
    Descriptor server(socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    socklen_t size = sizeof address;
    REQUIRE(bind(server.get(), reinterpret_cast<sockaddr*>(&address), size) == 0);
    REQUIRE(getsockname(server.get(), reinterpret_cast<sockaddr*>(&address), &size) == 0);
    if (type == SOCK_STREAM) REQUIRE(listen(server.get(), 4) == 0);
    return server;
}

bool was_called(const Descriptor& server) {
    return static_cast<bool>(Descriptor(accept(server.get(), nullptr, nullptr)));
}

/// Runs gridlens where a system call with this first argument fails, as on a kernel that lacks the feature.
CommandResult run_lacking(std::uint32_t call, std::uint32_t first_argument, std::uint32_t error, const Words& arguments,
                          const CommandOptions& options = {}) {
    // A filter binds only its own thread, and the processes that the thread starts.
    const auto run = [&] {
        std::array<sock_filter, 6> filter{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                           BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
                                           BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
                                           BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, first_argument, 0, 1),
                                           BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
                                           BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
        const sock_fprog program{filter.size(), filter.data()};
        if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
            throw std::runtime_error("cannot load the filter");
        return run_gridlens(arguments, options);
    };
    return std::async(std::launch::async, run).get();
}

} // namespace

TEST_SUITE_BEGIN("sandbox");

TEST_CASE_FIXTURE(Rig, "a program reaches no server") {
    if (is_missing(process::sandbox_status().filters_calls, process::sandbox_status().calls)) return;
    sockaddr_in tcp{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}}, udp = tcp;
    sockaddr_un local{.sun_family = AF_UNIX};
    (folder / "socket").copy(local.sun_path, sizeof local.sun_path - 1);
    const Descriptor tcp_server = listen_at(tcp, AF_INET, SOCK_STREAM),
                     udp_server = listen_at(udp, AF_INET, SOCK_DGRAM),
                     local_server = listen_at(local, AF_UNIX, SOCK_STREAM);
    request.program_arguments = {std::to_string(tcp.sin_port), std::to_string(udp.sin_port)};
    for (const bool lifted : {false, true}) {
        request.limits.sandbox = !lifted;
        const auto trace = run(R"(#include <netinet/in.h>
            #include <sys/un.h>
            int main(int, char** ports) {
                sockaddr_in to{AF_INET, (in_port_t)atoi(ports[1]), {htonl(INADDR_LOOPBACK)}};
                connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof to);
                to.sin_port = atoi(ports[2]);
                sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (sockaddr*)&to, sizeof to);
                sockaddr_un local{AF_UNIX, "socket"};
                connect(socket(AF_UNIX, SOCK_STREAM, 0), (sockaddr*)&local, sizeof local);
            })");
        check_ending(*trace, EndKind::Finished, "");
        char byte = 0;
        CHECK(was_called(tcp_server) == lifted);
        CHECK(was_called(local_server) == lifted);
        CHECK((read(udp_server.get(), &byte, 1) == 1) == lifted);
        CHECK(has_note(*trace, "no network") != lifted);
    }
}

TEST_CASE_FIXTURE(Rig, "a program starts no other, and is told so gently") {
    if (is_missing(process::sandbox_status().filters_calls, process::sandbox_status().calls)) return;
    const std::string source = R"(#include <sys/wait.h>
        int main() {
            system("pause 2> /dev/null");
            system("echo system");
            if (FILE* shell = popen("echo popen", "w")) pclose(shell);
            if (fork() == 0) { puts("fork"); _exit(0); }
            wait(nullptr);
            execl("/bin/sh", "sh", "-c", "echo exec", nullptr);
            system("PAUSE");
            puts("went on");
        })";
    const auto confined = run(source);
    check_ending(*confined, EndKind::Finished, "");
    CHECK(confined->output == "went on\n");
    CHECK(has_note(*confined, "system(\"echo system\") failed, because the sandbox"));
    CHECK(has_note(*confined, "system(\"PAUSE\") did nothing"));
    CHECK(has_note(*confined, "fork()"));
    request.limits.sandbox = false;
    CHECK(run(source)->output == "system\npopen\nfork\nexec\n");
}

TEST_CASE_FIXTURE(Rig, "what a program starts with the sandbox lifted ends with it") {
    request.limits.sandbox = false;
    const int started =
        std::stoi(run(R"(int main() { int pid = fork(); if (pid == 0) sleep(300); printf("%d", pid); })")->output);
    REQUIRE(started > 1);
    testing::await([&] { return is_gone(started); });
}

TEST_CASE_FIXTURE(Rig, "a program cannot signal or steer another process, but its own threads and signals work") {
    if (is_missing(process::sandbox_status().filters_calls, process::sandbox_status().calls)) return;
    // Its worker is the other process; signal 0 only asks.
    const std::string source = R"(#include <fcntl.h>
        #include <pthread.h>
        #include <signal.h>
        #include <sys/resource.h>
        #include <sys/syscall.h>
        int main() {
            rlimit limit;
            int other = getppid();
            printf("%d %d %d %d, ", kill(other, 0), (int)syscall(SYS_tgkill, other, other, 0), fcntl(0, F_SETOWN, other),
                   prlimit(other, RLIMIT_CORE, nullptr, &limit));
            signal(SIGINT, [](int) { printf("signal"); });
            pthread_t thread;
            pthread_create(&thread, nullptr, [](void*) -> void* { raise(SIGINT); return nullptr; }, nullptr);
            pthread_join(thread, nullptr);
        })";
    CHECK(run(source)->output == "-1 -1 -1 -1, signal");
    request.limits.sandbox = false;
    CHECK(run(source)->output == "0 0 0 0, signal");
}

TEST_CASE_FIXTURE(Rig, "a program writes only in its working folder and its scratch folder") {
    if (is_missing(process::sandbox_status().confines_writes, process::sandbox_status().writes)) return;
    const TempFolder outside;
    const std::string kept = outside.write("kept", "precious");
    const auto permissions = std::filesystem::status(kept).permissions();
    std::filesystem::create_directory_symlink(outside.path(), folder / "link");
    request.program_arguments = {outside / "new", kept};
    const std::string source = R"(#include <fcntl.h>
        #include <fstream>
        #include <sys/stat.h>
        bool writes(std::string path) { return bool(std::ofstream(path) << "x" << std::flush); }
        int main(int, char** paths) {
            mkdir("results", 0777);
            printf("%d%d%d%d%d ", writes("results/a"), writes(std::string(getenv("TMPDIR")) + "/a"), writes("/dev/null"),
                   tmpfile() != nullptr, bool(std::ifstream(paths[2])));
            const bool harms[] = {writes(paths[1]), writes("link/through"), fopen(paths[2], "a") != nullptr,
                                  truncate(paths[2], 1) == 0, open(paths[2], O_RDONLY | O_TRUNC) >= 0,
                                  chmod(paths[2], 0700) == 0, link(paths[2], "hard") == 0, unlink(paths[2]) == 0};
            for (bool harm : harms) printf("%d", harm);
        })";
    const auto confined = run(source);
    CHECK(confined->output == "11111 00000000");
    CHECK(has_note(*confined, "Writing to " + outside / "new"));
    CHECK(read_file(folder / "results/a") == "x");
    CHECK(read_file(kept) == "precious");
    CHECK(std::filesystem::status(kept).permissions() == permissions);
    request.limits.sandbox = false;
    CHECK(run(source)->output == "11111 11111111");
}

TEST_CASE("on a kernel that lacks one part of the sandbox, the other holds, and doctor says so") {
    if (is_missing(process::sandbox_status().filters_calls, process::sandbox_status().calls)) return;
    if (is_missing(process::sandbox_status().confines_writes, process::sandbox_status().writes)) return;
    const TempFolder folder, outside;
    folder.write("try.cu", R"(#include <stdio.h>
        #include <sys/socket.h>
        int main(int, char** paths) {
            printf("socket %d, write %d", socket(AF_UNIX, SOCK_STREAM, 0) >= 0, fopen(paths[1], "w") != nullptr);
        })");
    const Words run{"run", "try.cu", "--quiet", "--", outside / "new"};
    CHECK(run_lacking(SYS_prctl, PR_SET_SECCOMP, EINVAL, run, {.folder = folder.path()}).out == "socket 1, write 0");
    CHECK(run_lacking(process::LandlockCreateRuleset, 0, ENOSYS, run, {.folder = folder.path()}).out ==
          "socket 0, write 1");
    CHECK(contains(run_lacking(SYS_prctl, PR_SET_SECCOMP, EINVAL, {"doctor"}).out, "has no seccomp"));
    CHECK(contains(run_lacking(process::LandlockCreateRuleset, 0, ENOSYS, {"doctor"}).out, "has no Landlock"));
}

TEST_CASE_FIXTURE(Rig, "a program that writes into the trace's pipe harms only its own run") {
    for (const char* bytes : {"memset(junk, 0x5a, sizeof junk);", "junk[0] = 11; junk[1] = 48; junk[2] = -1;"}) {
        const auto trace =
            run(std::string("int main() { long junk[8] = {}; ") + bytes + " write(3, junk, 64); sleep(100); }");
        check_ending(*trace, EndKind::Crashed, "damaged");
    }
}

TEST_SUITE_END();
