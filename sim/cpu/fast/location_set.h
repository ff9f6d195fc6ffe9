// The locations of one allocation that one core has used. Only the parts in use take memory.
#pragma once

#include "sim/cpu/fast/lane_access.h"
#include "sim/device/byte_set.h"

#include <memory>
#include <utility>

namespace gridlens::cpu {

class LocationSet {
public:
    LocationSet() = default;
    /// A location has `1 << shift` bytes. Every access must consist of whole ones.
    LocationSet(std::uint64_t bytes, int shift) : shift_(shift), page_count_((bytes >> shift) / page_bits + 2) {}

    /// Returns whether a location was there already, or is there for two lanes.
    [[gnu::always_inline]] bool add(const LaneAccess& access) {
        if (empty()) make_room();
        if (!access.is_contiguous() || access.size >> shift_ != 1) return add_spaced(access);
        const int lane = std::countr_zero(access.lanes);
        const std::uint64_t first = access.offset_of(lane) >> shift_, bits = access.lanes >> lane;
        const std::uint64_t in_next_word = bits >> 1 >> (63 - first % 64);
        const bool repeats = add_to_word(first / 64, bits << first % 64);
        return (in_next_word != 0 && add_to_word(first / 64 + 1, in_next_word)) || repeats;
    }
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
    [[gnu::always_inline]] bool add_to_word(std::uint64_t word, std::uint64_t bits) {
        std::unique_ptr<Page>& page = pages_[word / page_words];
        if (page == nullptr) [[unlikely]]
            page = std::make_unique<Page>();
        std::uint64_t& known = (*page)[word % page_words];
        return (std::exchange(known, known | bits) & bits) != 0;
    }
    bool add_spaced(LaneAccess access);
    bool add_bytes(std::uint64_t begin, std::uint64_t end);

    int shift_ = 0;
    std::size_t page_count_ = 0;
    std::vector<std::unique_ptr<Page>> pages_;
};

} // namespace gridlens::cpu
