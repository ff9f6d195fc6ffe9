#include "app/worker/crash.h"

#include "sim/runtime/runtime.h"

#include <cstdio>
#include <cstring>
#include <cxxabi.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

namespace gridlens::process {
namespace {

using Cause = LastWords::Cause;

/// A signal handler has no arguments of its own.
struct {
    const Runnable* program = nullptr;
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

/// What it means to die inside the function of the C library that holds `code`.
Cause cause_in(const void* code) {
    Dl_info place{};
    if (dladdr(code, &place) == 0 || place.dli_sname == nullptr) return Cause::Signal;
    if (std::strcmp(place.dli_sname, "__assert_fail") == 0) return Cause::Assert;
    if (place.dli_saddr == reinterpret_cast<void*>(&free)) return Cause::BadFree;
    return place.dli_saddr == reinterpret_cast<void*>(&malloc) ? Cause::DamagedHeap : Cause::Signal;
}

/// Notes the user's innermost line, and what the calls show of the cause.
void walk_stack(LastWords& words) {
    std::array<void*, 200> frames{};
    const int depth = backtrace(frames.data(), frames.size());
    if (depth == frames.size() && words.cause == Cause::LargeLocal) words.cause = Cause::Recursion;
    for (int i = 0; i < depth && words.where.line == 0; ++i) {
        const char* call = static_cast<const char*>(frames[i]) - 1; // A return address is past its call.
        words.where = watched.program->host_line_of(call);
        if (words.cause == Cause::Signal && words.signal != halt_signal) words.cause = cause_in(call);
    }
}

bool ran_out_of_stack(std::uintptr_t address, Registers registers) {
    constexpr std::uint64_t slack = 1 << 18; // The environment and the worker's own frames lie above stack_top.
    const bool on_main_thread = syscall(SYS_gettid) == getpid();
    return on_main_thread && address + slack >= registers.stack && address < watched.stack_top &&
           watched.stack_top - address + slack > watched.words->stack_bytes;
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
    words.last_call = runtime::Runtime::caller();
    if (words.where.line == 0) words.where = watched.program->host_line_of(reinterpret_cast<void*>(registers.code));
    const bool is_fault = number == SIGSEGV || number == SIGBUS;
    if (is_fault && words.address == registers.code) words.cause = Cause::BadJump;
    if (is_fault && ran_out_of_stack(words.address, registers)) words.cause = Cause::LargeLocal;
    signal(SIGALRM, SIG_DFL);
    alarm(2);

    flush_output();
    walk_stack(words);
    if (is_fault && words.cause == Cause::Signal) {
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

void catch_signals(const Runnable& program, RunControl& control, LastWords& words) {
    watched = {&program, &control, &words, reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0))};
    rlimit limit{};
    getrlimit(RLIMIT_STACK, &limit);
    words.stack_bytes = limit.rlim_cur;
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

} // namespace gridlens::process
