#include "sim/trace/format/codec.h"

#include "sim/trace/format/layout.h"

#include <bit>
#include <cstring>
#include <utility>

namespace gridlens {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they lie in memory");

struct AnyField {
    template <class T>
    operator T() const {
        return T();
    }
};

template <class T, std::size_t... indices>
constexpr bool takes_fields(std::index_sequence<indices...>) {
    return requires { T{(void(indices), AnyField{})...}; };
}

template <class T, std::size_t count>
constexpr bool has_fields =
    takes_fields<T>(std::make_index_sequence<count>{}) && !takes_fields<T>(std::make_index_sequence<count + 1>{});

template <auto... members>
constexpr bool is_row(Row<members...>) {
    return true;
}
template <auto... members>
constexpr bool is_row(Record<members...>) {
    return false;
}

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_enum_v<T>;
/// Any bytes are a valid value, so a vector of these is copied whole.
template <class T>
concept Raw = std::is_arithmetic_v<T> && !std::is_same_v<T, bool>;
template <class T>
concept Fixed = Number<T> || std::is_same_v<T, Event> || requires { requires is_row(Layout<T>{}); };

/// An Event, whose bit fields have no fixed place in memory.
struct StoredEvent {
    std::int64_t first;
    std::uint64_t second;
    std::uint32_t site;
    std::uint16_t buffer, bits;
};
static_assert(sizeof(StoredEvent) == 24 && has_fields<Event, 8>, "put and get must store every field of Event");

template <class T>
constexpr std::size_t fixed_size();
template <class T, auto... members>
constexpr std::size_t row_size(Row<members...>) {
    static_assert(has_fields<T, sizeof...(members)>, "list every field of this struct in layout.h");
    return (fixed_size<std::remove_reference_t<decltype(std::declval<T&>().*members)>>() + ...);
}
template <class T>
constexpr std::size_t fixed_size() {
    if constexpr (Number<T>) {
        return sizeof(T);
    } else if constexpr (std::is_same_v<T, Event>) {
        return sizeof(StoredEvent);
    } else {
        return row_size<T>(Layout<T>{});
    }
}

template <Fixed T>
void put(const T& value, std::uint8_t*& to) {
    if constexpr (Number<T>) {
        std::memcpy(to, &value, sizeof value);
        to += sizeof value;
    } else if constexpr (std::is_same_v<T, Event>) {
        const StoredEvent stored{value.first, value.second, value.site, value.buffer,
                                 static_cast<std::uint16_t>(value.thread | value.outcome << 10 |
                                                            value.turned_away << 11 | value.faulted << 12)};
        std::memcpy(to, &stored, sizeof stored);
        to += sizeof stored;
    } else {
        [&]<auto... members>(Row<members...>) { (put(value.*members, to), ...); }(Layout<T>{});
    }
}

template <Fixed T>
void get(T& value, const std::uint8_t*& from) {
    if constexpr (std::is_same_v<T, bool>) {
        if (*from > 1) throw BadData("a flag is neither true nor false");
        value = *from++ != 0;
    } else if constexpr (Number<T>) {
        std::memcpy(&value, from, sizeof value);
        from += sizeof value;
        if constexpr (std::is_enum_v<T>) {
            if (value > last_of(T{})) throw BadData("a kind is unknown");
        }
    } else if constexpr (std::is_same_v<T, Event>) {
        StoredEvent stored{};
        std::memcpy(&stored, from, sizeof stored);
        from += sizeof stored;
        const auto bits = [&](int first, int mask) { return static_cast<std::uint16_t>(stored.bits >> first & mask); };
        value = {stored.first,  stored.second, stored.site, stored.buffer,
                 bits(0, 1023), bits(10, 1),   bits(11, 1), bits(12, 1)};
    } else {
        [&]<auto... members>(Row<members...>) { (get(value.*members, from), ...); }(Layout<T>{});
    }
}

class Writer {
public:
    explicit Writer(Bytes& bytes) : bytes_(bytes) {}

    template <class T>
    void write(const T& value) {
        if constexpr (Fixed<T>) {
            std::uint8_t* to = grow(fixed_size<T>());
            put(value, to);
        } else {
            write_record(value, Layout<T>{});
        }
    }

    void write(const std::string& text) { write_raw(text); }

    template <class T>
    void write(const std::optional<T>& value) {
        write(value.has_value());
        if (value) write(*value);
    }

    template <class T>
    void write(const std::vector<T>& values) {
        if constexpr (Raw<T>) {
            write_raw(values);
        } else if constexpr (Fixed<T>) {
            write(std::uint64_t{values.size()});
            std::uint8_t* to = grow(values.size() * fixed_size<T>());
            for (const T& value : values) put(value, to);
        } else {
            write(std::uint64_t{values.size()});
            for (const T& value : values) write(value);
        }
    }

private:
    template <class T, auto... members>
    void write_record(const T& value, Record<members...>) {
        static_assert(has_fields<T, sizeof...(members)>, "list every field of this struct in layout.h");
        write(std::uint8_t{sizeof...(members)});
        (write(value.*members), ...);
    }

