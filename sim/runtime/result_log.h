// Keeps the values that reach the host, for a run that is marked against a reference.
//
// Launches and buffers may be arranged in any way, so a result is told by how the host gets it: by a copy, or by
// waiting for a kernel that wrote memory which it can read.
#pragma once

#include "sim/device/device.h"

#include <list>

namespace gridlens::runtime {

class Runtime;

/// It does nothing unless Request::keeps_results.
class ResultLog {
public:
    /// One row of a copy, which has been made.
    struct Delivery {
        std::uint64_t offset = 0, bytes = 0; ///< In the device's allocation.
        const void* host = nullptr;
        bool follows_row = false;
    };

    explicit ResultLog(Runtime& runtime) : runtime_(runtime) {}

    void note_launch(const LaunchRequest& request, const Launch& launch);
    /// A library's routine, such as one of cuBLAS.
    void note_routine(const std::vector<Footprint>& footprints);
    /// A copy or a fill. `from` is null unless the values come from the device.
    void note_overwrite(const Allocation& to, std::uint64_t bytes, const Allocation* from);
    void note_delivery(const Allocation& from, const Delivery& row);
    void note_kernel_output(const std::string& text);
    void note_wait();
    /// Forgets the allocation.
    void settle(const Allocation& allocation);
    /// Sends the results. Every allocation must have been settled.
    void finish();

private:
    struct Entry {
        ResultArray array;
        std::uint32_t allocation = 0;
        std::uint64_t version = 0, device_end = 0;
        Range host; ///< Empty unless it was copied.
    };
    using Place = std::list<Entry>::iterator;
    struct State {
        ResultArray facts; ///< With no values.
        std::uint64_t version = 0, buffer_start = 0;
        bool is_fresh = false;         ///< Written since it was last kept.
        bool was_whole = false;        ///< Kernels had written all of it by then.
        std::optional<Place> in_place; ///< What the host could last read where it lies.
    };

    bool is_on() const;
    State& state_of(const Allocation& allocation);
    void note_read(State& state);
    void note_write(State& state);
    void add_unset(ResultArray& array, const Allocation& allocation, Range bytes) const;
    bool continues(const Entry& entry, const Allocation& from, const Delivery& row);
    std::optional<Place> add(Entry entry);
    void replace(Place earlier);
    void keep_whole(const Allocation& allocation, State& state);

    Runtime& runtime_;
    std::map<std::uint32_t, State> states_;
    std::list<Entry> entries_;
    RunResults results_;
    std::uint64_t replaced_count_ = 0, replaced_bytes_ = 0;
};

} // namespace gridlens::runtime
