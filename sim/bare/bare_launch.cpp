#include "sim/bare/bare_launch.h"

#include "sim/bare/bare_plan.h"
#include "sim/describe/result_pairs.h"
#include "sim/runtime/argument_values.h"
#include "sim/text/words.h"

#include <cstring>

namespace gridlens::runtime {
namespace {

constexpr std::uint64_t bytes_at_a_time = 1 << 20;

Allocation& allocate_for(Runtime& runtime, const Parameter& parameter, std::uint64_t length) {
    try {
        return runtime.allocate({.size = length * parameter.type.size, .name = parameter.name});
    } catch (const ApiFailure&) {
        throw ArgumentError(
            tr("There is no room for {} elements of {}. Give it a smaller length.", grouped(length), parameter.name));
    }
}

std::uint64_t make_buffer(Runtime& runtime, const Kernel& kernel, std::size_t index, const std::string& spec) {
    const double start = runtime.timeline.now();
    const Parameter& parameter = kernel.parameters[index];
    // Random data follow the parameter's name, and must be the reference's.
    Parameter named = parameter;
    if (const std::string theirs = name_in_reference(runtime.request.bare, kernel, index); !theirs.empty())
        named.name = theirs;
    const BufferContents contents(named, spec);
    Allocation& buffer = allocate_for(runtime, parameter, contents.length());
    if (contents.is_zero()) {
        runtime.device.fill(buffer, 0, 0, buffer.size);
    } else {
        const std::uint64_t batch = bytes_at_a_time / parameter.type.size + 1;
        for (std::uint64_t first = 0; first < contents.length(); first += batch) {
            const Bytes bytes = contents.elements(first, std::min(batch, contents.length() - first));
            runtime.device.write(buffer, first * parameter.type.size, bytes.data(), bytes.size());
        }
    }
    buffer.initialized.add(0, buffer.size);
    runtime.timeline.add({.kind = StepKind::CopyToDevice,
                          .where = buffer.where,
                          .text = parameter.name,
                          .bytes = buffer.size,
                          .blocks_host = true,
                          .start = start});
    return buffer.address;
}

Bytes make_arguments(Runtime& runtime, const BarePlan& plan) {
    const KernelSignature& signature = runtime.module.kernels[plan.kernel];
    Bytes packed(signature.argument_bytes);
    for (std::size_t index = 0; index < plan.arguments.size(); ++index) {
        const Parameter& parameter = runtime.program.kernels[plan.kernel].parameters[index];
        const Range place = signature.parameters.at(index);
        const auto value = std::span(packed).subspan(place.begin, place.end - place.begin);
        if (parameter.is_pointer) {
            const std::uint64_t address =
                make_buffer(runtime, runtime.program.kernels[plan.kernel], index, plan.arguments[index].spec);
            std::memcpy(value.data(), &address, sizeof address);
        } else {
            parse_value(parameter, plan.arguments[index].spec, value);
        }
    }
    return packed;
}

void explain_choices(Runtime& runtime, const BarePlan& plan) {
    const std::vector<Kernel>& kernels = runtime.program.kernels;
    if (runtime.request.bare.kernel.empty() && kernels.size() > 1) {
        runtime.note(tr("The file has {} kernels, and the first, {}, was launched. --kernel chooses another.",
                        kernels.size(), kernels.front().name));
    }
    const auto is_default = [](const Argument& argument) { return argument.is_default; };
    if (runtime.launcher.saw_invalid_access() &&
        std::any_of(plan.arguments.begin(), plan.arguments.end(), is_default)) {
        runtime.note(
            tr("gridlens chose some of the arguments. If the kernel expects longer buffers, give them with --arg."));
    }
}

} // namespace

void launch_bare_kernel(Runtime& runtime, const DevicePlan& code) {
    runtime.serve(chevron_launch, [&] {
        try {
            const BarePlan plan = plan_bare_launch(runtime.program, runtime.module, code, runtime.request);
            Runtime::caller() = runtime.program.kernels[plan.kernel].where;
            runtime.launcher.launch({.kernel = plan.kernel,
                                     .grid = plan.grid,
                                     .block = plan.block,
                                     .shared_bytes = plan.shared_bytes,
                                     .is_bare = true,
                                     .arguments = make_arguments(runtime, plan),
                                     .chosen = plan.arguments});
            explain_choices(runtime, plan);
        } catch (const ArgumentError& error) {
            runtime.abandon({.kind = EndKind::CouldNotStart, .message = error.what()});
        }
    });
    cudaDeviceSynchronize();
}

} // namespace gridlens::runtime
