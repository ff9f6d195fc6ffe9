#include "sim/compile/frontend/source_store.h"

#include "sim/compile/frontend/clean_pasted_text.h"
#include "sim/text/words.h"

#include <algorithm>

namespace gridlens::ir {
namespace {

namespace fs = std::filesystem;

std::string real_path(const std::string& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored).string();
}

/// "src/../common/a.h" is shown as "common/a.h", unless a link makes that another file.
std::string shortest_spelling(const std::string& path) {
    const std::string shorter = fs::path(path).lexically_normal().string();
    return real_path(shorter) == real_path(path) ? shorter : path;
}

/// It points at the first character in doubt, so that the user sees how that was read.
Diagnostic encoding_note(std::uint32_t file, const DecodedText& decoded) {
    const std::string_view text = decoded.text;
    const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
    const std::size_t doubt =
        decoded.is_whole ? std::ranges::find_if_not(text, is_ascii) - text.begin() : text.find("\uFFFD");
    const std::string_view before = text.substr(0, doubt);
    const Location where{file, static_cast<std::uint32_t>(std::ranges::count(before, '\n') + 1),
                         static_cast<std::uint32_t>(before.size() - before.rfind('\n'))};
    const std::string& name = decoded.form.encoding;
    return {Severity::Note, where,
            decoded.is_whole
                ? tr("This file is not UTF-8, and is assumed to be {}.", name)
                : tr("This file was read as {}, but some of its bytes are not valid in that encoding.", name),
            tr("If its letters look wrong, name its encoding with --encoding, or choose it above the source in the "
               "window.")};
}

} // namespace

const StoredFile& SourceStore::open_input(const SourceInput& input) {
    const std::lock_guard lock(mutex_);
    return add(input.path, input.path,
               input.text ? decode_text(*input.text) : read_source_file(input.path, sources_.encoding));
}

const StoredFile* SourceStore::open(const std::string& name) {
    const std::lock_guard lock(mutex_);
    if (const auto known = by_name_.find(name); known != by_name_.end()) return &files_[known->second];

    std::string path = name;
    std::error_code ignored;
    if (!fs::exists(path, ignored)) std::replace(path.begin(), path.end(), '\\', '/'); // As written on Windows.
    const std::string real = real_path(path);
    if (by_real_path_.contains(real)) return &add(name, path, {});
    for (const SourceInput& given : sources_.included) {
        if (given.text && real_path(given.path) == real) return &add(name, given.path, decode_text(*given.text));
    }
    if (!fs::exists(path, ignored) || fs::is_directory(path, ignored)) return nullptr;
    return &add(name, shortest_spelling(path), read_text_file(path, sources_.encoding));
}

const StoredFile& SourceStore::add(const std::string& name, const std::string& path, DecodedText decoded) {
    const auto [entry, is_new] = by_real_path_.emplace(real_path(path), files_.size());
    by_name_.emplace(name, entry->second);
    if (is_new) {
        if (decoded.is_assumed || !decoded.is_whole) encoding_notes_.push_back(encoding_note(entry->second, decoded));
        std::string compiled =
            amended(change_macros(repair_source(decoded.text), sources_.macro_changes), entry->second, amendments_);
        files_.push_back({entry->second, {path, std::move(decoded.text)}, std::move(compiled)});
    }
    return files_[entry->second];
}

bool SourceStore::has_text_in(const std::string& folder) const {
    const std::string start = (fs::path(real_path(folder)) / "").string();
    const auto is_inside = [&](const SourceInput& file) {
        return file.text && real_path(file.path).starts_with(start);
    };
    return std::ranges::any_of(sources_.files, is_inside) || std::ranges::any_of(sources_.included, is_inside);
}

std::optional<std::uint32_t> SourceStore::number_of(std::string_view name) const {
    const std::lock_guard lock(mutex_);
    const auto known = by_name_.find(name);
    return known == by_name_.end() ? std::nullopt : std::optional(known->second);
}

std::vector<SourceFile> SourceStore::files() const {
    const std::lock_guard lock(mutex_);
    std::vector<SourceFile> files;
    files.reserve(files_.size());
    for (const StoredFile& file : files_) files.push_back(file.source);
    return files;
}

std::vector<Diagnostic> SourceStore::encoding_notes() const {
    const std::lock_guard lock(mutex_);
    return encoding_notes_;
}

std::map<std::string, std::uint32_t, std::less<>> SourceStore::numbers_by_name() const {
    const std::lock_guard lock(mutex_);
    return by_name_;
}

} // namespace gridlens::ir
