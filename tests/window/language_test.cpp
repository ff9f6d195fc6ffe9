#include "sim/os/resources.h"
#include "tests/window/desktop.h"

#include <doctest/doctest.h>

namespace gridlens::testing {

TEST_CASE("the menu changes the language of labels, lessons and findings, and is remembered") {
    if (!Desktop::is_available()) return;
    Desktop desktop("1280x720");
    const std::string lesson = resource_folder() / "lessons" / "08_missing_guard.cu";
    desktop.start({lesson});
    desktop.wait_for(" elements.");
    desktop.click("language");
    desktop.click("language es");
    desktop.wait_for(" elementos.");
    CHECK(desktop.shows("Lecciones"));
    CHECK_FALSE(desktop.shows("Next lesson"));

    desktop.start({lesson});
    desktop.wait_for("Lecciones");
    desktop.click("language");
    desktop.click("language zh_CN");
    desktop.wait_for("个元素。");
    desktop.start({lesson, "--language", "en"});
    desktop.wait_for(" elements.");
}

} // namespace gridlens::testing
