#include "cuda/cross_check.h"

#include "cuda/disagreement.h"
#include "sim/os/stopwatch.h"
#include "sim/text/words.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace gridlens::gpu {
namespace {

constexpr std::uint64_t most_bytes = std::uint64_t{2} << 30, most_threads = 1 << 28;
// A timing loop launches one kernel hundreds of times, and must not make the GPU wait for the simulator throughout.
constexpr double launch_seconds = 8, kernel_seconds = 2, program_seconds = 15;
constexpr const char* too_big =
    tr_later("The launch is too big for the simulator to check beside the GPU. --device cpu checks it.");

std::vector<Allocation*> reachable_allocations(const record::LaunchSetting& setting, const record::LaunchMemory& memory,
                                               bool all) {
    std::vector<Allocation*> found;
    for (const auto& [address, allocation] : setting.allocations.live()) {
        const std::vector<OriginUse>& uses = setting.kernel().origins;
        const auto is_this = [&, own = allocation](const OriginUse& use) {
            return memory[use.origin].allocation == own;
        };
        if (allocation->kind != MemoryKind::DeviceHeap && (all || std::any_of(uses.begin(), uses.end(), is_this))) {
            found.push_back(allocation);
        }
    }
    return found;
}

/// What the simulator did not follow may have been written, and must raise no alarm later.
void assume_written(const record::LaunchSetting& setting, const record::LaunchMemory& memory) {
    const auto mark = [](Allocation& allocation) {
        allocation.initialized.add(0, allocation.size);
        allocation.kernel_written.add(0, allocation.size);
    };
    if (setting.kernel().writes_unknown) {
        for (const auto& [address, allocation] : setting.allocations.live()) mark(*allocation);
    }
    for (const OriginUse& use : setting.kernel().origins) {
        const Allocation* written = use.written ? memory[use.origin].allocation : nullptr;
        if (written != nullptr && !written->freed) mark(*setting.allocations.find(written->address));
    }
}

std::uint16_t buffer_named(const Launch& launch, const std::string& name) {
    const auto found = std::find_if(launch.buffers.begin(), launch.buffers.end(),
                                    [&](const Buffer& buffer) { return buffer.name == name; });
    return found == launch.buffers.end() ? no_buffer : static_cast<std::uint16_t>(found - launch.buffers.begin());
}

void take_marks(Launch& launch, const Launch& simulated) {
    for (const Buffer& marked : simulated.buffers) {
        const std::uint16_t number = buffer_named(launch, marked.name);
        if (number == no_buffer) continue;
        Buffer& buffer = launch.buffers[number];
        buffer.has_marks = marked.has_marks;
        buffer.written = marked.written;
        buffer.contested = marked.contested;
        buffer.unset = marked.unset;
    }
}

void take_costs(Launch& launch, Launch& simulated) {
    launch.cost = std::exchange(simulated.cost, {});
    if (!launch.cost) return;
    LaunchCost& cost = *launch.cost;
    cost.from_simulator = true;
    const auto renumber = [&](std::uint16_t& buffer) {
        if (buffer != no_buffer) buffer = buffer_named(launch, simulated.buffers.at(buffer).name);
    };
    for (SiteCost& site : cost.sites) renumber(site.worst.buffer);
    for (WarpRequest& request : cost.requests) renumber(request.buffer);
    for (BufferCost& buffer : cost.buffers) renumber(buffer.buffer);
    std::erase_if(cost.buffers, [](const BufferCost& buffer) { return buffer.buffer == no_buffer; });
}

void take_findings(LaunchOutcome& outcome, LaunchOutcome& simulated) {
    for (Finding& finding : simulated.findings) {
        finding.from_simulator = true;
        for (ElementRange& range : finding.elements) {
            range.buffer = buffer_named(outcome.launch, simulated.launch.buffers.at(range.buffer).name);
        }
        std::erase_if(finding.elements, [](const ElementRange& range) { return range.buffer == no_buffer; });
        add_finding(outcome.findings, std::move(finding));
    }
}

std::uint64_t count_unequal(const std::uint8_t* one, const std::uint8_t* other, std::uint64_t bytes,
                            std::uint32_t size) {
    if (std::memcmp(one, other, bytes) == 0) return 0;
    std::uint64_t count = 0;
    for (std::uint64_t at = 0; at < bytes; at += size) {
        if (std::memcmp(one + at, other + at, std::min<std::uint64_t>(size, bytes - at)) != 0) ++count;
    }
    return count;
}

} // namespace

