// The parser and the escaping, with no program run.
#include "app/options/manual.h"
#include "app/options/table.h"
#include "app/options/values.h"
#include "app/report/escape.h"
#include "tests/support/command.h"

#include <doctest/doctest.h>

#include <tuple>

namespace gridlens::testing {
namespace {

command::Options parse(const std::string& line) {
    return command::parse_options(split(line));
}

std::string complaint(const std::string& line) {
    try {
        parse(line);
    } catch (const command::UsageError& error) {
        return error.what();
    }
    return "accepted";
}

} // namespace

TEST_CASE("options and files mix freely, and what follows -- is the program's") {
    const command::Options options =
        parse("run -Iinc a.cu -D N=4 --order=shuffle:9 b.cpp --max-memory 1.5G -- --grid x");
    const Request& request = options.request;
    CHECK(options.command == command::Command::Run);
    CHECK(request.sources == Sources{{{"a.cu"}, {"b.cpp"}}, {"inc"}, {"N=4"}});
    CHECK(request.block_order == Order{OrderKind::Shuffle, 9});
    CHECK(request.limits.memory_bytes == 1536U << 20);
    CHECK(request.program_arguments == Words{"--grid", "x"});
    CHECK(request.bare == BareLaunch{});
}

TEST_CASE("a bare launch is read, and a later argument wins") {
    const Request request = parse("k.cu --kernel f --grid 3,2 --block 8 --shared 2K --arg n=1 --arg n=-5").request;
    CHECK(request.bare == BareLaunch{"f", Dim3{3, 2, 1}, Dim3{8, 1, 1}, 2048, {{"n", "-5"}}});
    CHECK(parse("k.cu --device cuda:1").request.device_number == 1);
    CHECK(parse("k.cu --order 2,0,1").request.block_order.listed == std::vector<std::uint64_t>{2, 0, 1});
}

TEST_CASE("values are taken as people type them") {
    const std::vector<Words> spellings{{"--order", "reverse", "Reverse", " REVERSE "},
                                       {"--order", "2,0,1", "2, 0, 1", "2 0 1", "[2, 0, 1]"},
                                       {"--thread-order", "shuffle:7", "Shuffle: 7", "shuffle 7", "shuffle=7"},
                                       {"--device", "cpu", "CPU", "simulator"},
                                       {"--device", "cuda:1", "CUDA:1", "GPU 1"},
                                       {"--checks", "bounds", "Bounds"},
                                       {"--grid", "4,2", "4x2", "4 X 2", "4×2", "4*2", "(4, 2, 1)", "dim3(4, 2)"},
                                       {"--timeout", "90", "90s", "90 seconds", "1.5min", "90000 ms"},
                                       {"--shared", "2048", "2,048", "2 KB", "2kib", "2048 bytes"},
                                       {"--set-arg", "n=5", "n = 5"},
                                       {"--encoding", "WINDOWS-1251", "cp1251", "Windows 1251"}};
    for (const Words& row : spellings) {
        const auto request = [&](const std::string& value) {
            return command::parse_options({"a.cu", row[0], value}).request;
        };
        for (std::size_t at = 2; at < row.size(); ++at) CHECK_MESSAGE(request(row[at]) == request(row[1]), row[at]);
    }
    const command::ViewChoices view = command::parse_options({"--theme", "Light", "--size", "800 X 600 px"}).view;
    CHECK(std::tuple(view.theme, view.width, view.height) == std::tuple("light", 800U, 600U));
    CHECK(command::parse_count("1,048,576", 0, 1 << 20) == 1 << 20);
}

TEST_CASE("what-ifs go to the launch named, wherever that comes") {
    const Request request = parse("run a.cu --set-grid 7 --launch 2 --set-arg n=3").request;
    CHECK(request.changes == std::vector<LaunchChange>{{.launch = 2, .grid = Dim3{7}, .scalars = {{"n", "3"}}}});
}

TEST_CASE("bad usage names the option and the cause") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"run", "run needs a file"},
        {"run a.cu --bogus", "no option '--bogus'"},
        {"run a.cu -x", "no option '-x'"},
        {"run a.cu --grid", "--grid needs a value"},
        {"run a.cu --json --detail", "--json needs a value"},
        {"run a.cu --detail=1", "--detail takes no value"},
        {"run a.cu --grid 1,2,3,4", "--grid: expected X, X,Y or X,Y,Z"},
        {"run a.cu --grid 0x10", "not '0x10'"},
        {"run a.cu --grid 4x", "not '4x'"},
        {"run a.cu --order 2x2", "not '2x2'"},
        {"run a.cu --launch 1,2", "a whole number"},
        {"run a.cu --timeout 5kg", "seconds above 0"},
        {"run a.cu --encoding klingon", "iconv --list"},
        {"run a.cu --block -1", "not '-1'"},
        {"run a.cu --grid 4294967296", "below 2^32"},
        {"run a.cu --order 1,1", "block 1 is listed twice"},
        {"run a.cu --thread-order parallel", "forward, reverse, shuffle or warp"},
        {"run a.cu --checks some", "all, bounds or none"},
        {"run a.cu --timeout nan", "seconds above 0"},
        {"run a.cu --max-memory 512", "give a unit"},
        {"run a.cu --arg n", "NAME=VALUE"},
        {"run a.cu --device cuda --order forward", "a GPU chooses its own order"},
        {"run a.cu --save a.bin", "must end in .gltrace"},
        {"run a.gltrace --order reverse", "runs no code"},
        {"run a.cu a.gltrace", "--replay"},
        {"doctor a.cu", "takes no file"}};
    for (const auto& [line, cause] : cases) {
        const std::string said = complaint(line);
        CHECK_MESSAGE(contains(said, cause), said);
    }
}

