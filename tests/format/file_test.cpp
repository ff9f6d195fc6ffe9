#include "sim/trace/format/codec.h"
#include "sim/trace/format/trace_file.h"
#include "tests/support/command.h"

#include <doctest/doctest.h>

#include <sys/stat.h>

using namespace gridlens;
using namespace gridlens::testing;

namespace {

template <class T>
Bytes encoded(const T& value) {
    Bytes bytes;
    encode(value, bytes);
    return bytes;
}

std::string refusal_of(const Bytes& file) {
    try {
        unpack_trace(file, "t.gltrace");
    } catch (const TraceFileError& error) {
        return error.what();
    }
    return "opened";
}

} // namespace

TEST_CASE("the sample of each version of the format opens whole") {
    std::string name;
    SUBCASE("1") {
        name = "version1.gltrace";
    }
    SUBCASE("2") {
        name = "version2.gltrace";
    }
    const Trace trace = load_trace(std::filesystem::path(SAMPLE_TRACE).replace_filename(name));
    // A note here names a field or an enum value that was renamed, removed or given another type.
    CHECK_MESSAGE(trace.notes.empty(), trace.notes.front());
    CHECK(contains(trace.program.files.at(0).text, "if (i <= n) out[i]"));
    CHECK(trace.request.block_order.kind == OrderKind::Reverse);
    CHECK(trace.output == "hello\n");
    CHECK(trace.ending.kind == EndKind::Finished);
    CHECK(trace.timeline.at(0).kind == StepKind::Allocate);

    const Launch& launch = trace.launches.at(0);
    CHECK(trace.program.kernels.at(launch.kernel).name == "twice");
    CHECK(launch.block_order() == std::vector<std::uint64_t>{2, 1, 0});
    CHECK(launch.counts == ThreadCounts{.worked = 4, .stopped = 1, .faulted = 1});
    CHECK(contains(launch.order.explanation, "Some accesses were invalid"));
    CHECK(trace.program.sites.at(launch.guards.at(0).site).text == "i <= n");
    const Touch write = launch.cell_of({1, 1}).write;
    CHECK(write.element == 3);
    CHECK(launch.buffers.at(write.buffer).name == "out");
    CHECK(launch.buffers.at(write.buffer).after == Bytes{2, 0, 0, 0, 4, 0, 0, 0, 6, 0, 0, 0, 8, 0, 0, 0});
    REQUIRE(launch.story_of(0) != nullptr);
    CHECK(launch.story_of(0)->printed == std::vector<std::string>{"hello\n"});

    const Finding& finding = trace.findings.at(0);
    CHECK(finding.kind == FindingKind::OutOfBounds);
    CHECK(finding.where.line == 5);
    CHECK(finding.threads == std::vector<ThreadId>{{2, 0}});
}

TEST_CASE("saving loses nothing, replaces a file whole, and leaves nothing else") {
    const Trace trace = load_trace(SAMPLE_TRACE);
    const TempFolder folder;
    const std::string path = folder.write("run.gltrace", std::string(100'000, 'x'));
    std::filesystem::create_hard_link(path, folder / "old");
    std::filesystem::create_symlink("run.gltrace", folder / "link");
    save_trace(trace, folder / "link");
    CHECK(encoded(load_trace(path)) == encoded(trace));
    CHECK(std::filesystem::file_size(folder / "old") == 100'000);
    CHECK(std::filesystem::file_size(path) < encoded(trace).size());
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 3);
}

TEST_CASE("every bit of an event survives") {
    const Event event{-8, ~std::uint64_t{0}, 70'000, 3, 1023, 1, 0, 1};
    const Event back = decode<Launch>(encoded(Launch{.stories = {{.events = {event}}}})).stories.at(0).events.at(0);
    CHECK((back.first == -8 && back.second == event.second && back.site == 70'000 && back.buffer == 3));
    CHECK((back.thread == 1023 && back.outcome == 1 && back.turned_away == 0 && back.faulted == 1));
}

TEST_CASE("a trace far larger than its file opens") {
    Trace trace{.program = {.kernels = {{}}}, .notes = std::vector<std::string>(100'000)};
    trace.launches.resize(20'000);
    CHECK(unpack_trace(pack_trace(trace, "t"), "t").launches.size() == 20'000);
}

TEST_CASE("lengths, kinds and ends are checked") {
    CHECK_THROWS_WITH(decode<std::string>(Bytes(8, 0xff)), "a list is longer than the data");
    const auto changed = [](std::size_t at, std::uint8_t value, int more) {
        Bytes bytes = encoded(Ending{});
        bytes.at(at) = value;
        bytes.resize(bytes.size() + more);
        return decode<Ending>(bytes);
    };
    CHECK_THROWS_WITH(changed(0, 1, 0), "a record's length is wrong");
    CHECK_THROWS_WITH(changed(8, 99, 0), "a kind is unknown");
    CHECK_THROWS_WITH(changed(8, 0, -1), "a record is cut short");
    CHECK_THROWS_WITH(changed(8, 0, 1), "there is data after the last record");
}

TEST_CASE("a cut, damaged, newer or foreign file is refused as such") {
    const Bytes good = pack_trace(load_trace(SAMPLE_TRACE), "t");
    CHECK(contains(refusal_of({}), "t.gltrace is empty"));
    for (std::size_t size = 1; size < good.size(); ++size) {
        REQUIRE(contains(refusal_of({good.data(), good.data() + size}), "t.gltrace is cut short"));
    }
    const Bytes contents = encoded(unpack_trace(good, "t"));
    for (std::size_t at = 0; at < good.size(); ++at) {
        Bytes flipped = good;
        flipped[at] ^= 1 << at % 8;
        // A few bits of a zstd frame mean nothing.
        if (refusal_of(flipped) == "opened") REQUIRE(encoded(unpack_trace(flipped, "t")) == contents);
    }
    const auto with = [&](std::size_t at, std::uint8_t value) {
        Bytes changed = good;
        changed.resize(std::max(changed.size(), at + 1));
        changed[at] = value;
        return refusal_of(changed);
    };
    CHECK(contains(with(0, '#'), "is not a gridlens trace"));
    CHECK(contains(with(12, format_version + 1), "saved by a newer gridlens"));
    CHECK(contains(with(31, 1), "is damaged: its header"));
    CHECK(contains(with(good.size() - 1, good.back() ^ 1), "checksum"));
    CHECK(contains(with(good.size(), 0), "data after its end"));
}

TEST_CASE("what is no trace file is refused without being read, and what cannot be saved says why") {
    const TempFolder folder;
    std::filesystem::resize_file(folder.write("huge", "x"), std::uint64_t{1} << 36);
    REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
    using doctest::Contains;
    CHECK_THROWS_WITH(load_trace(folder / "huge"), Contains("is not a gridlens trace"));
    CHECK_THROWS_WITH(load_trace(folder / "pipe"), Contains("it is not a file"));
    CHECK_THROWS_WITH(load_trace(folder / "none"), Contains("No such file"));
    CHECK_THROWS_WITH(save_trace({}, folder / "pipe"), Contains("it is not a file"));
    CHECK_THROWS_WITH(save_trace({}, folder / "none/t.gltrace"), Contains("Choose a folder that exists"));
}
