#include "app/worker/architectures.h"

#include "cuda/probe.h"
#include "sim/describe/gpu_model.h"

#include <csignal>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gridlens::process {
namespace {

/// A child asks, and answers by its exit status, because a process that has opened the driver cannot fork runs.
std::optional<Architecture> ask_driver(std::uint32_t gpu_number) {
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        _exit(gpu::probe_architecture(gpu_number));
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || !WIFEXITED(status) || WEXITSTATUS(status) == 0) return {};
    return Architecture{WEXITSTATUS(status)};
}

} // namespace

Architecture Architectures::of(const Request& request) {
    if (request.device != DeviceKind::Cuda) return {gpu_model_named(request.gpu_model).capability};
    if (const auto known = gpus_.find(request.device_number); known != gpus_.end()) return known->second;
    const std::optional<Architecture> found = ask_driver(request.device_number);
    if (found) gpus_[request.device_number] = *found;
    return found.value_or(Architecture{});
}

} // namespace gridlens::process
