#include "app/lessons/lessons.h"
#include "tests/window/desktop.h"

#include <doctest/doctest.h>

#include <thread>

using namespace gridlens;
using namespace gridlens::testing;

namespace {

const std::string first_sentence = "5 of 6 threads handled an element. The guard i < n stopped 1.";

std::string lesson_path(const std::string& part) {
    for (const command::Lesson& lesson : command::find_lessons()) {
        if (contains(lesson.path.filename().string(), part)) return lesson.path;
    }
    throw std::runtime_error("no lesson " + part);
}

/// Types a path into the file dialog, once that is open.
void choose_file(Desktop& desktop, const std::string& path) {
    desktop.box("file path");
    desktop.enter(path);
}

void export_as(Desktop& desktop, const std::string& item, const std::string& name) {
    desktop.click("export");
    desktop.click(item);
    choose_file(desktop, desktop.folder / name);
    desktop.wait_for("Saved " + desktop.folder / name);
}

std::string text_above(Desktop& desktop, const std::string& thread) {
    const view::Rect box = desktop.box(thread);
    for (const Desktop::Item& item : desktop.items()) {
        const bool is_near =
            item.box.right() > box.x && item.box.x < box.right() && item.box.y < box.y && item.box.y > box.y - 40;
        if (item.is_text && is_near && item.name.starts_with("ran ")) return item.name;
    }
    return {};
}

} // namespace

TEST_CASE("reverse order by mouse: a worked and a stopped thread are drawn as such, and then the window rests") {
    if (!Desktop::is_available()) return;
    Desktop desktop;
    desktop.start({});
    desktop.wait_for(first_sentence);
    CHECK(text_above(desktop, "thread 2 1") == "ran 3rd");
    desktop.click("reverse");
    desktop.wait_for("simulator, reverse order");
    CHECK(text_above(desktop, "thread 2 1") == "ran 1st");
    CHECK(desktop.shows("1080 2700 720 2250 891"));

    const view::Theme& theme = view::theme_of(false);
    const auto inside = [](view::Rect box) { return view::Point{box.x + box.w * 0.2F, box.y + box.h * 0.2F}; };
    const view::Rect first = desktop.box("thread 0 0"), last = desktop.box("thread 2 0"),
                     stopped = desktop.box("thread 2 1");
    CHECK(desktop.pixel(inside(first)) == view::ramp(0));
    CHECK(desktop.pixel(inside(last)) == view::ramp(1));
    CHECK(desktop.pixel(inside(stopped)) == theme.panel);
    CHECK(view::contrast(desktop.pixel(stopped.centre()), theme.panel) > 2);

    // Here time is the subject: the file is looked at twice in this while, and no frame may come of it.
    desktop.wait_for("GPU");
    desktop.wait_for_no("GPU: looking");
    desktop.settle();
    const std::uint64_t frames = desktop.frames_drawn();
    std::this_thread::sleep_for(std::chrono::seconds(1));
    desktop.settle();
    CHECK(desktop.frames_drawn() == frames);
}

TEST_CASE("selecting a thread, an element and a line; scrubbing; ordering by hand; what-ifs") {
    if (!Desktop::is_available()) return;
    Desktop desktop;
    desktop.start({});
    desktop.hover("thread 2 1");
    desktop.wait_for("The guard stopped it");
    desktop.click("thread 1 1");
    desktop.wait_for("i = 1 * 2 + 1 = 3");
    CHECK(desktop.shows("writes sale[3] = 2250"));
    desktop.click("element 0 price 4");
    desktop.wait_for("Block 2, thread 0, line 14");
    desktop.click("90");
    desktop.wait_for("5 of 6 threads ran it.");
    desktop.press("Escape");

    const view::Rect track = desktop.box("scrub");
    desktop.drag({track.right() - 8, track.centre().y}, {track.x + track.w / 3, track.centre().y});
    desktop.wait_for("1 of 3 blocks");
    CHECK((desktop.shows("1080 2700") && !desktop.shows("2700 720")));
    desktop.click("step");
    desktop.wait_for("1080 2700 720 2250");
    desktop.click("back");
    desktop.wait_for("1 of 3 blocks");
    desktop.click("play");
    desktop.wait_for("3 of 3 blocks");

    desktop.drag(desktop.box("chip 2").centre(), desktop.box("chip 0").centre());
    desktop.wait_for("listed order");
    CHECK(text_above(desktop, "thread 0 1") == "ran 2nd");

    desktop.click("threads 0 value");
    desktop.enter("4");
    desktop.wait_for("discount<<<2, 4>>>");
    desktop.click("guards");
    desktop.wait_for("3 made an invalid access.");
    desktop.click("finding 0");
    desktop.box("finding link 1");
    CHECK(desktop.shows("Block 1, thread 3"));
    desktop.click("reset");
    desktop.wait_for(first_sentence);
    const view::Rect blocks = desktop.box("blocks 0");
    desktop.drag(blocks.centre(), blocks.left_middle());
    desktop.wait_for("3 elements were missed.");
}

