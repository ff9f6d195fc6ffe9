// The order that a fence and an atomic give: whoever reads the atomic comes after all that preceded the fence.
//
// A vector clock would need an entry for every thread. Instead each atomic location keeps a log of the fences that
// were passed on through it, and a thread knows a prefix of some logs.
#pragma once

#include "sim/cpu/check/shadow.h"

#include <unordered_map>

namespace gridlens::cpu {

struct Prefix {
    std::uint32_t log = 0, length = 0;
};
using Knowledge = std::vector<Prefix>;

/// Says whether anything was new.
bool learn(Knowledge& knowledge, Prefix prefix);

/// What a thread was sure to come after when it passed a fence.
struct Fence {
    std::uint32_t block = 0; ///< As in Stamp; 0 if the thread has passed none.
    std::uint32_t thread = 0;
    std::uint32_t own_clock = 0, warp_clock = 0, block_clock = 0;
    bool block_only = false;
    bool operator==(const Fence&) const = default;
};

class Handovers {
public:
    void release(std::uint64_t address, const Fence& fence, const Knowledge& known_at_fence);
    void acquire(std::uint64_t address, Knowledge& knowledge) const;

    /// Whether an access to `address` comes before a thread of `block` that has this knowledge.
    bool covers(const Knowledge& knowledge, std::uint32_t block, Stamp access, std::uint64_t address);

    std::uint64_t size() const { return entries_; }

private:
    /// What a releasing thread knew of another log.
    struct Inherited {
        std::uint32_t index = 0;
        Prefix prefix;
        std::uint32_t block = 0;
        bool block_only = false;
    };
    struct Log {
        std::uint64_t address = 0;
        std::uint32_t length = 0;
        std::unordered_map<std::uint32_t, std::vector<std::pair<std::uint32_t, Fence>>> by_block;
        std::vector<Inherited> inherited;
        std::uint64_t visited_by = 0;
        std::uint32_t visited_length = 0;
    };

    std::unordered_map<std::uint64_t, std::uint32_t> log_at_;
    std::vector<Log> logs_;
    std::uint64_t entries_ = 0, searches_ = 0;
};

} // namespace gridlens::cpu
