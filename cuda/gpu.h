// The Device that runs a program on a real GPU, through the CUDA driver.
#pragma once

#include "sim/cpu/simulator.h"
#include "sim/device/architecture.h"

namespace gridlens::gpu {

struct GpuCode;

/// Generates PTX, and needs no driver. Under Checks::None the kernels are untouched.
/// Throws std::runtime_error, with the cause and the next step, where there is no toolkit.
std::shared_ptr<const GpuCode> compile_for_gpu(const DeviceCode& code, Checks checks);

/// For each kernel, a thread's registers by the toolkit's ptxas, or 0. Empty where there is no ptxas. Needs no driver.
std::vector<std::uint32_t> count_registers(const DeviceCode& code, Architecture architecture);

/// Opens the driver. `simulator` checks each launch's snapshot, and may be null. The arguments must outlive the device.
/// Throws std::runtime_error, with the cause and the next step, where the GPU cannot be used.
std::unique_ptr<Device> make_gpu(std::shared_ptr<const GpuCode> code,
                                 const std::shared_ptr<cpu::SimulatorCode>& simulator, const Program& program,
                                 const Request& request, RunControl& control);

} // namespace gridlens::gpu
