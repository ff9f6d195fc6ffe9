#include "sim/cpu/fast/location_set.h"

#include <algorithm>

namespace gridlens::cpu {
namespace {

/// Calls `visit` with each word's number, and those of its bits that lie from `begin` to `end`.
[[gnu::always_inline]] inline void for_each_word(std::uint64_t begin, std::uint64_t end, auto visit) {
    while (begin < end) {
        const std::uint64_t count = std::min(end - begin, 64 - begin % 64);
        visit(begin / 64, ~std::uint64_t{0} >> (64 - count) << begin % 64);
        begin += count;
    }
}

} // namespace

inline bool LocationSet::add_bytes(std::uint64_t begin, std::uint64_t end) {
    bool repeats = false;
    for_each_word(begin >> shift_, end >> shift_,
                  [&](std::uint64_t word, std::uint64_t bits) { repeats |= add_to_word(word, bits); });
    return repeats;
}

bool LocationSet::add_spaced(LaneAccess access) {
    if (access.has_no_gaps())
        return add_bytes(access.begin(), access.end()) || (access.stride == 0 && !is_one_lane(access.lanes));
    bool repeats = false;
    for_each_lane(access.lanes, [&](int lane) {
        repeats |= add_bytes(access.offset_of(lane), access.offset_of(lane) + access.size);
    });
    return repeats;
}

bool LocationSet::holds_bytes(std::uint64_t begin, std::uint64_t end) const {
    std::uint64_t missing = 0;
    for_each_word(begin >> shift_, ((end - 1) >> shift_) + 1,
                  [&](std::uint64_t word, std::uint64_t bits) { missing |= bits & ~word_at(word); });
    return missing == 0;
}

bool LocationSet::meets_in(std::size_t page, const LocationSet& other) const {
    if (!has_page(page) || !other.has_page(page)) return false;
    std::uint64_t common = 0;
    for (std::size_t word = 0; word < page_words; ++word) common |= (*pages_[page])[word] & (*other.pages_[page])[word];
    return common != 0;
}

void LocationSet::take_page(std::size_t page, LocationSet& other) {
    if (!other.has_page(page)) return;
    if (!has_page(page)) return pages_[page].swap(other.pages_[page]);
    for (std::size_t word = 0; word < page_words; ++word) (*pages_[page])[word] |= (*other.pages_[page])[word];
}

void LocationSet::copy_to(ByteSet& bytes) const {
    for (std::uint64_t page = 0; page < pages_.size(); ++page) {
        if (!has_page(page)) continue;
        const Page& words = *pages_[page];
        const auto add = [&](std::uint64_t first, std::uint64_t count) {
            bytes.add((page * page_bits + first) << shift_, count << shift_);
        };
        for (std::uint64_t word = 0; word < page_words; ++word) {
            const std::uint64_t first_full = word;
            while (word < page_words && words[word] == ~std::uint64_t{0}) ++word;
            add(64 * first_full, 64 * (word - first_full));
            for (std::uint64_t bits = word < page_words ? words[word] : 0; bits != 0; bits &= bits + (bits & -bits))
                add(64 * word + std::countr_zero(bits), std::countr_one(bits >> std::countr_zero(bits)));
        }
    }
}

} // namespace gridlens::cpu
