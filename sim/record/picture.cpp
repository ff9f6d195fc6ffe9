#include "sim/record/picture.h"

#include <algorithm>
#include <bit>

namespace gridlens::record {
namespace {

constexpr std::uint64_t most_blocks = 1 << 22, most_cells = 1 << 21;

bool lists(const std::vector<std::uint32_t>& sites, std::uint32_t site) {
    return std::ranges::find(sites, site) != sites.end();
}

std::int64_t make_relative(std::span<ThreadRecord> threads, Touch ThreadRecord::* which) {
    std::optional<std::int64_t> base;
    for (ThreadRecord& thread : threads) {
        Touch& touch = thread.*which;
        if (touch.buffer == no_buffer) continue;
        if (!base) base = touch.element;
        touch.element -= *base;
    }
    return base.value_or(0);
}

void count_buffer(std::vector<std::pair<std::uint16_t, std::uint32_t>>& counts, std::uint16_t buffer) {
    if (buffer == no_buffer) return;
    for (auto& [known, count] : counts) {
        if (known != buffer) continue;
        ++count;
        return;
    }
    counts.emplace_back(buffer, 1);
}

std::uint64_t hash_of(const BlockPattern& pattern) {
    std::uint64_t hash = pattern.counts.worked ^ pattern.counts.stopped << 16 ^ pattern.counts.faulted << 32;
    const auto mix = [&](std::uint64_t value) { hash = std::rotl(hash, 7) * 0x9e3779b97f4a7c15 + value; };
    for (const ThreadCell& cell : pattern.threads) {
        mix(cell.write.element ^ cell.read.element << 20 ^ std::int64_t{cell.read.count} << 44 ^
            static_cast<std::int64_t>(cell.state) << 60);
    }
    return hash;
}

std::uint16_t most_used(const std::vector<std::uint64_t>& threads) {
    const auto most = std::ranges::max_element(threads);
    return most == threads.end() || *most == 0 ? no_buffer : static_cast<std::uint16_t>(most - threads.begin());
}

} // namespace

Picture::Picture(const LaunchSetting& setting, const LaunchMemory& memory, Launch& launch)
    : setting_(setting), launch_(launch) {
    const LaunchChange* change = setting.launch.change;
    for (const GuardPlan& plan : setting.kernel().guards) {
        Guard guard{.site = plan.site, .is_guard = is_guard(plan, memory), .ends_loop = plan.ends_loop};
        guard.switched_off = change != nullptr && !plan.ends_loop && lists(change->guards_off, plan.site);
        const std::uint64_t bit = std::uint64_t{1} << launch.guards.size();
        guards_ |= guard.is_guard ? bit : 0;
        switched_off_ |= guard.switched_off ? bit : 0;
        guard.is_first_half = plan.second_half.has_value();
        first_halves_ |= guard.is_first_half ? bit : 0;
        launch.guards.push_back(guard);
    }
    if (setting.launch.keep != Keep::Summary || setting.request.detail)
        blocks_kept_ = std::min(launch.grid.count(), most_blocks);
    launch.blocks.reserve(blocks_kept_);
}

bool Picture::is_guard(const GuardPlan& guard, const LaunchMemory& memory) const {
    if (const LaunchChange* change = setting_.launch.change) {
        if (lists(change->marked_guards, guard.site)) return true;
        if (lists(change->unmarked_guards, guard.site)) return false;
    }
    return guard.by_rule || std::ranges::any_of(guard.spans, [&](const auto& span) {
               const Region& region = memory[span.first];
               return region.begin + region.size - region.address == span.second;
           });
}

std::uint64_t Picture::turned_away_by(const ThreadRecord& thread) const {
    std::uint64_t slots = thread.turned_away & guards_;
    for (std::uint64_t halves = slots & first_halves_; halves != 0; halves &= halves - 1) {
        const int slot = std::countr_zero(halves);
        if ((slots >> setting_.kernel().guards[slot].second_half.value_or(slot) & 1) == 0)
            slots ^= std::uint64_t{1} << slot;
    }
    return slots;
}

ThreadState Picture::state_of(const ThreadRecord& thread) const {
    if (thread.faulted) return ThreadState::Faulted;
    if (thread.worked) return ThreadState::Worked;
    return turned_away_by(thread) != 0 ? ThreadState::Stopped : ThreadState::Idle;
}

BlockPattern Picture::count_threads(std::span<const ThreadRecord> threads, Tally& tally) const {
    tally.stopped.resize(launch_.guards.size());
    tally.guarded.resize(launch_.guards.size());
    BlockPattern pattern;
    pattern.threads.reserve(threads.size());
    for (const ThreadRecord& thread : threads) {
        const ThreadState state = state_of(thread);
        const std::uint64_t turned_away = turned_away_by(thread);
        pattern.threads.push_back({thread.write, thread.read, state, state == ThreadState::Worked && turned_away != 0});
        ThreadCounts& counts = pattern.counts;
        ++*std::array{&counts.idle, &counts.worked, &counts.stopped, &counts.faulted}[static_cast<std::size_t>(state)];
        for (std::uint64_t slots = state == ThreadState::Faulted ? 0 : turned_away; slots != 0; slots &= slots - 1) {
            ++(state == ThreadState::Worked ? tally.guarded : tally.stopped)[std::countr_zero(slots)];
        }
        count_buffer(tally.writers, thread.write.buffer);
        count_buffer(tally.readers, thread.read.buffer);
        if (state != ThreadState::Worked) continue;
        count_buffer(tally.working_writers, thread.write.buffer);
        count_buffer(tally.working_readers, thread.read.buffer);
        tally.without_write += thread.write.buffer == no_buffer ? 1 : 0;
        tally.without_element += thread.write.buffer == no_buffer && thread.read.buffer == no_buffer ? 1 : 0;
    }
    return pattern;
}

Picture::Shape Picture::add_shape(std::span<ThreadRecord> threads, std::span<const std::uint32_t> steps,
                                  RecentBlocks& recent, BriefMutex& mutex) {
    Shape shape{0, make_relative(threads, &ThreadRecord::write), make_relative(threads, &ThreadRecord::read)};
    const WholeBlock* repeated = recent.find([&](const WholeBlock& block) {
        return std::ranges::equal(block.threads, threads) && std::ranges::equal(block.steps, steps);
    });
    if (repeated != nullptr) return {repeated->tally, shape.write_base, shape.read_base};

    Tally tally;
    BlockPattern pattern = count_threads(threads, tally);
    if (!steps.empty()) count_lines(steps, tally);
    const std::uint64_t hash = hash_of(pattern);
    std::unique_lock lock(mutex);
    tally.pattern = keep(std::move(pattern), hash);
    shape.number = keep(std::move(tally));
    lock.unlock();

    WholeBlock& block = recent.make_room();
    block.threads.assign(threads.begin(), threads.end());
    block.steps.assign(steps.begin(), steps.end());
    block.tally = shape.number;
    return shape;
}

Bytes Picture::lines_run(std::span<const std::uint32_t> steps) const {
    const KernelPlan& kernel = setting_.kernel();
    const std::size_t width = (kernel.lines.size() + 7) / 8;
    Bytes bits(width * launch_.block.count());
    for (std::size_t thread = 0, at = 0; at < steps.size(); ++thread) {
        for (const StepPlan& step : kernel.steps) {
            if (steps[at++] == 0) continue;
            for (const std::uint32_t line : step.lines) bits[thread * width + line / 8] |= 1 << line % 8;
        }
    }
    return bits;
}

void Picture::count_lines(std::span<const std::uint32_t> steps, Tally& tally) const {
    const KernelPlan& kernel = setting_.kernel();
    const std::size_t threads = launch_.block.count(), step_count = kernel.steps.size();
    tally.lines.resize(kernel.lines.size());
    std::vector<std::uint32_t> lanes_of_line(kernel.lines.size());
    for (std::size_t first = 0; first < threads; first += warp_size) {
        const std::size_t lanes = std::min<std::size_t>(warp_size, threads - first);
        std::ranges::fill(lanes_of_line, 0);
        for (std::size_t step = 0; step < step_count; ++step) {
            std::uint32_t entered = 0;
            for (std::size_t lane = 0; lane < lanes; ++lane)
                entered |= (steps[(first + lane) * step_count + step] != 0 ? 1U : 0U) << lane;
            for (const std::uint32_t line : kernel.steps[step].lines) lanes_of_line[line] |= entered;
        }
        for (std::size_t line = 0; line < tally.lines.size(); ++line)
            tally.lines[line] += std::popcount(lanes_of_line[line]);
    }
}

std::uint32_t Picture::keep(Tally tally) {
    // Once cells are no longer kept, blocks that differ only in their elements have equal ones.
    if (!tallies_.empty()) tally.blocks = tallies_.back().blocks;
    if (tallies_.empty() || tally != tallies_.back()) tallies_.emplace_back(std::move(tally)).blocks = 0;
    return static_cast<std::uint32_t>(tallies_.size() - 1);
}

std::uint32_t Picture::keep(BlockPattern pattern, std::uint64_t hash) {
    const auto find = [&]() -> std::optional<std::uint32_t> {
        for (auto [known, end] = patterns_by_hash_.equal_range(hash); known != end; ++known) {
            if (launch_.patterns[known->second] == pattern) return known->second;
        }
        return {};
    };
    if (const auto known = find()) return *known;
    if (blocks_kept_ == 0 || (cells_kept_ >= most_cells && !setting_.request.detail)) {
        pattern = {pattern.counts, {}, {}};
        hash = hash_of(pattern);
        if (const auto known = find()) return *known;
    }
    cells_kept_ += pattern.threads.size();
    launch_.patterns.push_back(std::move(pattern));
    return patterns_by_hash_.emplace(hash, static_cast<std::uint32_t>(launch_.patterns.size() - 1))->second;
}

void Picture::add_block(BlockStart start, Shape shape) {
    Tally& tally = tallies_[shape.number];
    ++tally.blocks;
    if (start.block >= blocks_kept_) return;
    // The list grows while other cores run blocks, since its fresh pages take a good part of a short launch.
    constexpr std::uint64_t step = 1024;
    if (start.block >= launch_.blocks.size()) launch_.blocks.resize(std::min(start.block + step, blocks_kept_));
    launch_.blocks[start.block] = {shape.write_base, shape.read_base, tally.pattern, start.rank, start.sm};
}

void Picture::settle(const Tally& tally) {
    const ThreadCounts& counts = launch_.patterns[tally.pattern].counts;
    for (const auto state :
         {&ThreadCounts::worked, &ThreadCounts::stopped, &ThreadCounts::idle, &ThreadCounts::faulted}) {
        launch_.counts.*state += counts.*state * tally.blocks;
    }
    for (std::size_t slot = 0; slot < launch_.guards.size(); ++slot) {
        launch_.guards[slot].stopped += tally.stopped[slot] * tally.blocks;
        launch_.guards[slot].guarded += tally.guarded[slot] * tally.blocks;
    }
    if (!tally.lines.empty() && launch_.lines.empty()) launch_.lines = setting_.kernel().lines;
    for (std::size_t line = 0; line < tally.lines.size(); ++line)
        launch_.lines[line].threads += tally.lines[line] * tally.blocks;
    for (const auto& [buffer, threads] : tally.writers) writers_[buffer] += threads * tally.blocks;
    for (const auto& [buffer, threads] : tally.readers) readers_[buffer] += threads * tally.blocks;
}

void Picture::choose_colour_buffer() {
    constexpr std::uint64_t far_more = 3;
    const std::uint16_t output = most_used(writers_), input = most_used(readers_);
    launch_.colour_by_read =
        input != no_buffer && (output == no_buffer || readers_[input] > far_more * writers_[output]);
    launch_.colour_buffer = launch_.colour_by_read ? input : output;
}

/// By the rule of role_of, from the tallies, which outlast the budget for cells.
void Picture::count_handlers() {
    std::uint64_t handled = 0;
    for (const Tally& tally : tallies_) {
        if (launch_.colour_buffer == no_buffer) break;
        for (const auto& [buffer, threads] : launch_.colour_by_read ? tally.working_readers : tally.working_writers)
            handled += buffer == launch_.colour_buffer ? threads * tally.blocks : 0;
        launch_.helpers += (launch_.colour_by_read ? tally.without_element : tally.without_write) * tally.blocks;
    }
    launch_.handled = handled;
}

void Picture::finish() {
    launch_.blocks.resize(blocks_kept_);
    writers_.resize(launch_.buffers.size());
    readers_.resize(launch_.buffers.size());
    for (const Tally& tally : tallies_) settle(tally);
    choose_colour_buffer();
    count_handlers();
    std::ranges::sort(launch_.guards, {}, [&](const Guard& guard) {
        return std::pair(setting_.program.sites[guard.site].where, guard.site);
    });
    std::ranges::sort(launch_.stories, {}, &BlockStory::block);
    if (launch_.blocks.empty()) launch_.patterns.clear();
    if (setting_.launch.keep == Keep::Summary) launch_.lines = {};
}

} // namespace gridlens::record
