#include "app/worker/sandbox.h"

#include "app/protocol/linux_features.h"
#include "app/worker/call_filter.h"
#include "sim/compile/named_passes.h"
#include "sim/os/descriptor.h"

#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <system_error>

namespace gridlens::process {
namespace {

void check(long result, const char* step) {
    if (result < 0) throw std::system_error(errno, std::generic_category(), step);
}

/// A Landlock ruleset that forbids every change to the file system but those allowed.
class WriteRules {
public:
    explicit WriteRules(long version) {
        handled_ =
            execute | write_file | remove_or_make | (version >= 2 ? move_between : 0) | (version >= 3 ? truncate : 0);
        ruleset_ = Descriptor(static_cast<int>(syscall(LandlockCreateRuleset, &handled_, sizeof handled_, 0)));
        check(ruleset_.get(), "making the Landlock rules");
    }

    void allow_folder(const std::string& path) { allow(path, ~(execute | make_device)); }
    /// The file, or the files that exist beneath the folder.
    void allow_writing(const std::string& path) { allow(path, write_file | truncate); }
    void allow_starting(const std::string& file) { allow(file, execute); }
    void enforce() const { check(syscall(LandlockRestrictSelf, ruleset_.get(), 0), "applying the Landlock rules"); }

private:
    // The bits of LANDLOCK_ACCESS_FS_*.
    static constexpr std::uint64_t execute = 1 << 0, write_file = 1 << 1, remove_or_make = 0x1ff << 4,
                                   make_device = 1 << 6 | 1 << 11, move_between = 1 << 13, truncate = 1 << 14;

    void allow(const std::string& path, std::uint64_t rights) {
        constexpr int path_beneath = 1;
        const Descriptor place(open(path.c_str(), O_PATH | O_CLOEXEC));
        if (!place) return;
        const struct [[gnu::packed]] {
            std::uint64_t rights;
            std::int32_t place;
        } rule{rights & handled_, place.get()};
        check(syscall(LandlockAddRule, ruleset_.get(), path_beneath, &rule, 0), "adding a Landlock rule");
    }

    std::uint64_t handled_ = 0;
    Descriptor ruleset_;
};

void allow_cuda_driver(WriteRules& rules) {
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator("/dev", unreadable)) {
        if (entry.path().filename().string().starts_with("nvidia")) rules.allow_writing(entry.path());
    }
    rules.allow_writing("/dev/dxg");
    rules.allow_writing("/proc/self/task"); // The driver names its threads.
}

void confine_writes(DeviceKind device, const std::string& scratch_folder, const std::string& program) {
    const long version = landlock_version();
    if (version == 0) return;
    WriteRules rules(version);
    rules.allow_folder(".");
    rules.allow_folder(scratch_folder);
    rules.allow_writing("/dev/null");
    // The child compiles too: it vectorises a kernel at its first large launch.
    if (!ir::ir_dump_folder().empty()) rules.allow_folder(ir::ir_dump_folder());
    if (device == DeviceKind::Cuda) allow_cuda_driver(rules);
    if (!program.empty()) {
        rules.allow_starting(program);
        rules.allow_starting("/lib64/ld-linux-x86-64.so.2");
    }
    rules.enforce();
}

void filter_calls(std::vector<sock_filter> filter) {
    for (sock_filter& instruction : filter) {
        if (instruction.k == own_pid_mark) instruction.k = getpid();
    }
    const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
    check(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), "loading the seccomp filter");
}

} // namespace

Sandbox::Sandbox(DeviceKind device, std::string program) : device_(device), program_(std::move(program)) {
    if (has_seccomp()) filter_ = build_call_filter(device, !program_.empty());
}

void Sandbox::enter(const std::string& scratch_folder) const {
    // The driver's usual cache holds code that other programs load, so this one must not write there.
    if (device_ == DeviceKind::Cuda) setenv("CUDA_CACHE_DISABLE", "1", 1);
    check(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "giving up new privileges");
    confine_writes(device_, scratch_folder, program_);
    if (!filter_.empty()) filter_calls(filter_);
}

} // namespace gridlens::process
