#include "app/runner/limits.h"

#include "app/protocol/linux_features.h"
#include "app/runner/process_facts.h"

namespace gridlens::process {

Limits with_defaults(Limits limits) {
    if (limits.seconds <= 0) limits.seconds = 300;
    if (limits.memory_bytes == 0) limits.memory_bytes = machine_memory() / 4 * 3;
    if (limits.output_bytes == 0) limits.output_bytes = 128 << 20;
    return limits;
}

SandboxStatus sandbox_status() {
    SandboxStatus status{has_seccomp(), landlock_version() != 0};
    status.calls = status.filters_calls
                       ? "seccomp: programs get no network, start no other program and signal no other process."
                       : "This kernel has no seccomp filters, so programs can use the network and start others. Run "
                         "files that you do not trust in a virtual machine.";
    status.writes = status.confines_writes
                        ? "Landlock: programs write only in their working folder and a scratch folder."
                        : "This kernel has no Landlock, so programs can write wherever you can. It needs Linux 5.13 "
                          "or later, with landlock in the lsm= boot option.";
    return status;
}

} // namespace gridlens::process
