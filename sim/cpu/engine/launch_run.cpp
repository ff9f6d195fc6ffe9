#include "sim/cpu/engine/launch_run.h"

#include "sim/record/buffer_use.h"
#include "sim/record/cost_log.h"
#include "sim/record/wording.h"

#include <algorithm>

namespace gridlens::cpu {

LaunchRun::LaunchRun(Machine& its_machine, const record::LaunchSetting& its_setting, RunOptions its_options)
    : machine(its_machine), setting(its_setting), options(std::move(its_options)), memory(setting, launch),
      picture(setting, memory, launch), guard_spans(setting.kernel().guards.size()), invalid_accesses(setting),
      races(setting, memory), incidents(setting), tracks_races(options.checks == Checks::All),
      compile_seconds_at_start_(machine.code.compile_seconds) {
    machine.shadow_pool.rewind();
    if (setting.plan().cost != nullptr && options.records) costs = std::make_shared<record::CostLog>(setting, memory);
    for (std::uint32_t origin = 0; origin < memory.size(); ++origin) add_target(origin);
    for (std::uint32_t origin = 0; origin < setting.plan().origins.size(); ++origin) {
        const Allocation* own = memory[origin].allocation;
        addresses.push_back(memory[origin].address);
        addresses.push_back(own != nullptr ? reinterpret_cast<std::uint64_t>(own->storage) - own->address : 0);
    }
}

void LaunchRun::add_target(std::uint32_t origin) {
    const record::Region& region = memory[origin];
    Target& target = target_store_.emplace_back(Target{region, &region});
    targets_.push_back(&target);
    if (region.space == Space::Shared) {
        target.shared_offset = setting.plan().origins[origin].offset;
        shared_arrays_.push_back({target.shared_offset, region.size, origin});
    }
    target.gives_elements =
        region.space == Space::Global && region.buffer != no_buffer && !memory.is_passed_over(region.buffer);
    const Allocation* allocation = region.allocation;
    if (allocation == nullptr || region.problem != record::PointerProblem::None) return;

    target.to_storage =
        reinterpret_cast<std::int64_t>(allocation->storage) - static_cast<std::int64_t>(allocation->address);
    target.may_be_unset = tracks_races && !allocation->initialized.full();
    if (!region.may_be_written) return;
    if (options.records && region.buffer != no_buffer) launch.buffers[region.buffer].before = values_of(target);
    if (options.snapshot == nullptr) return;
    const auto [watch, is_new] = watches_.try_emplace(allocation->id);
    if (is_new)
        watch->second = {&options.snapshot->of(*allocation), {}, ByteSet(allocation->size), ByteSet(allocation->size)};
    target.watch = &watch->second;
}

std::uint32_t LaunchRun::resolve(std::uint64_t address) {
    if (machine.code.static_bytes_at(address) != 0) return memory.unchecked_origin();
    const std::uint32_t origin = memory.resolve(address);
    if (origin == targets_.size()) add_target(origin);
    return origin;
}

bool LaunchRun::may_continue(Location running, bool is_waiting) {
    if (machine.control.stop && !ending) ending = {EndKind::Stopped, 0, running.line != 0 ? running : launch.where, ""};
    const double elapsed = seconds();
    const auto blocks = static_cast<double>(launch.grid.count());
    if (options.time_limit > 0 && elapsed > options.time_limit) given_up = true;
    if (slow_after > 0 && !tells_every_story && elapsed > slow_after / 16 &&
        elapsed * blocks > slow_after * static_cast<double>(blocks_done + 1)) {
        given_up = true;
    }
    if (elapsed > next_report_ && machine.control.report) {
        next_report_ = elapsed + 0.2;
        machine.control.report({setting.launch.number, blocks_done, launch.grid.count(), elapsed - progress_start_,
                                is_waiting ? running : Location{}});
    }
    return !is_cut_short();
}

void LaunchRun::restart_progress() {
    blocks_done = 0;
    progress_start_ = seconds();
}

std::uint64_t LaunchRun::cores_for(std::uint64_t blocks, double seconds_a_block) const {
    constexpr double worth_a_thread = 1e-4;
    const std::uint64_t most = std::clamp<std::uint64_t>(blocks, 1, machine.cores.count());
    if (seconds_a_block == 0 || setting.request.engine == Engine::Fast) return most;
    const double shares = seconds_a_block * static_cast<double>(blocks) / worth_a_thread;
    return static_cast<std::uint64_t>(std::clamp(shares, 1.0, static_cast<double>(most)));
}

void* LaunchRun::land_unchecked(const record::Region& region, std::uint64_t address, std::uint64_t bytes,
                                bool misaligned) {
    const Allocation* landed = setting.allocations.find(address);
    if (!misaligned && landed != nullptr && landed->holds(address + bytes - 1)) {
        // A trial run must be able to undo this too.
        if (options.snapshot != nullptr) options.snapshot->of(*landed).before_write(address - landed->address, bytes);
        return landed->storage + (address - landed->address);
    }
    const bool is_beside_mapped =
        region.is_based || (region.size != 0 && region.allocation->kind != MemoryKind::Device);
    if (misaligned) {
        error = DeviceError::MisalignedAddress;
    } else if (!is_beside_mapped && !machine.memory.is_near_allocations(address)) {
        error = DeviceError::IllegalAddress;
    }
    return nullptr;
}

std::uint64_t LaunchRun::allocate_on_heap(std::uint64_t bytes, Location where) {
    Allocation allocation{.kind = MemoryKind::DeviceHeap, .size = bytes, .where = where};
    if (machine.memory.allocate(allocation) != DeviceError::None) return 0;
    return setting.allocations.add(std::move(allocation)).address;
}

bool LaunchRun::free_on_heap(std::uint64_t address, Location where) {
    Allocation* allocation = setting.allocations.starting_at(address);
    if (address == 0) return true;
    if (allocation == nullptr || allocation->kind != MemoryKind::DeviceHeap) return false;
    Target& freed = target(resolve(address));
    if (freed.problem == record::PointerProblem::Freed) return false;
    allocation->freed_at = where;
    freed.size = 0;
    freed.problem = record::PointerProblem::Freed;
    // The snapshot still points at its bytes, so only the heap's account is settled now.
    machine.memory.heap_limit += allocation->size;
    freed_.push_back(allocation);
    return true;
}

Bytes LaunchRun::values_of(const Target& target) const {
    if (target.address < target.begin || target.problem != record::PointerProblem::None) return {};
    const auto* first = reinterpret_cast<const std::uint8_t*>(target.address + target.to_storage);
    return {first, first + record::bytes_to_keep(setting, launch.buffers[target.buffer])};
}

void LaunchRun::describe_buffer(const Target& target) {
    Buffer& buffer = launch.buffers[target.buffer];
    record::describe_buffer(buffer, {target.was_read, target.was_written}, values_of(target));
    if (buffer.allocation == 0 || options.checks != Checks::All || setting.launch.keep == Keep::Summary) return;

    constexpr std::size_t most_ranges = 1 << 16;
    std::vector<Range> unset = target.allocation->initialized.gaps(most_ranges);
    const std::vector<Range> written =
        target.watch != nullptr ? target.watch->written.ranges(most_ranges) : std::vector<Range>{};
    const std::vector<Range> contested =
        target.watch != nullptr ? target.watch->contested.ranges(most_ranges) : std::vector<Range>{};
    buffer.has_marks =
        tracks_races && !is_behind_survey() && std::max({unset.size(), written.size(), contested.size()}) < most_ranges;
    if (!buffer.has_marks) return;
    buffer.written = record::elements_in(written, *target.region);
    buffer.contested = record::elements_in(contested, *target.region);
    // A struct with only its padding unset is set.
    std::erase_if(unset, [&](Range gap) { return gap.end - gap.begin < target.element_size; });
    buffer.unset = record::elements_in(unset, *target.region);
}

std::vector<Footprint> LaunchRun::footprints() const {
    constexpr std::size_t most_ranges = 1024;
    std::vector<Footprint> found;
    for (const auto& [id, watch] : watches_) {
        if (!watch.written.empty()) found.push_back({id, {}, watch.written.ranges(most_ranges), watch.has_atomics});
    }
    for (const Target& target : target_store_) {
        if (target.allocation != nullptr && target.reads.end != 0)
            found.push_back({target.allocation->id, target.reads.ranges()});
    }
    return found;
}

LaunchOutcome LaunchRun::finish(record::GridCoverage& coverage, const std::string& order_sentence) {
    launch.finished = !is_cut_short();
    LaunchOutcome outcome{.findings = invalid_accesses.findings(launch),
                          .printed = std::move(printed),
                          .assert_text = std::move(assert_text),
                          .error = error,
                          .ending = ending};
    if (outcome.error == DeviceError::None) outcome.error = invalid_accesses.error();
    for (Finding& finding : races.findings(launch, order_sentence)) outcome.findings.push_back(std::move(finding));
    for (Finding& finding : incidents.findings(launch, races)) outcome.findings.push_back(std::move(finding));
    const bool is_checked = options.checks == Checks::All && launch.finished && outcome.error == DeviceError::None;
    if (is_checked) outcome.footprints = footprints();
    if (options.checks == Checks::All) {
        for (Finding& finding : incidents.probe_hits.findings(launch, machine.memory.stack_limit))
            add_finding(outcome.findings, std::move(finding));
    }

    for (const auto& [id, watch] : watches_) {
        Allocation* allocation = setting.allocations.find(setting.allocations.by_id(id).address);
        if (allocation == nullptr) continue;
        allocation->initialized.add(watch.written);
        allocation->kernel_written.add(watch.written);
    }
    if (is_checked) coverage.note(setting, launch, memory, guard_spans, picture.guards());
    for (const Target& target : target_store_) {
        if (target.buffer != no_buffer) describe_buffer(target);
    }
    for (Allocation* allocation : freed_) {
        machine.memory.heap_limit -= allocation->size;
        machine.memory.release(*allocation);
        setting.allocations.mark_freed(*allocation, allocation->freed_at);
    }
    picture.finish();
    if (costs != nullptr && !is_behind_survey()) launch.cost = costs->finish();
    if (options.checks == Checks::None) {
        launch.guards.clear();
        launch.blocks.clear();
    }
    outcome.launch = std::move(launch);
    return outcome;
}

} // namespace gridlens::cpu
