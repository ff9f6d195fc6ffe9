#include "sim/cpu/check/snapshot.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <thread>

namespace gridlens::cpu {

void AllocationSnapshot::save(std::uint64_t page) {
    const std::atomic_ref copy(copies_[page]);
    if (const std::uint8_t* none = nullptr; !copy.compare_exchange_strong(none, &being_saved)) {
        while (copy.load(std::memory_order_acquire) == &being_saved) std::this_thread::yield();
        return;
    }
    // A fresh output buffer is all zeros, and fresh memory for a copy of it would cost more than the kernel does.
    static constexpr std::array<std::uint8_t, page_bytes> zeros{};
    const bool is_zero = std::memcmp(live(page), zeros.data(), size_of(page)) == 0;
    const void* saved = is_zero ? zeros.data() : std::memcpy(room_for(page), live(page), size_of(page));
    copy.store(static_cast<const std::uint8_t*>(saved), std::memory_order_release);
}

std::uint8_t* AllocationSnapshot::room_for(std::uint64_t page) {
    const std::uint64_t offset = page * page_bytes, start = offset - offset % room_bytes;
    const std::atomic_ref room(rooms_[offset / room_bytes]);
    if (room.load() == nullptr) {
        const std::scoped_lock lock(mutex_);
        if (room.load() == nullptr) room.store(pool_.take(std::min(room_bytes, allocation_.size - start)));
    }
    return room.load() + (offset - start);
}

std::vector<std::uint64_t> AllocationSnapshot::saved_pages() const {
    std::vector<std::uint64_t> pages;
    for (std::uint64_t page = 0; page * page_bytes < allocation_.size; ++page) {
        if (copies_[page] != nullptr) pages.push_back(page);
    }
    return pages;
}

AllocationSnapshot& Snapshot::of(const Allocation& allocation) {
    return parts_.try_emplace(allocation.id, allocation, pool_, mutex_).first->second;
}

Snapshot::Result Snapshot::capture() {
    Result result;
    for (auto& [id, part] : parts_) {
        for (const std::uint64_t page : part.saved_pages()) {
            if (std::memcmp(part.live(page), part.copies_[page], part.size_of(page)) == 0) continue;
            std::uint8_t* copy = pool_.take(part.size_of(page));
            std::memcpy(copy, part.live(page), part.size_of(page));
            result[id][page] = copy;
        }
    }
    return result;
}

const std::uint8_t* Snapshot::page_of(const Result& result, const AllocationSnapshot& part, std::uint64_t page) {
    if (const auto pages = result.find(part.allocation_.id); pages != result.end()) {
        if (const auto found = pages->second.find(page); found != pages->second.end()) return found->second;
    }
    return part.copies_[page] != nullptr ? part.copies_[page] : part.live(page);
}

void Snapshot::restore(const Result& result) {
    for (auto& [id, part] : parts_) {
        for (const std::uint64_t page : part.saved_pages())
            std::memcpy(part.live(page), page_of(result, part, page), part.size_of(page));
    }
}

void Snapshot::read(const Result& result, const Allocation& allocation, std::uint64_t offset,
                    std::span<std::uint8_t> to) {
    constexpr std::uint64_t page_bytes = AllocationSnapshot::page_bytes;
    const AllocationSnapshot& part = of(allocation);
    for (std::uint64_t at = offset; at < std::min(offset + to.size(), allocation.size); ++at) {
        to[at - offset] = page_of(result, part, at / page_bytes)[at % page_bytes];
    }
}

std::vector<std::pair<const Allocation*, std::vector<Range>>> Snapshot::differences(const Result& one,
                                                                                    const Result& other) {
    std::vector<std::pair<const Allocation*, std::vector<Range>>> found;
    for (auto& [id, part] : parts_) {
        std::vector<Range> ranges;
        for (const std::uint64_t page : part.saved_pages()) {
            const std::uint8_t* first = page_of(one, part, page);
            const std::uint8_t* second = page_of(other, part, page);
            if (std::memcmp(first, second, part.size_of(page)) == 0) continue;
            for (std::uint64_t byte = 0; byte < part.size_of(page); ++byte) {
                if (first[byte] == second[byte]) continue;
                const std::uint64_t at = page * AllocationSnapshot::page_bytes + byte;
                if (ranges.empty() || ranges.back().end != at) ranges.push_back({at, at});
                ++ranges.back().end;
            }
        }
        if (!ranges.empty()) found.emplace_back(&part.allocation_, std::move(ranges));
    }
    return found;
}

} // namespace gridlens::cpu
