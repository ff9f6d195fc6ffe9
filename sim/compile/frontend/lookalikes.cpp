#include "sim/compile/frontend/lookalikes.h"

#include "sim/text/words.h"

#include <algorithm>

namespace gridlens::ir {
namespace {

struct Lookalike {
    std::string_view character, meant;
    const char* complaint;
};

constexpr const char* curly = tr_later("{} is a curly quote, where C++ needs a plain {}");
constexpr const char* wide = tr_later("{} is a full-width character, where C++ needs a plain {}");
constexpr const char* dash = tr_later("{} is a typographic dash, where C++ needs a plain {}");
constexpr const char* symbol = tr_later("{} is a typographic symbol, where C++ needs a plain {}");
constexpr Lookalike lookalikes[] = {{"“", "\"", curly},  {"”", "\"", curly},  {"„", "\"", curly},  {"‘", "'", curly},
                                    {"’", "'", curly},   {"″", "\"", curly},  {"–", "-", dash},    {"—", "--", dash},
                                    {"−", "-", dash},    {"‐", "-", dash},    {"×", "*", symbol},  {"∗", "*", symbol},
                                    {"≤", "<=", symbol}, {"≥", ">=", symbol}, {"≠", "!=", symbol}, {"…", "...", symbol},
                                    {"«", "<<", symbol}, {"»", ">>", symbol}, {"。", ".", wide},   {"、", ",", wide},
                                    {"【", "[", wide},   {"】", "]", wide},   {"《", "<", wide},   {"》", ">", wide}};

/// U+FF01 to U+FF5E repeat ASCII from '!' to '~'.
char ascii_of_full_width(std::string_view text) {
    if (text.size() < 3 || text[0] != '\xEF') return 0;
    const int code = 0xF000 | (text[1] & 0x3F) << 6 | (text[2] & 0x3F);
    return code >= 0xFF01 && code <= 0xFF5E ? static_cast<char>(code - 0xFF01 + '!') : '\0';
}

} // namespace

std::optional<Diagnostic> find_lookalike(std::string_view code, Location where) {
    for (where.column = 1; where.column <= code.size(); ++where.column) {
        const std::string_view rest = code.substr(where.column - 1);
        if (rest.starts_with("\x1B["))
            return Diagnostic{Severity::Error, where, tr("this line has a terminal's colour codes in it"),
                              tr("The code was copied from coloured output. Copy it again from the file itself.")};
        const char ascii = ascii_of_full_width(rest);
        const Lookalike full_width = {rest.substr(0, 3), {&ascii, 1}, wide};
        const Lookalike* found = std::find_if(std::begin(lookalikes), std::end(lookalikes),
                                              [&](const Lookalike& one) { return rest.starts_with(one.character); });
        if (ascii != 0) found = &full_width;
        if (found == std::end(lookalikes)) continue;
        return Diagnostic{Severity::Error, where, tr(found->complaint, found->character, found->meant),
                          found->complaint == std::string_view(wide)
                              ? tr("A Chinese or Japanese input method types these. Switch it to English, and "
                                   "retype the punctuation on this line.")
                              : tr("Slides, PDFs and word processors put these in. Retype each one on this line.")};
    }
    return std::nullopt;
}

} // namespace gridlens::ir
