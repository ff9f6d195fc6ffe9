// The locations of one allocation that one core has used. Only the parts in use take memory.
#pragma once

#include "sim/cpu/fast/lane_access.h"
#include "sim/device/byte_set.h"

#include <memory>

namespace gridlens::cpu {

class LocationSet {
public:
    LocationSet() = default;
    /// A location has `1 << shift` bytes. Every access must consist of whole ones.
    LocationSet(std::uint64_t bytes, int shift) : shift_(shift), page_count_((bytes >> shift) / page_bits + 2) {}

    /// Returns whether a location was there already, or is there for two lanes.
    bool add(const LaneAccess& access);
    bool empty() const { return pages_.empty(); }
    bool holds_byte(std::uint64_t offset) const {
        return (word_at((offset >> shift_) / 64) >> (offset >> shift_) % 64 & 1) != 0;
    }
    bool holds_bytes(std::uint64_t begin, std::uint64_t end) const;

    /// Several cores may work on different pages of a set, once it has room for all.
    void make_room() { pages_.resize(page_count_); }
    std::size_t page_count() const { return page_count_; }
    bool has_page(std::size_t page) const { return !empty() && pages_[page] != nullptr; }
    bool meets_in(std::size_t page, const LocationSet& other) const;
    void take_page(std::size_t page, LocationSet& other);

    void copy_to(ByteSet& bytes) const;

private:
    static constexpr std::uint64_t page_words = 128, page_bits = 64 * page_words;
    using Page = std::array<std::uint64_t, page_words>;

    std::uint64_t word_at(std::uint64_t word) const {
        return empty() || pages_[word / page_words] == nullptr ? 0 : (*pages_[word / page_words])[word % page_words];
    }
    bool add_to_word(std::uint64_t word, std::uint64_t bits);
    bool add_bytes(std::uint64_t begin, std::uint64_t end);

    int shift_ = 0;
    std::size_t page_count_ = 0;
    std::vector<std::unique_ptr<Page>> pages_;
};

} // namespace gridlens::cpu
