// Moves values between bytes and memory. The bytes follow one type and the memory another, matched by their names.
#pragma once

#include "sim/trace/format/schema.h"

#include <set>

namespace gridlens {

/// Where each part of a stored value lies in memory.
class Layout {
public:
    /// Adds to `unknown` the fields and enum values of `stored` that `own` lacks, as in "Launch.cost".
    Layout(const StoredType& stored, const StoredType* own, std::set<std::string>& unknown);

    /// Appends to `bytes`. Only where `stored` is `own`.
    void write(const void* value, Bytes& bytes) const;
    /// Takes any bytes, and memory in proportion to their number. Checks lengths, enums and bools, and throws BadData.
    /// Fields that are not stored keep their values.
    void read(std::span<const std::uint8_t> bytes, void* value) const;

private:
    class Input;
    /// A run of bytes in a value of fixed width.
    struct Piece {
        std::size_t in_bytes = 0, in_memory = 0, size = 0;
        /// For a flag or an enum: this build's value for each stored one, or `keep_default`.
        std::vector<std::int16_t> values;
        bool is_flag = false;
    };
    static constexpr std::int16_t keep_default = -1;

    void match_values(std::set<std::string>& unknown);
    void match_members(std::set<std::string>& unknown);
    void add_pieces(const Layout& part, std::size_t in_bytes);
    bool is_plain_copy() const;

    void write_items(const std::uint8_t* first, std::size_t count, Bytes& bytes) const;
    void read_value(Input& input, std::uint8_t* value) const;
    void read_rows(Input& input, std::uint8_t* first, std::size_t count) const;
    void read_list(Input& input, std::uint8_t* list) const;
    void read_members(Input& input, std::uint8_t* value, std::size_t count) const;

    const StoredType* stored_;
    const StoredType* own_;     ///< Null for what is skipped.
    std::size_t offset_ = 0;    ///< Of a member, in its struct in memory.
    std::vector<Layout> parts_; ///< One for each stored member, or for the items.
    std::vector<Piece> pieces_; ///< Where the stored width is fixed.
    /// Of an enum member `kind`: the text member `other_kind`, which gets the name of a value that `own_` lacks.
    const StoredType::Member* other_name_ = nullptr;
};

} // namespace gridlens
