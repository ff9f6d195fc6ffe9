#include "sim/compile/frontend/user_file_system.h"

#include "sim/compile/frontend/unsupported.h"
#include "sim/text/text_file.h"

#include <llvm/Support/MemoryBuffer.h>

namespace gridlens::ir {
namespace {

using llvm::sys::fs::file_type;
using llvm::vfs::Status;

/// Device numbers that no disk has.
enum class Origin : std::uint64_t { User = ~0ULL, Generated = ~1ULL, Folder = ~2ULL };

Status status_of(const std::string& name, Origin origin, std::uint64_t number, std::size_t size) {
    const auto type = origin == Origin::Folder ? file_type::directory_file : file_type::regular_file;
    return {name, {static_cast<std::uint64_t>(origin), number}, {}, 0, 0, size, type, llvm::sys::fs::all_read};
}

class FileInMemory : public llvm::vfs::File {
public:
    FileInMemory(const std::string& name, Origin origin, std::uint64_t number, std::string_view bytes)
        : status_(status_of(name, origin, number, bytes.size())), bytes_(bytes) {}

    llvm::ErrorOr<Status> status() override { return status_; }
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine&, std::int64_t, bool,
                                                                 bool) override {
        return llvm::MemoryBuffer::getMemBuffer(bytes_, status_.getName(), false);
    }
    std::error_code close() override { return {}; }

private:
    Status status_;
    std::string_view bytes_;
};

} // namespace

UserFileSystem::UserFileSystem(const Toolchain& toolchain, SourceStore& store)
    : ProxyFileSystem(llvm::vfs::getRealFileSystem()), toolchain_(toolchain), store_(store) {}

std::string UserFileSystem::add_generated(const std::string& name, std::string_view bytes) {
    return generated_.insert_or_assign(toolchain_.cuda_headers + "/" + name, bytes).first->first;
}

bool UserFileSystem::is_hidden(std::string_view path) const {
    return std::any_of(toolchain_.c_headers.begin(), toolchain_.c_headers.end(), [&](const std::string& folder) {
        return path.starts_with(folder + "/") && remark_on_missing_header(path.substr(folder.size() + 1));
    });
}

llvm::ErrorOr<Status> UserFileSystem::status(const llvm::Twine& path) {
    const std::string name = path.str();
    if (is_hidden(name)) return std::make_error_code(std::errc::no_such_file_or_directory);
    auto on_disk = ProxyFileSystem::status(name);
    if (on_disk && (on_disk->isDirectory() || toolchain_.is_system_path(name))) return on_disk;
    if (auto file = openFileForRead(name)) return (*file)->status();
    if (store_.has_text_in(name)) return status_of(name, Origin::Folder, std::hash<std::string>()(name), 0);
    return on_disk;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> UserFileSystem::openFileForRead(const llvm::Twine& path) {
    const std::string name = path.str();
    if (const auto found = generated_.find(name); found != generated_.end())
        return std::make_unique<FileInMemory>(name, Origin::Generated, std::hash<std::string>()(name), found->second);
    if (is_hidden(name)) return std::make_error_code(std::errc::no_such_file_or_directory);
    if (toolchain_.is_system_path(name) && !store_.number_of(name)) return ProxyFileSystem::openFileForRead(name);
    try {
        const StoredFile* file = store_.open(name);
        if (file == nullptr) return std::make_error_code(std::errc::no_such_file_or_directory);
        return std::make_unique<FileInMemory>(name, Origin::User, file->number, file->compiled_text);
    } catch (const TextError& error) {
        last_refusal = error.what();
        return std::make_error_code(std::errc::io_error);
    }
}

} // namespace gridlens::ir
