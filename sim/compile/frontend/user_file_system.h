// What Clang sees of the disk: system headers as they are, and the user's files decoded and repaired.
#pragma once

#include "sim/compile/frontend/source_store.h"
#include "sim/compile/frontend/toolchain.h"

#include <llvm/Support/VirtualFileSystem.h>

namespace gridlens::ir {

class UserFileSystem : public llvm::vfs::ProxyFileSystem {
public:
    UserFileSystem(const Toolchain& toolchain, SourceStore& store);

    /// Adds a file that is on no disk, among our headers, and gives its path. The bytes must outlive this object.
    std::string add_generated(const std::string& name, std::string_view bytes);

    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;

    std::string last_refusal; ///< Why an included file could not be read, as a sentence.

private:
    /// An unsupported library may be installed. Its headers would give a wall of errors, where one sentence will do.
    bool is_hidden(std::string_view path) const;

    const Toolchain& toolchain_;
    SourceStore& store_;
    std::map<std::string, std::string_view> generated_;
};

} // namespace gridlens::ir
