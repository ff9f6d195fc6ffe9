#include "app/options/shell_words.h"

#include "app/options/options.h"
#include "sim/text/words.h"

namespace gridlens::command {

std::vector<std::string> split_shell_words(std::string_view text) {
    std::vector<std::string> words;
    bool is_in_word = false;
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (quote == 0 && (letter == ' ' || letter == '\t' || letter == '\n')) {
            is_in_word = false;
            continue;
        }
        if (!is_in_word) words.emplace_back();
        is_in_word = true;
        const bool escapes = letter == '\\' && at + 1 < text.size() &&
                             (quote == 0 || (quote == '"' && (text[at + 1] == '"' || text[at + 1] == '\\')));
        if (escapes) {
            words.back() += text[++at];
        } else if (quote == 0 && (letter == '\'' || letter == '"')) {
            quote = letter;
        } else if (quote != 0 && letter == quote) {
            quote = 0;
        } else {
            words.back() += letter;
        }
    }
    if (quote != 0)
        throw UsageError(tr("The quote {} is never closed. Close it, or put a backslash before it.", quote));
    return words;
}

std::string join_shell_words(const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words) {
        if (!text.empty()) text += ' ';
        if (!word.empty() && word.find_first_of(" \t\n'\"\\$`*?[]{}()<>|&;#~!") == std::string::npos) {
            text += word;
            continue;
        }
        text += '\'';
        for (const char letter : word) text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
        text += '\'';
    }
    return text;
}

} // namespace gridlens::command
