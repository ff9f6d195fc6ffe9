// Keeps each page of memory as it was before a launch first wrote to it, so that the launch can be run again.
#pragma once

#include "sim/cpu/check/page_pool.h"
#include "sim/device/allocation.h"
#include "sim/os/zeroed_array.h"

#include <atomic>
#include <mutex>

namespace gridlens::cpu {

class AllocationSnapshot {
public:
    static constexpr std::uint64_t page_bytes = 4096;

    AllocationSnapshot(const Allocation& allocation, PagePool& pool, std::mutex& mutex)
        : allocation_(allocation), pool_(pool), mutex_(mutex), copies_(allocation.size / page_bytes + 1),
          rooms_(allocation.size / room_bytes + 1) {}

    /// Several cores may call it at once.
    [[gnu::always_inline]] void before_write(std::uint64_t offset, std::uint64_t bytes) {
        for (std::uint64_t page = offset / page_bytes; page * page_bytes < offset + bytes; ++page) {
            const std::uint8_t* copy = std::atomic_ref(copies_[page]).load(std::memory_order_acquire);
            if (copy == nullptr || copy == &being_saved) save(page);
        }
    }

private:
    friend class Snapshot;
    static constexpr std::uint8_t being_saved = 0;

    /// Neighbouring pages get their room together, so that cores seldom need the lock.
    static constexpr std::uint64_t room_bytes = 32 * page_bytes;

    [[gnu::noinline]] void save(std::uint64_t page);
    std::uint8_t* room_for(std::uint64_t page);
    std::vector<std::uint64_t> saved_pages() const;
    std::uint64_t size_of(std::uint64_t page) const {
        return std::min(page_bytes, allocation_.size - page * page_bytes);
    }
    std::uint8_t* live(std::uint64_t page) const { return allocation_.storage + page * page_bytes; }

    const Allocation& allocation_;
    PagePool& pool_;
    std::mutex& mutex_; ///< For `pool_`.
    ZeroedArray<const std::uint8_t*> copies_;
    ZeroedArray<std::uint8_t*> rooms_;
};

class Snapshot {
public:
    /// Memory after one run: for each allocation's id, the pages that differ from the snapshot, or may.
    using Result = std::map<std::uint32_t, std::map<std::uint64_t, const std::uint8_t*>>;

    explicit Snapshot(PagePool& pool) : pool_(pool) {}

    AllocationSnapshot& of(const Allocation& allocation);
    Result capture();
    /// With no result, goes back to before the launch.
    void restore(const Result& result = {});

    /// Copies bytes as a result has them.
    void read(const Result& result, const Allocation& allocation, std::uint64_t offset, std::span<std::uint8_t> to);
    /// For each allocation, the ranges of bytes in which two results differ.
    std::vector<std::pair<const Allocation*, std::vector<Range>>> differences(const Result& one, const Result& other);

private:
    static const std::uint8_t* page_of(const Result& result, const AllocationSnapshot& part, std::uint64_t page);

    PagePool& pool_;
    std::mutex mutex_;
    std::map<std::uint32_t, AllocationSnapshot> parts_;
};

} // namespace gridlens::cpu
