// Gives the launch what the cores tell of their blocks, in the order asked for, whichever finishes first. So the sums
// of float atomics, the output, and each finding's witness and threads are those of the general engine.
#pragma once

#include "sim/cpu/fast/batch.h"

#include <span>

namespace gridlens::cpu {

/// Only one core at a time may use it.
class BatchLog {
public:
    /// `places` has each thread's place in the thread order.
    BatchLog(LaunchRun& run, const std::vector<std::uint32_t>& places) : run_(run), places_(places) {}

    /// Leaves an empty batch in its place.
    void hand_in(Batch& batch);
    /// Whether so much is waiting for an earlier batch that this one's core should pause.
    bool is_far_ahead(const Batch& batch) const { return batch.first_rank != next_rank_ && waiting_bytes_ > 64 << 20; }
    /// Out of turn, for atomics whose order does not matter.
    void perform(record::BlockStart start, std::span<const DeferredAtomic> atomics);
    /// Takes in what still waits, because the launch was cut short.
    void finish();

private:
    /// The threads of the current block that one entry of a log counts already.
    struct Counted {
        bool is_invalid_access = false;
        std::size_t entry = 0;
        std::array<std::uint64_t, 1024 / 64> threads{};
    };

    void take_in(Batch& batch);
    void note_in_survey(const Batch::Block& block);
    void note_first_use(Target& target, const DeferredAtomic& atomic, std::uint64_t offset);
    void print(const Batch& batch, std::span<PrintedText> prints);
    void log_faults(std::uint64_t block);
    /// Logs it as the lowest lane made it, and counts all the lanes.
    void log(const Fault& fault, std::uint64_t block, LaneMask lanes);
    std::size_t add_entry(const Fault& fault, std::uint64_t block, int lane);
    record::Culprits& culprits(FaultKey key, std::size_t entry);

    LaunchRun& run_;
    const std::vector<std::uint32_t>& places_;
    std::uint64_t next_rank_ = 0;
    std::map<std::uint64_t, Batch> waiting_;
    std::size_t waiting_bytes_ = 0;
    std::vector<Batch> spare_;

    /// By allocation: for every four bytes, the rank plus 1 of the first block with an atomic there.
    std::map<std::uint32_t, ZeroedArray<std::uint32_t>> first_users_;
    std::vector<Fault> faults_; ///< Of the current block.
    std::vector<Counted> counted_;
    std::vector<FaultKey> well_known_; ///< Their entries list as many threads as they ever will.
};

} // namespace gridlens::cpu
