#include "app/cli/commands.h"
#include "app/lessons/lessons.h"
#include "app/report/escape.h"
#include "app/report/text_report.h"

#include <fmt/core.h>
#include <unistd.h>

#include <utility>

namespace gridlens::command {

ExitCode lessons_command() {
    int number = 0;
    std::string topic;
    for (const Lesson& lesson : find_lessons()) {
        // A script gets two lines for each lesson, and no headings.
        if (std::exchange(topic, lesson.topic) != lesson.topic && isatty(STDOUT_FILENO) != 0)
            fmt::print("{}{}\n", number == 0 ? "" : "\n", topic.empty() ? "More lessons" : printable(topic));
        fmt::print("{:>2}. {}\n    {}\n", ++number, printable(lesson.title), printable(lesson.path.string()));
        if (!lesson.problem.empty()) say(fmt::format("warning: {}: {}", lesson.path.string(), lesson.problem));
    }
    fmt::print("\nTo add a lesson, put a .cu file in {}\n", printable(teacher_lesson_folder().string()));
    return ExitCode::Ran;
}

} // namespace gridlens::command
