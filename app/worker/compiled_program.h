// A program whose code runs in gridlens's own process: compiled in the worker, and run in a forked child.
#pragma once

#include "app/worker/runnable.h"
#include "sim/compile/translation.h"
#include "sim/device/architecture.h"
#include "sim/device/plan.h"

#include <memory>

namespace gridlens::process {

class CompiledProgram final : public Runnable {
public:
    CompiledProgram(const Sources& sources, Architecture architecture);
    /// From another front end, with no host code. `amend` may add to what instrumentation has found.
    CompiledProgram(ir::Translation translation, const std::function<void(DeviceCode&)>& amend);
    ~CompiledProgram() override;

    bool prepare(const Request& request) override;
    const Program& program() const override;
    int run(const Request& request, TraceSink& sink, RunControl& control) override;
    Location host_line_of(const void* code_address) const override;
    std::string explain_fault(const void* address) const override;

    const DeviceModule& device_module() const;
    /// After a `prepare` that succeeded. A device that cannot be opened ends the run.
    std::unique_ptr<Device> open_device(const Request& request, TraceSink& sink, RunControl& control) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace gridlens::process