TEST_CASE("comparing orders, exporting, and opening and comparing a saved trace") {
    if (!Desktop::is_available()) return;
    Desktop desktop;
    desktop.start({lesson_path("order_matters")});
    desktop.click("compare");
    desktop.click("compare orders");
    desktop.wait_for("4 of 6 elements differ between the two runs.");
    export_as(desktop, "export svg", "view.svg");
    CHECK(contains(read_file(desktop.folder / "view.svg"), "≠ 3"));
    export_as(desktop, "export png", "view.png");
    CHECK(read_file(desktop.folder / "view.png").starts_with("\x89PNG"));
    export_as(desktop, "export gif", "view.gif");
    CHECK(read_file(desktop.folder / "view.gif").starts_with("GIF89a"));
    export_as(desktop, "export page", "view.html");
    CHECK(contains(read_file(desktop.folder / "view.html"), "The result depends on block order."));
    export_as(desktop, "export trace", "forward.gltrace");

    desktop.press("c r");
    desktop.wait_for("simulator, reverse order");
    desktop.click("compare");
    desktop.click("compare file");
    choose_file(desktop, desktop.folder / "forward.gltrace");
    desktop.wait_for("4 of 6 elements differ");

    desktop.click("open");
    choose_file(desktop,
                desktop.folder.write("cut.gltrace", read_file(desktop.folder / "forward.gltrace").substr(0, 60)));
    desktop.wait_for("cut.gltrace");
    desktop.enter(desktop.folder / "forward.gltrace");
    desktop.wait_for("A saved run: simulator, forward order");
    desktop.click("thread 1 0");
    desktop.wait_for("writes queue[1] = 30");
    desktop.click("replay");
    desktop.wait_for("Both runs give the same result in all 6 elements.");
}

TEST_CASE("editing: errors on their lines, edits that outlive a crash, saving, and another editor's save") {
    if (!Desktop::is_available()) return;
    Desktop desktop;
    const auto source = [](const std::string& factor) {
        return "// 中文 ñ é %s ##x\r\n__global__ void k(int* out) {\r\n  out[threadIdx.x] = threadIdx.x * " + factor +
               ";\r\n}\r\n";
    };
    const std::string file = desktop.folder.write("my kernel.cu", source("11"));
    const Words arguments{file, "--grid", "1", "--block", "4"};
    desktop.start(arguments);
    desktop.wait_for("0 11 22 33");
    CHECK(desktop.shows("// 中文 ñ é %s ##x"));
    desktop.click("edit");
    desktop.wait_for("Runs as you type");
    desktop.press("ctrl+Home Down Down End Left BackSpace BackSpace");
    desktop.type("oops");
    desktop.wait_for("Line 3: use of undeclared identifier 'oops'");
    desktop.press("ctrl+BackSpace");
    desktop.type("12");
    desktop.wait_for("0 12 24 36");
    desktop.click("compare");
    desktop.click("compare edit");
    desktop.wait_for("3 of 4 elements differ");
    CHECK(read_file(file) == source("11"));

    desktop.start(arguments);
    desktop.wait_for("were brought back");
    desktop.wait_for("0 12 24 36");
    desktop.click("save");
    desktop.wait_until("the saved file", [&] { return read_file(file) == source("12"); });
    desktop.folder.write("my kernel.cu", source("100"));
    desktop.wait_for("0 100 200 300");
}

