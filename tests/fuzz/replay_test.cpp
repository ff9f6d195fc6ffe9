// Replays the fuzzers' seeds and finds. An input whose name begins with "bad-" must be refused, any other accepted.
#include "tests/fuzz/targets.h"
#include "tests/support/command.h"

#include <doctest/doctest.h>

using namespace gridlens::testing;

TEST_CASE("the fuzzers' inputs are accepted or refused, and do no harm") {
    for (const auto& [folder, target] : {std::pair{"trace", &fuzz_trace},
                                         {"options", &fuzz_options},
                                         {"arguments", &fuzz_arguments},
                                         {"ptx", &fuzz_ptx}}) {
        for (const auto& entry : std::filesystem::directory_iterator(std::filesystem::path(FUZZ_INPUTS) / folder)) {
            INFO(entry.path().string());
            CHECK(target(read_file(entry.path())) == !entry.path().filename().string().starts_with("bad-"));
        }
    }
}
