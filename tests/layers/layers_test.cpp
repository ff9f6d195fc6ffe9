#include "tests/support/command.h"

#include <doctest/doctest.h>

namespace gridlens::testing {
namespace {

CommandResult check_layers(const std::string& root) {
    return run_program({"python3", GRIDLENS_SOURCE_DIR "/tests/layers/check.py", root});
}

TEST_CASE("the project keeps to its layers") {
    const CommandResult result = check_layers(GRIDLENS_SOURCE_DIR);
    CHECK_MESSAGE(result.exit_code == 0, result.out, result.err);
}

TEST_CASE("each kind of breach fails the check") {
    const TempFolder tree;
    std::string expected = "which is not below it";
    SUBCASE("an include of a higher layer") {
        tree.write("sim/trace/a.cpp", "#include \"sim/cpu/simulator.h\"\n");
    }
    SUBCASE("an include of a higher folder in the layer") {
        tree.write("sim/cpu/engine/a.cpp", "#include \"sim/cpu/general/hooks.h\"\n");
    }
    SUBCASE("the window including the compiler") {
        tree.write("app/ui/a.cpp", "#include \"sim/compile/jit.h\"\n");
    }
    SUBCASE("a folder with no place") {
        tree.write("sim/new/a.cpp", "");
        expected = "is in no layer";
    }
    SUBCASE("another layer's namespace") {
        tree.write("cuda/a.h", "namespace gridlens::cpu {\n}\n");
        expected = "its layer's is gridlens::gpu";
    }
    SUBCASE("one name for two types") {
        tree.write("sim/trace/a.h", "namespace gridlens {\nstruct Access {};\n}\n");
        tree.write("sim/compile/b.h", "namespace gridlens::ir {\nclass Access {};\n}\n");
        expected = "defines Access";
    }
    const CommandResult result = check_layers(tree.path());
    CHECK(result.exit_code == 1);
    CHECK_MESSAGE(contains(result.out, expected), result.out);
}

} // namespace
} // namespace gridlens::testing
