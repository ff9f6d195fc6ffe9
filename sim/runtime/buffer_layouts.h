// Finds host calls that misjudge how a buffer is laid out: a fill that takes bytes for elements, and an ignored pitch.
#pragma once

#include "sim/device/device.h"

namespace gridlens::runtime {

class Runtime;

class BufferLayouts {
public:
    explicit BufferLayouts(Runtime& runtime) : runtime_(runtime) {}

    /// For the call being served.
    void note_fill(const Allocation& allocation, Range bytes, int value);
    void note_rows(const Allocation& allocation, std::uint64_t width);
    /// `pitch` is 0 for a plain copy.
    void note_copy(const Allocation& allocation, Range bytes, std::uint64_t pitch, bool writes);
    void note_launch(const LaunchRequest& request, const LaunchOutcome& outcome);
    void forget(const Allocation& allocation);

private:
    struct Fill {
        Location where;
        const char* call = "";
        Range bytes;
        int value = 0;
    };
    struct LayoutUse {
        Location where;
        std::string name;
        std::optional<std::uint32_t> launch;
    };
    struct PitchedRows {
        std::uint64_t width = 0;
        std::optional<LayoutUse> packed, pitched; ///< The first use that took the rows to lie so.
    };

    void judge_fill(const Fill& fill, const Allocation& allocation, const LaunchRequest& request, const Launch& launch);
    void judge_rows(const Footprint& footprint, PitchedRows& rows, const LaunchRequest& request, const Launch& launch);
    void note_layout(const Allocation& allocation, PitchedRows& rows, bool is_packed, LayoutUse use);

    Runtime& runtime_;
    std::map<std::uint32_t, Fill> fills_; ///< Suspect ones, until a launch shows the type.
    std::map<std::uint32_t, PitchedRows> rows_;
};

} // namespace gridlens::runtime
