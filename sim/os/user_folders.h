// Where a user's files for gridlens are kept, by the XDG Base Directory Specification.
#pragma once

#include <cstdint>
#include <filesystem>

namespace gridlens {

enum class UserFolder : std::uint8_t { Cache, Data, State };

/// `name` in our folder of that kind, which need not exist. Empty for a user with no home.
std::filesystem::path user_path(UserFolder folder, const std::filesystem::path& name);

} // namespace gridlens
