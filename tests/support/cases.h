// Runs the cases, which are tests written as data. tests/cases/README.md gives their format.
#pragma once

#include "tests/support/command.h"

namespace gridlens::testing {

/// Checks each run that `description` lists, with `--device DEVICE` and `more` added to its arguments.
void check_case(const std::filesystem::path& description, const std::filesystem::path& source,
                const std::string& device, const Words& more = {});

/// Every NAME.json of a folder, that has a NAME`extension` in `sources`. With GRIDLENS_CASES set, only those whose
/// FOLDER/NAME holds its text.
void check_cases(const std::filesystem::path& folder, const std::filesystem::path& sources, const std::string& device,
                 const Words& more = {}, const std::string& extension = ".cu");

} // namespace gridlens::testing
