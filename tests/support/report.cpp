#include "tests/support/report.h"

namespace gridlens::testing {

Words Run::finding_kinds() const {
    Words kinds;
    for (const Json& finding : report.at("findings")) kinds.push_back(finding.at("kind"));
    return kinds;
}

const Json& Run::finding(std::string_view kind) const {
    for (const Json& finding : report.at("findings")) {
        if (finding.at("kind").get<std::string>() == kind) return finding;
    }
    throw std::runtime_error("no finding is " + std::string(kind) + ". gridlens said: " + err);
}

Run run_file(const std::filesystem::path& file, const Words& arguments, const CommandOptions& options) {
    const TempFolder folder;
    const std::string report = folder / "report.json";
    Words command{"run", file, "--json", report};
    command.insert(command.end(), arguments.begin(), arguments.end());
    const CommandResult result = run_gridlens(command, options);
    if (!std::filesystem::exists(report)) throw std::runtime_error("there is no report. gridlens said: " + result.err);
    return {result, Json::parse(read_file(report))};
}

Run run_source(std::string_view source, const Words& arguments, const CommandOptions& options) {
    const TempFolder folder;
    return run_file(folder.write("test.cu", source), arguments, options);
}

std::string differences(const Json& want, const Json& got, const std::string& where) {
    std::string found;
    if (want.is_object() && got.is_object() && !want.empty()) {
        for (auto item = want.begin(); item != want.end(); ++item) {
            found += differences(*item, got.contains(item.key()) ? got[item.key()] : Json(), where + "." + item.key());
        }
    } else if (want.is_array() && got.is_array() && want.size() == got.size()) {
        for (std::size_t i = 0; i < want.size(); ++i) {
            found += differences(want[i], got[i], where + "[" + std::to_string(i) + "]");
        }
    } else if (want != got) {
        found = where + " is " + got.dump().substr(0, 200) + ", expected " + want.dump().substr(0, 200) + "\n";
    }
    return found;
}

} // namespace gridlens::testing
