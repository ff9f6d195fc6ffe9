#include "app/worker/compiled_program.h"

#include "app/worker/host_libraries.h"
#include "cuda/gpu.h"
#include "sim/bare/bare_launch.h"
#include "sim/compile/frontend/translate.h"
#include "sim/compile/host/host_code.h"
#include "sim/compile/instrument/prepare.h"
#include "sim/compile/instrument/size_limits.h"
#include "sim/cpu/lower/add_count_hooks.h"
#include "sim/cpu/simulator.h"
#include "sim/runtime/api/entry_points.h"
#include "sim/runtime/host_process.h"
#include "sim/runtime/naming.h"
#include "sim/text/words.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

namespace gridlens::process {
namespace {

bool has_error(const std::vector<Diagnostic>& diagnostics) {
    return std::any_of(diagnostics.begin(), diagnostics.end(),
                       [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::Error; });
}

/// Code that is generated when a request first needs it, with what its generation had to say.
template <class Code>
class OnDemand {
public:
    /// `generate` adds its diagnostics to the program's; later calls add the same ones again.
    template <class Generate>
    const Code& get(Program& program, const Generate& generate) {
        std::vector<Diagnostic> earlier = std::exchange(program.diagnostics, {});
        if (!std::exchange(is_made_, true)) {
            try {
                code_ = generate();
            } catch (const std::runtime_error& error) {
                program.diagnostics.push_back({Severity::Error, {}, error.what()});
            }
            diagnostics_ = program.diagnostics;
        }
        earlier.insert(earlier.end(), diagnostics_.begin(), diagnostics_.end());
        program.diagnostics = std::move(earlier);
        return code_;
    }
    const Code& made() const { return code_; }

private:
    Code code_{};
    bool is_made_ = false;
    std::vector<Diagnostic> diagnostics_;
};

DeviceCode checked_device_code(ir::Translation& translation) {
    DeviceCode code = ir::prepare_device_code(translation);
    if (!has_error(translation.program.diagnostics)) ir::check_size_limits(code, translation.program);
    return code;
}

bool runs_main(const Program& program, const Request& request) {
    return program.has_main && request.bare.kernel.empty();
}

int run_main(const ir::HostCode& host, const Request& request) {
    // Static, because exit handlers may still use them.
    static std::vector<std::string> texts = request.program_arguments;
    static std::vector<char*> arguments;
    texts.insert(texts.begin(), request.sources.files.front().path);
    arguments.reserve(texts.size() + 1);
    for (std::string& text : texts) arguments.push_back(text.data());
    arguments.push_back(nullptr);

    // The worker's own options and errors must not show through.
    optind = 1;
    errno = 0;
    runtime::begin_host_process(host.destruct);
    host.construct();
    const int status = host.main(static_cast<int>(texts.size()), arguments.data(), environ);
    runtime::end_host_process();
    return status & 0xff;
}

} // namespace

struct CompiledProgram::State {
    std::unique_ptr<Device> open_device(const Request& request, TraceSink& sink, RunControl& control) const;

    void make_host_code();
    void link_in_sandbox(const Sources& sources, TraceSink& sink);

