// Keeps many display lists in little room. Each distinct item is stored once, with its colour in both themes, and a
// frame is runs of item numbers. page.js reads the same layout.
#pragma once

#include "app/canvas/canvas.h"

#include <nlohmann/json.hpp>

#include <array>
#include <functional>
#include <unordered_map>

namespace gridlens::view {

using Json = nlohmann::json;

/// A row of places to click. That in column i selects the target whose key is `prefix` and then `numbers[i]`.
struct HitRow {
    std::string prefix;
    Span span;
    std::vector<Span> columns;
    std::vector<std::int64_t> numbers; ///< `no_hit` where there is nothing.
};
inline constexpr std::int64_t no_hit = -(std::int64_t{1} << 40);

HitRow hit_box(Rect box, std::string prefix, std::int64_t number);

struct PaintedFrame {
    float width = 0, height = 0;
    std::vector<HitRow> hits;
};

class FrameStore {
public:
    /// Calls `paint` once for each theme, and returns the frame's number.
    std::size_t add(Rect room, const std::function<PaintedFrame(Canvas&)>& paint);

    /// Paragraphs that several views may share. Returns their number.
    std::size_t add_passage(const Json& paragraphs);

    /// A measure of the room and the time that the page has taken so far, in which a byte of JSON is one.
    std::size_t spent() const { return spent_; }
    void spend(std::size_t amount) { spent_ += amount; }

    Fonts& fonts() { return fonts_; }
    Json json() const;

private:
    struct HashOfBytes {
        std::size_t operator()(const auto& values) const {
            return std::hash<std::string_view>{}(
                {reinterpret_cast<const char*>(values.data()), values.size() * sizeof values[0]});
        }
    };
    /// Numbers distinct values in the order in which they come.
    template <typename Value>
    struct Table {
        std::unordered_map<Value, std::int64_t, HashOfBytes> numbers;
        std::vector<const Value*> values;

        std::int64_t number_of(const Value& value, std::size_t size, std::size_t& spent) {
            const auto [entry, is_new] = numbers.try_emplace(value, std::ssize(values));
            if (is_new) values.push_back(&entry->first);
            if (is_new) spent += size;
            return entry->second;
        }
    };
    using Numbers = std::vector<std::int64_t>;
    using Item = std::array<std::int64_t, 10>;

    std::int64_t colour(Colour dark, Colour light);
    std::int64_t list(const Numbers& numbers) { return lists_.number_of(numbers, 2 * numbers.size(), spent_); }
    std::int64_t list(const std::vector<Span>& spans);
    std::int64_t text(const std::string& text) { return texts_.number_of(text, text.size() + 3, spent_); }
    void add_item(Numbers& frame, const Item& item);
    void add_layer(Numbers& frame, const Layer& dark, const Layer& light);

    Fonts fonts_;
    Table<std::array<Colour, 2>> colours_;
    Table<std::string> texts_, passages_;
    Table<Numbers> lists_, frames_;
    Table<Item> items_;
    std::size_t spent_ = 0;
};

} // namespace gridlens::view
