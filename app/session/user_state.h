// What gridlens remembers between runs, under XDG_STATE_HOME. None of it is needed, so failures are quiet.
#pragma once

#include "app/session/program_setup.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace gridlens::view {

/// The latest first; only those that still exist.
std::vector<std::filesystem::path> recent_files();
void add_recent_file(const std::filesystem::path& path);

/// Unsaved edits of a file.
std::optional<std::string> read_draft(const std::filesystem::path& file);
/// Says whether it was kept.
bool write_draft(const std::filesystem::path& file, std::string_view text);
void remove_draft(const std::filesystem::path& file);

/// What a program was last given, by its first file.
ProgramSetup read_setup(const std::filesystem::path& file);
void write_setup(const std::filesystem::path& file, const ProgramSetup& setup);

bool prefers_light_theme();
void prefer_light_theme(bool light);

/// The code of the one last chosen in the menu, else of the system's.
std::string preferred_language();
void prefer_language(const std::string& code);

} // namespace gridlens::view
