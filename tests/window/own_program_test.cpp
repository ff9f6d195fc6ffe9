// What a student does with a program of their own, and a teacher with the ten-minute class.
#include "tests/window/puppet.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

using namespace gridlens;
using namespace gridlens::testing;
using view::Key;

namespace {

void tap(Puppet& puppet, view::Keystroke stroke) {
    puppet.key(stroke);
    puppet.settle();
}

void tap_letters(Puppet& puppet, std::string_view letters) {
    for (const char letter : letters) tap(puppet, {Key::Character, static_cast<char32_t>(letter)});
}

void tap_with_control(Puppet& puppet, char32_t letter) {
    tap(puppet, {Key::Character, letter, true});
}

void use(Puppet& puppet, const std::string& control) {
    puppet.click(puppet.centre_of(control));
    puppet.settle();
}

void answer(Puppet& puppet, const std::string& text) {
    puppet.enter(text);
    puppet.settle();
}

std::string lesson_title(const Puppet& puppet) {
    return puppet.session().lesson.value_or(command::Lesson{}).title;
}

} // namespace

TEST_CASE("a program gets its header, its other file, its arguments and a macro, and has them when next opened") {
    if (!Desktop::is_available()) return;
    Puppet puppet;
    std::filesystem::create_directories("course/include");
    std::filesystem::create_directories("course/week");
    puppet.write("course/include/lab.h", "void start(int threads);\n#ifndef MORE\n#define MORE 0\n#endif\n");
    puppet.write("course/week/kernel.cu",
                 "__global__ void k() {}\nvoid start(int threads) { k<<<1, threads>>>(); cudaDeviceSynchronize(); }\n");
    puppet.write("course/week/main.cu", "#include <stdio.h>\n#include <stdlib.h>\n#include \"lab.h\"\n"
                                        "int main(int argc, char** argv) {\n"
                                        "  if (argc != 3) return puts(\"Usage: lab THREADS NAME\");\n"
                                        "  start(atoi(argv[1]) + MORE);\n  printf(\"<%s>\", argv[2]);\n}\n");
    puppet.write("other.cu", "__global__ void other() {}\n");
    puppet.restart({"course/week/main.cu"});
    CHECK(puppet.shows("lab.h is in the folder ../include."));
    use(puppet, "supply");
    CHECK(puppet.shows("start is defined in kernel.cu."));
    use(puppet, "supply");
    CHECK(puppet.shows("Usage: lab THREADS NAME"));
    use(puppet, "arguments");
    answer(puppet, "7 'two words'");
    CHECK(puppet.shows("k<<<1, 7>>>"));

    use(puppet, "setup");
    use(puppet, "setup sources");
    answer(puppet, "gone.cu");
    CHECK(puppet.ui().has_popup());
    CHECK(puppet.session().setup().other_sources == Words{std::filesystem::absolute("course/week/kernel.cu")});
    use(puppet, "cancel setup");
    use(puppet, "setup");
    tap(puppet, {.key = Key::Tab, .shift = true});
    answer(puppet, "-DMORE=2");
    CHECK(puppet.shows("k<<<1, 9>>>"));

    puppet.drop("other.cu");
    CHECK(puppet.session().setup() == view::ProgramSetup{});
    puppet.drop("course/week/main.cu");
    puppet.settle();
    CHECK(puppet.shows("k<<<1, 9>>>"));
    CHECK(puppet.session().latest()->output == "<two words>");
}

TEST_CASE("a name that does not exist gets its file only when asked, and Ctrl+N replaces none") {
    if (!Desktop::is_available()) return;
    Puppet puppet;
    puppet.restart({"first.cu"});
    CHECK(puppet.session().latest()->output == "0 2 4 6 8 10 12 14 16 18 \n");
    CHECK(puppet.session().latest()->findings.empty());
    CHECK_FALSE(std::filesystem::exists("first.cu"));
    use(puppet, "create file");
    CHECK(contains(read_file("first.cu"), "__global__"));

    tap_with_control(puppet, 'n');
    answer(puppet, "first");
    CHECK(puppet.shows("first.cu exists already."));
    answer(puppet, "second");
    CHECK(puppet.session().title() == "second.cu");
    CHECK(read_file("second.cu") == read_file("first.cu"));
    CHECK(puppet.ui().focus == view::editor_focus);
}

