#include "sim/compile/instrument/size_limits.h"

#include "sim/describe/call_text.h"
#include "sim/text/words.h"

namespace gridlens::ir {
namespace {

constexpr std::uint64_t most_shared_bytes = 48 << 10, most_constant_bytes = 64 << 10, most_parameter_bytes = 32764;

/// nvcc drops an array that nothing reads. With calls, some of the arrays may be another kernel's.
std::uint64_t shared_bytes_needed(const DevicePlan& plan, const KernelPlan& kernel) {
    std::uint64_t bytes = 0;
    for (const OriginUse& use : kernel.origins) {
        const Origin& origin = plan.origins[use.origin];
        if (origin.kind == OriginKind::Shared && use.read && !kernel.has_calls) bytes += origin.size;
    }
    return bytes;
}

void check_kernel_sizes(const DeviceCode& code, std::size_t number, Program& program) {
    const Kernel& kernel = program.kernels[number];
    const std::uint64_t shared = shared_bytes_needed(*code.plan, code.plan->kernels[number]);
    if (shared > most_shared_bytes) {
        program.diagnostics.push_back(
            {Severity::Error, kernel.where,
             tr("{} has {} bytes of __shared__ arrays, and a block may have {}. Make them smaller, or use an extern "
                "__shared__ array and allow more with cudaFuncSetAttribute.",
                kernel.name, grouped(shared), grouped(most_shared_bytes))});
    }
    const std::vector<Range>& parameters = code.module.kernels[number].parameters;
    if (!parameters.empty() && parameters.back().end > most_parameter_bytes) {
        program.diagnostics.push_back(
            {Severity::Error, kernel.where,
             tr("The parameters of {} take {} bytes, and may take {}. Copy the data to the device, and pass a pointer.",
                kernel.name, grouped(parameters.back().end), grouped(most_parameter_bytes))});
    }
}

void check_constant_sizes(const DeviceModule& module, Program& program) {
    std::map<std::uint32_t, std::uint64_t> bytes_in_file;
    for (const DeviceVariable& variable : module.variables) {
        if (!variable.is_constant) continue;
        // Clang puts `const __device__` data in constant memory too, where nvcc does not.
        const std::string_view declaration = statement_at(program, {variable.where.file, variable.where.line});
        if (declaration.find("__constant__") == std::string_view::npos) continue;
        const std::uint64_t bytes = bytes_in_file[variable.where.file] += variable.size;
        if (bytes <= most_constant_bytes) continue;
        program.diagnostics.push_back({Severity::Error, variable.where,
                                       tr("With {}, the file has {} bytes of __constant__ data, and may have {}. "
                                          "Declare the large arrays __device__.",
                                          variable.name, grouped(bytes), grouped(most_constant_bytes))});
        return;
    }
}

} // namespace

void check_size_limits(const DeviceCode& code, Program& program) {
    for (std::size_t number = 0; number < code.module.kernels.size(); ++number)
        check_kernel_sizes(code, number, program);
    check_constant_sizes(code.module, program);
}

} // namespace gridlens::ir
