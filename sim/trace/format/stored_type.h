// How this build stores each of its types, read off the types themselves.
//
// A new field or enum value needs nothing here, and may go anywhere in its type: files are read by name. So a name,
// once released, must stay, and so must a field's type. If a field is an index or a size, check it in validate.cpp.
#pragma once

#include "sim/trace/finding.h"
#include "sim/trace/format/reflect.h"
#include "sim/trace/format/schema.h"

#include <cstddef>
#include <optional>
#include <type_traits>

namespace gridlens {

template <class T>
const StoredType& stored_type();

template <class T>
    requires std::is_arithmetic_v<T>
StoredType describe_type(const T*) {
    if (std::is_same_v<T, bool>) return {.kind = StoredType::Kind::Flag, .name = "bool", .width = 1};
    if (std::is_same_v<T, char>) return {.name = "char", .width = 1};
    const char letter = std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
    return {.name = letter + std::to_string(8 * sizeof(T)), .width = sizeof(T)};
}

template <class T>
    requires std::is_enum_v<T>
StoredType describe_type(const T*) {
    static_assert(sizeof(T) == 1, "base a stored enum on std::uint8_t");
    return {.kind = StoredType::Kind::Enum, .name = type_name<T>(), .width = 1, .values = value_names<T>()};
}

/// By the report's names, so that an older gridlens can show a kind that it does not know.
inline StoredType describe_type(const FindingKind*) {
    StoredType type{.kind = StoredType::Kind::Enum, .name = "FindingKind", .width = 1};
    for (int kind = 0; kind <= static_cast<int>(FindingKind::Other); ++kind) {
        type.values.emplace_back(name_of(static_cast<FindingKind>(kind)));
    }
    return type;
}

template <class List>
StoredType describe_list(const std::string& name) {
    return {.kind = StoredType::Kind::List,
            .name = name,
            .item = &stored_type<typename List::value_type>(),
            .items =
                [](const void* list) {
                    return StoredType::Items{static_cast<const List*>(list)->data(),
                                             static_cast<const List*>(list)->size()};
                },
            .resize = [](void* list, std::size_t count) -> void* {
                static_cast<List*>(list)->resize(count);
                return static_cast<List*>(list)->data();
            }};
}

inline StoredType describe_type(const std::string*) {
    return describe_list<std::string>("text");
}

template <class T>
StoredType describe_type(const std::vector<T>*) {
    return describe_list<std::vector<T>>('*' + stored_type<T>().name);
}

template <class T>
StoredType describe_type(const std::optional<T>*) {
    return {.kind = StoredType::Kind::Optional,
            .name = '?' + stored_type<T>().name,
            .item = &stored_type<T>(),
            .items =
                [](const void* optional) {
                    const auto& value = *static_cast<const std::optional<T>*>(optional);
                    return value ? StoredType::Items{&*value, 1} : StoredType::Items{};
                },
            .resize = [](void* optional, std::size_t count) -> void* {
                auto& value = *static_cast<std::optional<T>*>(optional);
                value.reset();
                return count != 0 ? &value.emplace() : nullptr;
            }};
}

template <class T>
concept PlainStruct = std::is_class_v<T> && std::is_aggregate_v<T> && !requires { std::tuple_size<T>::value; };

/// If nothing matches a new field's type: a stored type is a number, an enum, std::string, or a std::vector,
/// std::optional or plain struct of those. A struct cannot hold itself; use an index.
template <PlainStruct T>
StoredType describe_type(const T*) {
    StoredType type{.name = type_name<T>()};
    for_each_field<T>([&]<class FieldType>(std::string name, std::size_t offset, FieldType*) {
        type.members.push_back({std::move(name), &stored_type<FieldType>(), offset});
    });
    type.width = type.members_width();
    type.kind = type.width != 0 ? StoredType::Kind::Row : StoredType::Kind::Record;
    return type;
}

/// Bit fields have no address, so they are stored together, as they lie in memory.
inline StoredType describe_type(const Event*) {
    static_assert(sizeof(Event) == 24 && std::has_unique_object_representations_v<Event>,
                  "take a new bit from Event::spare, or list the new field here");
    return {.kind = StoredType::Kind::Row,
            .name = "Event",
            .width = sizeof(Event),
            .members = {{"first", &stored_type<std::int64_t>(), offsetof(Event, first)},
                        {"second", &stored_type<std::uint64_t>(), offsetof(Event, second)},
                        {"site", &stored_type<std::uint32_t>(), offsetof(Event, site)},
                        {"buffer", &stored_type<std::uint16_t>(), offsetof(Event, buffer)},
                        {"bits", &stored_type<std::uint16_t>(), offsetof(Event, buffer) + sizeof(Event::buffer)}}};
}

template <class T>
const StoredType& stored_type() {
    // Never destroyed: the user's program may exit while a message is being written.
    static const StoredType* const type = [] {
        auto* made = new StoredType(describe_type(static_cast<const T*>(nullptr)));
        made->size_in_memory = sizeof(T);
        return made;
    }();
    return *type;
}

} // namespace gridlens
