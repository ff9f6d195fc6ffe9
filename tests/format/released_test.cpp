// Traces that releases saved, each beside the report that its release gave of it.
#include "sim/trace/format/trace_file.h"
#include "tests/support/report.h"

#include <doctest/doctest.h>

using namespace gridlens;
using namespace gridlens::testing;

TEST_CASE("a released trace gives at least its released report, before and after it is saved anew") {
    int traces = 0;
    const TempFolder folder;
    const auto released = std::filesystem::path(SAMPLE_TRACE).replace_filename("released");
    for (const std::filesystem::path& path : std::filesystem::directory_iterator(released)) {
        if (path.extension() != ".gltrace") continue;
        INFO(path.filename().string());
        ++traces;
        const std::string report = read_file(std::filesystem::path(path).replace_extension(".json"));
        const Words detail = contains(report, "\"buffer_lengths\"") ? Words{"--detail"} : Words{};
        const Run old = run_file(path, detail);
        CHECK(differences(Json::parse(report), old.report) == "");
        CHECK_FALSE(contains(old.err, "newer gridlens"));
        save_trace(load_trace(path), folder / "anew.gltrace");
        CHECK(run_file(folder / "anew.gltrace", detail).report == old.report);
    }
    CHECK(traces >= 7);
}
