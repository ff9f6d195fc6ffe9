#include "app/scene/request_painter.h"

#include "sim/describe/cost_summary.h"
#include "sim/text/words.h"
#include "sim/trace/element_at.h"

#include <bit>
#include <cmath>
#include <map>

namespace gridlens::view {
namespace {

constexpr float lane_row_height = 22, target_height = 30, axis_height = 22, bank_height = 168;
constexpr Font lane_font{Face::Code, 11}, axis_font{Face::Text, 12};

/// The lanes at each key, as bits.
using LanesByKey = std::map<std::int64_t, std::uint32_t>;

Colour lane_colour(std::uint32_t lane) {
    return ramp(lane / (warp_size - 1.0));
}

Rect slot_in(Rect row, std::size_t number, std::size_t count, float gap) {
    const float pitch = (row.w + gap) / static_cast<float>(count);
    return {row.x + pitch * static_cast<float>(number), row.y, pitch - gap, row.h};
}

/// `shift` gives the key of an address: 5 for its sector, 0 for itself.
LanesByKey lanes_by(const WarpRequest& request, int shift) {
    LanesByKey lanes;
    for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
        if (const auto offset = offset_of_lane(request, lane)) lanes[(request.start + *offset) >> shift] |= 1U << lane;
    }
    return lanes;
}

void centre_if_it_fits(Canvas& canvas, Rect box, const std::string& text, Font font, Colour colour) {
    if (canvas.width(text, font) <= box.w + 1) canvas.text(box.centre(), text, font, colour, Align::Centre);
}

/// Either all lanes and banks have their numbers, or none.
bool numbers_fit(const Canvas& canvas, Rect row) {
    return canvas.width(std::to_string(warp_size - 1), lane_font) <= slot_in(row, 0, warp_size, 2).w + 3;
}

void paint_lane_row(Canvas& canvas, Rect row, const WarpRequest& request) {
    const Theme& theme = canvas.theme();
    for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
        const Rect box = slot_in(row, lane, warp_size, 2);
        const bool is_active = (request.lanes >> lane & 1) != 0;
        canvas.add(is_active ? Shape{box, lane_colour(lane), {}, 4} : Shape{box, {}, theme.border, 4, 1});
        if (!numbers_fit(canvas, row)) continue;
        centre_if_it_fits(canvas, box.grown(1, 0), std::to_string(lane), lane_font,
                          is_active ? ink_on(lane_colour(lane)) : theme.muted);
    }
}

void join_lanes(Canvas& canvas, Rect lane_row, std::uint32_t lanes, Point to) {
    for (; lanes != 0; lanes &= lanes - 1) {
        const auto lane = static_cast<std::uint32_t>(std::countr_zero(lanes));
        canvas.line({slot_in(lane_row, lane, warp_size, 2).centre().x, lane_row.bottom()}, to, lane_colour(lane), 1.2F);
    }
}

/// A stretch of memory with its unused sectors if it is short, and else only the sectors in use.
std::vector<std::int64_t> sectors_to_draw(const LanesByKey& used) {
    constexpr std::int64_t fewest = 8, longest_stretch = 16;
    const std::int64_t first = used.begin()->first, span = used.rbegin()->first - first + 1;
    std::vector<std::int64_t> sectors;
    if (span > longest_stretch) {
        for (const auto& [sector, lanes] : used) sectors.push_back(sector);
    } else {
        for (std::int64_t at = 0; at < std::max(span, fewest); ++at) sectors.push_back(first + at);
    }
    return sectors;
}

