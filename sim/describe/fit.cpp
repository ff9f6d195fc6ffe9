#include "sim/describe/fit.h"

#include "sim/describe/expression.h"

#include <algorithm>
#include <charconv>

namespace gridlens {
namespace {

std::uint64_t whole_number(std::string_view text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? number : 0;
}

/// The axis of a variable that is set to the usual index, one element to a thread.
std::optional<std::size_t> axis_of(const Program& program, const Site& guard, const std::string& variable) {
    for (const Site& site : program.sites) {
        if (site.kind != SiteKind::Assign || site.name != variable || site.function != guard.function) continue;
        const std::size_t at = site.text.find("blockIdx.");
        if (at == std::string::npos || std::ranges::count(site.text, '*') != 1 || names_in(site.text).size() > 3)
            continue;
        const std::size_t axis = std::string_view("xyz").find(site.text[at + 9]);
        if (axis != std::string_view::npos) return axis;
    }
    return {};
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
            const std::optional<std::size_t> axis = axis_of(program, site, index);
            const std::uint64_t length = whole_number(filled_in(limit, values));
            if (axis && length > std::max<std::uint64_t>(extents[*axis].length, 1)) extents[*axis] = {length, limit};
        }
    }
    if (std::ranges::any_of(extents, &Extent::length)) return extents;
    if (launch.colour_buffer >= launch.buffers.size() || launch.grid.z > 1 || launch.block.z > 1) return {};
    const Buffer& buffer = launch.buffers[launch.colour_buffer];
    // Where threads share an element, the buffer's size says nothing of how many are needed.
    if (buffer.length <= 1 || !buffer.contested.empty() || launch.order.verdict == Verdict::Atomics) return {};
    if (launch.grid.y == 1 && launch.block.y == 1) return Extents{{{buffer.length}}};
    if (buffer.row_length == 0) return {};
    return Extents{{{buffer.row_length}, {buffer.length / buffer.row_length}}};
}

Dim3 fitted_grid(const Extents& extents, Dim3 grid, Dim3 block) {
    const auto cover = [](const Extent& extent, std::uint32_t blocks, std::uint32_t threads) {
        if (extent.length == 0 || threads == 0) return blocks;
        return static_cast<std::uint32_t>(std::min<std::uint64_t>((extent.length - 1) / threads + 1, UINT32_MAX));
    };
    return {cover(extents[0], grid.x, block.x), cover(extents[1], grid.y, block.y), cover(extents[2], grid.z, block.z)};
}

} // namespace gridlens
