// What the cores of one attempt at a launch share.
#pragma once

#include "sim/cpu/engine/sequence.h"
#include "sim/cpu/fast/batch_log.h"
#include "sim/cpu/fast/launch_footprint.h"
#include "sim/cpu/fast/shared_patterns.h"
#include "sim/cpu/vectorise/vectorise.h"
#include "sim/os/brief_mutex.h"
#include "sim/text/words.h"

namespace gridlens::cpu {

struct GroupKernel {
    GroupFunction function = nullptr;
    KernelTraits traits;

    // What its launches have shown so far.
    bool rewrites = false; ///< It writes twice to a place in a buffer that it never reads.
    bool needs_one_core = false;
    double seconds_a_block = 0;
};

/// Why an attempt was given up.
struct Doubt {
    Decline why;
    bool is_rewrite = false;
    bool is_about_order = false; ///< Of the threads, which a Survey does not need.
};

inline constexpr const char* possible_race = tr_later("a possible race");
inline constexpr const char* too_much_output = tr_later("more than 32 MB of printf output");
inline constexpr std::size_t most_printed_bytes = 32 << 20;

struct FastLaunch {
    /// `store` is null if the threads may race: they were asked to run all at once.
    FastLaunch(LaunchRun& run, const GroupKernel& kernel, MarkStore* store);

    bool proves() const { return clock.next_number != nullptr; }
    /// Whether its values, output and witnesses must be those of the order asked for.
    bool keeps_order() const { return proves() && !run.survey; }

    LaunchRun& run;
    const GroupKernel& kernel;
    const Sequence order;
    std::vector<std::uint32_t> places; ///< Of each thread in the thread order.
    bool is_forward;                   ///< The thread order.
    bool takes_turns;                  ///< In that order each thread runs until it has to wait, as a Moment supposes.
    bool has_several_workers = false;
    MarkClock clock; ///< As each core's starts.
    std::atomic<bool> is_over = false;
    SharedPatterns shared_patterns;

    BriefMutex mutex; ///< For `run`, and for all that follows.
    LaunchFootprint footprint;
    BatchLog log;
    std::optional<Doubt> doubt; ///< The first that a worker reported.
    std::optional<std::uint32_t> block_atomic_site;
    bool any_order_will_do = true; ///< Blocks met only in atomics that commute, and saw nothing that others left.
};

} // namespace gridlens::cpu
