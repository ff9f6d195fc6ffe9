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
    return Session(*this, request.checks).launch(kernel, grid, block, std::move(in), std::move(out), n, request);
}

Rig::Session::Session(const Rig& rig, Checks checks)
    : program_(rig.program()), request_{.checks = checks},
      device_(cpu::make_simulator(rig.code_, program_, request_, control_)) {}

const Allocation& Rig::Session::upload(Allocation*& buffer, const Numbers& numbers) {
    if (buffer == nullptr) {
        Allocation wanted{.size = numbers.size() * sizeof(int)};
        device_->allocate(wanted);
        buffer = &allocations_.add(wanted);
    }
    buffer->initialized = ByteSet(buffer->size);
    buffer->initialized.add(0, std::min(buffer->size, set_numbers * sizeof(int)));
    if (buffer->size != numbers.size() * sizeof(int)) throw std::logic_error("A session's buffers keep their lengths.");
    device_->write(*buffer, 0, numbers.data(), buffer->size);
    return *buffer;
}

Launched Rig::Session::launch(const std::string& kernel, Dim3 grid, Dim3 block, Numbers in, Numbers out, int n,
                              const Request& request) {
    request_ = request;
    const Allocation& on_device_in = upload(in_, in);
    const Allocation& on_device_out = upload(out_, out);
    const struct {
        std::uint64_t in, out;
        int n;
    } arguments{on_device_in.address, on_device_out.address, n};

    const auto number = std::ranges::find(program_.kernels, kernel, &Kernel::name) - program_.kernels.begin();
    LaunchRequest launch{.kernel = static_cast<std::uint32_t>(number),
                         .grid = grid,
                         .block = block,
                         .arguments = Bytes(sizeof arguments)};
    std::memcpy(launch.arguments.data(), &arguments, sizeof arguments);
    LaunchOutcome outcome = device_->launch(launch, allocations_);
    device_->read(on_device_in, 0, in.data(), on_device_in.size);
    device_->read(on_device_out, 0, out.data(), on_device_out.size);
    for (Finding& finding : device_->finish(allocations_)) outcome.findings.push_back(std::move(finding));
    return {std::move(outcome), std::move(in), std::move(out)};
}

} // namespace gridlens::testing
