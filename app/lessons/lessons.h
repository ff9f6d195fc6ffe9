// Finds the lessons, and reads the comment that opens each:
//
//     // Lesson: TITLE
//     // Look: what to look at,
//     //   continued after three spaces.
//     // Try: one thing to try.
//     // Order: reverse          (optional; as for --order)
//     // Colour: divergence      (optional; as for --colour)
//     // View: occupancy         (optional; see LessonView)
//     // Barrier: 2              (optional; shared memory is shown as it is there)
//     // Reference: answer.cu    (optional; makes it an exercise, marked as by --against)
//     // Tolerance: 1e-3         (optional; as for --tolerance)
//
// In Python and Mojo the lines open with # instead.
//
// A folder's topics.txt groups them: a line `[TOPIC]`, and then the name of each of its files on a line.
#pragma once

#include "sim/trace/request.h"

#include <filesystem>
#include <string_view>

namespace gridlens::command {

/// What a lesson opens on. Its comment spells them grid, cost, reads, launches, occupancy and timeline.
enum class LessonView : std::uint8_t { Grid, Cost, Reads, Launches, Occupancy, Timeline };

struct Lesson {
    std::filesystem::path path;
    std::string title, look, try_this; ///< Translated, where the catalogue has them.
    std::string topic;                 ///< Likewise. Empty for a lesson that no topics.txt lists.
    std::optional<Order> order;
    std::string colour; ///< One of `colour_names()`, or empty.
    LessonView view = LessonView::Grid;
    std::optional<std::uint32_t> barrier; ///< From 1.
    std::string reference;                ///< As the comment gives it; see `find_reference`.
    std::optional<double> tolerance;
    std::uint32_t comment_lines = 0; ///< How many lines the opening comment takes.
    std::string problem;             ///< What is wrong with the file, or with a setting that is ignored.
};

/// Empty unless the text opens with a `// Lesson:` line.
std::optional<Lesson> parse_lesson(std::string_view text);

/// The folder's lessons as its topics.txt lists them, then the rest by name. One with no opening comment is titled by
/// its name. A file that a lesson names as its reference is no lesson.
std::vector<Lesson> lessons_in(const std::filesystem::path& folder);

/// Where a teacher puts more lessons: gridlens/lessons under XDG_DATA_HOME. It need not exist.
std::filesystem::path teacher_lesson_folder();

/// The reference that the lesson in `file` names: from the file's folder, or for a copy that was saved elsewhere, from
/// a folder of lessons. If there is none, where it should have been.
std::filesystem::path find_reference(const std::filesystem::path& file, const std::string& reference);

/// Those that ship with gridlens, then the teacher's.
std::vector<Lesson> find_lessons();

} // namespace gridlens::command
