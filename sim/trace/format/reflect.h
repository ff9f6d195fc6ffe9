// The fields of a plain struct and the values of an enum, with their names, so that nobody has to list them.
//
// The method is that of Boost.PFR and magic_enum, whose versions with names Debian 12 lacks: a structured binding
// reaches the fields, and the compiler spells out a template's argument in __PRETTY_FUNCTION__.
#pragma once

#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace gridlens {

struct AnyField {
    template <class T>
    operator T() const {
        return T();
    }
};

template <class T, class... Fields>
constexpr std::size_t field_count() {
    if constexpr (requires { T{Fields{}..., AnyField{}}; }) {
        return field_count<T, Fields..., AnyField>();
    } else {
        return sizeof...(Fields);
    }
}

/// A tuple of pointers to the fields.
template <class T>
constexpr auto field_addresses(T& value) {
    constexpr std::size_t count = field_count<T>();
    static_assert(count > 0 && count < 64, "a stored struct has from 1 to 63 fields");
#define GRIDLENS_BIND_FIELDS(z, n, unused)                                                                             \
    if constexpr (count == (n)) {                                                                                      \
        auto& [BOOST_PP_ENUM_PARAMS_Z(z, n, field)] = value;                                                           \
        return std::make_tuple(BOOST_PP_ENUM_PARAMS_Z(z, n, &field));                                                  \
    }
    BOOST_PP_REPEAT_FROM_TO(1, 64, GRIDLENS_BIND_FIELDS, unused)
#undef GRIDLENS_BIND_FIELDS
}

template <auto value>
const char* signature_with_value() {
    return __PRETTY_FUNCTION__;
}

template <class T>
const char* signature_with_type() {
    return __PRETTY_FUNCTION__;
}

/// The last name or number in a signature. A name keeps its qualifiers only if asked.
inline std::string last_word(std::string_view signature, bool qualified = false) {
    signature.remove_suffix(signature.size() - signature.find_last_not_of("]})") - 1);
    return std::string(signature.substr(signature.find_last_of(qualified ? " " : " :.)") + 1));
}

template <class T>
std::string type_name() {
    constexpr std::string_view prefix = "gridlens::";
    const std::string name = last_word(signature_with_type<T>(), true);
    return name.starts_with(prefix) ? name.substr(prefix.size()) : name;
}

/// Only its address is used.
template <class T>
inline T specimen{};

template <class T>
struct FieldAddress {
    T* address;
};

/// Calls `visit(name, offset, pointer)` for each field. The pointer is there for its type.
template <class T, class Visit>
void for_each_field(Visit visit) {
    const auto visit_field = [&]<std::size_t index>() {
        constexpr auto* address = std::get<index>(field_addresses(specimen<T>));
        const auto offset = reinterpret_cast<const char*>(address) - reinterpret_cast<const char*>(&specimen<T>);
        using Address = FieldAddress<std::remove_pointer_t<decltype(address)>>;
        visit(last_word(signature_with_value<Address{address}>()), static_cast<std::size_t>(offset), address);
    };
    [&]<std::size_t... indices>(std::index_sequence<indices...>) {
        (visit_field.template operator()<indices>(), ...);
    }(std::make_index_sequence<field_count<T>()>{});
}

/// For an enum of up to 64 values that count from 0.
template <class Enum>
std::vector<std::string> value_names() {
    std::vector<std::string> names;
    const auto add = [&](const char* signature) {
        std::string name = last_word(signature);
        if (name.front() <= '9') return false; // A number with no name is spelt as a cast.
        names.push_back(std::move(name));
        return true;
    };
    [&]<std::size_t... values>(std::index_sequence<values...>) {
        (add(signature_with_value<static_cast<Enum>(values)>()) && ...);
    }(std::make_index_sequence<64>{});
    return names;
}

} // namespace gridlens
