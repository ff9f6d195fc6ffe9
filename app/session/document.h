// A source file that is open: its text on disk, the user's edits, and their draft, which outlives a crash.
#pragma once

#include "app/editor/text_edit.h"
#include "sim/text/text_file.h"

#include <optional>

namespace gridlens::view {

/// The one spelling by which a document is known.
std::filesystem::path full_path(const std::filesystem::path& path);

/// `typed` starts from `folder`, unless it is absolute or starts with `~/`.
std::filesystem::path typed_path(const std::filesystem::path& folder, const std::string& typed);

/// Differs once a file has been written, replaced or removed.
struct FileStamp {
    std::filesystem::file_time_type time;
    std::uintmax_t size = 0;

    static FileStamp of(const std::filesystem::path& path);
    bool operator==(const FileStamp&) const = default;
};

/// As --encoding gives it. Empty leaves the choice to the detector.
struct EncodingName {
    std::string name;
};

class Document {
public:
    /// Brings back any draft. Throws TextError.
    explicit Document(const std::filesystem::path& path, EncodingName encoding = {});
    /// A source from inside a trace, which has no file of its own.
    Document(std::filesystem::path name, const std::string& text);
    /// A program that gets its file when it is saved. Brings back any draft.
    static Document from_template(const std::filesystem::path& path);

    TextEdit edit;

    const std::filesystem::path& path() const { return path_; }
    bool has_file() const { return has_file_; }
    /// From the template, and not yet saved.
    bool is_new() const { return is_new_; }
    const DecodedText& saved() const { return saved_; }
    bool is_edited() const { return edit.text() != saved_.text || converts_to_utf8_; }
    /// Whether a run must be given our text, because it might read another from the file.
    bool overrides_file() const { return is_edited() || !has_file_ || has_own_encoding_; }
    /// False for a file that is UTF-8 or has a byte order mark.
    bool has_choice_of_encoding() const;
    /// The edits came from a draft, and have not been touched since.
    bool is_restored() const { return is_restored_; }
    /// The file changed under unsaved edits. Until the user chooses, it cannot be saved.
    bool is_in_conflict() const { return is_in_conflict_; }
    bool draft_failed() const { return draft_failed_; }

    /// Keeps the draft up to date. Says whether the text has changed since the last call.
    bool take_change();
    /// Says whether the file has changed. Its text replaces ours only if we had no edits.
    bool check_disk();
    void keep_edits() { is_in_conflict_ = is_restored_ = false; }
    /// Can be undone.
    void discard_edits();
    /// Reads the file again. Lines that were edited stay as they are. Throws TextError.
    void read_as(const std::string& encoding);
    /// Counts as an edit, until it is saved.
    void convert_to_utf8() { converts_to_utf8_ = true; }
    /// In the file's encoding and line ends. Throws std::runtime_error, and then changes nothing.
    void save_as(const std::filesystem::path& path);

private:
    void restore_draft();

    std::filesystem::path path_;
    std::string encoding_;
    DecodedText saved_;
    FileStamp stamp_;
    std::string seen_;
    bool has_file_ = true, is_restored_ = false, is_in_conflict_ = false, draft_failed_ = false;
    bool has_own_encoding_ = false, converts_to_utf8_ = false, is_new_ = false;
};

} // namespace gridlens::view
