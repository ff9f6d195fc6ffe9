#include "sim/runtime/launcher.h"

#include "sim/device/arguments.h"
#include "sim/runtime/argument_values.h"
#include "sim/runtime/child_launches.h"
#include "sim/runtime/device_facts.h"
#include "sim/runtime/grid_barrier.h"
#include "sim/runtime/launch_limits.h"
#include "sim/runtime/library_findings.h"
#include "sim/runtime/pointer_bases.h"
#include "sim/runtime/runtime.h"
#include "sim/text/words.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iterator>

namespace gridlens::runtime {
namespace {

// A launch keeps its stories, then its picture, while the trace is within these. Launches are counted by kernel, so
// that the kernel after a long loop is still shown.
constexpr std::uint64_t stories_budget = 64 << 20, picture_budget = 192 << 20, first_launch_budget = 256 << 20;
constexpr std::uint32_t launches_with_stories = 32, launches_with_picture = 512;

bool launches_block() {
    const char* setting = std::getenv("CUDA_LAUNCH_BLOCKING");
    return setting != nullptr && std::string_view(setting) == "1";
}

template <class Item>
std::uint64_t bytes_in(const std::vector<Item>& items) {
    return sizeof(items) + items.size() * sizeof(Item);
}

std::uint64_t detail_bytes(const Launch& launch) {
    std::uint64_t bytes = bytes_in(launch.blocks);
    for (const Buffer& buffer : launch.buffers) {
        bytes += buffer.before.size() + buffer.after.size() + bytes_in(buffer.written) + bytes_in(buffer.unset);
    }
    for (const BlockPattern& pattern : launch.patterns) bytes += bytes_in(pattern.threads);
    for (const BlockStory& story : launch.stories) {
        bytes += bytes_in(story.events) + bytes_in(story.printed) + bytes_in(story.lines_run);
    }
    if (!launch.cost) return bytes;
    for (const WarpRequest& request : launch.cost->requests) bytes += sizeof request + bytes_in(request.offsets);
    for (const BufferCost& buffer : launch.cost->buffers) bytes += bytes_in(buffer.runs);
    return bytes + bytes_in(launch.cost->idle_share);
}

std::uint64_t pointer_in(std::span<const std::uint8_t> value) {
    return field_bits({.scalar = Scalar::Pointer}, value);
}

} // namespace

Launcher::Launcher(Runtime& runtime) : runtime_(runtime) {}

void Launcher::register_kernel(const void* host_stub, std::string_view symbol) {
    const std::vector<KernelSignature>& kernels = runtime_.module.kernels;
    for (std::uint32_t index = 0; index < kernels.size(); ++index) {
        if (kernels[index].symbol == symbol) kernels_[host_stub] = index;
    }
}

std::uint32_t Launcher::kernel_of(const void* host_stub) const {
    const auto found = kernels_.find(host_stub);
    require(found != kernels_.end(), tr_later("The function is not a kernel. Pass the name of a __global__ function."),
            cudaErrorInvalidResourceHandle);
    return found->second;
}

std::uint64_t Launcher::dynamic_shared_limit(std::uint32_t kernel) const {
    if (const auto opt_in = shared_opt_ins_.find(kernel); opt_in != shared_opt_ins_.end()) return opt_in->second;
    const std::uint64_t usual = limit_of(runtime_.device, cudaDevAttrMaxSharedMemoryPerBlock);
    return usual - std::min<std::uint64_t>(usual, runtime_.module.kernels.at(kernel).static_shared_bytes);
}

void Launcher::apply(const LaunchChange& change, LaunchRequest& request) {
    request.change = &change;
    request.grid = change.grid.value_or(request.grid);
    request.block = change.block.value_or(request.block);
    const Kernel& kernel = runtime_.program.kernels.at(request.kernel);
    try {
        for (const NamedValue& scalar : change.scalars) {
            const std::size_t index = find_parameter(kernel, scalar.name);
            const Parameter& parameter = kernel.parameters[index];
            if (parameter.is_pointer)
                throw ArgumentError(tr("{} is a pointer; only a number can be changed.", scalar.name));
            const Range place = runtime_.module.kernels.at(request.kernel).parameters.at(index);
            parse_value(parameter, scalar.value,
                        std::span(request.arguments).subspan(place.begin, place.end - place.begin));
        }
    } catch (const ArgumentError& error) {
        runtime_.abandon({.kind = EndKind::CouldNotStart, .where = request.where, .message = error.what()});
    }
}

Keep Launcher::keep_for(const LaunchRequest& request) {
    const std::uint32_t earlier = launches_of_kernel_[request.kernel]++;
    const std::optional<Focus>& focus = runtime_.request.focus;
    if (runtime_.request.detail || request.change != nullptr || (focus && focus->launch == request.number)) {
        return Keep::Stories;
    }
    // A library's stories would be of code that the user cannot see.
    const bool is_users = runtime_.program.kernels.at(request.kernel).library.empty();
    if (is_users && earlier < launches_with_stories && trace_bytes_ < stories_budget) return Keep::Stories;
    if (earlier < launches_with_picture && trace_bytes_ < picture_budget) return Keep::Picture;
    if (earlier == 0 && trace_bytes_ < first_launch_budget) return Keep::Picture;
    return Keep::Summary;
}

void Launcher::note_element_types(const LaunchRequest& request, const Launch& launch) {
    for (std::size_t index = 0; index < launch.buffers.size(); ++index) {
        const Buffer& buffer = launch.buffers[index];
        if (buffer.allocation == 0 || runtime_.allocations.by_id(buffer.allocation).freed) continue;
        runtime_.copies.note_use(runtime_.allocations.by_id(buffer.allocation), buffer.type, request.number,
                                 static_cast<std::uint16_t>(index));
    }
    if (!launch.buffers.empty()) return;
    const std::vector<Parameter>& parameters = runtime_.program.kernels.at(request.kernel).parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        if (!parameters[index].is_pointer) continue;
        const Range place = runtime_.module.kernels.at(request.kernel).parameters.at(index);
        if (const Allocation* allocation = runtime_.allocations.find(pointer_in(argument_bytes(request, place)))) {
            runtime_.copies.note_use(*allocation, parameters[index].type, request.number, no_buffer);
        }
    }
}

