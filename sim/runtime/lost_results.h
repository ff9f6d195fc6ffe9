// Finds kernels' results that are overwritten before anything reads them, or that never reach the host.
#pragma once

#include "sim/device/allocation.h"
#include "sim/device/footprint.h"
#include "sim/runtime/deed.h"

namespace gridlens::runtime {

class Runtime;

/// Warm-up launches and benchmarks throw results away on purpose, so each rule needs a sign that the host wanted them.
class LostResults {
public:
    explicit LostResults(Runtime& runtime) : runtime_(runtime) {}

    void note_work(const Deed& deed, const char* call, const std::vector<Footprint>& footprints);
    /// A launch ran whose footprints are not known.
    void note_unfollowed_launch() { is_unsure_ = true; }
    /// A kernel's printf is a way back too.
    void note_kernel_output() { any_came_back_ = true; }
    void note_host_read(Location where, std::uint64_t bytes);
    /// Forgets the allocation.
    void settle(const Allocation& allocation);
    void finish();

private:
    struct Result {
        Deed by;
        std::uint32_t allocation = 0, element_size = 0;
        Range bytes;
    };
    struct Overwrite {
        Result lost;
        Deed by;
        const char* call = "";
    };
    struct History {
        std::optional<Result> unread;
        std::optional<Overwrite> overwrite;
        bool holds_results = false, came_back = false;
    };
    /// Where the host seems to look for the latest result.
    struct Sign {
        Location where;
        std::uint32_t copied = 0; ///< The allocation that it copies in its place, or 0.
    };

    void note_read(const Deed& deed, const Allocation& allocation, History& history);
    void note_write(const Deed& deed, const char* call, const Allocation& allocation, Range bytes, History& history);
    void report(const Overwrite& overwrite, const std::string& advice);

    Runtime& runtime_;
    std::map<std::uint32_t, History> histories_;
    std::optional<Result> latest_;
    std::optional<Sign> sign_;
    bool any_came_back_ = false, is_unsure_ = false;
};

} // namespace gridlens::runtime