TEST_CASE("launches are on view while the program runs, and any two can be compared") {
    if (!Desktop::is_available()) return;
    Puppet puppet;
    puppet.write("steps.cu", "#include <stdio.h>\n__global__ void set(int* out, int to) { out[threadIdx.x] = to; }\n"
                             "int main() {\n  int* out;\n  cudaMalloc(&out, 16);\n"
                             "  for (int to : {1, 2, 1}) set<<<1, 4>>>(out, to);\n"
                             "  cudaDeviceSynchronize();\n  getchar();\n  set<<<1, 5>>>(out, 0);\n}\n");
    puppet.restart({"steps.cu"});
    CHECK(puppet.session().is_busy());
    CHECK(puppet.shows("Launch 1 of 3"));
    puppet.enter("");
    // The runner says for a moment longer that the program waits for input, which would count as settled.
    puppet.wait_until("the run to end", [&] { return !puppet.session().is_busy(); });
    puppet.settle();
    CHECK(puppet.shows("Launch 4 of 4")); // It has the error.
    use(puppet, "tab 2");
    use(puppet, "launch 0");
    use(puppet, "compare launch 1");
    CHECK(puppet.shows("4 of 4 elements differ between the two launches."));
    tap_letters(puppet, "}");
    CHECK(puppet.shows("Both launches give the same result in all 4 elements."));
}

TEST_CASE("a kernel's body is on view on a laptop and in Present, under a long signature and many arguments") {
    if (!Desktop::is_available()) return;
    Puppet puppet;
    std::string source = "__global__ void k(int* out";
    for (int number = 0; number < 16; ++number) source += fmt::format(",\n    int argument_{}", number);
    source += ") {\n  int first_line = threadIdx.x;\n" + std::string(18, '\n') + "  out[first_line] = 12345;\n}\n";
    puppet.write("long.cu", source);
    puppet.restart({"long.cu"});
    puppet.resize(1366, 768);
    for (const char* keys : {"", "p"}) {
        tap_letters(puppet, keys);
        for (int frame = 0; frame < 3; ++frame) puppet.settle();
        CHECK_MESSAGE((puppet.shows("first_line = ") && puppet.shows("\t12345\n")), puppet.ui().description());
    }
}

TEST_CASE("the ten-minute class of the teacher's guide, key by key") {
    if (!Desktop::is_available()) return;
    Puppet puppet;
    const auto output = [&] { return puppet.session().latest()->output; };
    puppet.restart({});
    tap_letters(puppet, "hp");
    CHECK(puppet.shows("What will this launch do?"));
    CHECK_FALSE((puppet.shows("stops") || puppet.shows("stopped 1") || puppet.shows("1080 ")));
    tap_letters(puppet, "hj");
    CHECK(puppet.shows("5 < 5"));
    tap(puppet, {Key::Escape});
    tap_letters(puppet, "g");
    CHECK(puppet.shows("1 made an invalid access."));
    tap_letters(puppet, "g");
    for (const Key key : {Key::Home, Key::Right, Key::Right}) tap(puppet, {key});
    CHECK(puppet.shows("2 of 3 blocks"));
    tap(puppet, {Key::Right});
    const std::string prices = output();
    tap_letters(puppet, "rs");
    CHECK(output() == prices);

    tap_letters(puppet, "hl");
    answer(puppet, "12");
    CHECK(lesson_title(puppet) == "When order matters");
    CHECK(puppet.shows("What will this launch do?"));
    tap_letters(puppet, "h");
    CHECK(output() == "20\n30\n40\n50\n60\n");
    tap_letters(puppet, "r");
    CHECK(output() == "60\n60\n60\n60\n60\n");
    tap_letters(puppet, "c");
    CHECK(puppet.shows("4 of 6 elements differ"));
    tap_letters(puppet, "c");
    tap(puppet, {Key::PageDown});
    tap_letters(puppet, "rs");
    CHECK(output() == "20\n30\n40\n50\n60\n");

    tap(puppet, {Key::PageDown});
    CHECK(output() == "racy: 3\natomic: 12\n");
    tap_with_control(puppet, 'f');
    tap_letters(puppet, "__syncthreads();");
    tap(puppet, {Key::Escape});
    tap_letters(puppet, "e");
    tap(puppet, {Key::Delete});
    CHECK(output() == "racy: 12\natomic: 12\n");
    CHECK(puppet.session().latest()->findings.at(0).kind == FindingKind::Race);
    tap_with_control(puppet, 'z');
    CHECK_FALSE(puppet.session().documents[0].is_edited());
}