TEST_CASE("an included file is edited like any other, and a trace replays once its files are gone") {
    if (!Desktop::is_available()) return;
    Desktop desktop;
    const auto kernel = [](const std::string& factor) {
        return "#include <first.h>\n__global__ void k(int* out) {\n  out[threadIdx.x] = first + threadIdx.x * " +
               factor + ";\n}\n";
    };
    const std::string header = desktop.folder.write("course/common/k.cuh", kernel("11"));
    desktop.folder.write("course/week/include/first.h", "constexpr int first = 1;\n");
    const Words arguments{desktop.folder.write("course/week/main.cu", "#include \"../common/k.cuh\"\n"),
                          "-I" + desktop.folder / "course/week/include",
                          "--grid",
                          "1",
                          "--block",
                          "4"};
    desktop.start(arguments);
    desktop.wait_for("1 12 23 34");
    desktop.click("edit");
    desktop.wait_for("Runs as you type");
    desktop.press("ctrl+Home Down Down End Left BackSpace");
    desktop.type("0");
    desktop.wait_for("1 11 21 31");
    CHECK(read_file(header) == kernel("11"));

    desktop.start(arguments);
    desktop.wait_for("were brought back");
    desktop.wait_for("1 11 21 31");
    desktop.click("save");
    desktop.wait_until("the saved file", [&] { return read_file(header) == kernel("10"); });
    desktop.folder.write("course/week/include/first.h", "constexpr int first = 50;\n");
    desktop.wait_for("50 60 70 80");

    export_as(desktop, "export trace", "run.gltrace");
    std::filesystem::remove_all(desktop.folder / "course");
    desktop.start({desktop.folder / "run.gltrace"});
    desktop.click("replay");
    desktop.wait_for("Both runs give the same result in all 4 elements.");
}

TEST_CASE("dropped files open, several as one program, and one that is no source loses nothing") {
    if (!Desktop::is_available()) return;
    Desktop desktop;
    desktop.start({});
    desktop.hover("thread 0 0");
    desktop.drop({desktop.folder.write("picture.png", std::string(100, '\0'))});
    desktop.wait_for("picture.png");
    CHECK(desktop.shows(first_sentence));

    desktop.drop({desktop.folder.write("k.h", "void start(int threads);"),
                  desktop.folder.write("año 100% main.cu", "#include \"k.h\"\nint main() { start(9); }"),
                  desktop.folder.write("k.cu", "#include <stdio.h>\n__global__ void k() { printf(\"hi\\n\"); }\n"
                                               "void start(int n) { k<<<1, n>>>(); cudaDeviceSynchronize(); }")});
    desktop.wait_for("All 9 threads did their work.");
    CHECK(desktop.shows("año 100% main.cu"));
}

TEST_CASE("more blocks than the playback bar holds are dragged into order in the menu") {
    if (!Desktop::is_available()) return;
    Desktop desktop;
    desktop.start({desktop.folder.write("turns.cu", "__global__ void k(int* turns, int* next) {\n"
                                                    "  turns[atomicAdd(next, 1)] = blockIdx.x; }"),
                   "--grid", "20", "--block", "1", "--arg", "turns=zeros:20", "--arg", "next=zeros:1"});
    desktop.click("by hand");
    desktop.drag(desktop.box("chip 18").centre(), desktop.box("chip 1").centre());
    desktop.wait_for("listed order");
    desktop.press("Escape");
    desktop.wait_for_no("Drag the blocks");
    CHECK(desktop.shows("0 18 1 2 3"));
}

