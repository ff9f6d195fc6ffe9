// Runs `gridlens run` and reads its JSON report. Target: gridlens_test_support.
#pragma once

#include "tests/support/command.h"

#include <nlohmann/json.hpp>

namespace gridlens::testing {

using Json = nlohmann::json;

struct Run : CommandResult {
    Json report;

    const Json& launch(std::size_t number = 0) const { return report.at("launches").at(number); }
    /// In the report's order: "race", "out-of-bounds".
    Words finding_kinds() const;
    /// The first of that kind. Throws if there is none.
    const Json& finding(std::string_view kind) const;
};

/// `gridlens run FILE --json ... ARGUMENTS`. Throws if there is no report.
Run run_file(const std::filesystem::path& file, const Words& arguments = {}, const CommandOptions& options = {});
/// The same for text, which it saves as test.cu.
Run run_source(std::string_view source, const Words& arguments = {}, const CommandOptions& options = {});

/// Where `got` departs from `want`, a line each. `got` may have more keys, but an empty object must be empty.
std::string differences(const Json& want, const Json& got, const std::string& where = "");

} // namespace gridlens::testing
