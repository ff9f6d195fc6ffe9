#include "app/languages/mojo_messages.h"

#include "sim/text/strings.h"
#include "sim/text/words.h"

#include <regex>
#include <sstream>

namespace gridlens::process {
namespace {

std::string older_spellings(const std::string& line) {
    static const std::pair<std::regex, const char*> changes[] = {
        {std::regex(R"(^\s*fn\b)"), tr_later("Older Mojo began a function with fn; write def.")},
        {std::regex(R"(^\s*(from|import)\s+(std\.)?gpu\b)"),
         tr_later("The gpu package of older Mojo is now max.gpu, as in: from max.gpu import thread_idx.")},
        {std::regex(R"(^\s*from\s+(memory|math|testing|sys|os|algorithm|collections|utils|random|time)\b)"),
         tr_later("Older Mojo had these packages at the top; they are now in std, as in: from std.math import sqrt.")},
        {std::regex(R"((^|[(,])\s*out\s*:)"),
         tr_later("Older Mojo allowed an argument named out, which is now a keyword; call it result or output.")},
        {std::regex(R"(^\s*alias\b)"), tr_later("The alias of older Mojo is now comptime.")},
        {std::regex(R"(^\s*let\b)"), tr_later("The let of older Mojo is now var.")},
        {std::regex(R"(\binout\b)"), tr_later("The inout of older Mojo is now mut.")},
        {std::regex(R"(\bUnsafePointer\[)"),
         tr_later("For the UnsafePointer[T] of older Mojo, write Pointer[T, MutAnyOrigin], and p[unsafe_offset=i].")},
    };
    std::string advice;
    for (const auto& [pattern, sentence] : changes) {
        if (std::regex_search(line, pattern)) advice += (advice.empty() ? "" : " ") + tr(sentence);
    }
    return advice;
}

std::string line_of(const std::string& text, std::uint32_t number) {
    constexpr std::size_t longest = 1000; // std::regex recurses for each character.
    std::istringstream lines(text);
    std::string line;
    while (number-- > 0) std::getline(lines, line);
    return line.substr(0, longest);
}

} // namespace

std::vector<Diagnostic> mojo_errors(const std::string& printed, const std::string& compiled_path,
                                    const std::vector<SourceFile>& files) {
    constexpr std::string_view mark = "error: ";
    constexpr std::size_t longest_message = 600;
    std::vector<Diagnostic> errors;
    std::string elsewhere;
    std::istringstream lines(printed);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t marked = line.find(mark);
        // A failure inside the library is reported at a call of the user's, and its cause comes last, in a note.
        if (const std::size_t cause = line.find("note: constraint failed"); cause != line.npos && !errors.empty())
            errors.back().explanation = line.substr(cause + 6, longest_message);
        if (marked == std::string::npos) continue;
        Diagnostic error{.message = line.substr(marked + mark.size(), longest_message)};
        char colon = 0;
        if (line.starts_with(compiled_path + ":") && std::istringstream(line.substr(compiled_path.size() + 1)) >>
                                                         error.where.line >> colon >> error.where.column) {
            error.explanation = older_spellings(line_of(files.front().text, error.where.line));
            errors.push_back(std::move(error));
        } else if (elsewhere.empty()) {
            elsewhere = line.substr(0, longest_message);
        }
    }
    if (!errors.empty()) return errors;
    const std::string cause = elsewhere.empty() ? std::string(trimmed(printed).substr(0, longest_message)) : elsewhere;
    return {{.message = tr("Mojo could not build the file: {}", cause),
             .explanation = tr("Run `mojo build` on it to see all that the compiler says.")}};
}

} // namespace gridlens::process
