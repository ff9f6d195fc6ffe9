#include "sim/cpu/engine/simulator_code.h"
#include "sim/cpu/general/hooks.h"
#include "sim/cpu/lower/lower_for_cpu.h"
#include "sim/cpu/math/device_math.h"
#include "sim/cpu/simulator.h"
#include "sim/text/words.h"

#include <cxxabi.h>

namespace gridlens::cpu {
namespace {

std::string readable(const std::string& symbol) {
    int status = 0;
    const std::unique_ptr<char, decltype(&std::free)> name(
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, &status), std::free);
    return name && symbol.starts_with("_Z") ? name.get() : symbol;
}

std::optional<Diagnostic> find_unsupported(const DevicePlan& plan) {
    for (const auto& [name, where] : plan.external_functions) {
        if (is_replaced_on_cpu(name) || find_device_math(name) != nullptr) continue;
        if (name.starts_with("llvm.") || name.starts_with("__nv_")) {
            return Diagnostic{Severity::Error, where, tr("{} is not supported on the simulator", name),
                              tr("Run the program on a GPU with --device cuda.")};
        }
        return Diagnostic{Severity::Error, where,
                          tr("the device function {} is declared but never defined", readable(name)),
                          tr("Define it, or give gridlens the .cu file that does as well.")};
    }
    return {};
}

} // namespace

std::shared_ptr<SimulatorCode> compile_for_simulator(const DeviceCode& code, Program& program) {
    if (auto problem = find_unsupported(*code.plan)) {
        program.diagnostics.push_back(std::move(*problem));
        return nullptr;
    }
    return std::make_shared<SimulatorCode>(code, find_hook);
}

} // namespace gridlens::cpu
