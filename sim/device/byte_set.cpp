#include "sim/device/byte_set.h"

#include <algorithm>
#include <bit>
#include <functional>

namespace gridlens {
namespace {

/// The bits of the word at `base` that lie in the range, which must reach into that word.
std::uint64_t bits_within(std::uint64_t base, Range range) {
    std::uint64_t mask = ~std::uint64_t{0};
    if (range.begin > base) mask <<= range.begin - base;
    if (range.end < base + 64) mask &= ~(~std::uint64_t{0} << (range.end - base));
    return mask;
}

} // namespace

void ByteSet::make_pages() {
    if (!pages_.empty()) return;
    pages_.resize(size_ / page_bytes + 1, empty_page);
    bits_.resize(2);
    bits_[full_page].fill(~std::uint64_t{0});
}

ByteSet::Bits& ByteSet::own_bits(std::uint64_t page) {
    if (pages_[page] <= full_page) {
        bits_.push_back(bits_[pages_[page]]);
        pages_[page] = static_cast<std::uint32_t>(bits_.size() - 1);
    }
    return bits_[pages_[page]];
}

void ByteSet::set_bits(Range range, bool value) {
    if (range.begin >= range.end) return;
    make_pages();
    const std::uint32_t whole = value ? full_page : empty_page;
    for (std::uint64_t page = range.begin / page_bytes; page * page_bytes < range.end; ++page) {
        const std::uint64_t begin = std::max(range.begin, page * page_bytes),
                            end = std::min(range.end, (page + 1) * page_bytes);
        if (end - begin == page_bytes && pages_[page] <= full_page) pages_[page] = whole;
        if (pages_[page] == whole) continue;
        Bits& bits = own_bits(page);
        for (std::uint64_t base = begin & ~std::uint64_t{63}; base < end; base += 64) {
            std::uint64_t& word = bits[base % page_bytes / 64];
            word = value ? word | bits_within(base, range) : word & ~bits_within(base, range);
        }
    }
}

void ByteSet::add_apart(std::uint64_t offset, std::uint64_t bytes) {
    set_bits(run_, true);
    run_ = {offset, offset + bytes};
}

void ByteSet::add(const ByteSet& other) {
    if (!other.pages_.empty()) make_pages();
    for (std::uint64_t page = 0; page < other.pages_.size(); ++page) {
        const std::uint32_t added = other.pages_[page];
        if (added == full_page && pages_[page] == empty_page) pages_[page] = full_page;
        if (added == empty_page || pages_[page] == full_page) continue;
        Bits& bits = own_bits(page);
        std::ranges::transform(bits, other.bits_[added], bits.begin(), std::bit_or());
    }
    add(other.run_.begin, other.run_.end - other.run_.begin);
}

void ByteSet::assign(std::uint64_t offset, const ByteSet& from, std::uint64_t from_offset, std::uint64_t bytes) {
    if (from.contains(from_offset, bytes)) {
        add(offset, bytes);
        return;
    }
    std::vector<Range> members;
    const std::uint64_t end = from_offset + bytes;
    for (std::uint64_t at = from.next(from_offset, end, true); at < end; at = from.next(at, end, true)) {
        members.push_back({at, from.next(at, end, false)});
        at = members.back().end;
    }
    set_bits(run_, true);
    run_ = {};
    set_bits({offset, offset + bytes}, false);
    for (const Range member : members) add(member.begin - from_offset + offset, member.end - member.begin);
}

std::uint64_t ByteSet::next(std::uint64_t offset, std::uint64_t end, bool member) const {
    const auto is_in_run = [&](std::uint64_t at) { return at >= run_.begin && at < run_.end; };
    if (member) {
        if (is_in_run(offset)) return std::min(offset, end);
        return next_in_pages(offset, offset < run_.begin && run_.begin < run_.end ? std::min(run_.begin, end) : end,
                             true);
    }
    if (offset < run_.begin) offset = next_in_pages(offset, std::min(run_.begin, end), false);
    return next_in_pages(is_in_run(offset) ? run_.end : offset, end, false);
}

std::uint64_t ByteSet::next_in_pages(std::uint64_t offset, std::uint64_t end, bool member) const {
    if (pages_.empty()) return member ? end : std::min(offset, end);
    const std::uint32_t dull = member ? empty_page : full_page;
    for (std::uint64_t base = offset & ~std::uint64_t{63}; offset < end && base < end; base += 64) {
        std::uint64_t page = base / page_bytes;
        while (page < (end - 1) / page_bytes && pages_[page] == dull) ++page;
        base = std::max(base, page * page_bytes);
        const std::uint64_t word = bits_[pages_[page]][base % page_bytes / 64];
        const std::uint64_t found = (member ? word : ~word) & bits_within(base, {offset, end});
        if (found != 0) return base + static_cast<std::uint64_t>(std::countr_zero(found));
    }
    return end;
}

bool ByteSet::contains_apart(std::uint64_t offset, std::uint64_t bytes) const {
    return next(offset, offset + bytes, false) == offset + bytes;
}

std::vector<Range> ByteSet::stretches(bool member, std::size_t most) const {
    std::vector<Range> found;
    for (std::uint64_t at = next(0, size_, member); at < size_ && found.size() < most; at = next(at, size_, member)) {
        found.push_back({at, next(at, size_, !member)});
        at = found.back().end;
    }
    return found;
}

std::vector<Range> ByteSet::ranges(std::size_t most) const {
    return stretches(true, most);
}

std::vector<Range> ByteSet::gaps(std::size_t most) const {
    return stretches(false, most);
}

} // namespace gridlens
