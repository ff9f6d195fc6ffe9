#include "sim/trace/format/schema.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

namespace gridlens {
namespace {

using Kind = StoredType::Kind;

constexpr std::pair<Kind, std::string_view> keywords[] = {
    {Kind::Enum, "enum"}, {Kind::Row, "row"}, {Kind::Record, "record"}, {Kind::Counted, "counted"}};

void define_type(const StoredType& type, std::set<const StoredType*>& defined, std::string& text) {
    if (type.item != nullptr) return define_type(*type.item, defined, text);
    const auto* keyword = std::ranges::find(keywords, type.kind, &std::pair<Kind, std::string_view>::first);
    if (keyword == std::end(keywords) || !defined.insert(&type).second) return;
    for (const StoredType::Member& member : type.members) define_type(*member.type, defined, text);
    text.append(keyword->second).append(" ").append(type.name);
    for (const std::string& value : type.values) text.append(" ").append(value);
    for (const StoredType::Member& member : type.members) {
        text.append(" ").append(member.name).append("=").append(member.type->name);
    }
    text += '\n';
}

/// Cuts `text` at the separator, and returns what came before it.
std::string_view cut_at(std::string_view& text, char separator) {
    const std::string_view first = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), first.size() + 1));
    return first;
}

/// A type may use only those before it, so none holds itself. The limits bound the reader's stack, time and memory.
class SchemaParser {
public:
    explicit SchemaParser(std::deque<StoredType>& types) : types_(types) {}

    void parse(std::string_view text) {
        check(!text.empty() && text.size() <= longest_text);
        check(
            std::ranges::all_of(text, [](char letter) { return letter == '\n' || (letter >= ' ' && letter <= '~'); }));
        add({.kind = Kind::Flag, .name = "bool", .width = 1});
        add({.kind = Kind::List, .name = "text", .item = add({.name = "char", .width = 1})});
        while (!text.empty()) parse_line(cut_at(text, '\n'));
    }

private:
    static constexpr std::size_t longest_text = 1 << 17, longest_word = 128, widest_row = 1 << 16, most_values = 256;
    static constexpr int deepest = 32;

    static void check(bool holds) {
        if (!holds) throw BadData("its list of types cannot be read");
    }

    static std::string_view next_word(std::string_view& line) {
        const std::string_view word = cut_at(line, ' ');
        check(!word.empty() && word.size() <= longest_word);
        return word;
    }

    void parse_line(std::string_view line) {
        const auto* keyword = std::ranges::find(keywords, next_word(line), &std::pair<Kind, std::string_view>::second);
        check(keyword != std::end(keywords));
        StoredType type{.kind = keyword->first, .name = std::string(next_word(line))};
        std::set<std::string_view> names;
        check(!line.empty());
        while (!line.empty()) {
            std::string_view word = next_word(line);
            const std::string_view name = cut_at(word, '=');
            check(names.insert(name).second);
            if (type.kind == Kind::Enum) {
                type.values.emplace_back(name);
            } else {
                type.members.push_back({std::string(name), find(word)});
            }
        }
        type.width = type.kind == Kind::Enum ? 1 : type.kind == Kind::Row ? type.members_width() : 0;
        check(type.width <= widest_row && type.values.size() <= most_values);
        add(std::move(type));
    }

    const StoredType* find(std::string_view name) {
        if (const auto known = by_name_.find(name); known != by_name_.end()) return known->second;
        check(name.size() > 1);
        if (name.front() == '*' || name.front() == '?') {
            return add({.kind = name.front() == '*' ? Kind::List : Kind::Optional,
                        .name = std::string(name),
                        .item = find(name.substr(1))});
        }
        std::uint8_t bits = 0;
        const char* const end = name.data() + name.size();
        check(name.find_first_of("iuf") == 0 && std::from_chars(name.data() + 1, end, bits).ptr == end);
        check(bits != 0 && bits % 8 == 0);
        return add({.name = std::string(name), .width = bits / 8U});
    }

    const StoredType* add(StoredType type) {
        int depth = type.item != nullptr ? depths_[type.item] : 0;
        for (const StoredType::Member& member : type.members) depth = std::max(depth, depths_[member.type]);
        const StoredType* added = &types_.emplace_back(std::move(type));
        depths_[added] = depth + 1;
        check(depth < deepest && by_name_.emplace(added->name, added).second);
        return added;
    }

    std::deque<StoredType>& types_;
    std::map<std::string_view, const StoredType*> by_name_;
    std::map<const StoredType*, int> depths_;
};

} // namespace

const StoredType::Member* StoredType::member(std::string_view member_name) const {
    const auto found = std::ranges::find(members, member_name, &Member::name);
    return found != members.end() ? &*found : nullptr;
}

std::size_t StoredType::members_width() const {
    std::size_t sum = 0;
    for (const Member& each : members) {
        if (each.type->width == 0) return 0;
        sum += each.type->width;
    }
    return sum;
}

std::string schema_text(const StoredType& root) {
    std::set<const StoredType*> defined;
    std::string text;
    define_type(root, defined, text);
    return text;
}

Schema::Schema(std::string_view text) {
    SchemaParser(types_).parse(text);
}

} // namespace gridlens
