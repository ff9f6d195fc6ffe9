// Reads source files however they were saved, and writes them back in the same form.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gridlens {

inline constexpr std::uint64_t largest_source_bytes = 16 << 20;

enum class LineEnd : std::uint8_t { Lf, CrLf, Cr };

/// How a file was saved.
struct TextForm {
    std::string encoding = "UTF-8"; ///< As iconv names it: "UTF-16LE", "GB18030", "WINDOWS-1252".
    bool has_byte_order_mark = false;
    LineEnd line_end = LineEnd::Lf; ///< The commonest, where they are mixed.
    bool operator==(const TextForm&) const = default;
};

struct DecodedText {
    std::string text; ///< UTF-8 with LF line ends and no byte order mark.
    TextForm form;
    bool is_assumed = false; ///< Neither the file nor the user said which encoding it is in.
    bool is_whole = true;    ///< If not, U+FFFD stands for bytes that are not valid in the encoding.
};

/// Its message is a sentence for the user.
class TextError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// UTF-8, or a byte order mark, is read as such. Anything else is read as `encoding`, or if that is empty, as the
/// detector says. Throws TextError if the bytes are not text.
DecodedText decode_text(std::string_view bytes, const std::string& encoding = {});

/// Throws TextError if the form's encoding lacks one of the characters.
std::string encode_text(std::string_view text, const TextForm& form);

/// Throws TextError, naming the file, if it is missing, unreadable, binary or enormous. An empty file is fine.
DecodedText read_text_file(const std::filesystem::path& path, const std::string& encoding = {});

/// Like read_text_file, for a file that is to be run: it also refuses one with nothing in it.
DecodedText read_source_file(const std::filesystem::path& path, const std::string& encoding = {});

/// `replace_file`, for a file that the user named. Throws std::runtime_error with a sentence for them.
void save_file(const std::filesystem::path& path, std::string_view bytes);

} // namespace gridlens
