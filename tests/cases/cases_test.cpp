// Every case, on both engines of the simulator and on a GPU.
#include "tests/support/cases.h"

#include "sim/os/resources.h"

#include <doctest/doctest.h>

#include <set>

namespace gridlens::testing {
namespace {

namespace fs = std::filesystem;

void check_all_cases(const std::string& device, const Words& more) {
    const std::set<fs::path> entries(fs::directory_iterator(cases_folder()), fs::directory_iterator{});
    for (const fs::path& folder : entries) {
        if (!fs::is_directory(folder)) continue;
        check_cases(folder, folder.filename() == "lessons" ? resource_folder() / "lessons" : folder, device, more);
    }
}

} // namespace

TEST_CASE("the cases pass on the general engine") {
    check_all_cases("cpu", {"--engine", "general"});
}

TEST_CASE("the cases pass on the fast engine" * doctest::test_suite("fast")) {
    check_all_cases("cpu", {"--engine", "fast"});
}

TEST_CASE("the cases pass on a GPU" * doctest::test_suite("gpu")) {
    if (skip_without_gpu()) return;
    check_all_cases("cuda", {});
}

} // namespace gridlens::testing
