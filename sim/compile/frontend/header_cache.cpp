#include "sim/compile/frontend/header_cache.h"

#include "sim/os/replace_file.h"
#include "sim/os/user_folders.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace gridlens::ir {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t cache_bytes = 1 << 30; // One list of Thrust includes takes some 100 MB.
constexpr std::size_t checksum_size = 16;

/// Ends each entry, because Clang trusts a precompiled header and would crash on a damaged one.
std::string checksum(std::string_view bytes) {
    return fmt::format("{:016x}", llvm::xxh3_64bits(bytes));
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
    if (const fs::path folder = user_path(UserFolder::Cache, "headers"); !folder.empty())
        path_ = folder / (checksum(key) + ".pch");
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
    try {
        replace_file(path_, std::string(bytes) + checksum(bytes), Durability::Disposable);
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): on a full disk, it is compiled again.
    }
    drop_least_recent(path_.parent_path());
}

} // namespace gridlens::ir
