// What this kernel offers a sandbox. The worker acts on it, and `gridlens doctor` reports it.
#pragma once

#include <cerrno>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace gridlens::process {

/// The same on every architecture. Spelt out, because the headers of an older C library lack them.
enum LandlockCall : long { LandlockCreateRuleset = 444, LandlockAddRule = 445, LandlockRestrictSelf = 446 };

/// 0 without Landlock.
inline long landlock_version() {
    constexpr unsigned ask_version = 1;
    const long version = syscall(LandlockCreateRuleset, nullptr, 0, ask_version);
    return version < 0 ? 0 : version;
}

inline bool has_seccomp() {
    // A kernel that has filters gets as far as reading this one.
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, nullptr) != 0 && errno == EFAULT;
}

} // namespace gridlens::process
