// Runs the real programs as a user would. Target: gridlens_test_support.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens::testing {

using Words = std::vector<std::string>;

/// A new folder, removed with all that it holds.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    const std::filesystem::path& path() const { return path_; }
    std::string operator/(const std::string& name) const { return path_ / name; }
    /// Makes any folders in `name`, and returns the file's full path.
    std::string write(const std::string& name, std::string_view text) const;

private:
    std::filesystem::path path_;
};

struct CommandOptions {
    std::filesystem::path folder; ///< The working folder; by default a new, empty one.
    std::string input;
    Words environment;          ///< "NAME=VALUE" sets a variable, and "NAME" removes it.
    std::string interrupt_when; ///< Sends Ctrl-C's signal once standard output holds this.
    std::chrono::seconds patience{300};
};

struct CommandResult {
    int exit_code = 0; ///< 128 + N after signal N.
    std::string out, err;
};

/// Looks for the program on PATH. Kills it, and throws, when the patience runs out.
CommandResult run_program(const Words& command, const CommandOptions& options = {});
CommandResult run_gridlens(Words arguments, const CommandOptions& options = {});

/// Throws if it cannot be read.
std::string read_file(const std::filesystem::path& path);
Words split(const std::string& text, char separator = ' ');
bool contains(std::string_view text, std::string_view part);

/// tests/cases, in a build tree as in the portable archive.
std::filesystem::path cases_folder();

/// Opens each test of the suite "gpu": `if (skip_without_gpu()) return;`. It prints why, and CTest shows the suite as
/// skipped. Under GRIDLENS_REQUIRE_GPU=1 it throws instead.
bool skip_without_gpu();

} // namespace gridlens::testing
