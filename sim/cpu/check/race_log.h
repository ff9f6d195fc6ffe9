// Collects the races of a launch, one entry for each array and writing line, and explains them.
#pragma once

#include "sim/record/invalid_accesses.h"

namespace gridlens::cpu {

/// In rising order of how much it says about the mistake.
enum class RaceKind : std::uint8_t {
    SameValue,
    WarpSynchronous,
    WithAtomic,
    BlockScope,
    ReadWrite,
    WriteWrite,
    LostUpdate
};

struct Race {
    struct Side {
        ThreadId thread;
        std::uint32_t site = 0;
    };

    RaceKind kind = RaceKind::ReadWrite;
    Side writer, other;
    const record::Region* region = nullptr; ///< As the later access names the memory.
    std::int64_t offset = 0;                ///< In bytes from that region's element 0.
    bool writer_is_first = false;
    bool second_has_polled = false; ///< Its thread had used an atomic's result, or read something volatile.

    bool crosses_blocks() const { return writer.thread.block != other.thread.block; }
    Severity severity() const { return kind <= RaceKind::WarpSynchronous ? Severity::Warning : Severity::Error; }
};

class RaceLog {
public:
    struct Entry {
        Race witness;
        record::Culprits threads; ///< Those that came second.
        std::vector<std::int64_t> elements;
        bool crosses_warps = false;
        std::uint64_t same_values = 0; ///< How many of its races were of that kind.
    };

    RaceLog(const record::LaunchSetting& setting, const record::LaunchMemory& memory)
        : setting_(setting), memory_(memory) {}

    /// Returns the entry's number. The caller adds each thread to that entry's `threads`, once.
    std::size_t add(const Race& race);
    Entry& operator[](std::size_t number) { return entries_[number]; }
    std::size_t size() const { return entries_.size(); }

    /// The most telling race between two blocks.
    const std::optional<Race>& between_blocks() const { return between_blocks_; }
    bool has_error() const;
    bool has_error_in(const record::Region& region) const;
    /// "Block 0, thread 3 reads a[4] (line 4), which block 1, thread 0 writes (line 4)."
    std::string witness_sentence(const Launch& launch, const Race& race) const;
    /// `order_sentence` is added to the findings about races between blocks.
    std::vector<Finding> findings(const Launch& launch, const std::string& order_sentence) const;

private:
    std::string name_at(const Launch& launch, const Race& race, std::uint32_t site) const;
    std::string advice(const Launch& launch, const Entry& entry) const;

    const record::LaunchSetting& setting_;
    const record::LaunchMemory& memory_;
    std::vector<Entry> entries_;
    std::optional<Race> between_blocks_;
};

} // namespace gridlens::cpu