void paint_sectors(Canvas& canvas, Rect box, Rect lane_row, const WarpRequest& request) {
    const Theme& theme = canvas.theme();
    const LanesByKey used = lanes_by(request, 5), addresses = lanes_by(request, 0);
    const std::vector<std::int64_t> sectors = sectors_to_draw(used);
    const bool has_gaps = sectors.back() - sectors.front() >= std::ssize(sectors);
    const Rect axis = box.cut_bottom(axis_height);
    Rect row = box.cut_bottom(target_height);
    const float gap = !has_gaps ? 3 : sectors.size() > 16 ? 7 : 18;
    const float needed = (row.w + gap) / 8 * static_cast<float>(sectors.size()) - gap;
    row = row.centred(std::min(row.w, needed), row.h);
    float label_end = -1e9F;
    for (std::size_t number = 0; number < sectors.size(); ++number) {
        const std::int64_t sector = sectors[number];
        const Rect frame = slot_in(row, number, sectors.size(), gap),
                   inside = frame.grown(frame.w > 40 ? -3 : -1.5F, -3);
        const auto bytes_box = [&](std::int64_t first) {
            const float byte = inside.w / 32, width = byte * static_cast<float>(request.size);
            return Rect{inside.x + byte * static_cast<float>(first), inside.y,
                        width > 5 ? width - 1.5F : std::max(width, 1.5F), inside.h};
        };
        const bool is_used = used.contains(sector);
        canvas.outline(frame, is_used ? theme.accent : theme.border, 4, is_used ? 1.3F : 1);
        for (std::int64_t byte = 0; is_used && byte < 32; byte += request.size)
            canvas.fill(bytes_box(byte), theme.idle, 1);
        for (auto at = addresses.lower_bound(sector * 32); at != addresses.lower_bound(sector * 32 + 32); ++at) {
            const Rect piece = bytes_box(at->first - sector * 32).within(inside.grown(1));
            canvas.fill(piece, lane_colour(std::countr_zero(at->second)), 1);
            join_lanes(canvas, lane_row, at->second, {piece.centre().x, frame.y});
        }
        for (int dot = -1; dot <= 1 && number > 0 && sector != sectors[number - 1] + 1; ++dot) {
            if (dot == 0 || gap > 10)
                canvas.fill(Rect{frame.x - gap / 2 + 4.0F * static_cast<float>(dot), frame.centre().y}.grown(1),
                            theme.muted, 1);
        }
        const std::string whole = tr("sector {}", sector);
        const std::string label =
            canvas.width(tr("sector {}", sectors.back()), axis_font) < frame.w ? whole : std::to_string(sector);
        const float width = canvas.width(label, axis_font);
        const float left = std::max(axis.x, std::min(frame.centre().x - width / 2, axis.right() - width));
        if (left < label_end + 8) continue;
        label_end =
            left + canvas.text({left, axis.centre().y + 1}, label, axis_font, is_used ? theme.text : theme.muted);
    }
}

void paint_addresses(Canvas& canvas, Rect box, Rect lane_row, const Launch& launch, const WarpRequest& request) {
    const Theme& theme = canvas.theme();
    const LanesByKey addresses = lanes_by(request, 0);
    const Buffer* buffer = request.buffer < launch.buffers.size() ? &launch.buffers[request.buffer] : nullptr;
    const Rect axis = box.cut_bottom(axis_height), whole = box.cut_bottom(target_height);
    const Rect row = whole.centred(std::min(whole.w, 110.0F * static_cast<float>(addresses.size())), whole.h);
    std::size_t number = 0;
    for (const auto& [address, lanes] : addresses) {
        const Rect frame = slot_in(row, number++, addresses.size(), 3);
        const int count = std::popcount(lanes);
        const bool is_contended = count > 1 && request.kind != CostKind::ConstantRead;
        canvas.add(Shape{frame, theme.panel, is_contended ? theme.warning : theme.accent, 4, 1.3F});
        join_lanes(canvas, lane_row, lanes, {frame.centre().x, frame.y});
        centre_if_it_fits(canvas, frame,
                          frame.w > 70 ? trn("{} lane", "{} lanes", count, count) : std::to_string(count), axis_font,
                          is_contended ? theme.warning : theme.text);
        if (buffer == nullptr) continue;
        const std::int64_t element = gridlens::element_at(address - request.start, buffer->type.size);
        const std::string name = fmt::format("{}[{}]", buffer->name, element);
        centre_if_it_fits(canvas, {frame.x, axis.y, frame.w, axis.h},
                          canvas.width(name, lane_font) < frame.w ? name : std::to_string(element), lane_font,
                          theme.muted);
    }
}

