// The lessons as files. What they do when run is in tests/cases/lessons.
#include "app/lessons/lessons.h"
#include "sim/os/resources.h"
#include "sim/text/text_file.h"
#include "tests/support/command.h"

#include <doctest/doctest.h>

#include <cstdio>

namespace gridlens::testing {

TEST_CASE("a lesson's comment is read, as Windows saves it too") {
    const auto lesson =
        command::parse_lesson("\xef\xbb\xbf// Lesson: Sums\r\n// Look: One: two\r\n//   three.\r\n// Try: It.\r\n"
                              "// Order: 1,0\r\n// Colour: warp\r\n// View: reads\r\n// Barrier: 2\r\n"
                              "// Any other comment\r\n//   ends it.\r\n");
    REQUIRE(lesson);
    CHECK(lesson->title == "Sums");
    CHECK(lesson->look == "One: two three.");
    CHECK(lesson->try_this == "It.");
    CHECK(lesson->order == Order{OrderKind::Listed, 1, {1, 0}});
    CHECK(lesson->colour == "warp");
    CHECK(lesson->comment_lines == 8);
    CHECK(lesson->view == command::LessonView::Reads);
    CHECK(lesson->barrier == 2);
    CHECK_FALSE(command::parse_lesson("// A plain file\n"));
    CHECK(command::parse_lesson("# Lesson: Sums\n#   in Python\nimport numba\n").value().title == "Sums in Python");
}

TEST_CASE("a teacher adds a lesson by putting a file in a folder") {
    const TempFolder data;
    data.write("gridlens/lessons/a.cu", "// Lesson: Week three\n// Order: sideways\n");
    data.write("gridlens/lessons/untitled.cu", "");
    data.write("gridlens/lessons/notes.txt", "");
    const CommandResult result = run_gridlens({"lessons"}, {.environment = {"XDG_DATA_HOME=" + data.path().string()}});
    CHECK(result.out.starts_with(" 1. The shop's discount\n"));
    CHECK(contains(result.out, ". Week three\n"));
    CHECK(contains(result.out, ". untitled\n"));
    CHECK_FALSE(contains(result.out, "notes.txt"));
    CHECK(contains(result.err, "Order: expected forward"));
}

TEST_CASE("a teacher's lesson is listed by its title, whatever its encoding") {
    const TempFolder folder;
    folder.write("a.cu", "// Lesson: Caf\xe9 prices\n");
    folder.write("b.cu", encode_text("// Lesson: 向量加法\n", {.encoding = "UTF-16LE", .has_byte_order_mark = true}));
    const std::vector<command::Lesson> lessons = command::lessons_in(folder.path());
    REQUIRE(lessons.size() == 2);
    CHECK(lessons[0].title == "Café prices");
    CHECK(lessons[1].title == "向量加法");
}

TEST_CASE("topics.txt groups and orders the lessons that it names, and the others follow") {
    const TempFolder folder;
    for (const char* name : {"a.cu", "b.cu", "c.cu", "d.cu"}) folder.write(name, "");
    folder.write("topics.txt", "[Week 1]\r\nd.cu\r\ngone.cu\r\n\r\n[Week 2]\r\n b.cu\r\nd.cu\r\n");
    Words listed;
    for (const command::Lesson& lesson : command::lessons_in(folder.path()))
        listed.push_back(lesson.topic + "/" + lesson.title);
    CHECK(listed == Words{"Week 1/d", "Week 2/b", "/a", "/c"});
}

TEST_CASE("every lesson explains itself, fits the source pane and has a case") {
    const std::vector<command::Lesson> lessons = command::lessons_in(resource_folder() / "lessons");
    REQUIRE(lessons.size() >= 15);
    for (const command::Lesson& lesson : lessons) {
        INFO(lesson.path.string());
        CHECK_FALSE(lesson.look.empty());
        CHECK_FALSE(lesson.try_this.empty());
        CHECK_FALSE(lesson.topic.empty());
        CHECK(lesson.problem == "");
        CHECK(exists(cases_folder() / "lessons" / lesson.path.filename().replace_extension(".json")));
        for (const std::string& line : split(read_file(lesson.path), '\n')) CHECK_MESSAGE(line.size() <= 45, line);
    }
}

TEST_CASE("nvcc compiles every lesson without a warning" * doctest::test_suite("nvcc")) {
    if (run_program({"nvcc", "--version"}).exit_code != 0) {
        std::puts("SKIPPED: nvcc is not on PATH");
        return;
    }
    for (const command::Lesson& lesson : command::lessons_in(resource_folder() / "lessons")) {
        if (lesson.path.extension() != ".cu") continue;
        const CommandResult result = run_program({"nvcc", "--Werror", "all-warnings", "-c", lesson.path});
        CHECK_MESSAGE(result.exit_code == 0, result.err);
    }
}

} // namespace gridlens::testing
