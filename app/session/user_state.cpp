#include "app/session/user_state.h"

#include "sim/os/replace_file.h"
#include "sim/os/user_folders.h"
#include "sim/text/language.h"

#include <fmt/core.h>

#include <array>
#include <fstream>
#include <iomanip>
#include <sstream>

namespace gridlens::view {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_recent = 6;

/// Empty for a user with no home.
fs::path state_file(const fs::path& name) {
    return user_path(UserFolder::State, name);
}

std::string hash_of(const fs::path& file) {
    std::uint64_t hash = 0xcbf29ce484222325; // FNV-1a, which every build agrees on.
    for (const unsigned char byte : file.string()) hash = (hash ^ byte) * 0x100000001b3;
    return fmt::format("{:016x}", hash);
}

fs::path draft_name(const fs::path& file) {
    return fs::path("drafts") / (hash_of(file) + file.extension().string());
}

/// A line for each word of the setup: the name of its list, and the word in quotes.
fs::path setup_name(const fs::path& file) {
    return fs::path("programs") / hash_of(file);
}

constexpr std::array setup_lists{
    std::pair{"argument", &ProgramSetup::arguments}, std::pair{"source", &ProgramSetup::other_sources},
    std::pair{"include", &ProgramSetup::include_folders}, std::pair{"define", &ProgramSetup::defines}};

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

ProgramSetup read_setup(const fs::path& file) {
    ProgramSetup setup;
    std::ifstream lines(state_file(setup_name(file)), std::ios::binary);
    for (std::string name, word; lines >> name >> std::quoted(word);) {
        for (const auto& [list_name, list] : setup_lists) {
            if (name == list_name) (setup.*list).push_back(word);
        }
    }
    return setup;
}

void write_setup(const fs::path& file, const ProgramSetup& setup) {
    std::ostringstream lines;
    for (const auto& [name, list] : setup_lists) {
        for (const std::string& word : setup.*list) lines << name << ' ' << std::quoted(word) << '\n';
    }
    if (std::error_code ignored; setup == ProgramSetup{})
        fs::remove(state_file(setup_name(file)), ignored);
    else
        write_state(setup_name(file), lines.str());
}

bool prefers_light_theme() {
    return read_state("theme") == "light";
}

void prefer_light_theme(bool light) {
    write_state("theme", light ? "light" : "dark");
}

std::string preferred_language() {
    return find_language(read_state("language").value_or("")).value_or(system_language());
}

void prefer_language(const std::string& code) {
    write_state("language", code);
}

} // namespace gridlens::view
