#include "app/session/document.h"

#include "app/session/new_program.h"
#include "app/session/user_state.h"
#include "sim/text/words.h"

#include <cstdlib>
#include <map>

namespace gridlens::view {

namespace fs = std::filesystem;

namespace {

/// With its line end.
std::string_view take_first_line(std::string_view& text) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size()) + 1);
    text.remove_prefix(line.size());
    return line;
}

/// Each line of `text` that is one of `old_reading`'s becomes the line in that place of `new_reading`.
std::string with_lines_reread(std::string_view text, std::string_view old_reading, std::string_view new_reading) {
    if (text == old_reading) return std::string(new_reading);
    std::map<std::string_view, std::string_view> readings;
    while (!old_reading.empty() && !new_reading.empty()) {
        readings.emplace(take_first_line(old_reading), take_first_line(new_reading));
    }
    std::string result;
    while (!text.empty()) {
        const std::string_view line = take_first_line(text);
        const auto found = readings.find(line);
        result += found == readings.end() ? line : found->second;
    }
    return result;
}

} // namespace

fs::path full_path(const fs::path& path) {
    return (path.is_absolute() ? path : fs::current_path() / path).lexically_normal();
}

fs::path typed_path(const fs::path& folder, const std::string& typed) {
    const char* home = std::getenv("HOME");
    return (typed.starts_with("~/") && home != nullptr ? fs::path(home) / typed.substr(2) : folder / typed)
        .lexically_normal();
}

FileStamp FileStamp::of(const fs::path& path) {
    std::error_code ignored;
    return {fs::last_write_time(path, ignored), fs::file_size(path, ignored)};
}

Document::Document(const fs::path& path, EncodingName encoding)
    : path_(full_path(path)), encoding_(std::move(encoding.name)), stamp_(FileStamp::of(path)) {
    saved_ = read_text_file(path, encoding_);
    edit = TextEdit(saved_.text);
    restore_draft();
}

Document Document::from_template(const fs::path& path) {
    Document document(full_path(path), std::string(new_program_text()));
    document.is_new_ = true;
    document.stamp_ = FileStamp::of(path);
    document.restore_draft();
    return document;
}

void Document::restore_draft() {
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
    if ((!has_file_ && !is_new_) || stamp == stamp_) return false;
    DecodedText disk;
    try {
        disk = read_text_file(path_, encoding_);
    } catch (const TextError&) {
        return false; // Editors remove a file for a moment while they save it.
    }
    stamp_ = stamp;
    has_file_ = true;
    is_new_ = false;
    const bool had_edits = is_edited(), differs = disk.text != saved_.text;
    saved_ = std::move(disk);
    if (!differs) return false;
    if (!had_edits) edit.replace_all(saved_.text);
    is_in_conflict_ = is_edited();
    if (!is_edited()) remove_draft(path_);
    return true;
}

bool Document::has_choice_of_encoding() const {
    return !saved_.form.has_byte_order_mark && (saved_.form.encoding != "UTF-8" || !saved_.is_whole);
}

void Document::read_as(const std::string& encoding) {
    check_disk();
    DecodedText disk = read_text_file(path_, encoding);
    edit.replace_all(with_lines_reread(edit.text(), saved_.text, disk.text));
    saved_ = std::move(disk);
    encoding_ = encoding;
    has_own_encoding_ = true;
}

void Document::discard_edits() {
    converts_to_utf8_ = false;
    edit.replace_all(saved_.text);
    keep_edits();
}

void Document::save_as(const fs::path& path) {
    const fs::path target = full_path(path);
    if (target == path_) check_disk();
    if (target == path_ && is_in_conflict_) {
        throw std::runtime_error(tr("Not saved: another program has changed the file. Choose which version to keep."));
    }
    if (std::error_code ignored; !saved_.is_whole && fs::equivalent(target, path_, ignored)) {
        throw std::runtime_error(tr("Not saved: some of the file's bytes are not valid {}, and would be lost. Choose "
                                    "its encoding above the source, or save under another name.",
                                    saved_.form.encoding));
    }
    const TextForm form =
        converts_to_utf8_ || !saved_.is_whole ? TextForm{.line_end = saved_.form.line_end} : saved_.form;
    save_file(target, encode_text(edit.text(), form));
    remove_draft(path_);
    remove_draft(target);
    path_ = target;
    saved_ = {edit.text(), form};
    converts_to_utf8_ = false;
    has_own_encoding_ = has_choice_of_encoding(); // The detector may say something else of the new text.
    if (has_own_encoding_) encoding_ = form.encoding;
    stamp_ = FileStamp::of(path_);
    has_file_ = true;
    draft_failed_ = is_new_ = false;
    keep_edits();
}

} // namespace gridlens::view
