// An exercise in the window: marked as the student edits, with the solution hidden until it is asked for.
#include "sim/os/resources.h"
#include "tests/window/puppet.h"

#include <doctest/doctest.h>

namespace gridlens::testing {
namespace {

void click_and_settle(Puppet& puppet, const std::string& control) {
    puppet.click(puppet.centre_of(control));
    puppet.settle();
}

void type_and_settle(Puppet& puppet, std::string_view letters, bool with_control = false) {
    for (const char letter : letters) puppet.key({view::Key::Character, static_cast<char32_t>(letter), with_control});
    puppet.settle();
}

Grade grade_shown(const Puppet& puppet) {
    return puppet.session().latest()->marking.value_or(Marking{.grade = Grade::Other}).grade;
}

} // namespace

TEST_CASE("an exercise is solved by an edit, not by a what-if, and is still one when saved elsewhere") {
    if (!Desktop::is_available()) return;
    Puppet puppet;
    puppet.restart({resource_folder() / "lessons/34_stride.cu"});
    CHECK(puppet.shows("Not solved yet"));
    CHECK(puppet.shows("13 of 21 elements differ"));

    click_and_settle(puppet, "compare expected");
    REQUIRE(puppet.session().scene.side_count() == 2);
    CHECK(puppet.session().scene.comparison().pairs.back().differing == std::vector<Range>{{8, 21}});
    click_and_settle(puppet, "element 1 y 16");
    click_and_settle(puppet, "access 0");
    CHECK(puppet.shows("y[16] = 18.5"));
    CHECK_FALSE((puppet.shows("gridDim") || puppet.shows("stride =")));
    click_and_settle(puppet, "unpin");
    click_and_settle(puppet, "show solution");
    CHECK(puppet.shows("int stride = gridDim.x * blockDim.x;"));
    puppet.close_popups();

    for (int more = 0; more < 4; ++more) {
        puppet.key({view::Key::Up});
        puppet.settle();
    }
    CHECK(puppet.session().latest()->output == "last: 20.5\n");
    CHECK(grade_shown(puppet) == Grade::Unmarked);
    CHECK(puppet.session().latest()->findings.empty());
    type_and_settle(puppet, "u");
    CHECK(grade_shown(puppet) == Grade::Differs);

    type_and_settle(puppet, "f", true);
    type_and_settle(puppet, "if (i < n)");
    puppet.key({view::Key::Escape});
    puppet.settle();
    type_and_settle(puppet, "e");
    type_and_settle(puppet, "for (; i < n; i += 8)");
    CHECK(grade_shown(puppet) == Grade::Solved);
    CHECK(puppet.shows("Solved"));

    type_and_settle(puppet, "s", true);
    puppet.enter("mine");
    puppet.settle();
    const std::string saved = read_file("mine.cu");
    puppet.write("again.cu", saved);
    puppet.restart({"again.cu"});
    CHECK(grade_shown(puppet) == Grade::Solved);
}

TEST_CASE("--against opens on the comparison, and gives a bare kernel the reference's data") {
    if (!Desktop::is_available()) return;
    Puppet puppet;
    puppet.write("right.cu", "__global__ void copy(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x]; }");
    puppet.write(
        "wrong.cu",
        "__global__ void k(const int* a, int* b) { b[threadIdx.x] = threadIdx.x == 2 ? -1 : a[threadIdx.x]; }");
    puppet.restart({"wrong.cu", "--against", "right.cu", "--arg", "in=random:6"});
    CHECK(puppet.shows("1 of 6 elements differs from the reference."));
    REQUIRE(puppet.session().scene.side_count() == 2);
    CHECK(puppet.session().scene.comparison().pairs.back().differing == std::vector<Range>{{2, 3}});

    puppet.restart({"wrong.cu", "--against", "gone.cu"});
    CHECK(grade_shown(puppet) == Grade::BadReference);
    CHECK(puppet.session().latest()->findings.empty());
    CHECK(puppet.shows("Not marked"));
}

} // namespace gridlens::testing
