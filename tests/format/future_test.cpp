// Files whose types are not this build's: from a later gridlens, an earlier one, or none.
#include "sim/trace/format/codec.h"
#include "sim/trace/format/stored_type.h"
#include "sim/trace/format/validate.h"
#include "sim/trace/format/value_layout.h"
#include "tests/support/command.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

using namespace gridlens;
using namespace gridlens::testing;

// Each of these lacks some of today's fields, and has new ones among the rest, in another order.
namespace future {

enum class State : std::uint8_t { Dreaming, Stopped, Worked };
enum class Kind : std::uint8_t { tachyon, race };
enum class What : std::uint8_t { Teleport, Wait };

struct Cell {
    std::uint16_t heat = 0;
    State state = State::Worked;
    Touch write;
};

struct Pattern {
    std::vector<Cell> threads;
};

struct Weather {
    std::vector<std::vector<std::string>> clouds;
    std::optional<Dim3> wind;
};

struct Launch {
    std::vector<Weather> weather;
    std::vector<Pattern> patterns;
    std::vector<std::optional<std::string>> rumours;
    std::string shared_bytes;
    Dim3 block;
};

struct Finding {
    std::string message;
    Kind kind = Kind::race;
    std::string other_kind;
};

struct Step {
    What kind = What::Wait;
    std::string text;
};

struct End {
    What kind = What::Teleport;
    std::string message;
};

struct Trace {
    float luck = 0;
    End ending;
    std::vector<Finding> findings;
    std::vector<Launch> launches;
    std::vector<Step> timeline;
    Program program;
};

} // namespace future

namespace {

Bytes contents_with(std::string_view schema, const Bytes& value = {}) {
    Bytes contents(schema.begin(), schema.end());
    contents.push_back(0);
    contents.insert(contents.end(), value.begin(), value.end());
    return contents;
}

template <class T>
Bytes contents_of(const T& value) {
    std::set<std::string> none;
    Bytes contents = contents_with(schema_text(stored_type<T>()));
    Layout(stored_type<T>(), &stored_type<T>(), none).write(&value, contents);
    return contents;
}

} // namespace

TEST_CASE("a trace from the future opens, with all that this build knows of it") {
    const Trace trace = decode_contents(
        2,
        contents_of(future::Trace{
            .luck = 0.5F,
            .ending = {.message = "gone"},
            .findings = {{"too fast", future::Kind::tachyon}, {"too slow", future::Kind::race}},
            .launches = {{.weather = {{{{"a", "b"}, {}}, Dim3{}}, {}},
                          .patterns = {{{{9, future::State::Stopped, {.element = 7}}, {9, future::State::Dreaming}}}},
                          .rumours = {"x", std::nullopt},
                          .shared_bytes = "plenty",
                          .block = {2, 1, 1}}},
            .timeline = {{future::What::Teleport, "jump"}, {future::What::Wait, "wait"}},
            .program = {.kernels = {{.name = "k"}}}}));
    CHECK_NOTHROW(validate(trace));
    CHECK(contains(trace.notes.at(0), "A newer gridlens saved this trace"));
    CHECK(trace.program.kernels.at(0).name == "k");
    CHECK((trace.ending.kind == EndKind::Other && trace.ending.message == "gone"));
    CHECK((trace.timeline.size() == 1 && trace.timeline.at(0).text == "wait"));

    const Launch& launch = trace.launches.at(0);
    CHECK((launch.block == Dim3{2, 1, 1} && launch.shared_bytes == 0 && launch.colour_buffer == no_buffer));
    const std::vector<ThreadCell>& cells = launch.patterns.at(0).threads;
    CHECK(cells.at(0) == ThreadCell{.write = {.element = 7}, .state = ThreadState::Stopped});
    CHECK(cells.at(1).state == ThreadState::NotRecorded);

    for (const Trace& each : {trace, decode_contents(2, encode_contents(trace))}) {
        CHECK(each.findings.at(0).kind == FindingKind::Other);
        CHECK((kind_name(each.findings.at(0)) == "tachyon" && each.findings.at(0).message == "too fast"));
        CHECK((each.findings.at(1).kind == FindingKind::Race && kind_name(each.findings.at(1)) == "race"));
        CHECK(each.notes.size() == 1);
    }
}

TEST_CASE("a schema is read off the declarations") {
    CHECK(schema_text(stored_type<future::Weather>()) == "row Dim3 x=u32 y=u32 z=u32\n"
                                                         "record future::Weather clouds=**text wind=?Dim3\n");
}

TEST_CASE("a schema that is malformed, circular or too deep is refused") {
    std::string wide = "row A0 a=u64 b=u64\n";
    for (int i = 1; i < 20; ++i) wide += fmt::format("row A{0} a=A{1} b=A{1}\n", i, i - 1);
    for (const std::string& schema : Words{"", "row A", "row A a=A", "row A a=u7", "row A a=u8 a=u8", "class A a=u8",
                                           "row A a=u8\nrow A a=u8", "row A a=" + std::string(40, '*') + "u8", wide}) {
        INFO(schema);
        CHECK_THROWS_WITH(decode_contents(2, contents_with(schema)), "its list of types cannot be read");
    }
    CHECK_THROWS_WITH(decode_contents(2, contents_with("enum A a", {0})), "it holds something of another type");
}

TEST_CASE("small items cannot claim much memory") {
    Bytes launches(8 + (1 << 20));
    launches[2] = 1 << 4;
    CHECK_THROWS_WITH(decode_contents(2, contents_with("row L finished=bool\nrow T launches=*L", launches)),
                      "a list is longer than the data");
}

TEST_CASE("any damage to the contents gives a trace or BadData") {
    const Bytes good = contents_of(future::Trace{.findings = {{"a"}}, .launches = {{.weather = {{{{"a"}}}}}}});
    int refused = 0;
    for (std::size_t at = 0; at < good.size(); ++at) {
        Bytes damaged = good;
        damaged[at] ^= 1 << at % 8;
        try {
            decode_contents(2, damaged);
        } catch (const BadData&) {
            ++refused;
        }
    }
    CHECK(refused > 0);
}
