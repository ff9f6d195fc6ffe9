// Collects a launch's invalid accesses, one entry a line, and explains them.
#pragma once

#include "sim/record/launch_memory.h"

namespace gridlens::record {

/// The threads behind one finding, each counted once.
struct Culprits {
    std::uint64_t count = 0;
    std::vector<ThreadId> first;

    void add(ThreadId thread) {
        constexpr std::size_t most_listed = 512;
        ++count;
        if (first.size() < most_listed) first.push_back(thread);
    }
};

struct InvalidAccess {
    ThreadId thread;
    std::uint32_t site = 0;
    Region region;
    std::int64_t offset = 0; ///< In bytes from element 0.
    bool misaligned = false; ///< And within bounds.
};

class InvalidAccessLog {
public:
    struct Entry {
        FindingKind kind = FindingKind::OutOfBounds;
        Location where;
        InvalidAccess first;                  ///< By the lowest thread, so that the wording is the same in any order.
        std::int64_t lowest = 0, highest = 0; ///< Elements of that buffer.
        std::vector<std::uint16_t> buffers;
        Culprits threads;
    };

    explicit InvalidAccessLog(const LaunchSetting& setting) : setting_(setting) {}

    /// Returns the number of the line's entry. The caller adds each thread to that entry's `threads`, once.
    std::size_t add(const InvalidAccess& access);
    Entry& operator[](std::size_t number) { return entries_[number]; }

    bool empty() const { return entries_.empty(); }
    /// What a GPU would have reported: it does not notice an overrun, but it does a bad pointer.
    DeviceError error() const;
    std::vector<Finding> findings(const Launch& launch) const;

private:
    const LaunchSetting& setting_;
    std::vector<Entry> entries_;
};

} // namespace gridlens::record
