// Writes a file in one step, so that a failure or a crash leaves the old one whole.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace gridlens {

/// Whether to wait for the disk. Only what can be made again may do without.
enum class Durability : std::uint8_t { Synced, Disposable };

/// Follows a link, and keeps the file's permissions. A pipe or a device is written to in place.
/// Throws std::system_error.
void replace_file(const std::filesystem::path& path, std::string_view bytes,
                  Durability durability = Durability::Synced);

} // namespace gridlens