CrossCheck::CrossCheck(Device& gpu, const std::vector<Leeway>& leeway, const std::shared_ptr<cpu::SimulatorCode>& code,
                       const Program& program, const Request& request, RunControl& control)
    : gpu_(gpu), leeway_(leeway), outer_control_(control),
      request_{.engine = request.engine, .cost = request.cost, .focus = request.cost ? request.focus : std::nullopt},
      only_counts_(request.checks != Checks::All) {
    control_.report = [this](const Progress& progress) { watch(progress); };
    if (code != nullptr && (request.checks == Checks::All || request.cost))
        simulator_ = cpu::make_simulator(code, program, request_, control_);
    if (request.checks == Checks::None) {
        skipped_because_ = tr("With --checks none, a GPU's launch is not run on the simulator.");
    } else if (code == nullptr) {
        skipped_because_ = tr("The simulator, which makes this check, cannot run this program. --device cpu says why.");
    }
}

void CrossCheck::watch(const Progress& progress) {
    const double expected =
        progress.seconds * static_cast<double>(progress.blocks) / static_cast<double>(progress.blocks_done + 1);
    const bool is_waiting = progress.waiting_at.line != 0;
    const bool is_slow =
        progress.seconds > launch_seconds || (!is_waiting && progress.seconds > 0.5 && expected > launch_seconds);
    control_.stop = outer_control_.stop || is_slow;
    if (outer_control_.report) outer_control_.report(progress);
}

std::string CrossCheck::reason_to_skip(const record::LaunchSetting& setting,
                                       const std::vector<Allocation*>& reachable) const {
    if (const auto& obstacle = setting.kernel().gpu_only)
        return tr("It is checked on the simulator, and {}. That statement's accesses are not checked either.",
                  obstacle->message);
    const LaunchRequest& request = setting.launch;
    std::uint64_t bytes = 0;
    for (const Allocation* allocation : reachable) bytes += allocation->size;
    if (bytes > most_bytes || request.grid.count() > most_threads / request.block.count()) return tr(too_big);
    const auto slow = too_many_threads_.find(request.kernel);
    if (slow != too_many_threads_.end() && request.grid.count() * request.block.count() >= slow->second)
        return tr(too_big);
    const auto spent = kernel_seconds_.find(request.kernel);
    if (seconds_ > program_seconds || (spent != kernel_seconds_.end() && spent->second > kernel_seconds))
        return tr("Earlier launches used up the time for checks beside the GPU. --device cpu checks them all.");
    return "";
}

LaunchOutcome CrossCheck::simulate(const record::LaunchSetting& setting, const std::vector<Allocation*>& reachable) {
    std::vector<std::uint8_t*> own_storage;
    for (Allocation* allocation : reachable) {
        Bytes& mirror = mirrors_[allocation->id];
        mirror.resize(allocation->size);
        gpu_.read(*allocation, 0, mirror.data(), mirror.size());
        own_storage.push_back(std::exchange(allocation->storage, mirror.data()));
    }
    LaunchRequest request = setting.launch;
    request.keep = std::min(request.keep, Keep::Picture);
    control_.stop = false;
    LaunchOutcome outcome = simulator_->launch(request, setting.allocations);
    for (std::size_t index = 0; index < reachable.size(); ++index) reachable[index]->storage = own_storage[index];
    return outcome;
}

