// A new temporary folder, removed with all that it holds.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace gridlens {

class ScratchFolder {
public:
    ScratchFolder() {
        std::error_code unset;
        const std::filesystem::path parent = std::filesystem::temp_directory_path(unset);
        path_ = std::filesystem::absolute(unset ? "/tmp" : parent, unset) / "gridlens-XXXXXX";
        if (mkdtemp(path_.data()) == nullptr) path_.clear(); // Few programs need one.
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    /// Empty if none could be made.
    const std::string& path() const { return path_; }

private:
    std::string path_;
};

} // namespace gridlens
