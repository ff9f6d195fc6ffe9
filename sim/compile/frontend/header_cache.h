// Keeps precompiled headers in the user's cache folder. Any number of processes may share it.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

namespace llvm {
class MemoryBuffer;
}

namespace gridlens::ir {

class CachedHeader {
public:
    /// The entry for this preamble, compiled with these arguments.
    CachedHeader(const std::vector<std::string>& arguments, std::string_view preamble);
    ~CachedHeader();

    /// Empty if the entry is missing or damaged. Valid while this object lives.
    std::string_view load();

    bool can_save() const;
    /// Replaces the entry at once or not at all, and drops the least recently used ones beyond the cache's size.
    void save(std::string_view bytes) const;

private:
    std::filesystem::path path_;
    std::unique_ptr<llvm::MemoryBuffer> contents_;
};

} // namespace gridlens::ir
