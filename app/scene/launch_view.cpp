#include "app/scene/launch_view.h"

#include <algorithm>

namespace gridlens::view {
namespace {

constexpr Colour no_element{138, 148, 166, 255};

double share(std::uint64_t value, std::uint64_t end) {
    return end == 0 ? 0.5 : static_cast<double>(value) / static_cast<double>(end);
}

bool same_tiles(const GridLayout& one, const GridLayout& other) {
    return one.x.tiles == other.x.tiles && one.x.slices == other.x.slices;
}

} // namespace

LaunchView::LaunchView(std::shared_ptr<const Trace> trace, std::uint32_t number)
    : trace_(std::move(trace)), number_(number), playback_(*trace_, number), elements_(*trace_, number, playback_) {
    study_patterns();
}

bool LaunchView::has_grid() const {
    const Dim3 grid = launch().grid, block = launch().block;
    return launch().refusal.empty() && std::min({grid.x, grid.y, grid.z, block.x, block.y, block.z}) > 0 &&
           std::max({block.x, block.y, block.z}) <= 1024 && block.count() <= 1024 && std::max(grid.y, grid.z) <= 65535;
}

void LaunchView::study_patterns() {
    std::vector<std::uint64_t> uses(launch().patterns.size());
    has_unknown_ = playback_.block_count() < launch().grid.count();
    for (const BlockRecord& block : launch().blocks) {
        if (block.sm >= 0) sms_.push_back(block.sm);
        if (block.pattern < uses.size()) ++uses[block.pattern];
    }
    std::ranges::sort(sms_);
    sms_ = {sms_.begin(), std::unique(sms_.begin(), sms_.end())};
    std::uint64_t warps = 0, lost = 0;
    for (const BlockPattern& pattern : launch().patterns) {
        const std::uint64_t blocks = uses[patterns_.size()];
        const ThreadCounts& counts = pattern.counts;
        PatternFacts facts;
        facts.flags = (counts.worked > 0 ? SomeWorked : 0) | (counts.stopped > 0 ? SomeStopped : 0) |
                      (counts.faulted > 0 ? SomeFaulted : 0) | (counts.idle > 0 ? SomeIdle : 0) |
                      (pattern.threads.empty() || counts.recorded() < launch().block.count() ? SomeUnknown : 0);
        has_unknown_ = has_unknown_ || (blocks > 0 && (facts.flags & SomeUnknown) != 0);
        for (std::uint32_t thread = pattern.threads.size(); thread-- > 0;) {
            const ThreadCell& cell = pattern.threads[thread];
            if (cell.state != ThreadState::Worked) continue;
            facts.typical = thread;
            has_guarded_ = has_guarded_ || cell.guarded;
            most_elements_ = std::max<std::uint64_t>(most_elements_, touch_of(cell).count);
        }
        if (!pattern.idle_share.empty()) {
            facts.most_divergent =
                (std::ranges::max_element(pattern.idle_share) - pattern.idle_share.begin()) * warp_size;
        }
        for (const std::uint8_t idle : pattern.idle_share) {
            warps += blocks;
            lost += blocks * idle;
            most_idle_ = std::max(most_idle_, idle);
            if (idle > 0) divergence_.first += blocks;
        }
        patterns_.push_back(facts);
    }
    has_divergence_ = warps > 0;
    if (has_divergence_) divergence_.second = share(lost, warps);
}

GridLayout LaunchView::layout(float width, float height) const {
    if (layouts_.size() > 16) layouts_.clear();
    const auto [entry, is_new] = layouts_.try_emplace({width, height});
    if (is_new) entry->second = lay_out_grid(launch().grid, launch().block, width, height);
    return entry->second;
}

std::uint8_t LaunchView::flags_of(std::uint64_t block) const {
    const std::vector<BlockRecord>& blocks = launch().blocks;
    if (block >= blocks.size() || blocks[block].pattern >= patterns_.size()) return SomeUnknown;
    return patterns_[blocks[block].pattern].flags;
}

const FlagMap& LaunchView::flag_map(const GridLayout& layout, unsigned level_x, unsigned level_y) const {
    if (!same_tiles(layout, mapped_layout_)) flag_maps_.clear();
    mapped_layout_ = layout;
    const auto [entry, is_new] = flag_maps_.try_emplace({level_x, level_y});
    FlagMap& map = entry->second;
    const std::uint64_t count = std::min<std::uint64_t>(launch().blocks.size() + 1, launch().grid.count());
    if (!is_new || count == 0) return map;

    // The map covers the recorded blocks, and the first one after them.
    const Spot last = layout.spot_of({count - 1, static_cast<std::uint32_t>(launch().block.count() - 1)});
    const bool in_first_slice = layout.slice_at(last.tile_x, last.tile_y) == 0;
    const std::uint64_t columns = in_first_slice ? std::min(count, layout.x.tiles) : layout.x.tile_count();
    const std::uint64_t rows = in_first_slice ? last.tile_y + 1 : (last.tile_y / layout.y.tiles + 1) * layout.y.tiles;
    map.columns = ((columns - 1) >> level_x) + 1;
    map.rows = ((rows - 1) >> level_y) + 1;
    constexpr std::uint64_t most_tiles = 1 << 28;
    if (columns > most_tiles / rows) return map = {};
    map.flags.resize(map.columns * map.rows);
    for (std::uint64_t row = 0; row < rows; ++row) {
        std::uint8_t* line = &map.flags[(row >> level_y) * map.columns];
        for (std::uint64_t first = 0; first < columns; first += layout.x.tiles) {
            const std::optional<std::uint64_t> block = layout.block_at(first, row);
            if (!block) break;
            const std::uint64_t run = std::min({layout.x.tiles, columns - first, launch().grid.count() - *block});
            for (std::uint64_t at = 0; at < run; ++at) line[(first + at) >> level_x] |= flags_of(*block + at);
        }
    }
    return map;
}

Touch LaunchView::touch_of(const ThreadCell& cell) const {
    const Touch& preferred = launch().colour_by_read ? cell.read : cell.write;
    const Touch& other = launch().colour_by_read ? cell.write : cell.read;
    const bool other_is_better = preferred.buffer == no_buffer ||
                                 (preferred.buffer != launch().colour_buffer && other.buffer == launch().colour_buffer);
    return other_is_better ? other : preferred;
}

bool LaunchView::supports(ColourMode mode) const {
    if (mode == ColourMode::Sm) return !sms_.empty();
    if (mode == ColourMode::ElementCount) return launch().colour_buffer != no_buffer;
    return mode != ColourMode::Divergence || has_divergence_;
}

std::uint64_t LaunchView::ramp_end(ColourMode mode) const {
    if (mode == ColourMode::StartOrder) return playback_.block_count();
    if (mode == ColourMode::Sm) return sms_.empty() ? 0 : sms_.back();
    if (mode == ColourMode::ElementCount) return most_elements_;
    if (mode == ColourMode::Divergence) return most_idle_;
    if (launch().colour_buffer >= launch().buffers.size()) return launch().grid.count() * launch().block.count() - 1;
    return std::max<std::uint64_t>(launch().buffers[launch().colour_buffer].length, 1) - 1;
}

std::optional<std::uint64_t> LaunchView::value_of(ThreadId id, const ThreadCell& cell, ColourMode mode) const {
    switch (mode) {
    case ColourMode::Element:
        if (launch().colour_buffer == no_buffer) return id.block * launch().block.count() + id.thread;
        return touch_of(cell).buffer == no_buffer ? std::nullopt : std::optional<std::uint64_t>(touch_of(cell).element);
    case ColourMode::Block:
        return id.block;
    case ColourMode::Warp:
        return id.thread / warp_size;
    case ColourMode::StartOrder:
        return playback_.rank_of(id.block).value_or(0) + 1;
    case ColourMode::Sm:
        return launch().blocks[id.block].sm < 0 ? std::nullopt
                                                : std::optional<std::uint64_t>(launch().blocks[id.block].sm);
    case ColourMode::ElementCount:
        return touch_of(cell).count;
    default:
        const std::vector<std::uint8_t>& idle = launch().pattern_of(id.block)->idle_share;
        return id.thread / warp_size < idle.size() ? std::optional<std::uint64_t>(idle[id.thread / warp_size])
                                                   : std::nullopt;
    }
}

Cell LaunchView::thread_cell(ThreadId id, ColourMode mode) const {
    const ThreadCell cell = launch().cell_of(id);
    if (cell.state == ThreadState::NotRecorded) return {Look::NotRecorded};
    if (cell.state == ThreadState::Faulted) return {Look::Faulted};
    if (cell.state == ThreadState::Stopped) return {Look::Stopped};
    if (cell.state == ThreadState::Idle) return {Look::Idle};
    const Look look = cell.guarded ? Look::Guarded : Look::Filled;
    const std::optional<std::uint64_t> value = value_of(id, cell, mode);
    if (!value) return mode == ColourMode::Element ? Cell{look, no_element} : Cell{Look::NotRecorded};
    if (mode == ColourMode::Block) {
        const Dim3 at = launch().grid.unflatten(id.block);
        return {look, category(at.x + 2ULL * at.y + 3ULL * at.z)};
    }
    if (mode == ColourMode::Warp) return {look, category(*value)};
    // A small launch lands on a few SMs with close numbers, so the ramp is shared among those in use.
    if (mode == ColourMode::Sm)
        return {look, ramp(share(std::ranges::lower_bound(sms_, *value) - sms_.begin(), sms_.size() - 1))};
    if (mode == ColourMode::StartOrder) return {look, ramp(share(*value - 1, ramp_end(mode) - 1))};
    if (mode == ColourMode::Element && touch_of(cell).buffer < launch().buffers.size()) {
        return {look, element_colour(launch().buffers[touch_of(cell).buffer], *value)};
    }
    return {look, ramp(share(*value, ramp_end(mode)))};
}

std::string LaunchView::thread_label(ThreadId id, ColourMode mode) const {
    const ThreadCell cell = launch().cell_of(id);
    if (cell.state != ThreadState::Worked) return {};
    const std::optional<std::uint64_t> value = value_of(id, cell, mode);
    if (!value) return {};
    return std::to_string(static_cast<std::int64_t>(*value)) + (mode == ColourMode::Divergence ? "%" : "");
}

Cell LaunchView::block_cell(std::uint64_t block, std::uint8_t flags, ColourMode mode) const {
    if ((flags & SomeFaulted) != 0) return {Look::Faulted};
    if (flags == 0 || (flags & SomeUnknown) != 0 || launch().pattern_of(block) == nullptr) return {Look::NotRecorded};
    if ((flags & SomeWorked) == 0) return {(flags & SomeStopped) != 0 ? Look::Stopped : Look::Idle};
    const PatternFacts& facts = patterns_[launch().blocks[block].pattern];
    Cell cell = thread_cell({block, mode == ColourMode::Divergence ? facts.most_divergent : facts.typical}, mode);
    if (cell.look == Look::NotRecorded) return cell;
    if (cell.colour.a == 0) cell = thread_cell({block, facts.typical}, mode);
    return {(flags & SomeStopped) != 0 ? Look::Guarded : Look::Filled, cell.colour.a == 0 ? no_element : cell.colour};
}

std::optional<ThreadId> LaunchView::first_thread(ThreadState state) const {
    const std::uint8_t flag = state == ThreadState::Faulted ? SomeFaulted : SomeStopped;
    for (std::uint64_t block = 0; block < launch().blocks.size(); ++block) {
        if ((flags_of(block) & flag) == 0) continue;
        const std::vector<ThreadCell>& cells = launch().pattern_of(block)->threads;
        const auto found = std::ranges::find(cells, state, &ThreadCell::state);
        return ThreadId{block, found == cells.end() ? 0 : static_cast<std::uint32_t>(found - cells.begin())};
    }
    return {};
}

} // namespace gridlens::view
