#include "sim/os/replace_file.h"

#include "sim/os/descriptor.h"

#include <fmt/core.h>

#include <cerrno>
#include <fcntl.h>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

namespace gridlens {

void replace_file(const std::filesystem::path& path, std::string_view bytes, Durability durability) {
    const auto fail = [&](int cause) { throw std::system_error(cause, std::generic_category(), path.string()); };
    struct stat old{};
    const bool exists = stat(path.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        const Descriptor stream(open(path.c_str(), O_WRONLY | O_CLOEXEC));
        if (!stream || !write_all(stream.get(), bytes.data(), bytes.size())) fail(errno);
        return;
    }
    // Renaming asks only for the folder's permission, and would replace a link, not the file that it leads to.
    if (exists && access(path.c_str(), W_OK) != 0) fail(errno);
    const std::filesystem::path target = exists ? std::filesystem::canonical(path) : path;

    std::filesystem::path draft;
    Descriptor file;
    for (int attempt = 0; !file; ++attempt) {
        draft = target.parent_path() / fmt::format(".gridlens-{}-{}.part", getpid(), attempt);
        file = Descriptor(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666));
        if (!file && errno != EEXIST) fail(errno);
    }
    if (exists) fchmod(file.get(), old.st_mode & 07777); // A memory stick may have no permissions to keep.
    if (write_all(file.get(), bytes.data(), bytes.size()) &&
        (durability == Durability::Disposable || fsync(file.get()) == 0) &&
        rename(draft.c_str(), target.c_str()) == 0) {
        return;
    }
    const int cause = errno;
    unlink(draft.c_str());
    fail(cause);
}

} // namespace gridlens
