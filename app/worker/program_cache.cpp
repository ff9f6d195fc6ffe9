#include "app/worker/program_cache.h"

#include "app/worker/compiled_program.h"
#include "app/worker/guest_program.h"
#include "sim/os/descriptor.h"

#include <algorithm>
#include <ctime>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace gridlens::process {
namespace {

/// Leaves alone what is no source file, for the compiler to refuse.
std::optional<std::string> read_source(const std::string& path) {
    constexpr off_t most_bytes = 64 << 20;
    struct stat facts{};
    if (stat(path.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size > most_bytes) return std::nullopt;
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::string text(facts.st_size, '\0');
    if (read(file.get(), text.data(), text.size()) != facts.st_size) return std::nullopt;
    return text;
}

bool changed_since(const std::string& path, timespec time) {
    struct stat facts{};
    return stat(path.c_str(), &facts) == 0 &&
           std::pair(facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec) >= std::pair(time.tv_sec, time.tv_nsec);
}

} // namespace

Runnable* ProgramCache::find(const Sources& sources, Architecture architecture) const {
    const auto is_unchanged = [](const auto& file) { return read_source(file.first) == file.second; };
    const bool is_current = !is_stale_ && sources == sources_ && architecture == architecture_ &&
                            std::ranges::all_of(contents_, is_unchanged);
    return is_current ? program_.get() : nullptr;
}

Runnable& ProgramCache::compile(const Sources& sources, Architecture architecture) {
    // An editor may save during the compile. So the files named are read before it, and an included one, which is
    // known only afterwards, must be older than it.
    timespec start{};
    clock_gettime(CLOCK_REALTIME, &start);
    sources_ = sources;
    architecture_ = architecture;
    contents_.clear();
    for (const SourceInput& file : sources.files) contents_[file.path] = read_source(file.path);

    program_.reset();
    const FileKind kind = sources.files.empty() ? FileKind::Other : file_kind(sources.files.front().path);
    program_ =
        is_guest(kind) ? make_guest_program(kind, sources) : std::make_unique<CompiledProgram>(sources, architecture);

    is_stale_ = false;
    for (const SourceFile& file : program_->program().files) {
        if (contents_.contains(file.path)) continue;
        contents_[file.path] = read_source(file.path);
        is_stale_ = is_stale_ || changed_since(file.path, start);
    }
    return *program_;
}

} // namespace gridlens::process
