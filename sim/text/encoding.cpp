#include "sim/text/encoding.h"

#include <iconv.h>
#include <uchardet/uchardet.h>

#include <algorithm>
#include <bit>
#include <memory>

namespace gridlens {
namespace {

bool is_valid(std::string_view bytes, const std::string& encoding) {
    return convert_encoding(bytes, encoding, "UTF-16LE").has_value();
}

bool is_ascii(char byte) {
    return static_cast<unsigned char>(byte) < 0x80;
}

/// The length of the UTF-8 character at the front, or 0 if there is none.
std::size_t utf8_length(std::string_view bytes) {
    const auto lead = static_cast<unsigned char>(bytes[0]);
    if (lead < 0x80) return 1;
    const std::size_t length = std::countl_one(lead);
    if (lead < 0xC2 || lead > 0xF4 || length > bytes.size()) return 0;
    char32_t code = lead & 0x7F >> length;
    for (const char byte : bytes.substr(1, length - 1)) {
        if ((byte & 0xC0) != 0x80) return 0;
        code = code << 6 | (byte & 0x3F);
    }
    constexpr char32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    return code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

/// A line pasted in from a file in another encoding does not make the whole file that encoding.
bool is_mostly_utf8(std::string_view bytes) {
    std::size_t good = 0, bad = 0;
    while (!bytes.empty()) {
        const std::size_t length = utf8_length(bytes);
        good += length > 1;
        bad += length == 0;
        bytes.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return bad * 5 <= good;
}

/// Source code is mostly ASCII, so in UTF-16 most of the bytes on one side are zero.
std::string guess_utf16(std::string_view bytes) {
    std::size_t zeros[2] = {};
    for (std::size_t at = 0; at < bytes.size(); ++at) zeros[at % 2] += bytes[at] == '\0';
    if (std::max(zeros[0], zeros[1]) * 4 < bytes.size()) return {};
    if (zeros[1] > 4 * zeros[0]) return "UTF-16LE";
    return zeros[0] > 4 * zeros[1] ? "UTF-16BE" : "";
}

/// Accented letters stand mostly alone among ASCII ones; Chinese, Cyrillic and the like come in runs.
bool looks_western(std::string_view bytes) {
    std::size_t alone = 0, in_runs = 0;
    for (auto at = bytes.begin(); (at = std::find_if_not(at, bytes.end(), is_ascii)) != bytes.end();) {
        const auto end = std::find_if(at, bytes.end(), is_ascii);
        const bool is_indentation = std::all_of(at, end, [](char byte) { return byte == '\xA0'; });
        (end - at == 1 || is_indentation ? alone : in_runs) += end - at;
        at = end;
    }
    return alone * 2 >= in_runs;
}

/// The detector's statistics are for prose, so it sees only the lines that have some.
std::string detect_from_prose(std::string_view bytes) {
    const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
    while (!bytes.empty()) {
        const std::string_view line = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
        bytes.remove_prefix(line.size());
        const std::size_t start = std::find_if_not(line.begin(), line.end(), is_ascii) - line.begin();
        if (start < line.size()) uchardet_handle_data(detector.get(), line.data() + start, line.size() - start);
    }
    uchardet_data_end(detector.get());
    return uchardet_get_charset(detector.get());
}

/// Whether the bytes are all common Chinese characters. A short comment gives the detector too little to go on.
bool looks_like_gbk(std::string_view bytes) {
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const auto lead = static_cast<unsigned char>(bytes[at]);
        if (lead < 0x80) continue;
        const bool is_common = (lead >= 0xA1 && lead <= 0xA3) || (lead >= 0xB0 && lead <= 0xD7);
        ++at;
        if (!is_common || at == bytes.size() || static_cast<unsigned char>(bytes[at]) < 0xA1) return false;
    }
    return true;
}

} // namespace

std::optional<std::string> convert_encoding(std::string_view bytes, const std::string& from, const std::string& to) {
    const iconv_t opened = iconv_open(to.c_str(), from.c_str());
    if (opened == reinterpret_cast<iconv_t>(-1)) return std::nullopt;
    const std::unique_ptr<std::remove_pointer_t<iconv_t>, decltype(&iconv_close)> converter(opened, iconv_close);

    std::string result(bytes.size() * 4, '\0');
    char* input = const_cast<char*>(bytes.data());
    char* output = result.data();
    std::size_t input_left = bytes.size(), output_left = result.size();
    if (!bytes.empty() && iconv(opened, &input, &input_left, &output, &output_left) != 0) return std::nullopt;
    result.resize(result.size() - output_left);
    return result;
}

std::string mend_utf8(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        const std::size_t length = utf8_length(bytes);
        text += length == 0 ? "\uFFFD" : bytes.substr(0, length);
        bytes.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return text;
}

std::string guess_encoding(std::string_view bytes) {
    if (const std::string wide = guess_utf16(bytes); !wide.empty() && is_valid(bytes, wide)) return wide;
    if (is_mostly_utf8(bytes)) return "UTF-8";
    if (!looks_western(bytes)) {
        const std::string detected = detect_from_prose(bytes);
        const bool is_korean = detected == "UHC" || detected == "EUC-KR";
        if (looks_like_gbk(bytes) && !is_korean && is_valid(bytes, "GB18030")) return "GB18030";
        // Windows' own variant keeps the backslash, which iconv's SHIFT_JIS turns into a yen sign.
        std::string named = detected == "SHIFT_JIS" ? "CP932" : detected;
        // Windows-1252 is Latin-1 with a few more characters, which the user may go on to type.
        if (named == "ISO-8859-1" && is_valid(bytes, "WINDOWS-1252")) return "WINDOWS-1252";
        if (!named.empty() && is_valid(bytes, named)) return named;
        if (is_valid(bytes, "GB18030")) return "GB18030";
    }
    return is_valid(bytes, "WINDOWS-1252") ? "WINDOWS-1252" : "ISO-8859-1";
}

} // namespace gridlens
