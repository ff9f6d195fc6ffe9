#include "sim/describe/colour_mode.h"

#include "sim/describe/value_scale.h"
#include "sim/text/words.h"
#include "sim/trace/thread_role.h"

#include <algorithm>
#include <array>

namespace gridlens {
namespace {

double place_up_to(std::uint64_t value, std::uint64_t end) {
    return end == 0 ? 0.5 : static_cast<double>(value) / static_cast<double>(end);
}

std::optional<Shade> on_ramp(std::uint64_t value, std::uint64_t end) {
    return Shade{static_cast<double>(value), place_up_to(value, end)};
}

bool any_launch(const Launch& /*launch*/) {
    return true;
}

bool has_colour_buffer(const Launch& launch) {
    return launch.colour_buffer < launch.buffers.size();
}

bool has_sms(const Launch& launch) {
    return std::ranges::any_of(launch.blocks, [](const BlockRecord& block) { return block.sm >= 0; });
}

bool has_idle_shares(const Launch& launch) {
    for (std::uint64_t block = 0; block < launch.blocks.size(); ++block) {
        if (!idle_shares(launch, block).empty()) return true;
    }
    return false;
}

Colouring by_element(const ColouredLaunch& coloured) {
    const Launch& launch = coloured.launch;
    const Buffer* buffer = has_colour_buffer(launch) ? &launch.buffers[launch.colour_buffer] : nullptr;
    const std::uint64_t last = buffer != nullptr ? std::max<std::uint64_t>(buffer->length, 1) - 1
                                                 : launch.grid.count() * launch.block.count() - 1;
    return {buffer != nullptr ? tr("handled that element of {}", buffer->name) : tr("worked: its flat number"),
            static_cast<double>(last),
            [&launch, buffer, last](ThreadId id, const ThreadCell& cell) -> std::optional<Shade> {
                if (buffer == nullptr) return on_ramp(id.block * launch.block.count() + id.thread, last);
                if (role_of(launch, cell) != ThreadRole::Handler) return {};
                return element_shade(*buffer, coloured_touch(launch, cell).element);
            }};
}

bool has_values(const Launch& launch) {
    return has_colour_buffer(launch) && !launch.buffers[launch.colour_buffer].after.empty();
}

Colouring by_value(const ColouredLaunch& coloured) {
    const Launch& launch = coloured.launch;
    const Buffer& buffer = launch.buffers[launch.colour_buffer];
    const ValueScale scale = value_scale(coloured.program, launch, launch.colour_buffer);
    const double middle = is_floating(buffer.type.scalar()) ? scale.low / 3 + scale.high / 2 : scale.low;
    return {.legend = tr("the value of its element of {}, from {} to {}", buffer.name, short_number(scale.low),
                         short_number(scale.high)),
            .widest = std::ranges::max({scale.low, scale.high, middle}, {},
                                       [](double value) { return short_number(value).size(); }),
            .value = [&launch, &buffer, scale](ThreadId, const ThreadCell& cell) -> std::optional<Shade> {
                const Touch touch = coloured_touch(launch, cell);
                const auto value = number_in(buffer.type, buffer.after, touch.element);
                if (touch.buffer == no_buffer || !value) return {};
                return Shade{*value, scale.place(*value)};
            },
            .text = short_number};
}

Colouring by_block(const ColouredLaunch& coloured) {
    const Dim3 grid = coloured.launch.grid;
    return {tr("its block"), static_cast<double>(grid.count() - 1), [grid](ThreadId id, const ThreadCell&) {
                const Dim3 at = grid.unflatten(id.block);
                return Shade{static_cast<double>(id.block), at.x + 2.0 * at.y + 3.0 * at.z};
            }};
}

Colouring by_warp(const ColouredLaunch& coloured) {
    const std::uint64_t warps = coloured.launch.block.count() / warp_size;
    return {tr("its warp in the block"), static_cast<double>(warps), [](ThreadId id, const ThreadCell&) {
                const std::uint32_t warp = id.thread / warp_size;
                return Shade{static_cast<double>(warp), static_cast<double>(warp)};
            }};
}

Colouring by_start_order(const ColouredLaunch& coloured) {
    return {tr("its block started 1st to {}", ordinal(coloured.started_blocks)),
            static_cast<double>(coloured.started_blocks), [&coloured](ThreadId id, const ThreadCell&) {
                const std::uint64_t rank = coloured.start_rank(id.block);
                return Shade{static_cast<double>(rank + 1), place_up_to(rank, coloured.started_blocks - 1)};
            }};
}

/// A small launch lands on a few SMs with close numbers, so the ramp is shared among those in use.
Colouring by_sm(const ColouredLaunch& coloured) {
    const Launch& launch = coloured.launch;
    std::vector<std::int32_t> sms;
    for (const BlockRecord& block : launch.blocks) {
        const auto at = std::ranges::lower_bound(sms, block.sm);
        if (block.sm >= 0 && (at == sms.end() || *at != block.sm)) sms.insert(at, block.sm);
    }
    return {tr("ran on SM {} to {}", sms.front(), sms.back()), static_cast<double>(sms.back()),
            [&launch, sms](ThreadId id, const ThreadCell&) -> std::optional<Shade> {
                const std::int32_t sm = launch.blocks[id.block].sm;
                if (sm < 0) return {};
                return Shade{static_cast<double>(sm),
                             place_up_to(std::ranges::lower_bound(sms, sm) - sms.begin(), sms.size() - 1)};
            }};
}

Colouring by_element_count(const ColouredLaunch& coloured) {
    const Launch& launch = coloured.launch;
    std::uint64_t most = 1;
    for (const BlockPattern& pattern : launch.patterns) {
        for (const ThreadCell& cell : pattern.threads) {
            if (cell.state == ThreadState::Worked)
                most = std::max<std::uint64_t>(most, coloured_touch(launch, cell).count);
        }
    }
    return {tr("handled up to {} elements", grouped(most)), static_cast<double>(most),
            [&launch, most](ThreadId, const ThreadCell& cell) {
                return on_ramp(coloured_touch(launch, cell).count, most);
            }};
}

Colouring by_divergence(const ColouredLaunch& coloured) {
    const Launch& launch = coloured.launch;
    std::uint64_t most = 1;
    for (std::uint64_t block = 0; block < launch.blocks.size(); ++block) {
        for (const std::uint8_t idle : idle_shares(launch, block)) most = std::max<std::uint64_t>(most, idle);
    }
    return {.legend = tr("its warp's lanes were idle 0 to {}% of the time", most),
            .widest = static_cast<double>(most),
            .value =
                [&launch, most](ThreadId id, const ThreadCell&) {
                    const std::span<const std::uint8_t> idle = idle_shares(launch, id.block);
                    return id.thread / warp_size < idle.size() ? on_ramp(idle[id.thread / warp_size], most)
                                                               : std::nullopt;
                },
            .text = [](double percent) { return fmt::format("{:.0f}%", percent); },
            .stand_in =
                [](const Launch& whole, std::uint64_t block) {
                    const std::span<const std::uint8_t> idle = idle_shares(whole, block);
                    const auto worst = std::ranges::max_element(idle) - idle.begin();
                    return static_cast<std::uint32_t>(worst * warp_size);
                }};
}

constexpr auto colour_table = std::to_array<ColourRule>({
    {"element", tr_later("element"), ColourScale::Elements, any_launch, by_element},
    {"block", tr_later("block"), ColourScale::Categories, any_launch, by_block},
    {"warp", tr_later("warp"), ColourScale::Categories, any_launch, by_warp},
    {"order", tr_later("start order"), ColourScale::Ramp, any_launch, by_start_order},
    {"sm", tr_later("SM"), ColourScale::Ramp, has_sms, by_sm,
     tr_later("Only a run on a GPU can be coloured by SM. Add --device cuda, or choose another colour.")},
    {"count", tr_later("elements a thread"), ColourScale::Ramp, has_colour_buffer, by_element_count},
    {"divergence", tr_later("divergence"), ColourScale::Ramp, has_idle_shares, by_divergence, nullptr, true},
    {"value", tr_later("value"), ColourScale::Values, has_values, by_value},
});

} // namespace

std::span<const ColourRule> colour_rules() {
    return colour_table;
}

const ColourRule& colour_rule(ColourMode mode) {
    return colour_table.at(static_cast<std::size_t>(mode));
}

std::vector<ColourMode> colour_modes() {
    std::vector<ColourMode> modes(colour_table.size());
    for (std::size_t row = 0; row < modes.size(); ++row) modes[row] = static_cast<ColourMode>(row);
    return modes;
}

std::span<const std::string_view> colour_names() {
    static constexpr auto names = [] {
        std::array<std::string_view, colour_table.size()> listed;
        std::ranges::transform(colour_table, listed.begin(), &ColourRule::name);
        return listed;
    }();
    return names;
}

ColourMode colour_named(std::string_view name) {
    const auto* const found = std::ranges::find(colour_table, name, &ColourRule::name);
    return found == colour_table.end() ? ColourMode::Element : static_cast<ColourMode>(found - colour_table.begin());
}

std::span<const std::uint8_t> idle_shares(const Launch& launch, std::uint64_t block) {
    const BlockPattern* pattern = launch.pattern_of(block);
    if (pattern == nullptr) return {};
    const std::uint64_t warps = (launch.block.count() + warp_size - 1) / warp_size;
    if (launch.cost && block < launch.cost->idle_share.size() / warps)
        return std::span(launch.cost->idle_share).subspan(block * warps, warps);
    return pattern->idle_share; // Older traces have them there.
}

Touch coloured_touch(const Launch& launch, const ThreadCell& cell) {
    const Touch& touch = launch.colour_by_read ? cell.read : cell.write;
    return touch.buffer == launch.colour_buffer ? touch : Touch{};
}

Shade element_shade(const Buffer& buffer, std::uint64_t element) {
    Shade shade{static_cast<double>(static_cast<std::int64_t>(element)),
                place_up_to(element, std::max<std::uint64_t>(buffer.length, 1) - 1)};
    if (buffer.row_length > 1) shade.across = place_up_to(element % buffer.row_length, buffer.row_length - 1);
    return shade;
}

} // namespace gridlens
