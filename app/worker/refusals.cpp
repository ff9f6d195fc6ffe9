#include "app/worker/refusals.h"

#include "sim/text/words.h"

#include <fmt/core.h>

#include <atomic>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <sys/socket.h>
#include <unistd.h>

namespace gridlens::process {
namespace {

TraceSink* refusal_sink = nullptr;

template <class Function>
Function* from_c_library(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

/// `pattern` takes `what`. Looking it up may set errno, which the program is about to read.
void note(const char* pattern, std::string_view what, const char* advice = nullptr) {
    constexpr int most_notes = 20;
    static std::atomic<std::int64_t> count = 0;
    if (refusal_sink == nullptr || count++ >= most_notes) return;
    const int error = errno;
    refusal_sink->add_note(sentences({tr(pattern, what), advice != nullptr ? tr(advice) : ""}));
    errno = error;
}

void note_refused(const char* pattern, std::string_view what) {
    note(pattern, what, tr_later("If you trust the program, --no-sandbox lifts this."));
}

void note_command(const char* function, const char* command) {
    const std::string call = fmt::format("{}(\"{:.60}\")", function, command);
    if (strcasecmp(command, "pause") == 0 || strcasecmp(command, "cls") == 0) {
        // TRANSLATORS: A call, such as system("pause").
        note(tr_later("{} did nothing: it is for a Windows console, and is not needed here."), call);
    } else {
        // TRANSLATORS: A call, such as system("ls").
        note_refused(tr_later("{} failed, because the sandbox lets a program start no other program."), call);
    }
}

std::FILE* open_file(const char* function, const char* path, const char* mode) {
    std::FILE* file = from_c_library<std::FILE*(const char*, const char*)>(function)(path, mode);
    if (file == nullptr && errno == EACCES && refusal_sink != nullptr && std::strpbrk(mode, "wa+") != nullptr) {
        note_refused(tr_later("Writing to {} failed, because the sandbox lets a program write only in its working "
                              "folder and in $TMPDIR."),
                     fmt::format("{:.200}", path));
    }
    return file;
}

} // namespace

void note_refusals(TraceSink& sink) {
    refusal_sink = &sink;
}

// The labels give these the C library's names without clashing with its headers' declarations.
int noting_system(const char* command) asm("system");
std::FILE* noting_popen(const char* command, const char* mode) asm("popen");
pid_t noting_fork() asm("fork");
int noting_socket(int family, int type, int protocol) asm("socket");
std::FILE* noting_fopen(const char* path, const char* mode) asm("fopen");
std::FILE* noting_fopen64(const char* path, const char* mode) asm("fopen64");
std::FILE* scratch_tmpfile() asm("tmpfile");

int noting_system(const char* command) {
    constexpr int shell_not_started = 127 << 8;
    const int status = from_c_library<int(const char*)>("system")(command);
    if (command != nullptr && (status == -1 || status == shell_not_started)) note_command("system", command);
    return status;
}

std::FILE* noting_popen(const char* command, const char* mode) {
    std::FILE* pipe = from_c_library<std::FILE*(const char*, const char*)>("popen")(command, mode);
    if (pipe == nullptr) note_command("popen", command);
    return pipe;
}

pid_t noting_fork() {
    const pid_t child = from_c_library<pid_t()>("fork")();
    if (child < 0 && errno == EPERM)
        note_refused(tr_later("{} failed, because the sandbox lets a program start no other process."), "fork()");
    return child;
}

int noting_socket(int family, int type, int protocol) {
    const int made = from_c_library<int(int, int, int)>("socket")(family, type, protocol);
    if (made < 0 && errno == EPERM && (family == AF_INET || family == AF_INET6))
        note_refused(tr_later("{} failed, because the sandbox lets a program use no network."), "socket()");
    return made;
}

std::FILE* noting_fopen(const char* path, const char* mode) {
    return open_file("fopen", path, mode);
}

std::FILE* noting_fopen64(const char* path, const char* mode) {
    return open_file("fopen64", path, mode);
}

/// The C library's own ignores TMPDIR.
std::FILE* scratch_tmpfile() {
    const char* folder = std::getenv("TMPDIR");
    std::string path = std::string(folder != nullptr ? folder : "/tmp") + "/XXXXXX";
    const int file = mkstemp(path.data());
    if (file < 0) return nullptr;
    unlink(path.c_str());
    return fdopen(file, "w+");
}

} // namespace gridlens::process
