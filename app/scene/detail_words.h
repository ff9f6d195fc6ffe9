// What is said of a selection, a finding or a line of source. The window and the page say the same.
#pragma once

#include "app/scene/scene.h"
#include "sim/describe/story.h"

namespace gridlens::view {

/// One of the colours that every theme has.
using Ink = Colour Theme::*;

struct InkedText {
    std::string text;
    Ink ink = &Theme::text;
};

Ink ink_of(Tone tone);
Ink ink_of(Severity severity);
Ink ink_of(Grade grade);

/// "Not solved yet"
std::string grade_title(Grade grade);

/// "warp 0, lane 3"
std::string thread_place(const Scene& scene, const Selection& thread);
std::string state_text(const ThreadCell& cell);
/// What is unusual about a thread; nothing for one that just worked.
std::vector<InkedText> thread_remarks(const Launch& launch, ThreadId id);

/// "sale[3] = 2250"
std::string element_text(const Scene& scene, const Selection& element);
/// The last is about `accesses`, which are those to the element.
std::vector<InkedText> element_remarks(const Scene& scene, const Selection& element, const Accesses& accesses);
/// "Block 1, thread 1, line 14"
std::string access_heading(const Launch& launch, const Access& access);

std::vector<InkedText> line_remarks(const Launch& launch, Location line);
std::string guard_remark(const Guard& guard);
/// "guard: stops 3", and a shorter form; empty on a line with no guard.
std::pair<std::string, std::string> guard_note(const Program& program, const Launch& launch, Location line);
/// "65k"
std::string short_count(std::uint64_t count);

/// "line 7", with the file if it is not the first.
std::string line_name(const Trace& trace, Location where);
/// With the compiler's errors.
std::size_t finding_count(const Trace& trace);
/// The finding's own line and those related to it, each labelled "Line 9: allocated here".
std::vector<Related> lines_of(const Finding& finding);

/// A row in the list of findings.
struct ListedProblem {
    Severity severity = Severity::Error;
    std::string title, text;
    Location where;
};
ListedProblem listed(const Trace& trace, const Finding& finding);
ListedProblem listed(const Trace& trace, const Diagnostic& diagnostic);
/// Empty if the run finished, or a compile error says why it did not.
std::optional<ListedProblem> listed_ending(const Trace& trace);

/// "2 of 3 blocks"
std::string playback_progress(const Scene& scene, std::uint64_t steps_done);

} // namespace gridlens::view
