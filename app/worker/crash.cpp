#include "app/worker/crash.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstring>
#include <cxxabi.h>
#include <execinfo.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

namespace gridlens {
namespace {

using Cause = LastWords::Cause;

/// A signal handler has no arguments of its own.
struct {
    const CompiledProgram* program = nullptr;
    RunControl* control = nullptr;
    LastWords* words = nullptr;
    std::uintptr_t stack_top = 0;
} watched;

struct Registers {
    std::uintptr_t code = 0, stack = 0;
};

Registers registers_of(const void* context) {
    [[maybe_unused]] const mcontext_t& machine = static_cast<const ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
    return {static_cast<std::uintptr_t>(machine.gregs[REG_RIP]), static_cast<std::uintptr_t>(machine.gregs[REG_RSP])};
#elif defined(__aarch64__)
    return {machine.pc, machine.sp};
#else
    return {};
#endif
}

Location line_at(std::uintptr_t code) {
    return watched.program->host_line_of(reinterpret_cast<const void*>(code));
}

std::uint64_t stack_limit() {
    rlimit limit{};
    getrlimit(RLIMIT_STACK, &limit);
    return limit.rlim_cur;
}

/// Notes the user's innermost line, and says whether the calls go very deep.
bool walk_stack(LastWords& words) {
    std::array<void*, 200> frames{};
    const int depth = backtrace(frames.data(), frames.size());
    for (int i = 0; i < depth && words.where.line == 0; ++i) {
        words.where = line_at(reinterpret_cast<std::uintptr_t>(frames[i]) - 1); // A return address is past its call.
    }
    return depth == frames.size();
}

bool ran_out_of_stack(std::uintptr_t address, Registers registers) {
    constexpr std::uint64_t slack = 1 << 18; // The environment and the worker's own frames lie above stack_top.
    const bool on_main_thread = syscall(SYS_gettid) == getpid();
    return on_main_thread && address + slack >= registers.stack && address < watched.stack_top &&
           watched.stack_top - address + slack > stack_limit();
}

void set_detail(LastWords& words, Cause cause, std::string_view text) {
    words.cause = cause;
    text.copy(words.detail.data(), words.detail.size() - 1);
}

/// Stores what is certain first, since each later step may fault or hang in a damaged process.
void on_fatal_signal(int number, siginfo_t* info, void* context) {
    LastWords& words = *watched.words;
    static std::atomic_flag is_dying;
    if (is_dying.test_and_set()) {
        while (true) pause();
    }
    const Registers registers = registers_of(context);
    words.signal = number;
    words.in_launch = watched.control->in_launch;
    // Without an address, as for a pointer that no address could equal, the kernel gives 0.
    words.address = info->si_code == SI_KERNEL ? ~std::uintptr_t{0} : reinterpret_cast<std::uintptr_t>(info->si_addr);
    if (words.where.line == 0) words.where = line_at(registers.code);
    signal(SIGALRM, SIG_DFL);
    alarm(2);

    const bool is_deep = walk_stack(words);
    flush_output();
    if (number == SIGSEGV || number == SIGBUS) {
        if (ran_out_of_stack(words.address, registers)) words.cause = is_deep ? Cause::Recursion : Cause::LargeLocal;
        const std::string explanation = watched.program->explain_fault(info->si_addr);
        if (!explanation.empty()) set_detail(words, Cause::DeviceMemory, explanation);
    }
    _exit(1);
}

void on_stop(int, siginfo_t* info, void* context) {
    watched.control->stop = true;
    if (!watched.control->in_launch) on_fatal_signal(halt_signal, info, context);
}

std::string name_of_exception() {
    const char* symbol = abi::__cxa_current_exception_type()->name();
    const std::unique_ptr<char, decltype(&free)> name(abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), free);
    return name ? name.get() : symbol;
}

[[noreturn]] void on_terminate() {
    LastWords& words = *watched.words;
    walk_stack(words);
    try {
        if (const std::exception_ptr error = std::current_exception()) std::rethrow_exception(error);
    } catch (const std::bad_alloc&) {
        words.cause = Cause::NoMemory;
    } catch (const std::exception& error) {
        set_detail(words, Cause::Exception, name_of_exception() + ": " + error.what());
    } catch (...) {
        set_detail(words, Cause::Exception, name_of_exception());
    }
    std::abort();
}

std::string explain_bad_address(std::uintptr_t address) {
    constexpr std::uintptr_t null_reach = 1 << 16;
    if (address < null_reach) {
        return "Host code used a null pointer (segmentation fault). Check that the pointer was set, and that the "
               "malloc, fopen or argv entry that it came from is not NULL.";
    }
    return "Host code used memory that is not its own (segmentation fault). Look for an index past the end of an "
           "array, a malloc sized in elements where it needs bytes, or a pointer that was never set or was freed.";
}

std::string explain_signal(int number, std::uintptr_t address) {
    switch (number) {
    case SIGSEGV:
    case SIGBUS:
        return explain_bad_address(address);
    case SIGFPE:
        return "Host code divided an integer by zero. Check the divisor before dividing or taking a remainder.";
    case SIGILL:
    case SIGTRAP:
        return "Host code reached a point where it cannot go on. Most often a function that should return a value "
               "ends without one: add the return.";
    case SIGABRT:
        return "The program aborted: an assert failed, it called abort(), or the C library found its heap damaged, "
               "as by a double free or a write past a malloc. The end of its output says which.";
    case SIGKILL:
        return "The program was killed from outside, most often because the machine ran out of memory. Try a smaller "
               "size, or close other programs.";
    case SIGXFSZ:
        return fmt::format("The program wrote a file of more than {} GiB. Look for a loop that writes and never ends.",
                           most_file_bytes >> 30);
    default:
        return fmt::format(
            "The program was ended by signal {} ({}). If nothing in it raises that signal, run it again.", number,
            strsignal(number));
    }
}

std::string explain(int number, const LastWords& words) {
    std::string detail(words.detail.data(), strnlen(words.detail.data(), words.detail.size()));
    if (words.in_launch && words.cause != Cause::NoMemory) {
        return fmt::format("The launch crashed ({}). With --checks none, that is most often a bad address in the "
                           "kernel: run it with checks to find it. Otherwise look for a write out of bounds in earlier "
                           "host code; if there is none, please report this with the file.",
                           words.cause == Cause::Exception ? detail : strsignal(number));
    }
    switch (words.cause) {
    case Cause::Recursion:
        return "Host code overflowed its stack: a function calls itself too deeply. Give the recursion a case that "
               "ends it, or use a loop.";
    case Cause::LargeLocal:
        return fmt::format("Host code overflowed its stack, which holds {} MiB: a local array is too large. Get it "
                           "from malloc, new or std::vector, or make it static.",
                           stack_limit() >> 20);
    case Cause::DeviceMemory:
        return detail;
    case Cause::Exception:
        return fmt::format("An exception was thrown and never caught ({}). Fix its cause, or catch it.", detail);
    case Cause::NoMemory:
        if (words.in_launch)
            return "The launch needs more memory than this machine has. Try a smaller size, or --checks bounds.";
        return "Host code asked for more memory than this machine has (std::bad_alloc). Check the size: a negative "
               "or overflowed number becomes a huge one.";
    default:
        return explain_signal(number, words.address);
    }
}

} // namespace

