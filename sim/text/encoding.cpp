#include "sim/text/encoding.h"

#include "sim/text/strings.h"
#include "sim/text/utf8.h"
#include "sim/text/words.h"

#include <iconv.h>
#include <uchardet/uchardet.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <memory>

namespace gridlens {
namespace {

constexpr CommonEncoding encodings[] = {
    {"UTF-8", tr_later("Unicode"), " utf8 "},
    {"WINDOWS-1252", tr_later("Western European"), " windows1252 cp1252 win1252 1252 "},
    {"WINDOWS-1250", tr_later("Central European"), " windows1250 cp1250 win1250 1250 "},
    {"WINDOWS-1251", tr_later("Cyrillic"), " windows1251 cp1251 win1251 1251 "},
    {"KOI8-R", tr_later("Cyrillic"), " koi8r "},
    {"WINDOWS-1253", tr_later("Greek"), " windows1253 cp1253 win1253 1253 "},
    {"WINDOWS-1254", tr_later("Turkish"), " windows1254 cp1254 win1254 1254 "},
    {"WINDOWS-1255", tr_later("Hebrew"), " windows1255 cp1255 win1255 1255 "},
    {"WINDOWS-1256", tr_later("Arabic"), " windows1256 cp1256 win1256 1256 "},
    {"GB18030", tr_later("Chinese, simplified"), " gb18030 gb2312 "},
    {"BIG5", tr_later("Chinese, traditional"), " big5 "},
    // Windows' variant keeps the backslash, which iconv's own SHIFT_JIS turns into a yen sign.
    {"CP932", tr_later("Japanese, Shift JIS"), " cp932 shiftjis sjis "},
    {"EUC-JP", tr_later("Japanese"), " eucjp "},
    {"CP949", tr_later("Korean"), " cp949 uhc euckr "},
};

class Converter {
public:
    Converter(const std::string& from, const std::string& to) : handle_(iconv_open(to.c_str(), from.c_str())) {}
    Converter(const Converter&) = delete;
    Converter& operator=(const Converter&) = delete;
    ~Converter() {
        if (*this) iconv_close(handle_);
    }

    explicit operator bool() const { return handle_ != reinterpret_cast<iconv_t>(-1); }

    /// Moves what it can from `input` to `output`. False if it stops at something, or only approximates it.
    bool convert(std::string_view& input, std::string& output) {
        char* next = const_cast<char*>(input.data());
        std::size_t left = input.size();
        const bool is_exact = drain(&next, &left, output);
        input.remove_prefix(input.size() - left);
        return drain(nullptr, nullptr, output) && is_exact; // Some encodings hold a letter back for its accent.
    }

private:
    bool drain(char** input, std::size_t* left, std::string& output) {
        while (true) {
            char buffer[4096];
            char* end = buffer;
            std::size_t room = sizeof buffer;
            const std::size_t result = iconv(handle_, input, left, &end, &room);
            const bool is_full = result == static_cast<std::size_t>(-1) && errno == E2BIG;
            output.append(buffer, end);
            if (!is_full) return result == 0;
        }
    }

    iconv_t handle_;
};

} // namespace

std::span<const CommonEncoding> common_encodings() {
    return encodings;
}

std::optional<std::string> encoding_named(std::string_view typed) {
    std::string name(trimmed(typed)), bare = name;
    std::erase_if(bare, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
    if (bare.empty() || name.find('/') != std::string::npos) return {}; // After a slash come iconv's options.
    for (const CommonEncoding& encoding : encodings) {
        if (encoding.aliases.find(" " + lower_case(bare) + " ") != std::string_view::npos) return encoding.name;
    }
    for (std::string spelling : {name, bare}) {
        for (char& letter : spelling) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
        if (Converter(spelling, "UTF-8")) return spelling;
    }
    return {};
}

std::optional<std::string> detect_encoding(std::string_view bytes) {
    const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
    uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
    uchardet_data_end(detector.get());
    return encoding_named(uchardet_get_charset(detector.get()));
}

ConvertedText convert_to_utf8(std::string_view bytes, const std::string& encoding) {
    Converter converter(encoding, "UTF-8");
    if (encoding == "UTF-8" || !converter) return {mend_utf8(bytes), is_utf8(bytes)};
    const std::size_t unit = convert_from_utf8("\n", encoding).value_or("\n").size();
    ConvertedText result;
    while (!bytes.empty() && !converter.convert(bytes, result.text)) {
        result.is_whole = false;
        result.text += to_utf8(replacement_character);
        bytes.remove_prefix(std::min(unit, bytes.size()));
    }
    return result;
}

std::optional<std::string> convert_from_utf8(std::string_view text, const std::string& encoding) {
    Converter converter("UTF-8", encoding);
    std::string bytes;
    if (!converter || (!text.empty() && !converter.convert(text, bytes))) return {};
    return bytes;
}

} // namespace gridlens
