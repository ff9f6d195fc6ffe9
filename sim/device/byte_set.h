// A set of the byte offsets of one allocation.
#pragma once

#include "sim/trace/launch.h"

#include <array>

namespace gridlens {

/// One range for as long as that serves, which is the usual case; then a bit a byte, in the pages that are partly in
/// it.
class ByteSet {
public:
    ByteSet() = default;
    explicit ByteSet(std::uint64_t size) : size_(size) {}

    void add(std::uint64_t offset, std::uint64_t bytes) {
        if (bytes == 0) return;
        if (offset <= run_.end && offset + bytes >= run_.begin) {
            if (offset < run_.begin) run_.begin = offset;
            if (offset + bytes > run_.end) run_.end = offset + bytes;
        } else {
            add_apart(offset, bytes);
        }
    }
    void add(const ByteSet& other);
    /// Makes a range here a copy of one in `from`.
    void assign(std::uint64_t offset, const ByteSet& from, std::uint64_t from_offset, std::uint64_t bytes);

    bool contains(std::uint64_t offset, std::uint64_t bytes) const {
        return (offset >= run_.begin && offset + bytes <= run_.end) || contains_apart(offset, bytes);
    }
    bool full() const { return contains(0, size_); }
    bool empty() const { return run_.begin == run_.end && pages_.empty(); }

    /// The members as sorted ranges that do not touch; the first `most` of them.
    std::vector<Range> ranges(std::size_t most = ~std::size_t{0}) const;
    /// Likewise the offsets that are not members.
    std::vector<Range> gaps(std::size_t most = ~std::size_t{0}) const;

private:
    static constexpr std::uint64_t page_bytes = 512;
    using Bits = std::array<std::uint64_t, page_bytes / 64>;
    static constexpr std::uint32_t empty_page = 0, full_page = 1;

    void make_pages();
    /// Bits that the page shares with no other.
    Bits& own_bits(std::uint64_t page);
    void add_apart(std::uint64_t offset, std::uint64_t bytes);
    bool contains_apart(std::uint64_t offset, std::uint64_t bytes) const;
    void set_bits(Range range, bool value);
    /// The first offset from `offset` on, before `end`, whose membership is `member`; else `end`.
    std::uint64_t next(std::uint64_t offset, std::uint64_t end, bool member) const;
    /// The same, as if `run_` were empty.
    std::uint64_t next_in_pages(std::uint64_t offset, std::uint64_t end, bool member) const;
    std::vector<Range> stretches(bool member, std::size_t most) const;

    std::uint64_t size_ = 0;
    Range run_;                        ///< Members, whether or not the pages have them too.
    std::vector<std::uint32_t> pages_; ///< Places in `bits_`.
    std::vector<Bits> bits_;
};

} // namespace gridlens
