#include "app/scene/launch_view.h"

#include "sim/trace/thread_role.h"

#include <algorithm>

namespace gridlens::view {
namespace {

bool same_tiles(const GridLayout& one, const GridLayout& other) {
    return one.x.tiles == other.x.tiles && one.x.slices == other.x.slices;
}

} // namespace

LaunchView::LaunchView(std::shared_ptr<const Trace> trace, std::uint32_t number)
    : trace_(std::move(trace)), number_(number), playback_(*trace_, number), elements_(*trace_, number, playback_),
      coloured_{trace_->program, launch(), playback_.block_count(),
                [this](std::uint64_t block) { return playback_.rank_of(block).value_or(0); }} {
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
        if (block.pattern < uses.size()) ++uses[block.pattern];
    }
    for (const BlockPattern& pattern : launch().patterns) {
        const std::uint64_t blocks = uses[patterns_.size()];
        const ThreadCounts& counts = pattern.counts;
        PatternFacts facts;
        facts.flags = (counts.worked > 0 ? SomeWorked : 0) | (counts.stopped > 0 ? SomeStopped : 0) |
                      (counts.faulted > 0 ? SomeFaulted : 0) | (counts.idle > 0 ? SomeIdle : 0) |
                      (pattern.threads.empty() || counts.recorded() < launch().block.count() ? SomeUnknown : 0);
        has_unknown_ = has_unknown_ || (blocks > 0 && (facts.flags & SomeUnknown) != 0);
        bool has_handler = false;
        for (std::uint32_t thread = pattern.threads.size(); thread-- > 0;) {
            const ThreadCell& cell = pattern.threads[thread];
            if (cell.state != ThreadState::Worked) continue;
            const ThreadRole role = launch().colour_buffer == no_buffer ? ThreadRole::Handler : role_of(launch(), cell);
            has_handler = has_handler || role == ThreadRole::Handler;
            if (role == ThreadRole::Handler || !has_handler) facts.typical = thread;
            (role == ThreadRole::Helper ? has_guarded_helpers_ : has_guarded_) |= cell.guarded;
            has_helpers_ |= role == ThreadRole::Helper;
            has_others_ |= role == ThreadRole::Elsewhere;
        }
        patterns_.push_back(facts);
    }
    std::uint64_t warps = 0, lost = 0;
    for (std::uint64_t block = 0; block < launch().blocks.size(); ++block) {
        const std::span<const std::uint8_t> shares = idle_shares(launch(), block);
        if (shares.empty() && !launch().cost && launch().pattern_of(block) != nullptr && warps == 0) break;
        for (const std::uint8_t idle : shares) {
            ++warps;
            lost += idle;
            if (idle > 0) ++divergence_.first;
        }
    }
    if (warps > 0) divergence_.second = static_cast<double>(lost) / static_cast<double>(warps);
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

bool LaunchView::supports(ColourMode mode) const {
    const auto [entry, is_new] = supported_.try_emplace(mode);
    if (is_new) entry->second = colour_rule(mode).supports(launch());
    return entry->second;
}

const Colouring& LaunchView::colouring(ColourMode mode) const {
    const auto known = colourings_.find(mode);
    return known != colourings_.end() ? known->second : colourings_[mode] = colour_rule(mode).study(coloured_);
}

Cell LaunchView::thread_cell(ThreadId id, ColourMode mode) const {
    const ThreadCell cell = launch().cell_of(id);
    if (cell.state == ThreadState::NotRecorded) return {Look::NotRecorded};
    if (cell.state == ThreadState::Faulted) return {Look::Faulted};
    if (cell.state == ThreadState::Stopped) return {Look::Stopped};
    if (cell.state == ThreadState::Idle) return {Look::Idle};
    const Look look = cell.guarded ? Look::Guarded : Look::Filled;
    const ColourScale scale = colour_rule(mode).scale;
    const ThreadRole role = shows_roles(mode) ? role_of(launch(), cell) : ThreadRole::Handler;
    if (role == ThreadRole::Helper) return {Look::Helper};
    if (role == ThreadRole::Elsewhere) return {look, neutral_colour};
    const std::optional<Shade> shade = colouring(mode).value(id, cell);
    if (!shade) return {Look::NotRecorded};
    if (scale == ColourScale::Categories) return {look, category(static_cast<std::uint64_t>(shade->place))};
    return {look, scale == ColourScale::Values ? value_grey(shade->place) : element_ramp(shade->place, shade->across)};
}

bool LaunchView::shows_roles(ColourMode mode) const {
    const ColourScale scale = colour_rule(mode).scale;
    return launch().colour_buffer != no_buffer && (scale == ColourScale::Elements || scale == ColourScale::Values);
}

std::string LaunchView::thread_label(ThreadId id, ColourMode mode) const {
    const ThreadCell cell = launch().cell_of(id);
    if (cell.state != ThreadState::Worked) return {};
    const std::optional<Shade> shade = colouring(mode).value(id, cell);
    return shade ? colouring(mode).text(shade->number) : "";
}

Cell LaunchView::block_cell(std::uint64_t block, std::uint8_t flags, ColourMode mode) const {
    if ((flags & SomeFaulted) != 0) return {Look::Faulted};
    if (flags == 0 || (flags & SomeUnknown) != 0 || launch().pattern_of(block) == nullptr) return {Look::NotRecorded};
    if ((flags & SomeWorked) == 0) return {(flags & SomeStopped) != 0 ? Look::Stopped : Look::Idle};
    const PatternFacts& facts = patterns_[launch().blocks[block].pattern];
    const auto stand_in = colouring(mode).stand_in;
    Cell cell = thread_cell({block, stand_in != nullptr ? stand_in(launch(), block) : facts.typical}, mode);
    if (cell.look == Look::NotRecorded || cell.look == Look::Helper) return cell;
    if (cell.colour.a == 0) cell = thread_cell({block, facts.typical}, mode);
    return {(flags & SomeStopped) != 0 ? Look::Guarded : Look::Filled,
            cell.colour.a == 0 ? neutral_colour : cell.colour};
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
