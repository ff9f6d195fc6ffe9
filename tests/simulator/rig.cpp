#include "tests/simulator/rig.h"

#include "sim/compile/frontend/translate.h"
#include "sim/cpu/simulator.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace gridlens::testing {

Rig::Rig(const std::string& source) : translation_(ir::translate({.files = {{"generated.cu", source}}})) {
    if (translation_.succeeded())
        code_ = cpu::compile_for_simulator(ir::prepare_device_code(translation_), translation_.program);
    if (code_) return;
    std::string problems;
    for (const Diagnostic& problem : program().diagnostics)
        problems += std::to_string(problem.where.line) + ": " + problem.message + "\n";
    throw std::runtime_error(problems + source);
}

Launched Rig::launch(const std::string& kernel, Dim3 grid, Dim3 block, Numbers in, Numbers out, int n,
                     const Request& request) const {
    RunControl control;
    const auto device = cpu::make_simulator(code_, program(), request, control);
    AllocationTable allocations;
    const auto upload = [&](const Numbers& numbers) -> Allocation& {
        Allocation wanted{.size = numbers.size() * sizeof(int)};
        device->allocate(wanted);
        Allocation& allocation = allocations.add(wanted);
        device->write(allocation, 0, numbers.data(), allocation.size);
        allocation.initialized.add(0, allocation.size);
        return allocation;
    };
    const Allocation& on_device_in = upload(in);
    const Allocation& on_device_out = upload(out);
    const struct {
        std::uint64_t in, out;
        int n;
    } arguments{on_device_in.address, on_device_out.address, n};

    const auto number = std::ranges::find(program().kernels, kernel, &Kernel::name) - program().kernels.begin();
    LaunchRequest launch{.kernel = static_cast<std::uint32_t>(number),
                         .grid = grid,
                         .block = block,
                         .arguments = Bytes(sizeof arguments)};
    std::memcpy(launch.arguments.data(), &arguments, sizeof arguments);
    LaunchOutcome outcome = device->launch(launch, allocations);
    device->read(on_device_in, 0, in.data(), on_device_in.size);
    device->read(on_device_out, 0, out.data(), on_device_out.size);
    for (Finding& finding : device->finish(allocations)) outcome.findings.push_back(std::move(finding));
    return {std::move(outcome), std::move(in), std::move(out)};
}

} // namespace gridlens::testing
