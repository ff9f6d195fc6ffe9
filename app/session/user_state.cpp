#include "app/session/user_state.h"

#include "sim/os/replace_file.h"
#include "sim/os/user_folders.h"

#include <fmt/core.h>

#include <fstream>

namespace gridlens::view {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_recent = 6;

/// Empty for a user with no home.
fs::path state_file(const fs::path& name) {
    return user_path(UserFolder::State, name);
}

fs::path draft_name(const fs::path& file) {
    std::uint64_t hash = 0xcbf29ce484222325; // FNV-1a, which every build agrees on.
    for (const unsigned char byte : file.string()) hash = (hash ^ byte) * 0x100000001b3;
    return fs::path("drafts") / fmt::format("{:016x}{}", hash, file.extension().string());
}

std::optional<std::string> read_state(const fs::path& name) {
    std::ifstream file(state_file(name), std::ios::binary);
    if (!file) return {};
    return std::string(std::istreambuf_iterator<char>(file), {});
}

bool write_state(const fs::path& name, std::string_view text) {
    try {
        if (fs::create_directories(state_file(name).parent_path()))
            fs::permissions(state_file(""), fs::perms::owner_all);
        replace_file(state_file(name), text);
        return true;
    } catch (const std::runtime_error&) {
        return false;
    }
}

} // namespace

std::vector<fs::path> recent_files() {
    std::vector<fs::path> paths;
    std::ifstream file(state_file("recent"));
    std::error_code ignored;
    for (std::string line; paths.size() < most_recent && std::getline(file, line);) {
        if (fs::is_regular_file(line, ignored)) paths.emplace_back(line);
    }
    return paths;
}

void add_recent_file(const fs::path& path) {
    std::string lines = path.string() + '\n';
    for (const fs::path& other : recent_files()) {
        if (other != path) lines += other.string() + '\n';
    }
    write_state("recent", lines);
}

std::optional<std::string> read_draft(const fs::path& file) {
    return read_state(draft_name(file));
}

bool write_draft(const fs::path& file, std::string_view text) {
    return write_state(draft_name(file), text);
}

void remove_draft(const fs::path& file) {
    std::error_code ignored;
    fs::remove(state_file(draft_name(file)), ignored);
}

bool prefers_light_theme() {
    return read_state("theme") == "light";
}

void prefer_light_theme(bool light) {
    write_state("theme", light ? "light" : "dark");
}

} // namespace gridlens::view
