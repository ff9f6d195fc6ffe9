// The files that the command line writes, and an installed tree.
#include "sim/os/resources.h"
#include "tests/support/report.h"

#include <doctest/doctest.h>

namespace gridlens::testing {
namespace {

namespace fs = std::filesystem;

std::string first_lesson() {
    return resource_folder() / "lessons/01_discount.cu";
}

Words no_display() {
    return {"DISPLAY", "WAYLAND_DISPLAY"};
}

} // namespace

TEST_CASE("a saved trace gives the same report, prints nothing and lends its block order") {
    const TempFolder folder;
    const std::string trace = folder / "a.gltrace";
    const Run first = run_file(first_lesson(), {"--detail", "--order", "1,2,0", "--save", trace});
    const Run opened = run_file(trace, {"--detail"});
    CHECK(opened.report == first.report);
    CHECK(opened.out == "");
    CHECK(run_file(first_lesson(), {"--detail", "--replay", trace}).launch().at("block_order") == Json{1, 2, 0});

    const CommandResult damaged = run_gridlens({"run", folder.write("cut.gltrace", read_file(trace).substr(0, 40))});
    CHECK(damaged.exit_code == 2);
    CHECK(contains(damaged.err, "cut.gltrace"));
}

TEST_CASE("pictures are written with no display") {
    const TempFolder folder;
    const Run run = run_file(first_lesson(), split("--png a.png --svg a.svg --gif a.gif --theme light --size 700"),
                             {.folder = folder.path(), .environment = no_display()});
    REQUIRE_MESSAGE(run.exit_code == 0, run.err);
    const std::string png = read_file(folder / "a.png");
    CHECK(png.starts_with("\x89PNG"));
    CHECK(png.substr(18, 2) == "\x02\xbc"); // The width, 700.
    CHECK(contains(read_file(folder / "a.svg"), "1080"));
    CHECK(read_file(folder / "a.gif").starts_with("GIF89a"));
}

TEST_CASE("with no display, the first lesson runs in the terminal and overwrites no picture") {
    const TempFolder folder;
    folder.write("01_discount.png", "mine");
    const CommandResult result = run_gridlens({}, {.folder = folder.path(), .environment = no_display()});
    CHECK(result.exit_code == 0);
    CHECK(contains(result.out, "990 -> 891"));
    CHECK(contains(result.err, "no display"));
    CHECK(contains(result.err, "01_discount-2.png"));
    CHECK(read_file(folder / "01_discount-2.png").starts_with("\x89PNG"));
    CHECK(read_file(folder / "01_discount.png") == "mine");
}

TEST_CASE("with no display and no OpenGL, the picture is an SVG") {
    const TempFolder folder;
    Words environment = no_display();
    environment.push_back("__EGL_VENDOR_LIBRARY_FILENAMES=" + folder / "none.json");
    CHECK(run_gridlens({}, {.folder = folder.path(), .environment = environment}).exit_code == 0);
    CHECK(contains(read_file(folder / "01_discount.svg"), "<svg"));
}

TEST_CASE("a file that must not or cannot be written is refused before the program runs") {
    const TempFolder folder;
    const std::string source = folder.write("a.cu", read_file(first_lesson()));
    for (const std::string& output : {source, folder / "absent/a.json", folder.path().string()}) {
        const CommandResult result = run_gridlens({"run", source, "--json", output});
        CHECK(result.exit_code == 2);
        CHECK(contains(result.err, "cannot write " + output));
        CHECK(result.out == "");
    }
    CHECK(read_file(source) == read_file(first_lesson()));
}

TEST_CASE("a file that does not compile leaves the last picture in place") {
    const TempFolder folder;
    CHECK(run_source("oops", {"--svg", folder.write("a.svg", "good")}).exit_code == 2);
    CHECK(read_file(folder / "a.svg") == "good");
}

TEST_CASE("--stdin runs text under a name that no file has, beside the headers of its folder") {
    const TempFolder folder;
    folder.write("size.h", "#define SIZE 3\n");
    const std::string source = "#include \"size.h\"\n#include <cstdio>\nint main() { printf(\"%d\", SIZE); }\n";
    CHECK(run_gridlens(split("run --stdin a.cu"), {.folder = folder.path(), .input = source}).out == "3");
    CHECK(!fs::exists(folder / "a.cu"));
    CHECK(contains(run_gridlens(split("run --stdin a.cu"), {.input = "\noops;"}).err, "a.cu:2:1: error"));
    CHECK(contains(run_gridlens(split("run --stdin a.cu")).err, "the input is empty"));
    CHECK(contains(run_gridlens(split("run --stdin a.gltrace")).err, "--stdin goes with"));
}

TEST_CASE("doctor says what works, and gives a next step for what is missing") {
    const CommandResult healthy = run_gridlens({"doctor"}, {.environment = no_display()});
    CHECK(healthy.exit_code == 0);
    for (const char* part : {"ok       C++ headers", "ok       Simulator", "missing  Window", "Next: Use a desktop",
                             " Pictures ", " Fonts ", " Toolkit ", "  GPU  ", " Sandbox "}) {
        CHECK_MESSAGE(contains(healthy.out, part), std::string(part), " is not in:\n", healthy.out);
    }
    const TempFolder empty;
    const CommandResult bare =
        run_gridlens({"doctor"}, {.environment = {"GRIDLENS_HEADERS_PREFIX=" + empty.path().string(), "DISPLAY"}});
    CHECK(bare.exit_code == 2);
    CHECK(contains(bare.out, "missing  C++ headers"));
    CHECK(contains(bare.out, "Install g++"));
}

TEST_CASE("an installed tree works after it is moved, and holds no link back") {
    const TempFolder folder;
    const CommandResult installed =
        run_program({CMAKE_COMMAND, "--install", program_folder().parent_path(), "--prefix", folder / "first"});
    REQUIRE_MESSAGE(installed.exit_code == 0, installed.err);
    fs::rename(folder / "first", folder / "moved tree");
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder.path())) {
        CHECK_MESSAGE(!entry.is_symlink(), entry.path().string());
    }
    for (const std::string file : {"man/man1/gridlens.1", "applications/gridlens.desktop", "gridlens/shaders"}) {
        CHECK_MESSAGE(fs::exists(folder / ("moved tree/share/" + file)), file);
    }
    const CommandResult result = run_program({folder / "moved tree/bin/gridlens"}, {.environment = no_display()});
    CHECK_MESSAGE(result.exit_code == 0, result.err);
    CHECK(contains(result.out, "1200 -> 1080"));
}

} // namespace gridlens::testing
