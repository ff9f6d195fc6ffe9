#include "sim/text/text_file.h"

#include "sim/os/replace_file.h"
#include "sim/text/encoding.h"
#include "sim/text/utf8.h"
#include "sim/text/words.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <system_error>

namespace gridlens {
namespace {

using namespace std::string_view_literals;

struct ByteOrderMark {
    std::string_view bytes, encoding;
};

// UTF-32's mark starts with UTF-16's, so it comes first.
constexpr ByteOrderMark marks[] = {
    {"\xEF\xBB\xBF", "UTF-8"}, {"\xFF\xFE\0\0"sv, "UTF-32LE"}, {"\xFF\xFE", "UTF-16LE"}, {"\xFE\xFF", "UTF-16BE"}};

/// Rewrites every line end as LF, and says which kind was the commonest.
LineEnd unify_line_ends(std::string& text) {
    std::size_t counts[3] = {}, length = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char character = text[at];
        if (character == '\n') ++counts[static_cast<int>(LineEnd::Lf)];
        if (character == '\r') {
            const bool is_pair = text[at + 1] == '\n';
            ++counts[static_cast<int>(is_pair ? LineEnd::CrLf : LineEnd::Cr)];
            at += is_pair;
        }
        text[length++] = character == '\r' ? '\n' : character;
    }
    text.resize(length);
    return static_cast<LineEnd>(std::max_element(counts, counts + 3) - counts);
}

bool looks_binary(std::string_view text) {
    const auto is_control = [](unsigned char byte) { return byte < '\t' || (byte > '\r' && byte < 0x1A); };
    const std::size_t controls = std::count_if(text.begin(), text.end(), is_control);
    return controls * 50 > text.size() || text.starts_with("%PDF");
}

std::string read_bytes(const std::filesystem::path& path) {
    const std::string name = path.string();
    std::error_code error;
    const auto status = std::filesystem::status(path, error);
    if (status.type() == std::filesystem::file_type::not_found)
        throw TextError(tr("{} does not exist. Check the file's name and folder.", name));
    // TRANSLATORS: A file; the system's reason.
    if (error) throw TextError(tr("{} cannot be read: {}.", name, error.message()));
    if (is_directory(status)) throw TextError(tr("{} is a folder. Name a .cu file in it.", name));
    if (!is_regular_file(status))
        throw TextError(tr("{} is a pipe or a device, not a file. Save the code as a .cu file.", name));

    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (!error && size > largest_source_bytes)
        throw TextError(tr("{} is too large for a source file: {} MB, and the limit is {} MB. Keep big data in "
                           "a file of its own and read it from main.",
                           name, (size + (1 << 20) - 1) >> 20, largest_source_bytes >> 20));
    std::ifstream file(path, std::ios::binary);
    std::string bytes(error ? 0 : size, '\0');
    if (!file.read(bytes.data(), static_cast<std::streamsize>(bytes.size())) && !file.eof())
        throw TextError(tr("{} cannot be read: {}.", name, std::strerror(errno)));
    bytes.resize(file.gcount());
    return bytes;
}

/// Empty if the bytes are not text.
std::optional<DecodedText> try_to_decode(std::string_view bytes, const std::string& encoding) {
    DecodedText result;
    const auto* mark =
        std::find_if(std::begin(marks), std::end(marks), [&](const auto& one) { return bytes.starts_with(one.bytes); });
    result.form.has_byte_order_mark = mark != std::end(marks);
    if (result.form.has_byte_order_mark) {
        bytes.remove_prefix(mark->bytes.size());
        result.form.encoding = mark->encoding;
    } else if (!is_utf8(bytes) || looks_binary(bytes)) { // UTF-16 can be valid UTF-8, with many zeros.
        result.is_assumed = encoding.empty();
        result.form.encoding = result.is_assumed ? detect_encoding(bytes).value_or("UTF-8") : encoding;
    }

    ConvertedText converted = convert_to_utf8(bytes, result.form.encoding);
    if (looks_binary(converted.text)) return {};
    result.text = std::move(converted.text);
    result.is_whole = converted.is_whole;
    std::replace(result.text.begin(), result.text.end(), '\0', ' '); // A stray one would end the text in an editor.
    result.form.line_end = unify_line_ends(result.text);
    return result;
}

} // namespace

DecodedText decode_text(std::string_view bytes, const std::string& encoding) {
    if (std::optional<DecodedText> decoded = try_to_decode(bytes, encoding)) return std::move(*decoded);
    throw TextError(
        tr("This is not a text file. Open the .cu source, not a compiled program, a document or an archive."));
}

std::string encode_text(std::string_view text, const TextForm& form) {
    constexpr std::string_view line_ends[] = {"\n", "\r\n", "\r"};
    std::string lines;
    for (const char character : text) {
        if (character == '\n')
            lines += line_ends[static_cast<int>(form.line_end)];
        else
            lines += character;
    }
    const auto bytes = convert_from_utf8(lines, form.encoding);
    if (!bytes)
        throw TextError(
            tr("The text has a character that {}, the file's encoding, lacks. Save it as UTF-8.", form.encoding));
    if (!form.has_byte_order_mark) return *bytes;
    for (const ByteOrderMark& mark : marks)
        if (mark.encoding == form.encoding) return std::string(mark.bytes) + *bytes;
    return std::string(marks[0].bytes) + *bytes;
}

DecodedText read_text_file(const std::filesystem::path& path, const std::string& encoding) {
    if (std::optional<DecodedText> decoded = try_to_decode(read_bytes(path), encoding)) return std::move(*decoded);
    throw TextError(tr("{} cannot be read: it is not a text file. Open the .cu source, not a compiled program, a "
                       "document or an archive. For UTF-16 with no byte order mark, add --encoding UTF-16LE.",
                       path.string()));
}

DecodedText read_source_file(const std::filesystem::path& path, const std::string& encoding) {
    DecodedText file = read_text_file(path, encoding);
    if (file.text.find_first_not_of(" \t\n") == std::string::npos)
        throw TextError(tr("{} is empty. Write a kernel in it, and save it.", path.string()));
    return file;
}

void save_file(const std::filesystem::path& path, std::string_view bytes) {
    try {
        replace_file(path, bytes);
    } catch (const std::system_error& error) {
        throw std::runtime_error(
            tr("Cannot write {}: {}. Choose another name or folder.", path.string(), error.code().message()));
    }
}

} // namespace gridlens