TEST_CASE("the manual's option tables are current") {
    const std::string page = read_file(GRIDLENS_SOURCE_DIR "/docs/command-line.md");
    const bool is_current = command::with_option_tables(page) == page;
    CHECK_MESSAGE(is_current, "Edit app/options/table.cpp, then: cmake --build build --target option_docs");
    CHECK(contains(page, "| `--theme dark\\|light` | the colours."));
    CHECK_THROWS_WITH(command::with_option_tables(""), "The page needs the line <!-- options: Running -->");
}

TEST_CASE("the help and the man page name every option") {
    std::string man_page = command::with_option_list(read_file(GRIDLENS_SOURCE_DIR "/packaging/gridlens.1.in"));
    CHECK(contains(man_page, ".TP\n\\&\\fB\\-\\-timeout SECONDS\\fR\n\\&Stop it after this long. Safety (safety.md)"));
    CHECK(contains(man_page, "shuffle[:SEED]"));
    std::erase(man_page, '\\');
    for (const std::string& page : {command::help_text(), man_page}) {
        for (const command::OptionGroup& group : command::option_groups()) {
            for (const command::OptionRule& rule : group.rules)
                CHECK_MESSAGE(contains(page, rule.spelling()), rule.spelling());
        }
    }
}

TEST_CASE("text keeps its letters and loses its power over a terminal") {
    CHECK(command::printable("año 你好") == "año 你好");
    CHECK(command::printable("\x1b[2J\r\n\x7f") == "\\x1b[2J\\x0d\\x0a\\x7f");
    CHECK(command::printable("\xc2\x9b \xff \xc0\x80 \xe4\xbd") == "\\u009b \\xff \\xc0\\x80 \\xe4\\xbd");
    CHECK(command::blanks_under("\ta你") == std::string(7, ' '));
    CHECK(command::blanks_under("e\u0301✅") == std::string(3, ' '));
    CHECK(command::json_string("\"\\\n\x01é\xed\xa0\x80") == R"("\"\\\n\u0001é\ufffd\ufffd\ufffd")");
}

} // namespace gridlens::testing
