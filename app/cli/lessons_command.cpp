#include "app/cli/commands.h"
#include "app/lessons/lessons.h"
#include "app/report/escape.h"
#include "app/report/text_report.h"

#include <fmt/core.h>

namespace gridlens::command {

ExitCode lessons_command() {
    int number = 0;
    for (const Lesson& lesson : find_lessons()) {
        fmt::print("{:>2}. {}\n    {}\n", ++number, printable(lesson.title), printable(lesson.path.string()));
        if (!lesson.problem.empty()) say(fmt::format("warning: {}: {}", lesson.path.string(), lesson.problem));
    }
    fmt::print("\nTo add a lesson, put a .cu file in {}\n", printable(teacher_lesson_folder().string()));
    return ExitCode::Ran;
}

} // namespace gridlens::command
