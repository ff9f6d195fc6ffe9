#include "app/runner/process_facts.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sys/syscall.h>
#include <unistd.h>

namespace gridlens::process {
namespace {

std::ifstream open_fact(pid_t process, const char* name) {
    return std::ifstream("/proc/" + std::to_string(process) + "/" + name);
}

} // namespace

std::uint64_t memory_in_use(pid_t process) {
    std::ifstream status = open_fact(process, "status");
    std::uint64_t own = 0, resident = 0;
    for (std::string line; std::getline(status, line);) {
        const std::size_t colon = line.find(':');
        const std::string name = line.substr(0, colon);
        const std::uint64_t bytes = std::strtoull(line.c_str() + (colon + 1), nullptr, 10) << 10;
        if (name == "RssAnon" || name == "RssShmem" || name == "VmSwap") own += bytes;
        if (name == "VmRSS") resident = bytes;
    }
    return own != 0 ? own : resident; // Some container kernels give only the total.
}

Wait waits_for(pid_t process) {
    long call = -1;
    std::string first_argument;
    if (!(open_fact(process, "syscall") >> call >> first_argument)) return Wait::None;
    if ((call == SYS_read || call == SYS_readv) && first_argument == "0x0") return Wait::Input;
    if (call == SYS_nanosleep || call == SYS_clock_nanosleep) return Wait::Sleep;
    return call == SYS_futex ? Wait::Thread : Wait::None;
}

std::uint64_t machine_memory() {
    std::uint64_t bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const bool is_unified = line.starts_with("0::/");
        if (!is_unified && line.find(":memory:/") == std::string::npos) continue;
        const std::filesystem::path root = is_unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
        for (std::filesystem::path group = line.substr(line.find('/') + 1);; group = group.parent_path()) {
            std::uint64_t limit = 0;
            if (std::ifstream(root / group / (is_unified ? "memory.max" : "memory.limit_in_bytes")) >> limit) {
                bytes = std::min(bytes, limit);
            }
            if (!group.has_relative_path()) break;
        }
    }
    return bytes;
}

} // namespace gridlens::process