void prepare_for_crashes() {
    void* frame = nullptr;
    backtrace(&frame, 1);
}

void flush_output() {
    if (ftrylockfile(stdout) != 0) return;
    fflush(stdout);
    funlockfile(stdout);
}

void catch_signals(const CompiledProgram& program, RunControl& control, LastWords& words) {
    watched = {&program, &control, &words, reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0))};
    static std::array<char, 1 << 18> handler_stack; // The program's own may be what ran out.
    const stack_t stack{.ss_sp = handler_stack.data(), .ss_size = handler_stack.size()};
    sigaltstack(&stack, nullptr);

    struct sigaction action{};
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    sigfillset(&action.sa_mask);
    sigdelset(&action.sa_mask, SIGALRM);
    action.sa_sigaction = on_fatal_signal;
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGXFSZ, halt_signal}) {
        sigaction(number, &action, nullptr);
    }
    action.sa_sigaction = on_stop;
    sigaction(stop_signal, &action, nullptr);
    std::set_terminate(on_terminate);

    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
}

Ending explain_exit(int wait_status, const LastWords& words) {
    if (words.signal == 0 && WIFEXITED(wait_status)) return {EndKind::Finished, WEXITSTATUS(wait_status)};
    const int number = words.signal != 0 ? words.signal : WTERMSIG(wait_status);
    return {number == SIGXFSZ || words.cause == Cause::NoMemory ? EndKind::HitLimit : EndKind::Crashed, 0, words.where,
            explain(number, words)};
}

} // namespace gridlens
