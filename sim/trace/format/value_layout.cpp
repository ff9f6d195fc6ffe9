#include "sim/trace/format/value_layout.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace gridlens {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they lie in memory");

bool can_hold(const StoredType& own, const StoredType& stored) {
    if (own.is_struct() || stored.is_struct()) return own.is_struct() && stored.is_struct();
    if (own.kind != stored.kind) return false;
    if (own.item != nullptr) return can_hold(*own.item, *stored.item);
    return own.kind != StoredType::Kind::Number || own.name == stored.name;
}

/// The bytes that hold a list's count, a record's length or version 1's count of fields.
std::size_t prefix_size(const StoredType& type) {
    return type.kind == StoredType::Kind::List || type.kind == StoredType::Kind::Record ? 8 : 1;
}

std::uint8_t* grow(Bytes& bytes, std::size_t size) {
    // With room to spare, so that the field after a huge vector does not move it.
    if (bytes.size() + size > bytes.capacity()) bytes.reserve(2 * (bytes.size() + size));
    bytes.resize(bytes.size() + size);
    return bytes.data() + bytes.size() - size;
}

} // namespace

class Layout::Input {
public:
    explicit Input(std::span<const std::uint8_t> bytes)
        : rest_(bytes), memory_left_(bytes.size() * most_growth + spare_memory) {}

    std::size_t left() const { return rest_.size(); }
    std::uint8_t peek() const { return rest_.empty() ? 0 : rest_.front(); }

    const std::uint8_t* take(std::size_t size) {
        if (size > rest_.size()) throw BadData("a record is cut short");
        return std::exchange(rest_, rest_.subspan(size)).data();
    }

    std::uint64_t take_prefix(const StoredType& type) {
        std::uint64_t number = 0;
        std::memcpy(&number, take(prefix_size(type)), prefix_size(type));
        if (type.kind == StoredType::Kind::Optional && number > 1) throw BadData("a flag is neither true nor false");
        if (type.kind == StoredType::Kind::Counted && number > type.members.size()) {
            throw BadData("a record has too many fields");
        }
        if (type.kind == StoredType::Kind::List && number > left() / std::max<std::size_t>(type.item->width, 1)) {
            throw BadData("a list is longer than the data");
        }
        return number;
    }

    void reserve_memory(std::uint64_t count, std::size_t size) {
        if (count > memory_left_ / size) throw BadData("a list is longer than the data");
        memory_left_ -= count * size;
    }

    void skip(const StoredType& type) {
        if (type.width != 0) {
            take(type.width);
            return;
        }
        const std::uint64_t number = type.kind == StoredType::Kind::Row ? type.members.size() : take_prefix(type);
        if (type.kind == StoredType::Kind::Record) {
            take(number);
        } else if (type.item != nullptr && type.item->width != 0) {
            take(number * type.item->width);
        } else {
            for (std::size_t i = 0; i < number; ++i) skip(type.item != nullptr ? *type.item : *type.members[i].type);
        }
    }

private:
    /// An empty string grows from 8 bytes to 32. The spare memory is for the fields that an older file lacks.
    static constexpr std::uint64_t most_growth = 4, spare_memory = 16 << 20;

    std::span<const std::uint8_t> rest_;
    std::uint64_t memory_left_;
};

Layout::Layout(const StoredType& stored, const StoredType* own, std::set<std::string>& unknown)
    : stored_(&stored), own_(own != nullptr && can_hold(*own, stored) ? own : nullptr) {
    if (own_ == nullptr) return;
    if (stored.is_struct()) {
        match_members(unknown);
    } else if (stored.item != nullptr) {
        parts_.emplace_back(*stored.item, own_->item, unknown);
    } else if (stored.kind == StoredType::Kind::Enum) {
        match_values(unknown);
    } else if (stored.kind == StoredType::Kind::Flag) {
        pieces_.push_back({.size = 1, .values = {0, 1}, .is_flag = true});
    } else {
        pieces_.push_back({.size = stored.width});
    }
}

void Layout::match_values(std::set<std::string>& unknown) {
    const auto own_value = [&](std::string_view name) {
        const auto found = std::ranges::find(own_->values, name);
        return found != own_->values.end() ? static_cast<std::int16_t>(found - own_->values.begin()) : keep_default;
    };
    Piece& piece = pieces_.emplace_back(Piece{.size = 1});
    for (const std::string& name : stored_->values) {
        piece.values.push_back(own_value(name));
        if (piece.values.back() != keep_default) continue;
        piece.values.back() = std::max(own_value("Other"), own_value("other"));
        unknown.insert(stored_->name + '.' + name);
    }
}

void Layout::match_members(std::set<std::string>& unknown) {
    std::size_t in_bytes = 0;
    for (const StoredType::Member& member : stored_->members) {
        const StoredType::Member* own = own_->member(member.name);
        Layout& part = parts_.emplace_back(*member.type, own != nullptr ? own->type : nullptr, unknown);
        if (own == nullptr || part.own_ == nullptr) {
            unknown.insert(stored_->name + '.' + member.name);
        } else {
            part.offset_ = own->offset;
            if (member.type->kind == StoredType::Kind::Enum) {
                const StoredType::Member* other = own_->member("other_" + member.name);
                if (other != nullptr && other->type->name == "text") part.other_name_ = other;
            }
            if (stored_->width != 0) add_pieces(part, in_bytes);
        }
        in_bytes += member.type->width;
    }
}

