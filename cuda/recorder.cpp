#include "cuda/recorder.h"

#include "sim/device/hooks.h"
#include "sim/record/story_budget.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace gridlens::gpu {
namespace {

using recording::lanes;

constexpr std::uint64_t most_warps = 1 << 26, most_strays = 1 << 22, most_step_counts = 1 << 24;
/// Twice the threads whose elements a trace keeps.
constexpr std::uint64_t shapes_with_elements = 1 << 17, shapes_in_detail = 1 << 21, spare_shapes = 1 << 14;
constexpr std::uint64_t story_events = 1 << 19, focus_events = 1 << 21, detail_events = 1 << 26;

} // namespace

std::uint64_t Recorder::room() const {
    std::size_t free = 0, total = 0;
    check(driver().cuMemGetInfo(&free, &total), failed_while::answering);
    for (const GpuBuffer* buffer : {&starts_, &groups_, &strays_, &shapes_, &steps_, &events_})
        free += buffer->capacity();
    return free;
}

void Recorder::shrink() {
    for (GpuBuffer* buffer : {&starts_, &groups_, &strays_, &shapes_, &steps_, &events_}) buffer->release();
}

void Recorder::prepare_regions(const record::LaunchMemory& memory, const OriginMap& origins) {
    const std::vector<recording::Region> regions = origins.regions();
    upload(module_.address_of(gpu_symbols::regions), regions.data(),
           std::min<std::size_t>(regions.size(), recording::fast_regions) * sizeof(recording::Region));
    layout_.regions = regions_.filled(regions);
    use_bits_.clear();
    for (const recording::Region& region : regions) use_bits_.push_back(region.use_bit);
    if (std::ranges::count(use_bits_, 0U) != 0) layout_.uses = uses_.zeroed<recording::Use>(regions.size());
    layout_.stretches = stretches_.filled(origins.stretches());
    layout_.stretch_count = static_cast<std::uint32_t>(origins.stretches().size());
    layout_.unchecked_origin = memory.unchecked_origin();
    layout_.null_origin = memory.null_origin();
    layout_.host_origin = memory.host_origin();
    layout_.heap_origin = origins.heap_origin();
}

void Recorder::prepare_picture(const record::LaunchSetting& setting, std::uint64_t room) {
    const std::uint64_t block_threads = setting.launch.block.count();
    const std::uint64_t block_warps = (block_threads + lanes - 1) / lanes;
    const std::uint64_t warps = std::min(most_warps, room / (sizeof(recording::Group) + sizeof(recording::BlockStart)));
    const std::uint64_t blocks = std::min(setting.launch.grid.count(), warps / block_warps);
    layout_.recorded_blocks = blocks;
    layout_.block_warps = static_cast<std::uint32_t>(block_warps);
    layout_.whole_warp_threads = static_cast<std::uint32_t>(block_threads - block_threads % lanes);
    layout_.last_warp_lanes = (1U << block_threads % lanes) - 1;
    layout_.lanes_can_wait = lanes_can_wait_ ? 1 : 0;
    layout_.starts = starts_.reserve<recording::BlockStart>(blocks);
    layout_.groups = groups_.zeroed<recording::Group>(blocks * block_warps);

    // At worst every thread finishes alone, and unlike any other.
    const std::uint64_t threads = blocks * block_threads;
    const std::uint64_t strays = std::min({threads, most_strays, room / sizeof(recording::Group)});
    const std::uint64_t fitting = room / (lanes * sizeof(recording::Lane));
    const std::uint64_t shapes =
        std::min({threads, setting.request.detail ? shapes_in_detail : shapes_with_elements, fitting});
    const std::uint64_t all_shapes = shapes + std::min(threads, spare_shapes);
    layout_.most_strays = static_cast<std::uint32_t>(strays);
    layout_.strays = strays_.reserve<recording::Group>(strays);
    layout_.shapes_with_elements = static_cast<std::uint32_t>(shapes);
    layout_.most_shapes = static_cast<std::uint32_t>(all_shapes);
    layout_.shapes = shapes_.reserve<recording::Lane>(all_shapes * lanes);
    layout_.slot_mask = static_cast<std::uint32_t>(std::bit_ceil(all_shapes + all_shapes / 2 + 1) - 1);
    layout_.slots = slots_.zeroed<recording::Slot>(layout_.slot_mask + std::size_t{1});
}

