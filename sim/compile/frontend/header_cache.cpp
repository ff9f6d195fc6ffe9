#include "sim/compile/frontend/header_cache.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace gridlens::ir {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t cache_bytes = 256 << 20;
constexpr std::size_t checksum_size = 16;

/// Ends each entry, because Clang trusts a precompiled header and would crash on a damaged one.
std::string checksum(std::string_view bytes) {
    return fmt::format("{:016x}", llvm::xxh3_64bits(bytes));
}

fs::path cache_folder() {
    const char* cache = std::getenv("XDG_CACHE_HOME");
    if (cache != nullptr && cache[0] == '/') return fs::path(cache) / "gridlens/headers";
    const char* home = std::getenv("HOME");
    return home != nullptr && home[0] == '/' ? fs::path(home) / ".cache/gridlens/headers" : fs::path();
}

void drop_least_recent(const fs::path& folder) {
    std::error_code error;
    std::vector<std::pair<fs::file_time_type, fs::path>> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error))
        entries.emplace_back(entry.last_write_time(error), entry.path());
    std::sort(entries.rbegin(), entries.rend());
    std::uintmax_t total = 0;
    for (const auto& [time, path] : entries) {
        const std::uintmax_t size = fs::file_size(path, error);
        if (!error) total += size;
        if (total > cache_bytes) fs::remove(path, error);
    }
}

} // namespace

CachedHeader::CachedHeader(const std::vector<std::string>& arguments, std::string_view preamble) {
    std::string key = LLVM_VERSION_STRING + std::string(preamble);
    for (const std::string& argument : arguments) key.append(argument).push_back('\0');
    if (const fs::path folder = cache_folder(); !folder.empty()) path_ = folder / (checksum(key) + ".pch");
}

CachedHeader::~CachedHeader() = default;

std::string_view CachedHeader::load() {
    auto file = llvm::MemoryBuffer::getFile(path_.string(), false, false);
    if (!file || (*file)->getBufferSize() <= checksum_size) return {};
    contents_ = std::move(*file);
    const std::string_view bytes = contents_->getBuffer().drop_back(checksum_size);
    if (contents_->getBuffer().take_back(checksum_size) != checksum(bytes)) return {};
    std::error_code ignored;
    fs::last_write_time(path_, fs::file_time_type::clock::now(), ignored);
    return bytes;
}

bool CachedHeader::can_save() const {
    std::error_code ignored;
    fs::create_directories(path_.parent_path(), ignored);
    return access(path_.parent_path().c_str(), W_OK) == 0;
}

void CachedHeader::save(std::string_view bytes) const {
    // llvm::writeToOutput would do this, but it installs signal handlers, which the user's program would inherit.
    int descriptor = -1;
    llvm::SmallString<128> draft;
    if (llvm::sys::fs::createUniqueFile(path_.string() + ".%%%%%%%%", descriptor, draft)) return;
    llvm::raw_fd_ostream file(descriptor, true);
    file << bytes << checksum(bytes);
    file.close();
    std::error_code error = file.error(); // A full disk, which the stream would treat as fatal.
    file.clear_error();
    if (!error) fs::rename(draft.c_str(), path_, error);
    if (error) fs::remove(draft.c_str(), error);
    drop_least_recent(path_.parent_path());
}

} // namespace gridlens::ir
