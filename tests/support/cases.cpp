#include "tests/support/cases.h"

#include "tests/support/report.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <set>

namespace gridlens::testing {
namespace {

namespace fs = std::filesystem;

bool is_match(const Json& want, const Json& finding) {
    const Json& lines = want.at("lines");
    const auto is_said = [&](const Json& part) {
        return contains(finding.at("message").get<std::string>(), part.get<std::string>());
    };
    const Json says = want.value("says", Json::array());
    return finding.at("kind") == want.at("kind") && std::count(lines.begin(), lines.end(), finding.at("line")) > 0 &&
           finding.at("count") == want.value("count", finding.at("count")) &&
           finding.at("severity") == want.value("severity", finding.at("severity")) &&
           std::all_of(says.begin(), says.end(), is_said);
}

/// Each expected finding accounts for one that was found, and none may be left over.
std::string finding_problems(const Json& expected, Json found) {
    std::string problems;
    for (const Json& want : expected) {
        const auto match =
            std::find_if(found.begin(), found.end(), [&](const Json& finding) { return is_match(want, finding); });
        if (match == found.end()) {
            problems += "no finding " + want.dump() + "\n";
        } else {
            found.erase(match);
        }
    }
    for (const Json& finding : found) problems += "unexpected finding " + finding.dump() + "\n";
    return problems;
}

std::string row_problems(const Json& expected, const Json& rows) {
    std::string problems;
    for (const Json& want : expected) {
        const auto row = std::find_if(rows.begin(), rows.end(), [&](const Json& each) {
            return each.at("block") == want.at("block") && each.at("thread") == want.at("thread");
        });
        problems +=
            differences(want, row == rows.end() ? Json() : *row, "row " + want["block"].dump() + want["thread"].dump());
    }
    return problems;
}

std::string output_problems(const std::string& recorded, const std::string& printed, bool any_order) {
    Words want = split(recorded + "\n", '\n'), got = split(printed + "\n", '\n');
    if (any_order) {
        std::ranges::sort(want);
        std::ranges::sort(got);
    }
    return differences(want, got, "stdout");
}

std::string run_problems(const Json& want, const Run& run, fs::path description) {
    const Json& launches = run.report.at("launches");
    const Json first = launches.empty() ? Json::object() : launches.front();
    std::string problems = differences(want.value("exit", run.exit_code), run.exit_code, "exit");
    if (want.contains("stdout")) {
        problems += output_problems(read_file(description.replace_extension(".stdout")), run.out,
                                    want["stdout"] == "any order");
    }
    if (want.contains("launch")) problems += differences(want["launch"], first, "launch");
    if (want.contains("launches")) problems += differences(want["launches"], launches, "launches");
    if (want.contains("rows")) problems += row_problems(want["rows"], first.value("rows", Json::array()));
    problems += finding_problems(want.at("findings"), run.report.at("findings"));
    return problems;
}

/// Every launch of the user's runs on the engine asked for, but for those that the fast one declines for the reasons
/// listed.
std::string engine_problems(const Json& want, const Run& run, const Words& arguments) {
    const auto option = std::find(arguments.rbegin(), arguments.rend(), "--engine");
    if (option == arguments.rend()) return "";
    const std::string& asked = *option.base();
    std::set<std::string> reasons;
    std::string problems;
    for (const Json& launch : run.report.at("launches")) {
        if (launch.contains("refused") || launch.contains("library")) continue;
        const std::string reason = launch.at("engine").value("reason", "");
        if (!reason.empty()) reasons.insert(reason.substr(0, reason.find(" on line ")));
        problems += differences(reason.empty() ? asked : "general", launch.at("engine").at("name"), "engine");
    }
    const auto listed = asked == "fast" ? want.value("declines", std::set<std::string>()) : std::set<std::string>();
    return problems + differences(listed, reasons, "declines");
}

Run run_case(const Json& want, const fs::path& source, const Words& arguments) {
    if (!want.contains("edit")) return run_file(source, arguments);
    std::string text = read_file(source);
    const std::string old = want["edit"].at(0);
    text.replace(text.rfind(old), old.size(), want["edit"].at(1).get<std::string>());
    return run_file(TempFolder().write("test" + source.extension().string(), text), arguments);
}

} // namespace

void check_case(const fs::path& description, const fs::path& source, const std::string& device, const Words& more) {
    Json findings = Json::array();
    for (Json& want : Json::parse(read_file(description))) {
        if (want["findings"] != "same") findings = want["findings"].is_null() ? Json::array() : want["findings"];
        want["findings"] = findings;
        if (want.value("only", device) != device) continue;
        const std::string own = want.value("args", "");
        Words arguments{"--device", device};
        for (const Words& words : {more, split(own)}) arguments.insert(arguments.end(), words.begin(), words.end());

        const Run run = run_case(want, source, arguments);
        const std::string problems = differences(device, run.report.at("device").at("kind"), "device") +
                                     run_problems(want, run, description) + engine_problems(want, run, arguments);
        CHECK_MESSAGE(problems.empty(), source.filename().string(), " ", own, "\n", problems, run.err);
    }
}

void check_cases(const fs::path& folder, const fs::path& sources, const std::string& device, const Words& more,
                 const std::string& extension) {
    std::set<fs::path> descriptions;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().extension() == ".json") descriptions.insert(entry);
    }
    REQUIRE(!descriptions.empty());
    const char* filter = std::getenv("GRIDLENS_CASES");
    for (const fs::path& description : descriptions) {
        const fs::path name = folder.filename() / description.stem();
        if (filter != nullptr && !contains(name.string(), filter)) continue;
        fs::path source = sources / description.filename();
        const auto is_written_in = [&](const char* language) { return exists(source.replace_extension(language)); };
        INFO(name.string());
        CHECK(std::ranges::any_of(std::array{".cu", ".py", ".mojo"}, is_written_in));
        if (source.extension() == extension) CHECK_NOTHROW(check_case(description, source, device, more));
    }
}

} // namespace gridlens::testing