void Recorder::prepare_detail(const record::LaunchSetting& setting, std::uint64_t room) {
    const LaunchRequest& request = setting.launch;
    const std::uint64_t blocks = request.grid.count(), block_threads = request.block.count();
    layout_.step_count = static_cast<std::uint32_t>(setting.kernel().steps.size());
    const std::uint64_t block_counts = std::max<std::uint64_t>(1, block_threads * layout_.step_count);
    if (request.keep != Keep::Summary && layout_.step_count != 0 &&
        blocks <= std::min(most_step_counts, room / 4) / block_counts) {
        layout_.steps = steps_.zeroed<std::uint32_t>(blocks * block_counts);
    }

    const std::optional<Focus>& focus = setting.request.focus;
    const bool is_in_focus = focus && focus->launch == request.number && focus->block < blocks;
    if (record::wants_every_story(setting)) {
        layout_.story_threads = std::min(blocks, detail_events / block_threads) * block_threads;
    } else if (is_in_focus) {
        layout_.first_story_thread = focus->block * block_threads;
        layout_.story_threads = block_threads;
    } else {
        return;
    }
    layout_.most_events = std::min(setting.request.detail ? detail_events
                                   : is_in_focus          ? focus_events
                                                          : story_events,
                                   room / sizeof(recording::Event));
    layout_.events = events_.reserve<recording::Event>(layout_.most_events);
}

void Recorder::prepare_faults(const Program& program) {
    constexpr std::size_t scratch_bytes = std::size_t{1 + recording::scratch_places} * hooks::largest_access;
    if (!std::exchange(faults_are_clear_, true)) {
        std::vector<recording::SiteFaults> sums(program.sites.size());
        for (std::size_t site = 0; site < sums.size(); ++site) sums[site].line = program.sites[site].where.line;
        site_faults_.filled(sums);
        scratch_.zeroed<std::uint8_t>(scratch_bytes);
    }
    layout_.site_faults = site_faults_.reserve<recording::SiteFaults>(program.sites.size());
    layout_.scratch = scratch_.reserve<std::uint8_t>(scratch_bytes);
    layout_.faults = faults_.reserve<recording::Fault>(recording::most_faults);
}

bool Recorder::prepare(const record::LaunchSetting& setting, const record::LaunchMemory& memory,
                       const OriginMap& origins, const record::Picture& picture) {
    layout_ = {.guards = picture.guards(),
               .guards_switched_off = picture.guards_switched_off(),
               .counters = counters_.zeroed<recording::Counters>(1)};
    // Five parts may be large. Each gets at most an eighth, so that the kernel's own stacks and heap still fit.
    const std::uint64_t share = room() / 8;
    prepare_regions(memory, origins);
    prepare_picture(setting, share);
    prepare_detail(setting, share);
    prepare_faults(setting.program);
    upload(module_.address_of(gpu_symbols::launch), &layout_, sizeof layout_);
    const LaunchChange* change = setting.launch.change;
    return layout_.steps != nullptr || layout_.story_threads != 0 ||
           (change != nullptr && !change->colour_buffer.empty());
}

void Recorder::read_uses(Recorded& recorded) {
    const std::vector<recording::Use> others = download(layout_.uses, layout_.uses != nullptr ? use_bits_.size() : 0);
    const recording::Use first = recorded.counters.used;
    buffer_uses_.clear();
    for (std::uint32_t origin = 0; origin < use_bits_.size(); ++origin) {
        const std::uint32_t bit = use_bits_[origin];
        const recording::Use use = bit != 0 ? recording::Use{first.read & bit, first.written & bit} : others[origin];
        if (bit == recording::use_bits::unwanted || (use.read == 0 && use.written == 0)) continue;
        buffer_uses_[recorded.origins[origin].buffer] = {use.read != 0, use.written != 0};
    }
}

void Recorder::read(const record::LaunchSetting& setting, OriginMap& origins, record::Picture& picture,
                    std::string_view printed, LaunchOutcome& outcome) {
    const Launch& launch = outcome.launch;
    Recorded recorded{setting, layout_, download(layout_.counters, 1).front(), {}, origins, picture, outcome.launch};
    if (layout_.steps != nullptr) {
        recorded.steps = download(layout_.steps, launch.grid.count() * launch.block.count() * layout_.step_count);
    }
    faults_are_clear_ = recorded.counters.faults == 0;
    read_picture(recorded);
    outcome.printed = read_stories(recorded, printed);
    read_faults(recorded, code_, outcome);
    read_uses(recorded);
    picture.finish();
}

} // namespace gridlens::gpu
