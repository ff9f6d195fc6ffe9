// The race proof for one core's shared memory.
//
// Nothing in shared memory outlives a block, so a block that makes the same accesses and barriers as one that passed,
// passes too. Most do. So the steps of the latest block are kept, and the next is only compared with them, mostly by
// the generated code itself. At the first difference the steps so far go through the marks after all.
#pragma once

#include "sim/cpu/fast/race_proof.h"
#include "sim/cpu/fast/shared_patterns.h"

namespace gridlens::cpu {

class SharedProof {
public:
    struct Result {
        bool in_doubt = false;
        UnsetLanes unset;
    };

    /// With `patterns` it surveys: a block that repeats one that failed is not judged again either.
    SharedProof(const std::uint8_t* memory, std::uint64_t bytes, const MemoryUse& use, std::uint64_t threads,
                GroupShape shape, SharedPatterns* patterns);

    void start_block();
    /// For Survey::Block, at the block's end.
    std::uint32_t pattern();
    void tick(Tick kind) {
        const AccessStep step{.tag = static_cast<std::uint64_t>(kind)};
        if (!repeats(step)) depart(step);
    }
    /// Here `access.offset` is an address, and the access is valid.
    Result check(std::uint32_t site, const LaneAccess& access, std::int64_t gap) {
        const std::uint64_t tag = shared_tag(site, access.kind, access.size, access.stride);
        const AccessStep step{access.offset, access.lanes, gap, tag | access.first};
        return repeats(step) ? Result{} : depart(step);
    }
    /// Whether check_scattered_atomics can take atomics of this size.
    bool is_one_location(std::uint64_t bytes) const { return bytes >> marks_.shift == 1; }
    /// Their places mostly depend on the data, so no later block is expected to repeat them.
    Result check_scattered_atomics(std::uint32_t first, LaneMask lanes, const LaneValues& scratch);
    bool has_run_out() const { return clock_.has_run_out; }

    /// For GroupContext::expected_step.
    const AccessStep** expected_step() { return &expected_; }

private:
    bool repeats(const AccessStep& step) {
        if (*expected_ != step) return false;
        ++expected_;
        return true;
    }
    Result depart(const AccessStep& step);
    void catch_up();
    void reset_marks();
    LaneAccess access_in(const AccessStep& step) const;

    std::uint64_t memory_, bytes_;
    MemoryUse use_;
    GroupShape shape_;
    SharedPatterns* patterns_;
    std::uint32_t pattern_ = 0; ///< Of `steps_`.
    Marks marks_;
    std::atomic<std::uint64_t> next_number_ = 1;
    MarkClock clock_;

    /// A step with no lanes is a Tick. While a block follows them, they end with `no_step`.
    std::vector<AccessStep> steps_;
    const AccessStep* expected_;
    bool is_following_ = false, is_keeping_ = false;
};

} // namespace gridlens::cpu
