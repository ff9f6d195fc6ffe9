#include "app/page/frame_store.h"

#include "app/page/page_text.h"

#include <bit>
#include <cmath>
#include <numeric>

namespace gridlens::view {
namespace {

enum ItemKind : std::uint8_t { ClipItem, ShapeItem, LabelItem, TileRowItem, HitRowItem };

std::int64_t tenths(float length) {
    return std::lround(std::clamp(length, -1e6F, 1e6F) * 10);
}

/// Neighbours are alike, so their differences compress well.
std::vector<std::int64_t> differences(std::vector<std::int64_t> numbers) {
    std::adjacent_difference(numbers.begin(), numbers.end(), numbers.begin());
    return numbers;
}

template <typename Values, typename Field>
Json columns_of(const Values& values, std::size_t count, Field field) {
    Json columns = Json::array();
    for (std::size_t column = 0; column < count; ++column) {
        std::vector<std::int64_t> numbers;
        numbers.reserve(values.size());
        for (const auto* value : values) numbers.push_back(field(*value, column));
        columns.push_back(differences(std::move(numbers)));
    }
    return columns;
}

} // namespace

HitRow hit_box(Rect box, std::string prefix, std::int64_t number) {
    return {std::move(prefix), {box.y, box.bottom()}, {{box.x, box.right()}}, {number}};
}

std::int64_t FrameStore::colour(Colour dark, Colour light) {
    return colours_.number_of({dark, light}, 16, spent_);
}

std::int64_t FrameStore::list(const std::vector<Span>& spans) {
    Numbers edges;
    for (const Span span : spans) edges.insert(edges.end(), {tenths(span.from), tenths(span.to)});
    return list(edges);
}

void FrameStore::add_item(Numbers& frame, const Item& item) {
    const std::int64_t number = items_.number_of(item, 24, spent_);
    ++spent_;
    // After the size come pairs: the first item of a run, and its length.
    if (frame.size() > 2 && frame[frame.size() - 2] + frame.back() == number) {
        ++frame.back();
    } else {
        frame.insert(frame.end(), {number, 1});
    }
}

void FrameStore::add_layer(Numbers& frame, const Layer& dark, const Layer& light) {
    if (dark.mosaics.empty() && dark.shapes.empty() && dark.labels.empty()) return;
    add_item(frame, {ClipItem, tenths(dark.clip.x), tenths(dark.clip.y), tenths(dark.clip.w), tenths(dark.clip.h)});
    for (std::size_t at = 0; at < dark.mosaics.size(); ++at) {
        const Mosaic& mosaic = dark.mosaics[at];
        const std::int64_t columns = list(mosaic.columns);
        for (std::size_t row = 0, tile = 0; row < mosaic.rows.size(); ++row) {
            Numbers fills, marks;
            for (; fills.size() < mosaic.columns.size(); ++tile) {
                fills.push_back(colour(mosaic.tiles[tile].fill, light.mosaics.at(at).tiles.at(tile).fill));
                marks.push_back(static_cast<std::int64_t>(mosaic.tiles[tile].mark));
            }
            spent_ += fills.size() / 2;
            add_item(frame, {TileRowItem, columns, tenths(mosaic.rows[row].from), tenths(mosaic.rows[row].to),
                             list(fills), list(marks)});
        }
    }
    for (std::size_t at = 0; at < dark.shapes.size(); ++at) {
        const Shape &shape = dark.shapes[at], &twin = light.shapes.at(at);
        add_item(frame, {ShapeItem, tenths(shape.box.x), tenths(shape.box.y), tenths(shape.box.w), tenths(shape.box.h),
                         colour(shape.fill, twin.fill), colour(shape.stroke, twin.stroke), tenths(shape.radius),
                         tenths(shape.stroke_width), static_cast<std::int64_t>(shape.mark)});
    }
    for (std::size_t at = 0; at < dark.labels.size(); ++at) {
        const Label& label = dark.labels[at];
        add_item(frame,
                 {LabelItem, tenths(label.at.x), tenths(label.at.y), tenths(fonts_.width(label.text, label.font)),
                  tenths(label.font.size), colour(label.colour, light.labels.at(at).colour),
                  static_cast<std::int64_t>(label.font.face), text(label.text)});
    }
}

std::size_t FrameStore::add(Rect room, const std::function<PaintedFrame(Canvas&)>& paint) {
    // A theme changes colours and nothing else, so the two lists match item for item.
    Canvas dark(fonts_, theme_of(false), room), light(fonts_, theme_of(true), room);
    const PaintedFrame painted = paint(dark);
    paint(light);
    Numbers frame{tenths(painted.width), tenths(painted.height)};
    for (std::size_t layer = 0; layer < dark.list().size(); ++layer)
        add_layer(frame, dark.list()[layer], light.list().at(layer));
    for (const HitRow& row : painted.hits)
        add_item(frame, {HitRowItem, list(row.columns), tenths(row.span.from), tenths(row.span.to), list(row.numbers),
                         text(row.prefix)});
    return static_cast<std::size_t>(frames_.number_of(frame, 4 * frame.size(), spent_));
}

std::size_t FrameStore::add_passage(const Json& paragraphs) {
    // Stories are much alike, and compress far better than pictures.
    const std::string text = paragraphs.dump();
    spent_ += text.size() / 16;
    return static_cast<std::size_t>(passages_.number_of(text, text.size() / 3, spent_));
}

Json FrameStore::json() const {
    Json texts = Json::array(), lists = Json::array(), frames = Json::array();
    for (const std::string* text : texts_.values) texts.push_back(visible_text(*text));
    Json passages = Json::array();
    for (const std::string* text : passages_.values) passages.push_back(Json::parse(*text));
    for (const Numbers* numbers : lists_.values) lists.push_back(differences(*numbers));
    for (const Numbers* frame : frames_.values) frames.push_back(*frame);
    const auto channel = [](std::array<Colour, 2> pair, std::size_t at) {
        return std::bit_cast<std::array<std::uint8_t, 8>>(pair)[at];
    };
    return {
        {"colours", columns_of(colours_.values, 8, channel)},
        {"items", columns_of(items_.values, Item().size(), [](const Item& item, std::size_t at) { return item[at]; })},
        {"texts", std::move(texts)},
        {"passages", std::move(passages)},
        {"lists", std::move(lists)},
        {"frames", std::move(frames)}};
}

} // namespace gridlens::view