    template <class List>
    void write_raw(const List& list) {
        write(std::uint64_t{list.size()});
        append(list.data(), list.size() * sizeof list[0]);
    }

    [[gnu::noinline]] void append(const void* data, std::size_t size) {
        const auto* first = static_cast<const std::uint8_t*>(data);
        bytes_.insert(bytes_.end(), first, first + size);
    }

    [[gnu::noinline]] std::uint8_t* grow(std::size_t size) {
        // With room to spare, so that the field after a huge vector does not move it.
        if (bytes_.size() + size > bytes_.capacity()) bytes_.reserve(2 * (bytes_.size() + size));
        bytes_.resize(bytes_.size() + size);
        return bytes_.data() + bytes_.size() - size;
    }

    Bytes& bytes_;
};

class Reader {
public:
    explicit Reader(std::span<const std::uint8_t> bytes)
        : rest_(bytes), memory_left_(bytes.size() * most_growth + least_memory) {}

    bool at_end() const { return rest_.empty(); }

    template <class T>
    void read(T& value) {
        if constexpr (Fixed<T>) {
            const std::uint8_t* from = take(fixed_size<T>());
            get(value, from);
        } else {
            read_record(value, Layout<T>{});
        }
    }

    void read(std::string& text) { read_raw(text); }

    /// Older files hold the Location alone, a record of three fields.
    void read(Related& related) {
        if (!rest_.empty() && rest_.front() == 3) return read(related.where);
        read_record(related, Layout<Related>{});
    }

    template <class T>
    void read(std::optional<T>& value) {
        bool present = false;
        read(present);
        if (present) read(value.emplace());
    }

    template <class T>
    void read(std::vector<T>& values) {
        if constexpr (Raw<T>) {
            read_raw(values);
        } else if constexpr (Fixed<T>) {
            values.resize(read_count(fixed_size<T>(), sizeof(T)));
            const std::uint8_t* from = take(values.size() * fixed_size<T>());
            for (T& value : values) get(value, from);
        } else {
            values.resize(read_count(1, sizeof(T)));
            for (T& value : values) read(value);
        }
    }

private:
    /// An empty string grows the most in memory: from 8 bytes to 32.
    static constexpr std::uint64_t most_growth = 4, least_memory = 1 << 16;

    template <class T, auto... members>
    void read_record(T& value, Record<members...>) {
        int stored = *take(1);
        if (stored > int{sizeof...(members)}) throw NewerData();
        ((stored-- > 0 ? read(value.*members) : void()), ...);
    }

    template <class List>
    void read_raw(List& list) {
        constexpr std::size_t size = sizeof(typename List::value_type);
        list.resize(read_count(size, size));
        if (!list.empty()) std::memcpy(list.data(), take(list.size() * size), list.size() * size);
    }

    [[gnu::noinline]] std::size_t read_count(std::size_t least_stored_size, std::size_t size_in_memory) {
        std::uint64_t count = 0;
        read(count);
        if (count > rest_.size() / least_stored_size || count > memory_left_ / size_in_memory) {
            throw BadData("a list is longer than the data");
        }
        memory_left_ -= count * size_in_memory;
        return count;
    }

    [[gnu::noinline]] const std::uint8_t* take(std::size_t size) {
        if (size > rest_.size()) throw BadData("a record is cut short");
        return std::exchange(rest_, rest_.subspan(size)).data();
    }

    std::span<const std::uint8_t> rest_;
    std::uint64_t memory_left_;
};

} // namespace

template <class T>
void encode(const T& value, Bytes& bytes) {
    Writer(bytes).write(value);
}

template <class T>
T decode(std::span<const std::uint8_t> bytes) {
    Reader reader(bytes);
    T value{};
    reader.read(value);
    if (!reader.at_end()) throw BadData("there is data after the last record");
    return value;
}

#define GRIDLENS_CODEC(T)                                                                                              \
    template void encode(const T&, Bytes&);                                                                            \
    template T decode<T>(std::span<const std::uint8_t>)
GRIDLENS_CODEC(Trace);
GRIDLENS_CODEC(Request);
GRIDLENS_CODEC(Program);
GRIDLENS_CODEC(Launch);
GRIDLENS_CODEC(Finding);
GRIDLENS_CODEC(TimelineStep);
GRIDLENS_CODEC(Ending);
GRIDLENS_CODEC(std::string);
GRIDLENS_CODEC(std::vector<std::string>);

} // namespace gridlens
