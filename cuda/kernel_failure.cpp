#include "cuda/kernel_failure.h"

namespace gridlens::gpu {
namespace {

struct KnownFailure {
    CUresult status;
    const char* cause;
    bool has_line = true; ///< One line is at fault, which the checks can find.
};

constexpr KnownFailure known_failures[] = {
    {CUDA_ERROR_ILLEGAL_ADDRESS,
     tr_later("A thread used a host, null or freed pointer, went far outside an array, or recursed too deeply.")},
    {CUDA_ERROR_MISALIGNED_ADDRESS, tr_later("A thread used an address that is not a multiple of its value's size, as "
                                             "after casting a pointer to a wider type.")},
    {CUDA_ERROR_ASSERT, tr_later("An assert failed in the kernel.")},
    {CUDA_ERROR_LAUNCH_FAILED, tr_later("A thread reached __trap(), made an invalid access, or waited for the grid in "
                                        "a launch that is not cooperative.")},
    {CUDA_ERROR_ILLEGAL_INSTRUCTION,
     tr_later("A thread ran an instruction that it may not, such as a warp function whose mask leaves it out.")},
    {CUDA_ERROR_INVALID_ADDRESS_SPACE,
     tr_later("A thread used an atomic on memory that is neither global nor shared, such as a local variable.")},
    {CUDA_ERROR_INVALID_PC,
     tr_later("A thread called through a bad pointer, such as a virtual function of an object that the host made.")},
    {CUDA_ERROR_HARDWARE_STACK_ERROR,
     tr_later("A thread's stack overflowed or was overwritten. Recurse less, or raise cudaLimitStackSize with "
              "cudaDeviceSetLimit."),
     false},
    {CUDA_ERROR_LAUNCH_TIMEOUT, tr_later("A GPU that drives a display ends long kernels. Use smaller launches."),
     false},
    {CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, tr_later("Its blocks need more registers than the GPU has. Use smaller ones."),
     false},
    {CUDA_ERROR_INVALID_VALUE,
     tr_later("It needs more shared or local memory than the GPU allows. Use smaller arrays."), false},
    {CUDA_ERROR_OUT_OF_MEMORY,
     tr_later("Its threads' local arrays, stacks or heap do not fit in the GPU's free memory. Make them smaller, or "
              "free some."),
     false},
    {CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE,
     tr_later("The blocks of a cooperative launch must all run at once. Use fewer."), false},
    {CUDA_ERROR_NOT_SUPPORTED, tr_later("This GPU cannot run such a launch. Run it on the simulator (--device cpu)."),
     false},
    {CUDA_ERROR_ECC_UNCORRECTABLE, tr_later("The GPU's memory is faulty. Tell whoever looks after the machine."),
     false},
};

std::string explain_failure(CUresult status, Checks checks) {
    const std::string next_step = checks == Checks::None
                                      ? tr("Run it without --checks none, and gridlens names the line.")
                                      : tr("Run it on the simulator (--device cpu), which names the line.");
    for (const KnownFailure& known : known_failures) {
        if (known.status == status) return sentences({tr(known.cause), known.has_line ? next_step : ""});
    }
    return tr("Check that nvidia-smi works, or run it on the simulator (--device cpu).");
}

} // namespace

Finding failure_of(const record::LaunchSetting& setting, CUresult status) {
    return {.kind = FindingKind::ApiError,
            .severity = Severity::Warning,
            .where = setting.launch.where,
            .launch = setting.launch.number,
            .count = 1,
            .message = tr("The GPU failed to run {}: {}. {}", setting.program.kernels[setting.launch.kernel].name,
                          describe(status), explain_failure(status, setting.request.checks))};
}

} // namespace gridlens::gpu
