#include "sim/text/text_file.h"
#include "tests/window/desktop.h"

#include <doctest/doctest.h>

namespace gridlens::testing {

TEST_CASE("the menu reads a file in another encoding, and converts it") {
    if (!Desktop::is_available()) return;
    Desktop desktop("1280x720");
    const std::string source = "#include <stdio.h>\nint main() { printf(\"%s=%d\\n\", \"Сумма\", 3); }\n";
    const std::string file = desktop.folder.write("sum.cu", encode_text(source, {"WINDOWS-1251"}));
    desktop.start({file, "--encoding", "koi8-r"});
    desktop.wait_for("яСЛЛЮ=3");
    desktop.click("encoding");
    desktop.click("encoding WINDOWS-1251");
    desktop.wait_for("Сумма=3");
    desktop.click("encoding");
    desktop.click("convert to utf-8");
    desktop.click("save");
    desktop.wait_until("the file in UTF-8", [&] { return read_file(file) == source; });
    desktop.wait_for_no("WINDOWS-1251");
    CHECK(desktop.shows("Сумма=3"));
}

} // namespace gridlens::testing
