// Collects and explains what the probes of sim/device/evidence.h find.
#pragma once

#include "sim/device/evidence.h"
#include "sim/record/invalid_accesses.h"

namespace gridlens::cpu {

struct ProbeHit {
    std::uint32_t probe = 0;
    ThreadId thread;
    std::int64_t number = 0;       ///< The byte offset read, the column, or the depth of calls.
    std::uint32_t other_probe = 0; ///< SharedRead: the write that replaced the value.
};

class ProbeLog {
public:
    struct Entry {
        ProbeHit first;
        record::Culprits threads;
    };

    explicit ProbeLog(const record::LaunchSetting& setting) : setting_(setting), evidence_(*setting.plan().evidence) {}

    /// Returns the entry's number. The caller adds each thread to that entry's `threads`, once.
    std::size_t add(const ProbeHit& hit);
    Entry& operator[](std::size_t number) { return entries_[number]; }
    bool empty() const { return entries_.empty(); }

    /// `stack_bytes` is what a thread has on a GPU.
    std::vector<Finding> findings(const Launch& launch, std::uint64_t stack_bytes) const;

private:
    Finding unset_read(const Launch& launch, const Entry& entry) const;
    Finding overlap(const Launch& launch, const Entry& entry) const;
    Finding row_overrun(const Launch& launch, const Entry& entry) const;
    Finding deep_recursion(const Launch& launch, const Entry& entry, std::uint64_t stack_bytes) const;

    const record::LaunchSetting& setting_;
    const Evidence& evidence_;
    std::vector<Entry> entries_;
};

/// nvcc gives the smallest recursive functions 16 to 32 bytes a call, and one has overflowed 1 KB at 30 calls.
inline constexpr std::uint64_t usual_call_bytes = 35;

} // namespace gridlens::cpu
