// Collects and explains the other mistakes in a kernel: reads of unset memory, divergent barriers, failed asserts.
#pragma once

#include "sim/cpu/check/race_log.h"

namespace gridlens::cpu {

enum class IncidentKind : std::uint8_t { UnsetRead, BarrierAfterExit, DifferentBarriers, MissingLanes, Assert };

struct Incident {
    IncidentKind kind = IncidentKind::UnsetRead;
    std::uint32_t site = 0;
    ThreadId thread;
    const record::Region* region = nullptr; ///< UnsetRead
    std::int64_t offset = 0;
    std::uint32_t other_site = 0; ///< DifferentBarriers
    std::uint32_t arrived = 0;    ///< Threads at the barrier; for MissingLanes, the mask.
    const char* condition = "";   ///< Assert
};

class IncidentLog {
public:
    struct Entry {
        Incident first;
        record::Culprits threads;
    };

    explicit IncidentLog(const record::LaunchSetting& setting) : setting_(setting) {}

    /// Returns the entry's number. The caller adds each thread to that entry's `threads`, once.
    std::size_t add(const Incident& incident);
    Entry& operator[](std::size_t number) { return entries_[number]; }

    std::vector<Finding> findings(const Launch& launch, const RaceLog& races) const;

private:
    Finding explain_unset_read(const Launch& launch, const Entry& entry) const;
    Finding explain_divergence(const Launch& launch, const Entry& entry) const;

    const record::LaunchSetting& setting_;
    std::vector<Entry> entries_;
};

} // namespace gridlens::cpu