void Launcher::record(Launch launch, const LaunchRequest& request, const KernelCall& call) {
    note_element_types(request, launch);
    launch.parent = call.parent;
    for (std::size_t index = 0; index < std::min(call.chosen.size(), launch.arguments.size()); ++index) {
        launch.arguments[index].spec = call.chosen[index].spec;
        launch.arguments[index].is_default = call.chosen[index].is_default;
    }
    if (!is_in_trace(request.number)) {
        runtime_.note(
            tr("Launches after the first {} ran and were checked, but are not listed.", grouped(most_launches)));
        return;
    }
    if (request.keep != Keep::Summary) trace_bytes_ += detail_bytes(launch);
    runtime_.sink.add_launch(std::move(launch));
}

void Launcher::refuse(const LaunchRequest& request, const KernelCall& call, const Refusal& refusal) {
    record({.kernel = request.kernel,
            .where = request.where,
            .grid = request.grid,
            .block = request.block,
            .shared_bytes = request.shared_bytes,
            .arguments = describe_arguments(runtime_.program, runtime_.module, request),
            .refusal = refusal.limit,
            .order = {.explanation = tr("The launch did not run.")}},
           request, call);
    const std::string& kernel = runtime_.program.kernels.at(request.kernel).name;
    runtime_.report({.kind = FindingKind::LaunchRefused,
                     .where = request.where,
                     .launch = request.number,
                     .count = 1,
                     .message = tr("{} did not run: {}. {}", kernel, refusal.limit, refusal.advice)});
    throw ApiFailure{refusal.code};
}

void Launcher::launch(KernelCall call) {
    // A GPU takes launches after a kernel has failed, and runs none of them.
    if (runtime_.has_device_failed() && !runtime_.control.stop) return;
    call.bases = take_pointer_bases(call.arguments, runtime_.module.kernels.at(call.kernel).parameters);
    const std::uint32_t stream = call.stream;
    const bool blocks = launches_block();
    std::string name = runtime_.program.kernels.at(call.kernel).name;
    runtime_.streams.submit(
        stream, {.name = std::move(name),
                 .blocks_host = blocks,
                 .run = [this, call = std::move(call)](Runtime&, Effects& effects) { run(call, effects); }});
    if (blocks) runtime_.wait();
}

void Launcher::run(const KernelCall& call, Effects& effects) {
    if (runtime_.control.stop) runtime_.abandon({.kind = EndKind::Stopped, .where = Runtime::caller()});
    if (runtime_.has_device_failed()) return;

    LaunchRequest request{.number = launches_++,
                          .kernel = call.kernel,
                          .where = Runtime::caller(),
                          .grid = call.grid,
                          .block = call.block,
                          .shared_bytes = call.shared_bytes,
                          .arguments = call.arguments,
                          .cooperative = call.cooperative,
                          .is_bare = call.is_bare,
                          .variables = runtime_.variables()};
    request.bases = call.bases;
    for (const LaunchChange& change : runtime_.request.changes) {
        if (change.launch == request.number) apply(change, request);
    }
    const auto written = [&] {
        return request.change == nullptr ? CallText::of_launch(runtime_.program, request.where) : CallText();
    };
    if (const auto refusal = check_limits(runtime_.program, request, runtime_.module.kernels.at(request.kernel),
                                          runtime_.device, dynamic_shared_limit(request.kernel), written)) {
        refuse(request, call, *refusal);
    }
    request.keep = keep_for(request);

    allow_grid_barriers(runtime_, call.cooperative || call.is_bare);
    const double start = runtime_.timeline.now();
    runtime_.control.in_launch = true;
    LaunchOutcome outcome = runtime_.device.launch(request, runtime_.allocations);
    if (!runtime_.program.kernels.at(request.kernel).library.empty()) keep_users_findings(outcome);
    if (outcome.launch.kernel_seconds > 0) {
        overhead_seconds_ += runtime_.timeline.now() - start - outcome.launch.kernel_seconds;
    }
    if (!effects.launch && is_in_trace(request.number)) effects.launch = request.number;
    if (outcome.footprints.empty() && std::ranges::any_of(outcome.launch.buffers, [](const Buffer& buffer) {
            return buffer.allocation != 0 && (buffer.is_read || buffer.is_written);
        })) {
        runtime_.results.note_unfollowed_launch();
    }
    runtime_.layouts.note_launch(request, outcome);
    runtime_.result_log.note_launch(request, outcome.launch);
    std::ranges::move(outcome.footprints, std::back_inserter(effects.footprints));
    if (!call.cooperative) explain_refused_grid_barrier(runtime_, outcome);
    runtime_.hold(outcome, request.number);
    record(std::move(outcome.launch), request, call);
    for (Finding& finding : outcome.findings) {
        saw_invalid_access_ |= finding.kind == FindingKind::OutOfBounds;
        runtime_.report(std::move(finding));
    }
    effects.ending = std::move(outcome.ending);
    if (effects.ending) return;
    runtime_.control.in_launch = false;
    if (outcome.error != DeviceError::None && !is_lasting(outcome.error)) {
        throw ApiFailure{static_cast<cudaError_t>(outcome.error)};
    }
    if (!call.parent) run_child_launches(runtime_, request.number, call.stream, effects);
}

} // namespace gridlens::runtime