void paint_banks(Canvas& canvas, Rect box, const WarpRequest& request) {
    const Theme& theme = canvas.theme();
    const Rect axis = box.cut_bottom(axis_height);
    const std::int64_t width = std::max(request.size, 4U), banks_each = width / 4;
    const float level_height = std::min(24.0F, box.h / static_cast<float>(std::max(request.cost, 1U)));
    for (std::size_t bank = 0; bank < warp_size; ++bank) {
        canvas.fill(slot_in(box, bank, warp_size, 2), mix(theme.panel, theme.idle, 0.35F), 2);
        if (numbers_fit(canvas, box) || bank % 4 == 0)
            canvas.text(slot_in(axis, bank, warp_size, 2).centre(), std::to_string(bank), axis_font, theme.muted,
                        Align::Centre);
    }
    std::uint32_t passes_before = 0;
    for (std::uint32_t first = 0; first < warp_size; first += request.lanes_together) {
        const std::uint32_t part = (~0U >> (warp_size - request.lanes_together)) << first;
        std::array<std::uint32_t, warp_size> depth{};
        for (const auto& [word, all_lanes] : lanes_by(request, std::countr_zero(static_cast<std::uint64_t>(width)))) {
            const std::uint32_t lanes = all_lanes & part;
            if (lanes == 0) continue;
            const auto bank = static_cast<std::size_t>(word * banks_each & 31);
            const auto level = static_cast<float>(passes_before + ++depth[bank]);
            const Rect left = slot_in(box, bank, warp_size, 2);
            const Rect chip{left.x, box.bottom() - level * level_height + 1,
                            slot_in(box, bank + banks_each - 1, warp_size, 2).right() - left.x, level_height - 1};
            const Colour colour = lane_colour(std::countr_zero(lanes));
            canvas.fill(chip, colour, std::min(3.0F, chip.h / 3));
            if (chip.h < canvas.smallest_text() + 3 || !numbers_fit(canvas, box)) continue;
            centre_if_it_fits(canvas, chip.grown(1, 0),
                              std::has_single_bit(lanes) ? std::to_string(std::countr_zero(lanes))
                                                         : fmt::format("×{}", std::popcount(lanes)),
                              lane_font, ink_on(colour));
        }
        passes_before += std::ranges::max(depth);
    }
}

} // namespace

float request_height(CostKind kind) {
    return lane_row_height + axis_height + (unit_of(kind) == CostUnit::Passes ? bank_height + 8 : target_height + 96);
}

void paint_request(Canvas& canvas, Rect box, const Launch& launch, const WarpRequest& request) {
    const Rect lane_row = box.cut_top(lane_row_height, 8);
    paint_lane_row(canvas, lane_row, request);
    if (unit_of(request.kind) == CostUnit::Sectors) return paint_sectors(canvas, box, lane_row, request);
    if (unit_of(request.kind) == CostUnit::Passes) return paint_banks(canvas, box, request);
    paint_addresses(canvas, box, lane_row, launch, request);
}

std::string request_key(CostKind kind) {
    if (unit_of(kind) == CostUnit::Sectors)
        return tr("The warp's 32 lanes, joined to the 32-byte sectors that move whole. Grey bytes move for nothing.");
    if (unit_of(kind) == CostUnit::Passes)
        return tr("The warp's 32 lanes, stacked in the 32 banks. Each bank gives one word a pass.");
    return tr("The warp's 32 lanes, joined to the elements that they use.");
}

} // namespace gridlens::view
