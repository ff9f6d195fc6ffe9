// Stands for the GPU device in a build made without the CUDA Toolkit.
#include "cuda/gpu.h"
#include "cuda/probe.h"
#include "sim/text/words.h"

#include <stdexcept>

namespace gridlens::gpu {
namespace {

[[noreturn]] void refuse() {
    const GpuProbe probe = probe_cuda();
    throw std::runtime_error(probe.problem + " " + probe.next_step);
}

} // namespace

GpuProbe probe_cuda() {
    return {.problem = tr("This gridlens was built without the CUDA Toolkit, so it has the simulator alone."),
            .next_step = tr("To use a GPU, install the toolkit and build again, or use the portable archive.")};
}

int probe_architecture(std::uint32_t) {
    return 0;
}

std::shared_ptr<const GpuCode> compile_for_gpu(const DeviceCode&, Checks) {
    refuse();
}

std::vector<std::uint32_t> count_registers(const DeviceCode&, Architecture) {
    return {};
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real device keeps the code.
std::unique_ptr<Device> make_gpu(std::shared_ptr<const GpuCode>, const std::shared_ptr<cpu::SimulatorCode>&,
                                 const Program&, const Request&, RunControl&) {
    refuse();
}

} // namespace gridlens::gpu
