#include "app/options/options.h"
#include "app/options/shell_words.h"
#include "tests/support/command.h"

#include <doctest/doctest.h>

namespace gridlens::testing {

TEST_CASE("the folder with a missing header and the files with missing definitions are named") {
    const TempFolder folder;
    folder.write("Common/inc/lab.h", "void start();\nextern int rounds;\n__device__ int twice(int);\n");
    folder.write("week/another_program.cu", "void start() {}\nint main() {}\n");
    folder.write("week/caller.cu", "void start();\nextern int rounds;\nvoid f() { if (rounds) start(); { } }\n");
    folder.write("week/my maths.cu", "__device__ int twice(int x) { return 2 * x; }\n");
    folder.write("week/src/start.cpp", "// void start() {}\nint rounds = 1;\nvoid start() {}\n");
    folder.write("week/main.cu", "#include \"lab.h\"\n__global__ void k() { twice(1); }\n"
                                 "int main() { start(); k<<<1, rounds>>>(); }\n");
    const auto run = [&](Words more) {
        more.insert(more.begin(), {"run", "main.cu"});
        return run_gridlens(more, {.folder = folder / "week"});
    };
    CHECK(contains(run({}).err, "lab.h is in a folder nearby. Add: -I ../Common/inc\n"));
    const CommandResult unlinked = run({"-I", "../Common/inc"});
    CHECK(unlinked.exit_code == 2);
    CHECK(contains(unlinked.err, "defines twice. Add: 'my maths.cu'\n"));
    CHECK(contains(unlinked.err, "Add: src/start.cpp\n"));
    CHECK_FALSE((contains(unlinked.err, "another_program") || contains(unlinked.err, "caller")));
    CHECK(run({"-I", "../Common/inc", "my maths.cu", "src/start.cpp"}).exit_code == 0);
}

TEST_CASE("typed words are split as a shell does, and joined so that they split the same") {
    const Words words{"a b", "", "it's", "say \"x\"", "$HOME", "*", "c\\d"};
    CHECK(command::split_shell_words(R"( a\ b '' "it's"  "say \"x\"" $HOME * 'c\d')") == words);
    CHECK(command::split_shell_words(command::join_shell_words(words)) == words);
    CHECK(command::split_shell_words("  ").empty());
    CHECK_THROWS_AS(command::split_shell_words("it's"), command::UsageError);
}

} // namespace gridlens::testing
