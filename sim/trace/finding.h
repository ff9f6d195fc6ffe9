// A mistake seen in a run, in the student's own names and numbers.
#pragma once

#include "sim/trace/launch.h"

#include <string_view>

namespace gridlens {

enum class FindingKind : std::uint8_t {
#define FINDING_KIND(kind, name) kind,
#include "sim/trace/finding_kinds.def"
#undef FINDING_KIND
    Other, ///< From a trace that a newer gridlens saved.
};

/// Another line that a finding concerns: the other access, or the host code at fault.
struct Related {
    Location where;
    std::string label; ///< What is there, translated: "allocated here".
};

Related allocated_here(Location where);
Related freed_here(Location where);
Related launched_here(Location where);

struct Finding {
    FindingKind kind = FindingKind::OutOfBounds;
    Severity severity = Severity::Error;
    Location where;
    std::optional<std::uint32_t> launch; ///< The first that raised it.
    std::uint64_t count = 0;
    std::string message; ///< What happened, the likely cause and the fix.
    std::vector<Related> related;
    std::vector<ThreadId> threads;      ///< The first few hundred, for the window to select.
    std::vector<ElementRange> elements; ///< In the buffers of `launch`.
    bool from_simulator = false;        ///< The launch ran on a GPU, and this check on its snapshot.
    std::string other_kind;             ///< The name of a kind that is `Other` here.
};

/// As the report spells it: "out-of-bounds".
std::string_view kind_name(const Finding& finding);
std::string_view name_of(FindingKind kind);
std::string_view name_of(Severity severity);
std::string_view name_of(Verdict verdict);
std::string_view name_of(ThreadState state);

/// Keeps one finding for each kind and line: the first, unless a later one is graver. Says whether it was kept.
bool add_finding(std::vector<Finding>& findings, Finding finding);

} // namespace gridlens
