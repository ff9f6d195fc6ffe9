#include "sim/runtime/child_launches.h"

#include "sim/device/kernel_hash.h"
#include "sim/headers/gridlens/child_queue.h"
#include "sim/runtime/internal_variables.h"

#include <algorithm>
#include <cstring>
#include <deque>

namespace gridlens::runtime {
namespace {

struct QueuedChild {
    __gridlens_child_entry entry;
    Bytes arguments; ///< End to end.
    std::uint32_t parent = 0;
};

/// Empties the queues. Tail launches come last.
std::vector<QueuedChild> take_children(Runtime& runtime, std::uint32_t parent) {
    std::vector<QueuedChild> children, tails;
    for (Allocation* queue : variables_named(runtime, "__gridlens_child_launches")) {
        std::uint64_t used = 0;
        runtime.device.read(*queue, 0, &used, sizeof used);
        if (used == 0) continue;
        if (used > __gridlens_child_queue_bytes) {
            throw std::runtime_error(tr("A kernel made more launches than gridlens can queue, which is about 20,000. A "
                                        "GPU allows 2,048 unless told otherwise. Launch from fewer threads."));
        }
        Bytes bytes(used);
        runtime.device.read(*queue, offsetof(__gridlens_child_queue, __entries), bytes.data(), used);
        runtime.device.fill(*queue, 0, 0, sizeof used);
        for (std::span<const std::uint8_t> rest = bytes; rest.size() > sizeof(__gridlens_child_entry);) {
            __gridlens_child_entry entry{};
            std::memcpy(&entry, rest.data(), sizeof entry);
            if (entry.__bytes <= sizeof entry || entry.__bytes > rest.size()) break;
            (entry.__is_tail != 0 ? tails : children)
                .push_back({entry, {rest.data() + sizeof entry, rest.data() + entry.__bytes}, parent});
            rest = rest.subspan(entry.__bytes);
        }
    }
    children.insert(children.end(), tails.begin(), tails.end());
    return children;
}

void run_child_copy(Runtime& runtime, const QueuedChild& child, Effects& effects) {
    __gridlens_child_copy copy{};
    std::memcpy(&copy, child.arguments.data(), std::min(sizeof copy, child.arguments.size()));
    if (copy.__bytes == 0) return;
    const auto locate = [&](const void* pointer) {
        Allocation* memory = runtime.allocations.find(address_of(pointer));
        if (memory == nullptr || copy.__bytes > memory->address + memory->size - address_of(pointer)) {
            throw std::runtime_error(
                tr("A kernel's cudaMemcpyAsync of {} bytes does not lie within one allocation of device memory.",
                   grouped(copy.__bytes)));
        }
        return std::pair{memory, address_of(pointer) - memory->address};
    };
    const auto [to, to_offset] = locate(copy.__to);
    const auto [from, from_offset] = locate(copy.__from);
    runtime.device.copy(*to, to_offset, *from, from_offset, copy.__bytes);
    to->initialized.assign(to_offset, from->initialized, from_offset, copy.__bytes);
    effects.reads(*from, {from_offset, from_offset + copy.__bytes});
    effects.writes(*to, {to_offset, to_offset + copy.__bytes});
}

KernelCall call_of_child(const Runtime& runtime, const QueuedChild& child, std::uint32_t stream) {
    const __gridlens_child_entry& entry = child.entry;
    const std::vector<KernelSignature>& kernels = runtime.module.kernels;
    const auto kernel = std::ranges::find(kernels, entry.__kernel,
                                          [](const KernelSignature& known) { return kernel_hash(known.symbol); });
    if (kernel == kernels.end()) {
        throw std::runtime_error(
            tr("The kernel launched on line {} is declared but never defined. If it is in another .cu file, name "
               "that file too.",
               entry.__line));
    }
    Bytes arguments(kernel->argument_bytes);
    std::size_t taken = 0;
    for (const Range place : kernel->parameters) {
        const std::size_t bytes = std::min(place.end - place.begin, child.arguments.size() - taken);
        std::copy_n(child.arguments.data() + taken, bytes, arguments.data() + place.begin);
        taken += bytes;
    }
    return {.kernel = static_cast<std::uint32_t>(kernel - kernels.begin()),
            .grid = {entry.__grid.x, entry.__grid.y, entry.__grid.z},
            .block = {entry.__block.x, entry.__block.y, entry.__block.z},
            .shared_bytes = entry.__shared_bytes,
            .stream = stream,
            .arguments = std::move(arguments),
            .parent = child.parent};
}

} // namespace

void run_child_launches(Runtime& runtime, std::uint32_t parent, std::uint32_t stream, Effects& effects) {
    std::deque<QueuedChild> waiting;
    for (;;) {
        if (effects.ending || runtime.has_device_failed()) return;
        const std::vector<QueuedChild> newest = take_children(runtime, parent);
        waiting.insert(waiting.begin(), newest.begin(), newest.end());
        if (waiting.empty()) return;
        const QueuedChild child = std::move(waiting.front());
        waiting.pop_front();
        if (child.entry.__kernel == 0) {
            run_child_copy(runtime, child, effects);
            continue;
        }
        parent = runtime.launcher.next_number();
        runtime.act_as(chevron_launch, {child.entry.__file, child.entry.__line, child.entry.__column}, [&] {
            try {
                runtime.launcher.run(call_of_child(runtime, child, stream), effects);
            } catch (const ApiFailure&) { // NOLINT(bugprone-empty-catch)
                // A refused child has its finding. The error would be its parent's, and never the host's.
            }
        });
    }
}

} // namespace gridlens::runtime
