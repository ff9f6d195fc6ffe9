// A mistake seen in a run, in the student's own names and numbers.
#pragma once

#include "sim/trace/launch.h"

#include <string_view>

namespace gridlens {

enum class FindingKind : std::uint8_t {
    OutOfBounds,
    InvalidPointer,
    LaunchRefused,
    GridTooSmall,
    Race,
    Assert,
    BarrierDivergence,
    UninitializedRead,
    PartialCopy,
    ApiError,
    OutputLost,
};

struct Finding {
    FindingKind kind = FindingKind::OutOfBounds;
    Severity severity = Severity::Error;
    Location where;
    std::optional<std::uint32_t> launch; ///< The first that raised it.
    std::uint64_t count = 0;
    std::string message;                ///< What happened, the likely cause and the fix.
    std::vector<Location> related;      ///< The other access, or the host code at fault.
    std::vector<ThreadId> threads;      ///< The first few hundred, for the window to select.
    std::vector<ElementRange> elements; ///< In the buffers of `launch`.
    bool from_simulator = false;        ///< The launch ran on a GPU, and this check on its snapshot.
};

/// As the report spells it: "out-of-bounds".
std::string_view name_of(FindingKind kind);
std::string_view name_of(Severity severity);
std::string_view name_of(Verdict verdict);
std::string_view name_of(ThreadState state);

/// Keeps one finding for each kind and line: the first, unless a later one is graver. Says whether it was kept.
bool add_finding(std::vector<Finding>& findings, Finding finding);

} // namespace gridlens
