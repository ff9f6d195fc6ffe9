// Collects and explains the other mistakes in a kernel: reads of unset memory, divergent barriers, failed asserts.
#pragma once

#include "sim/cpu/check/probe_log.h"
#include "sim/cpu/check/race_log.h"

namespace gridlens::cpu {

enum class IncidentKind : std::uint8_t {
    UnsetRead,
    BarrierAfterExit,
    DifferentBarriers,
    MissingLanes,
    OutsideOwnMask,
    AbsentLane,
    Assert
};

struct Incident {
    IncidentKind kind = IncidentKind::UnsetRead;
    std::uint32_t site = 0;
    ThreadId thread;
    const record::Region* region = nullptr; ///< UnsetRead
    std::int64_t offset = 0;
    std::uint32_t other_site = 0; ///< DifferentBarriers
    std::uint32_t arrived = 0;    ///< Threads at the barrier; for a warp function, the mask.
    std::uint32_t lane = 0;       ///< The one that is outside its mask, or absent.
    const char* condition = "";   ///< Assert
};

class IncidentLog {
public:
    struct Entry {
        Incident first;
        record::Culprits threads;
    };

    explicit IncidentLog(const record::LaunchSetting& setting) : probe_hits(setting), setting_(setting) {}

    /// Returns the entry's number. The caller adds each thread to that entry's `threads`, once.
    std::size_t add(const Incident& incident);
    Entry& operator[](std::size_t number) { return entries_[number]; }
    std::size_t size() const { return entries_.size(); }

    /// Where a shuffle took a value from a lane that took no part. That is a finding only once confirmed.
    std::vector<Location> lines_with_absent_lanes() const;
    /// `changed` names a part of the result that those values reach.
    void confirm_absent_lanes(Location line, std::string changed) { confirmed_ = {line, std::move(changed)}; }

    std::vector<Finding> findings(const Launch& launch, const RaceLog& races) const;

    ProbeLog probe_hits;
    /// Shuffles there, or anywhere for line 0, take a wild value from a lane that took no part.
    std::optional<Location> scrambled_line;

private:
    Finding explain_unset_read(const Launch& launch, const Entry& entry) const;
    Finding explain_lane(const Launch& launch, const Entry& entry) const;
    Finding explain_divergence(const Launch& launch, const Entry& entry) const;

    const record::LaunchSetting& setting_;
    std::vector<Entry> entries_;
    std::optional<std::pair<Location, std::string>> confirmed_;
};

} // namespace gridlens::cpu