void Layout::add_pieces(const Layout& part, std::size_t in_bytes) {
    for (Piece piece : part.pieces_) {
        piece.in_bytes += in_bytes;
        piece.in_memory += part.offset_;
        Piece* last = pieces_.empty() ? nullptr : &pieces_.back();
        if (last != nullptr && last->values.empty() && piece.values.empty() &&
            last->in_bytes + last->size == piece.in_bytes && last->in_memory + last->size == piece.in_memory) {
            last->size += piece.size;
        } else {
            pieces_.push_back(std::move(piece));
        }
    }
}

bool Layout::is_plain_copy() const {
    return pieces_.size() == 1 && pieces_[0].values.empty() && pieces_[0].size == stored_->width &&
           pieces_[0].size == own_->size_in_memory;
}

void Layout::write(const void* value, Bytes& bytes) const {
    const auto* memory = static_cast<const std::uint8_t*>(value);
    if (own_->width != 0) return write_items(memory, 1, bytes);
    const std::size_t prefix_at = bytes.size(), prefix = prefix_size(*own_);
    grow(bytes, prefix);
    std::uint64_t number = 0;
    if (own_->is_struct()) {
        for (const Layout& part : parts_) part.write(memory + part.offset_, bytes);
        number = bytes.size() - prefix_at - prefix;
    } else {
        const StoredType::Items items = own_->items(value);
        if (items.count != 0) parts_[0].write_items(static_cast<const std::uint8_t*>(items.first), items.count, bytes);
        number = items.count;
    }
    std::memcpy(bytes.data() + prefix_at, &number, prefix);
}

void Layout::write_items(const std::uint8_t* first, std::size_t count, Bytes& bytes) const {
    const std::size_t width = own_->width, size = own_->size_in_memory;
    if (width == 0) {
        for (std::size_t i = 0; i < count; ++i) write(first + i * size, bytes);
        return;
    }
    std::uint8_t* to = grow(bytes, count * width);
    if (is_plain_copy()) {
        std::memcpy(to, first, count * width);
        return;
    }
    for (; count != 0; --count, first += size, to += width) {
        for (const Piece& piece : pieces_) std::memcpy(to + piece.in_bytes, first + piece.in_memory, piece.size);
    }
}

void Layout::read(std::span<const std::uint8_t> bytes, void* value) const {
    if (own_ == nullptr) throw BadData("it holds something of another type");
    Input input(bytes);
    read_value(input, static_cast<std::uint8_t*>(value));
    if (input.left() != 0) throw BadData("there is data after the last record");
}

void Layout::read_value(Input& input, std::uint8_t* value) const {
    if (stored_->width != 0) return read_rows(input, value, 1);
    if (stored_->item != nullptr) return read_list(input, value);
    if (stored_->kind == StoredType::Kind::Row) return read_members(input, value, parts_.size());
    const std::uint64_t number = input.take_prefix(*stored_);
    if (stored_->kind == StoredType::Kind::Counted) return read_members(input, value, number);
    const std::size_t before = input.left();
    read_members(input, value, parts_.size());
    if (before - input.left() != number) throw BadData("a record's length is wrong");
}

void Layout::read_rows(Input& input, std::uint8_t* first, std::size_t count) const {
    const std::size_t width = stored_->width, size = own_->size_in_memory;
    const std::uint8_t* from = input.take(count * width);
    if (is_plain_copy()) {
        std::memcpy(first, from, count * width);
        return;
    }
    for (; count != 0; --count, first += size, from += width) {
        for (const Piece& piece : pieces_) {
            const std::uint8_t stored = from[piece.in_bytes];
            if (piece.values.empty()) {
                std::memcpy(first + piece.in_memory, from + piece.in_bytes, piece.size);
            } else if (stored >= piece.values.size()) {
                throw BadData(piece.is_flag ? "a flag is neither true nor false" : "a kind is unknown");
            } else if (piece.values[stored] != keep_default) {
                first[piece.in_memory] = static_cast<std::uint8_t>(piece.values[stored]);
            }
        }
    }
}

void Layout::read_list(Input& input, std::uint8_t* list) const {
    const std::uint64_t count = input.take_prefix(*stored_);
    const std::size_t size = own_->item->size_in_memory;
    if (stored_->kind == StoredType::Kind::List) input.reserve_memory(count, size);
    auto* first = static_cast<std::uint8_t*>(own_->resize(list, count));
    if (count != 0 && stored_->item->width != 0) return parts_[0].read_rows(input, first, count);
    for (std::size_t i = 0; i < count; ++i) parts_[0].read_value(input, first + i * size);
}

void Layout::read_members(Input& input, std::uint8_t* value, std::size_t count) const {
    std::vector<std::pair<std::size_t, const std::string*>> other_names;
    for (const Layout& part : std::span(parts_).first(count)) {
        if (part.own_ == nullptr) {
            input.skip(*part.stored_);
            continue;
        }
        const std::uint8_t stored = input.peek();
        part.read_value(input, value + part.offset_);
        if (part.other_name_ == nullptr) continue;
        const std::string& name = part.stored_->values[stored];
        if (part.own_->values[value[part.offset_]] != name) other_names.emplace_back(part.other_name_->offset, &name);
    }
    // Last, because the file has its own, empty, member of that name.
    for (const auto& [offset, name] : other_names) *reinterpret_cast<std::string*>(value + offset) = *name;
}

} // namespace gridlens
