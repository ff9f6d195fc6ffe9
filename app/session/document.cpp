#include "app/session/document.h"

#include "app/session/user_state.h"
#include "sim/text/words.h"

namespace gridlens::view {

namespace fs = std::filesystem;

fs::path full_path(const fs::path& path) {
    return (path.is_absolute() ? path : fs::current_path() / path).lexically_normal();
}

FileStamp FileStamp::of(const fs::path& path) {
    std::error_code ignored;
    return {fs::last_write_time(path, ignored), fs::file_size(path, ignored)};
}

Document::Document(const fs::path& path) : path_(full_path(path)), stamp_(FileStamp::of(path)) {
    saved_ = read_text_file(path);
    edit = TextEdit(saved_.text);
    const std::optional<std::string> draft = read_draft(path_);
    is_restored_ = draft && *draft != saved_.text;
    if (is_restored_) edit.replace_all(*draft);
    seen_ = edit.text();
}

Document::Document(fs::path name, const std::string& text)
    : edit(text), path_(std::move(name)), saved_{text, {}}, seen_(text), has_file_(false) {}

bool Document::take_change() {
    if (edit.text() == seen_) return false;
    seen_ = edit.text();
    is_restored_ = false;
    is_in_conflict_ = is_in_conflict_ && is_edited();
    draft_failed_ = is_edited() && !write_draft(path_, seen_);
    if (!is_edited()) remove_draft(path_);
    return true;
}

bool Document::check_disk() {
    const FileStamp stamp = FileStamp::of(path_);
    if (!has_file_ || stamp == stamp_) return false;
    DecodedText disk;
    try {
        disk = read_text_file(path_);
    } catch (const TextError&) {
        return false; // Editors remove a file for a moment while they save it.
    }
    stamp_ = stamp;
    const bool had_edits = is_edited(), differs = disk.text != saved_.text;
    saved_ = std::move(disk);
    if (!differs) return false;
    if (!had_edits) edit.replace_all(saved_.text);
    is_in_conflict_ = is_edited();
    if (!is_edited()) remove_draft(path_);
    return true;
}

void Document::discard_edits() {
    edit.replace_all(saved_.text);
    keep_edits();
}

void Document::save_as(const fs::path& path) {
    const fs::path target = full_path(path);
    if (target == path_) check_disk();
    if (target == path_ && is_in_conflict_) {
        throw std::runtime_error(tr("Not saved: another program has changed the file. Choose which version to keep."));
    }
    save_file(target, encode_text(edit.text(), saved_.form));
    remove_draft(path_);
    remove_draft(target);
    path_ = target;
    saved_.text = edit.text();
    stamp_ = FileStamp::of(path_);
    has_file_ = true;
    draft_failed_ = false;
    keep_edits();
}

} // namespace gridlens::view
