// The CPU grid simulator.
#pragma once

#include "sim/device/plan.h"

namespace gridlens::cpu {

struct SimulatorCode;

/// Generates native code, once for any number of forked runs. Null, with an error added to `program.diagnostics`,
/// if the program needs something that the simulator lacks, such as inline PTX.
std::shared_ptr<SimulatorCode> compile_for_simulator(const DeviceCode& code, Program& program);

/// The arguments must outlive the device.
std::unique_ptr<Device> make_simulator(std::shared_ptr<SimulatorCode> code, const Program& program,
                                       const Request& request, RunControl& control);

} // namespace gridlens::cpu
