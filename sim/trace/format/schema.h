// How a type is stored, and the text in which a trace file says so. docs/trace-format.md gives the grammar.
#pragma once

#include "sim/trace/value_type.h"

#include <deque>
#include <stdexcept>
#include <string_view>

namespace gridlens {

/// Bytes or values that no run could have made. The text is a phrase for a longer message: "a list is cut short".
class BadData : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct StoredType {
    enum class Kind : std::uint8_t {
        Number,
        Flag,
        Enum,
        List, ///< Text is a list of `char`.
        Optional,
        Row,     ///< Its fields alone.
        Record,  ///< Its length in bytes, then its fields.
        Counted, ///< Version 1's record: a count of fields, then those.
    };
    struct Member {
        std::string name;
        const StoredType* type = nullptr;
        std::size_t offset = 0; ///< In memory.
    };
    struct Items {
        const void* first = nullptr;
        std::size_t count = 0;
    };

    Kind kind = Kind::Number;
    std::string name;                 ///< As a schema spells it: "u32", "Launch", "*Launch".
    std::size_t width = 0;            ///< Bytes stored; 0 where that varies.
    std::vector<Member> members;      ///< Of a struct.
    std::vector<std::string> values;  ///< Of an enum.
    const StoredType* item = nullptr; ///< Of a list or an optional.

    // Only for this build's own types, not for those that a file describes.
    std::size_t size_in_memory = 0;
    Items (*items)(const void* list) = nullptr;
    void* (*resize)(void* list, std::size_t count) = nullptr; ///< Returns the first item.

    bool is_struct() const { return kind >= Kind::Row; }
    const Member* member(std::string_view member_name) const;
    /// The width of its members together, or 0 if one of them varies.
    std::size_t members_width() const;
};

/// Defines `root` on the last line, and each type that it uses before that.
std::string schema_text(const StoredType& root);

/// The types that a file describes.
class Schema {
public:
    /// Takes any text, and throws BadData.
    explicit Schema(std::string_view text);
    Schema(const Schema&) = delete;
    Schema& operator=(const Schema&) = delete;

    const StoredType& root() const { return types_.back(); }

private:
    std::deque<StoredType> types_;
};

} // namespace gridlens
