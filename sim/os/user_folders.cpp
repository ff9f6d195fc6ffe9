#include "sim/os/user_folders.h"

#include <cstdlib>
#include <utility>

namespace gridlens {
namespace {

/// The specification has a relative path ignored.
std::filesystem::path absolute_path_in(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && value[0] == '/' ? value : "";
}

} // namespace

std::filesystem::path user_path(UserFolder folder, const std::filesystem::path& name) {
    constexpr std::pair<const char*, const char*> places[] = {
        {"XDG_CACHE_HOME", ".cache"}, {"XDG_DATA_HOME", ".local/share"}, {"XDG_STATE_HOME", ".local/state"}};
    const auto [variable, under_home] = places[static_cast<int>(folder)];
    if (const std::filesystem::path base = absolute_path_in(variable); !base.empty()) return base / "gridlens" / name;
    const std::filesystem::path home = absolute_path_in("HOME");
    return home.empty() ? home : home / under_home / "gridlens" / name;
}

} // namespace gridlens
