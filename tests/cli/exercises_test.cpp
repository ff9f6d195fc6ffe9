// The exercises as files, and the marking of a class. Their right and wrong answers are in tests/cases/lessons.
#include "app/lessons/lessons.h"
#include "sim/os/resources.h"
#include "tests/support/report.h"

#include <doctest/doctest.h>

#include <cstdlib>

namespace gridlens::testing {

TEST_CASE("each exercise is solved by its reference, in a copy that was saved elsewhere" *
          doctest::test_suite("against")) {
    int count = 0;
    for (const command::Lesson& lesson : command::lessons_in(resource_folder() / "lessons")) {
        if (lesson.reference.empty()) continue;
        ++count;
        const std::string starter = read_file(lesson.path),
                          solution = read_file(lesson.path.parent_path() / lesson.reference);
        const Run run = run_source(starter.substr(0, starter.find("#include")) + solution);
        INFO(run.err);
        CHECK(run.report.at("against").at("grade") == "solved");
        CHECK(run.finding_kinds().empty());
    }
    CHECK(count == 8);
}

TEST_CASE("a what-if does not solve an exercise" * doctest::test_suite("against")) {
    const Run run = run_file(resource_folder() / "lessons/34_stride.cu", {"--set-grid", "6"});
    CHECK(run.out == "last: 20.5\n");
    CHECK(run.report.at("against").at("grade") == "unmarked");
}

TEST_CASE("a reference beside its lesson is not listed") {
    const TempFolder folder;
    folder.write("sum.cu", "// Lesson: Sum\n// Reference: ./answer.cu\n// Tolerance: 0.1%\n");
    folder.write("answer.cu", "");
    const std::vector<command::Lesson> lessons = command::lessons_in(folder.path());
    REQUIRE(lessons.size() == 1);
    CHECK(lessons[0].tolerance == doctest::Approx(1e-3));
    CHECK(equivalent(command::find_reference(lessons[0].path, lessons[0].reference), folder.path() / "answer.cu"));
}

TEST_CASE("a lesson that cites a book is no exercise") {
    const TempFolder folder;
    const CommandResult run = run_gridlens(
        {"run",
         folder.write("cited.cu", "// Lesson: Week 3\n// Reference: Chapter 3.2\nint main() { puts(\"ran\"); }\n")});
    CHECK_MESSAGE(run.exit_code == 0, run.err);
    CHECK(run.out == "ran\n");
}

TEST_CASE("the teacher's guide marks a folder into one table" * doctest::test_suite("marking")) {
    const std::string guide = read_file(GRIDLENS_SOURCE_DIR "/docs/teachers.md");
    const auto block_after = [&](const std::string& opening) {
        const std::size_t begin = guide.find(opening, guide.find("## Mark submissions")) + opening.size();
        return guide.substr(begin, guide.find("```", begin) - begin);
    };
    const TempFolder folder;
    const std::string right = read_file(resource_folder() / "lessons/solutions/32_reverse.cu");
    const auto with = [&](const std::string& old, const std::string& fresh) {
        return std::string(right).replace(right.find(old), old.size(), fresh);
    };
    folder.write("reference.cu", right);
    folder.write("submissions/Student A.cu", with("out[i] = in[n - 1 - i]", "out[n - 1 - i] = in[i]"));
    folder.write("submissions/b.cu", with("n - 1 - i", "i"));
    folder.write("submissions/c.cu", with("n - 1 - i]", "n - 1 - j]"));
    folder.write("submissions/d.cu", with("cudaDeviceSynchronize();", "for (volatile int i = 0;; i = 1) {}"));
    folder.write("submissions/e.cu", with("i < n)", "i <= n)"));
    const CommandResult result = run_program(
        {"sh", "-c", block_after("```sh\n")},
        {.folder = folder.path(), .environment = {"PATH=" + program_folder().string() + ":" + std::getenv("PATH")}});
    INFO(result.err);
    const Words rows = split(read_file(folder / "marks.csv"), '\n'), shown = split(block_after("```csv\n"), '\n');
    REQUIRE(rows.size() == 5);
    REQUIRE(shown.size() == 5);
    // The guide cuts long reasons short.
    for (std::size_t row = 0; row < rows.size(); ++row)
        CHECK_MESSAGE(rows[row].starts_with(shown[row].substr(0, shown[row].find("..."))), rows[row]);
}

} // namespace gridlens::testing
