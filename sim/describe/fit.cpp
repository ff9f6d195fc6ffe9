#include "sim/describe/fit.h"

#include "sim/describe/colour_mode.h"
#include "sim/describe/expression.h"
#include "sim/text/strings.h"

#include <algorithm>
#include <charconv>

namespace gridlens {
namespace {

std::uint64_t whole_number(std::string_view text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? number : 0;
}

/// How an index grows with the grid.
struct IndexAxis {
    std::size_t axis = 0;
    std::uint64_t tile = 0;
};

/// Of a variable that was last set, before the guard, to blockIdx times the block's size or a constant, and so on.
std::optional<IndexAxis> axis_of(const Program& program, const Values& values, const Site& guard,
                                 const std::string& variable) {
    const Site* latest = nullptr;
    for (const Site& site : program.sites) {
        if (site.kind == SiteKind::Assign && site.name == variable && site.function == guard.function &&
            site.where < guard.where && (latest == nullptr || latest->where < site.where)) {
            latest = &site;
        }
    }
    if (latest == nullptr || std::ranges::count(latest->text, '*') != 1 || names_in(latest->text).size() > 3) return {};
    const auto operand = [](std::string_view text) { return std::string(trimmed(text, "() \t\n")); };
    const std::string_view before = std::string_view(latest->text).substr(0, latest->text.find('*')),
                           after = std::string_view(latest->text).substr(before.size() + 1);
    std::string block = operand(before.substr(before.rfind('+') + 1)), size = operand(after.substr(0, after.find('+')));
    if (size.starts_with("blockIdx.")) std::swap(block, size);
    const std::size_t axis = std::string_view("xyz").find(block.empty() ? ' ' : block.back());
    if (!block.starts_with("blockIdx.") || axis == std::string_view::npos) return {};
    if (size.starts_with("blockDim.")) return IndexAxis{axis};
    const std::uint64_t tile = whole_number(operand(filled_in(size, values)));
    return tile == 0 ? std::nullopt : std::optional(IndexAxis{axis, tile});
}

/// Whether threads take one element each, and follow one another along the buffer as they do along x.
bool has_one_element_a_thread(const Launch& launch) {
    const auto touch = [&](ThreadId id) { return coloured_touch(launch, launch.cell_of(id)); };
    const auto follows = [&](ThreadId id, std::int64_t distance) {
        return touch(id).buffer == no_buffer || touch(id).element == touch({}).element + distance;
    };
    return touch({}).count == 1 && launch.handled == launch.counts.worked &&
           (launch.block.x == 1 || follows({0, 1}, 1)) && (launch.grid.x == 1 || follows({1, 0}, launch.block.x));
}

} // namespace

std::optional<Extents> data_extents(const Program& program, const Launch& launch) {
    Extents extents;
    const Values values = launch_values(program, launch, true);
    for (const Guard& guard : launch.guards) {
        if (!guard.is_guard || guard.site >= program.sites.size()) continue;
        const Site& site = program.sites[guard.site];
        const std::size_t at = site.text.find(site.name);
        if (at == std::string::npos) continue;
        const std::string left = on_one_line(site.text.substr(0, at)),
                          right = on_one_line(site.text.substr(at + site.name.size()));
        for (const auto& [index, limit] : {std::pair{left, right}, std::pair{right, left}}) {
            const std::optional<IndexAxis> along = axis_of(program, values, site, index);
            const std::uint64_t length = whole_number(filled_in(limit, values));
            if (along && length > std::max<std::uint64_t>(extents[along->axis].length, 1))
                extents[along->axis] = {length, limit, along->tile};
        }
    }
    if (std::ranges::any_of(extents, &Extent::length)) return extents;
    if (launch.colour_buffer >= launch.buffers.size() || launch.grid.z > 1 || launch.block.z > 1) return {};
    const Buffer& buffer = launch.buffers[launch.colour_buffer];
    // Where threads share an element, the buffer's size says nothing of how many are needed.
    if (buffer.length <= 1 || !buffer.contested.empty() || launch.order.verdict == Verdict::Atomics) return {};
    if (!has_one_element_a_thread(launch)) return {};
    if (launch.grid.y == 1 && launch.block.y == 1) return Extents{{{buffer.length}}};
    if (buffer.row_length == 0) return {};
    return Extents{{{buffer.row_length}, {buffer.length / buffer.row_length}}};
}

Dim3 fitted_grid(const Extents& extents, Dim3 grid, Dim3 block) {
    const auto cover = [](const Extent& extent, std::uint32_t blocks, std::uint32_t threads) {
        if (extent.length == 0 || threads == 0) return blocks;
        return static_cast<std::uint32_t>(
            std::min<std::uint64_t>((extent.length - 1) / (extent.tile != 0 ? extent.tile : threads) + 1, UINT32_MAX));
    };
    return {cover(extents[0], grid.x, block.x), cover(extents[1], grid.y, block.y), cover(extents[2], grid.z, block.z)};
}

} // namespace gridlens
