// The user's files, each read and decoded once, so that both sides compile the same text.
#pragma once

#include "sim/compile/frontend/accept_as_nvcc.h"
#include "sim/text/text_file.h"
#include "sim/trace/request.h"

#include <deque>
#include <map>
#include <mutex>

namespace gridlens::ir {

struct StoredFile {
    std::uint32_t number = 0; ///< Its place in Program::files.
    SourceFile source;
    std::string compiled_text; ///< Repaired, amended, and with the what-if values of macros.
};

/// Safe to use from several threads.
class SourceStore {
public:
    SourceStore(const Sources& sources, std::set<Amendment> amendments)
        : sources_(sources), amendments_(std::move(amendments)) {}

    /// For a file that the user named. Throws TextError.
    const StoredFile& open_input(const SourceInput& input);

    /// For a file that may be included. Null if there is none; throws TextError if it cannot be read.
    const StoredFile* open(const std::string& path);

    /// Whether some unsaved text belongs in this folder, which need not exist.
    bool has_text_in(const std::string& folder) const;

    /// The number of a file that was opened under this name.
    std::optional<std::uint32_t> number_of(std::string_view name) const;

    std::vector<SourceFile> files() const;
    /// One for each file whose encoding was assumed, or does not fit it.
    std::vector<Diagnostic> encoding_notes() const;
    std::map<std::string, std::uint32_t, std::less<>> numbers_by_name() const;

private:
    const StoredFile& add(const std::string& name, const std::string& path, DecodedText decoded);

    const Sources& sources_;
    const std::set<Amendment> amendments_;
    mutable std::mutex mutex_;
    std::deque<StoredFile> files_;
    std::vector<Diagnostic> encoding_notes_;
    std::map<std::string, std::uint32_t, std::less<>> by_name_, by_real_path_;
};

} // namespace gridlens::ir