std::optional<LaunchOutcome> CrossCheck::run(const record::LaunchSetting& setting, const record::LaunchMemory& memory,
                                             bool reaches_anything) {
    if (simulator_ == nullptr) return std::nullopt;
    const std::vector<Allocation*> reachable = reachable_allocations(setting, memory, reaches_anything);
    // The GPU's addresses of functions, and of what earlier kernels got from malloc, mean nothing to the simulator.
    const bool has_foreign_pointers = heap_differs_ || setting.plan().has_function_pointers;
    heap_differs_ |= setting.kernel().uses_heap;
    skipped_because_ = reason_to_skip(setting, reachable);
    if (!skipped_because_.empty()) return std::nullopt;

    const Stopwatch watch;
    LaunchOutcome outcome = simulate(setting, reachable);
    seconds_ += watch.seconds();
    kernel_seconds_[setting.launch.kernel] += watch.seconds();
    const auto is_bad_pointer = [](const Finding& finding) { return finding.kind == FindingKind::InvalidPointer; };
    if (outcome.ending && outcome.ending->kind == EndKind::Stopped) {
        too_many_threads_[setting.launch.kernel] = setting.launch.grid.count() * setting.launch.block.count();
        skipped_because_ = tr(too_big);
    } else if (has_foreign_pointers &&
               (outcome.ending || std::any_of(outcome.findings.begin(), outcome.findings.end(), is_bad_pointer))) {
        skipped_because_ = tr("The simulator cannot follow the GPU's pointers to functions and to malloc's memory. "
                              "--device cpu checks this launch.");
    } else if (outcome.ending) {
        outcome.ending->message +=
            " " + tr("The simulator found this, so the launch was kept from the GPU, which it could hang.");
        outcome.launch.order.from_simulator = true;
        for (Finding& finding : outcome.findings) finding.from_simulator = true;
        return outcome;
    } else {
        simulated_ = std::move(outcome);
    }
    return std::nullopt;
}

std::uint64_t CrossCheck::count_differences(const record::LaunchSetting& setting, const Launch& launch) {
    std::map<std::uint32_t, std::uint32_t> element_sizes; // Of each allocation that either device may have written.
    for (const Launch* either : {static_cast<const Launch*>(&simulated_->launch), &launch}) {
        for (const Buffer& buffer : either->buffers) {
            if (buffer.is_written && mirrors_.contains(buffer.allocation))
                element_sizes.emplace(buffer.allocation, buffer.type.size);
        }
    }
    std::uint64_t count = 0;
    for (const auto& [id, size] : element_sizes) {
        const Bytes& mirror = mirrors_[id];
        Bytes part(std::min<std::uint64_t>(mirror.size(), std::uint64_t{size} * ((1 << 22) / size + 1)));
        for (std::uint64_t offset = 0; offset < mirror.size(); offset += part.size()) {
            const std::uint64_t bytes = std::min<std::uint64_t>(part.size(), mirror.size() - offset);
            gpu_.read(setting.allocations.by_id(id), offset, part.data(), bytes);
            count += count_unequal(part.data(), &mirror[offset], bytes, size);
        }
    }
    return count;
}

void CrossCheck::merge(const record::LaunchSetting& setting, const record::LaunchMemory& memory,
                       LaunchOutcome& outcome) {
    OrderCheck& order = outcome.launch.order;
    if (request_.cost && !simulated_) outcome.launch.cost = {.why_not = skipped_because_};
    if (request_.cost && simulated_) take_costs(outcome.launch, simulated_->launch);
    if (only_counts_) {
        if (outcome.launch.finished) order.explanation = tr("Block order is checked only with --checks all.");
    } else if (simulated_) {
        order = simulated_->launch.order;
        order.from_simulator = true;
        const bool stores_own_pointers = setting.kernel().uses_heap || setting.plan().has_function_pointers;
        if (!stores_own_pointers && outcome.launch.finished)
            order.gpu_differs = count_differences(setting, outcome.launch);
        const bool is_sound = simulated_->findings.empty() && order.reverse_differs == 0;
        if (is_sound && order.gpu_differs.value_or(0) != 0) {
            const TwoResults results{setting, memory, outcome.launch, gpu_, mirrors_};
            if (auto finding = find_disagreement(results, leeway_.at(setting.launch.kernel)))
                outcome.findings.push_back(std::move(*finding));
        }
        take_marks(outcome.launch, simulated_->launch);
        take_findings(outcome, *simulated_);
        outcome.footprints = std::move(simulated_->footprints);
    } else {
        if (outcome.launch.finished) order.explanation = skipped_because_;
        if (simulator_ != nullptr) assume_written(setting, memory);
    }
    simulated_.reset();
    mirrors_.clear();
}

void CrossCheck::set_limit(int number, std::uint64_t value) {
    if (simulator_ != nullptr) simulator_->set_limit(number, value);
}

void CrossCheck::release(Allocation& allocation) {
    if (simulator_ != nullptr) simulator_->release(allocation);
}

std::vector<Finding> CrossCheck::finish(const AllocationTable& allocations) {
    std::vector<Finding> findings =
        simulator_ != nullptr && !only_counts_ ? simulator_->finish(allocations) : std::vector<Finding>();
    for (Finding& finding : findings) finding.from_simulator = true;
    return findings;
}

} // namespace gridlens::gpu