TEST_CASE("input reaches a program, and Stop ends an endless one with its launch still on view") {
    if (!Desktop::is_available()) return;
    Desktop desktop;
    desktop.start({desktop.folder.write(
        "ask.cu", "#include <stdio.h>\n#include <unistd.h>\n__global__ void k() { printf(\"hi\\n\"); }\n"
                  "int main() { int n = 0; scanf(\"%d\", &n); k<<<1, n>>>(); cudaDeviceSynchronize();\n"
                  "  printf(\"launched %d\", n); fflush(stdout); for (;;) sleep(1); }\n")});
    desktop.wait_for("End of input");
    desktop.enter("7");
    desktop.wait_for("launched 7");
    desktop.click("stop");
    desktop.wait_for("All 7 threads did their work.");
}

TEST_CASE("a large launch: jump to the first stopped thread and get its story") {
    if (!Desktop::is_available()) return;
    Desktop desktop;
    desktop.start({lesson_path("vectors"), "--set-define", "N=300000"});
    desktop.wait_for("a cell is a block");
    desktop.click("go to");
    desktop.click("go to stopped");
    desktop.wait_until("the story, or the offer of it",
                       [&] { return desktop.shows("300000 < 300000") || desktop.shows("Run again and record"); });
    if (!desktop.shows("300000 < 300000")) desktop.click("record story");
    desktop.wait_for("300000 < 300000, stopped");
    desktop.box("zoom fit");
    CHECK(desktop.shows("299984"));
}

TEST_CASE("Present works from the keyboard, with large type, and can hide the result") {
    if (!Desktop::is_available()) return;
    Desktop desktop("1920x1080");
    desktop.start({});
    desktop.wait_for(first_sentence);
    desktop.hover("thread 0 0");
    desktop.press("p h r");
    desktop.wait_for("What will this launch do?");
    desktop.wait_for("reverse order");
    CHECK_FALSE(desktop.shows("891"));
    desktop.press("h");
    desktop.wait_for(first_sentence);
    desktop.settle();
    CHECK(desktop.pixel({1917, 1077}) == view::theme_of(true).background);
    for (const Desktop::Item& item : desktop.items()) CHECK_MESSAGE((!item.is_text || item.box.h >= 24), item.name);
}

TEST_CASE("every lesson opens at 1280x720 with its text, and no text is cut short") {
    if (!Desktop::is_available()) return;
    Desktop desktop("1280x720");
    desktop.start({});
    for (const command::Lesson& lesson :
         command::lessons_in(std::filesystem::path(lesson_path("discount")).parent_path())) {
        desktop.wait_for(lesson.look);
        if (lesson.path.extension() == ".cu") desktop.box("more"); // Another language may not be installed.
        desktop.settle();
        for (const Desktop::Item& item : desktop.items()) {
            CHECK_MESSAGE((!item.name.ends_with("…") || item.name == "Open…" || item.name == "Export…"),
                          lesson.title << ": " << item.name);
        }
        desktop.press("Next");
    }
}

TEST_CASE("the switch to a GPU, its SMs, and its run beside the simulator's" * doctest::test_suite("gpu")) {
    if (skip_without_gpu() || !Desktop::is_available()) return;
    Desktop desktop;
    desktop.start({});
    desktop.wait_for_no("GPU: looking");
    desktop.click("compare");
    desktop.click("compare devices");
    desktop.wait_for("Both runs give the same result in all 5 elements.");
    desktop.click("compare");
    desktop.wait_for(first_sentence);

    desktop.click("gpu");
    desktop.wait_for("Block order: the GPU's own");
    desktop.wait_for("GPU's result equals the simulator's.");
    CHECK(desktop.shows(first_sentence));
    desktop.click("thread 1 1");
    desktop.wait_for("writes sale[3] = 2250");
    desktop.click("colour");
    desktop.click("colour sm");
    desktop.wait_for("ran on SM");
    desktop.click("guards");
    desktop.wait_for("1 made an invalid access.");
    desktop.click("reset");
    desktop.wait_for(first_sentence);
    desktop.click("replay");
    desktop.wait_for("Both runs give the same result in all 5 elements.");
    CHECK(desktop.shows("replayed"));
}
