#include "app/worker/call_filter.h"

#include "sim/os/descriptor.h"

#include <seccomp.h>

#include <fcntl.h>
#include <memory>
#include <sched.h>
#include <sstream>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <system_error>
#include <unistd.h>

namespace gridlens::process {
namespace {

constexpr const char* memory_calls =
    "brk mmap munmap mremap mprotect madvise mincore msync mlock mlock2 munlock memfd_create membarrier "
    "get_mempolicy set_mempolicy mbind";
constexpr const char* thread_calls =
    "futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity sched_getparam "
    "sched_getscheduler sched_get_priority_max sched_get_priority_min getcpu exit exit_group wait4 waitid "
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack restart_syscall";
constexpr const char* time_calls =
    "time times gettimeofday clock_gettime clock_getres nanosleep clock_nanosleep pause alarm getitimer setitimer "
    "timer_create timer_settime timer_gettime timer_delete timerfd_create timerfd_settime timerfd_gettime";
constexpr const char* question_calls =
    "getpid getppid gettid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups getpriority getrlimit "
    "getrusage getrandom uname sysinfo getcwd";
constexpr const char* descriptor_calls =
    "read readv pread64 preadv write writev pwrite64 pwritev lseek close dup dup2 dup3 pipe pipe2 eventfd2 flock "
    "poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait fsync fdatasync ftruncate fallocate "
    "fadvise64 sendfile";
/// Landlock decides where. It does not govern chmod, chown, utime or, in older kernels, truncate, so those are absent.
constexpr const char* path_calls =
    "stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents64 "
    "chdir fchdir umask creat mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink "
    "symlinkat";
constexpr const char* driver_socket_calls = "bind listen accept4 connect getsockname getsockopt setsockopt shutdown "
                                            "sendmsg recvmsg sendto recvfrom";

/// The kernel ignores the upper half of an int argument, so a test must too.
scmp_arg_cmp bits(unsigned argument, std::uint32_t mask, std::uint32_t value) {
    return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

scmp_arg_cmp equals(unsigned argument, std::uint32_t value) {
    return bits(argument, 0xffffffff, value);
}

void check(int result) {
    if (result < 0) throw std::system_error(-result, std::generic_category(), "building the seccomp filter");
}

class Rules {
public:
    Rules() {
        if (!context_) check(-ENOMEM);
        check(seccomp_attr_set(context_.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ERRNO(ENOSYS)));
    }

    void allow(const char* names, std::initializer_list<scmp_arg_cmp> tests = {}) { add(SCMP_ACT_ALLOW, names, tests); }
    /// The C library then falls back on an older call, whose arguments a filter can see.
    void hide(const char* names) { add(SCMP_ACT_ERRNO(ENOSYS), names, {}); }

    std::vector<sock_filter> compile() const {
        const Descriptor file(static_cast<int>(syscall(SYS_memfd_create, "filter", 0)));
        if (!file) check(-errno);
        check(seccomp_export_bpf(context_.get(), file.get()));
        std::vector<sock_filter> filter(lseek(file.get(), 0, SEEK_END) / sizeof(sock_filter));
        if (pread(file.get(), filter.data(), filter.size() * sizeof(sock_filter), 0) <= 0) check(-EIO);
        return filter;
    }

private:
    void add(std::uint32_t action, const char* names, std::initializer_list<scmp_arg_cmp> tests) {
        std::istringstream words(names);
        for (std::string name; words >> name;) {
            const int call = seccomp_syscall_resolve_name(name.c_str());
            if (call < 0) continue; // This architecture has no such call.
            check(seccomp_rule_add_array(context_.get(), action, call, tests.size(), tests.begin()));
        }
    }

    std::unique_ptr<void, decltype(&seccomp_release)> context_{seccomp_init(SCMP_ACT_ERRNO(EPERM)), seccomp_release};
};

void allow_own_process(Rules& rules) {
    rules.hide("clone3");
    rules.allow("clone", {bits(0, CLONE_THREAD, CLONE_THREAD)});
    rules.allow("kill tgkill", {equals(0, own_pid_mark)});
    rules.allow("sched_setaffinity", {equals(0, 0)});
    rules.allow("prlimit64", {equals(0, 0)});
    for (const int option : {PR_SET_NAME, PR_GET_NAME}) rules.allow("prctl", {equals(0, option)});
}

void allow_files(Rules& rules) {
    rules.hide("openat2");
    // O_RDONLY with O_TRUNC empties a file, and older Landlock takes it for a read.
    for (const auto& [name, flags] : {std::pair{"open", 1U}, std::pair{"openat", 2U}}) {
        rules.allow(name, {bits(flags, O_TRUNC, 0)});
        for (const int mode : {O_WRONLY, O_RDWR}) rules.allow(name, {bits(flags, O_ACCMODE, mode)});
    }
    // Not F_SETOWN, which signals another process, nor TIOCSTI, which types into the terminal.
    for (const int command : {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_GETLK, F_SETLK, F_SETLKW}) {
        rules.allow("fcntl", {equals(1, command)});
    }
    rules.allow("fcntl", {equals(1, F_SETFL), bits(2, O_ASYNC, 0)});
    for (const int command : {TCGETS, TCSETS, TCSETSW, TCSETSF, TIOCGWINSZ, FIONREAD}) {
        rules.allow("ioctl", {equals(1, command)});
    }
    // TCGETS2 and the three that set, which glibc uses from 2.42. Their struct's header clashes with the C library's.
    constexpr unsigned termios2_bytes = 44;
    rules.allow("ioctl", {equals(1, _IOC(_IOC_READ, 'T', 0x2A, termios2_bytes))});
    for (const unsigned number : {0x2B, 0x2C, 0x2D}) {
        rules.allow("ioctl", {equals(1, _IOC(_IOC_WRITE, 'T', number, termios2_bytes))});
    }
}

void allow_cuda_driver(Rules& rules) {
    // By the type byte of the request: nvidia-uvm numbers its own from 0 to 2047, nvidia has 'F' and WSL's dxg 'G'.
    for (const int type : {0, 7, int{'F'}, int{'G'}}) rules.allow("ioctl", {bits(1, 0xff00, type << 8)});
    // The driver's local sockets carry packets. The desktop's services and Docker listen on streams.
    rules.allow("socket socketpair", {equals(0, AF_UNIX), bits(1, 0xf, SOCK_SEQPACKET)});
    rules.allow(driver_socket_calls);
}

} // namespace

std::vector<sock_filter> build_call_filter(DeviceKind device, bool may_exec) {
    Rules rules;
    for (const char* names : {memory_calls, thread_calls, time_calls, question_calls, descriptor_calls, path_calls}) {
        rules.allow(names);
    }
    allow_own_process(rules);
    allow_files(rules);
    if (device == DeviceKind::Cuda) allow_cuda_driver(rules);
    if (may_exec) {
        rules.allow("execve");
        for (const int command : {FIOCLEX, FIONCLEX}) rules.allow("ioctl", {equals(1, command)}); // Python's F_SETFD.
    }
    return rules.compile();
}

} // namespace gridlens::process