    ir::Translation translation;
    std::vector<Diagnostic> source_diagnostics;
    DeviceCode device_code;
    OnDemand<std::optional<ir::HostCode>> host;
    Architecture architecture;
    std::array<OnDemand<std::shared_ptr<cpu::SimulatorCode>>, 2> simulator; ///< By Request::cost.
    bool has_counted_registers = false;
    std::map<Checks, OnDemand<std::shared_ptr<const gpu::GpuCode>>> gpu;
    // Of the run. They are never destroyed: the program's other threads may be using them until the process ends.
    std::unique_ptr<Device> device;
    std::unique_ptr<runtime::Runtime> runtime;
};

CompiledProgram::CompiledProgram(const Sources& sources, Architecture architecture)
    : state_(std::make_unique<State>()) {
    ir::Translation& translation = state_->translation;
    state_->architecture = architecture;
    try {
        translation = ir::translate(sources, architecture);
        if (translation.succeeded()) state_->device_code = checked_device_code(translation);
    } catch (const std::runtime_error& error) {
        translation.program.diagnostics.push_back({Severity::Error, {}, error.what()});
    }
    translation.program.capability = architecture.number;
    const std::vector<KernelSignature>& signatures = state_->device_code.module.kernels;
    for (std::size_t kernel = 0; kernel < signatures.size(); ++kernel)
        translation.program.kernels[kernel].static_shared_bytes = signatures[kernel].static_shared_bytes;
    state_->source_diagnostics = translation.program.diagnostics;
}

CompiledProgram::CompiledProgram(ir::Translation translation, const std::function<void(DeviceCode&)>& amend)
    : state_(std::make_unique<State>()) {
    state_->translation = std::move(translation);
    state_->device_code = checked_device_code(state_->translation);
    amend(state_->device_code);
    state_->source_diagnostics = program().diagnostics;
}

CompiledProgram::~CompiledProgram() = default;

const DeviceModule& CompiledProgram::device_module() const {
    return state_->device_code.module;
}

std::unique_ptr<Device> CompiledProgram::open_device(const Request& request, TraceSink& sink,
                                                     RunControl& control) const {
    return state_->open_device(request, sink, control);
}

const Program& CompiledProgram::program() const {
    return state_->translation.program;
}

bool CompiledProgram::prepare(const Request& request) {
    State& state = *state_;
    Program& program = state.translation.program;
    program.diagnostics = state.source_diagnostics;
    if (has_error(program.diagnostics)) return false;

    if (request.device == DeviceKind::Cpu || request.checks == Checks::All || request.cost) {
        state.simulator[request.cost].get(program, [&] {
            return cpu::compile_for_simulator(
                request.cost ? cpu::with_count_hooks(state.device_code) : state.device_code, program);
        });
    }
    if (request.cost && request.registers == 0 && !std::exchange(state.has_counted_registers, true)) {
        const std::vector<std::uint32_t> registers = gpu::count_registers(state.device_code, state.architecture);
        for (std::size_t kernel = 0; kernel < registers.size(); ++kernel)
            program.kernels[kernel].registers = registers[kernel];
    }
    if (request.device == DeviceKind::Cuda) {
        // What the simulator cannot run, a GPU runs unchecked.
        program.diagnostics = state.source_diagnostics;
        const Checks kind = request.checks == Checks::None ? Checks::None : Checks::All;
        state.gpu[kind].get(program, [&] { return gpu::compile_for_gpu(state.device_code, kind); });
    }
    if (runs_main(program, request) && !needs_host_libraries(request.sources)) state.make_host_code();
    return !has_error(program.diagnostics);
}

void CompiledProgram::State::make_host_code() {
    Program& program = translation.program;
    host.get(program, [&] { return compile_host(translation, runtime::find_entry_point, program.diagnostics); });
}

/// A library runs its own code as it is loaded, so host code that needs one is generated anew in each run's process.
void CompiledProgram::State::link_in_sandbox(const Sources& sources, TraceSink& sink) {
    try {
        load_host_libraries(sources);
    } catch (const std::runtime_error& error) {
        sink.end({.kind = EndKind::CouldNotStart, .message = error.what()});
    }
    make_host_code();
    for (const Diagnostic& problem : translation.program.diagnostics) {
        if (problem.severity == Severity::Error)
            sink.end({EndKind::CouldNotStart, 0, problem.where, tr("{}. {}", problem.message, problem.explanation)});
    }
}

std::unique_ptr<Device> CompiledProgram::State::open_device(const Request& request, TraceSink& sink,
                                                            RunControl& control) const {
    const Program& program = translation.program;
    if (program.has_main && request.bare.kernel.empty() && request.bare != BareLaunch{}) {
        sink.end(
            {.kind = EndKind::CouldNotStart,
             .message = tr("This file has a main, which makes its own launches. Leave out --grid, --block, --shared "
                           "and --arg, or add --kernel NAME to launch one kernel alone.")});
    }
    try {
        if (request.device == DeviceKind::Cpu)
            return make_simulator(simulator[request.cost].made(), program, request, control);
        const Checks kind = request.checks == Checks::None ? Checks::None : Checks::All;
        return make_gpu(gpu.at(kind).made(), simulator[request.cost].made(), program, request, control);
    } catch (const std::runtime_error& error) {
        sink.end({.kind = EndKind::CouldNotStart, .message = error.what()});
    }
    return nullptr;
}

int CompiledProgram::run(const Request& request, TraceSink& sink, RunControl& control) {
    State& state = *state_;
    state.device = state.open_device(request, sink, control);
    sink.set_device_name(state.device->name());
    state.runtime =
        std::make_unique<runtime::Runtime>(program(), state.device_code.module, request, *state.device, sink, control);
    runtime::Runtime& runtime = *state.runtime;

    const bool has_host = runs_main(program(), request);
    if (has_host && needs_host_libraries(request.sources)) state.link_in_sandbox(request.sources, sink);
    if (has_host) state.host.made()->register_device_code();
    runtime.serve("Loading the program", [&] { runtime.place_variables(); });
    runtime.timeline.restart();
    if (has_host) return run_main(*state.host.made(), request);
    runtime::launch_bare_kernel(runtime, *state.device_code.plan);
    runtime.finish();
    return 0;
}

Location CompiledProgram::host_line_of(const void* code_address) const {
    const std::optional<ir::HostCode>& host = state_->host.made();
    return host ? host->lines.find(code_address) : Location{};
}

std::string CompiledProgram::explain_fault(const void* address) const {
    if (!state_->runtime) return "";
    const AllocationTable& allocations = state_->runtime->allocations;
    const Allocation* live = allocations.find(runtime::address_of(address));
    const Allocation* allocation = live != nullptr ? live : allocations.find_freed(runtime::address_of(address));
    if (allocation == nullptr) return "";
    if (allocation->kind == MemoryKind::Device || allocation->kind == MemoryKind::DeviceHeap ||
        allocation->kind == MemoryKind::Variable) {
        return tr("Host code dereferenced a device pointer: {} (line {}) is in the GPU's memory, which only "
                  "kernels can reach. Copy it with cudaMemcpy, or allocate it with cudaMallocManaged.",
                  runtime::name_of(*allocation), allocation->where.line);
    }
    if (live != nullptr) return "";
    return tr("Host code used {} after it was freed on line {}. Free it after its last use.",
              runtime::name_of(*allocation), allocation->freed_at.line);
}

} // namespace gridlens::process
