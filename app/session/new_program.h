// What a new file starts as.
#pragma once

#include <filesystem>
#include <string_view>

namespace gridlens::view {

/// A whole small program with one guarded kernel.
std::string_view new_program_text();

/// Whether this is the name of a .cu file that does not exist, in a folder that does.
bool can_be_new_program(const std::filesystem::path& path);

} // namespace gridlens::view
