#include "app/options/manual.h"

#include "app/options/table.h"

#include <fmt/core.h>

#include <cctype>
#include <stdexcept>

namespace gridlens::command {
namespace {

std::string usage_of(const OptionRule& rule) {
    return rule.value.empty() ? rule.spelling() : fmt::format("{} {}", rule.spelling(), rule.value);
}

std::string meaning_of(const OptionRule& rule) {
    return rule.more.empty() ? rule.help : fmt::format("{}. {}", rule.help, rule.more);
}

std::string as_table_cell(std::string_view markdown) {
    std::string cell;
    for (const char letter : markdown) cell += letter == '|' ? "\\|" : std::string(1, letter);
    return cell;
}

/// Code becomes bold, and a link becomes its text and the page's name.
std::string as_roff(std::string markdown) {
    for (std::size_t at = markdown.find("]("); at != std::string::npos; at = markdown.find("](")) {
        markdown[at] = ' ';
        markdown.erase(markdown.rfind('[', at), 1);
    }
    std::string roff = "\\&";
    bool in_code = false;
    for (const char letter : markdown) {
        if (letter == '`') {
            in_code = !in_code;
            roff += in_code ? "\\fB" : "\\fR";
        } else if (letter == '-' || letter == '\\') {
            roff += letter == '-' ? "\\-" : "\\e";
        } else {
            roff += letter;
        }
    }
    return roff;
}

/// The offset just past a line.
std::size_t end_of_line(const std::string& page, const std::string& line, std::size_t from = 0) {
    const std::size_t at = page.find(line + '\n', from);
    if (at == std::string::npos) throw std::runtime_error(fmt::format("The page needs the line {}", line));
    return at + line.size() + 1;
}

} // namespace

std::string with_option_tables(std::string markdown) {
    const std::string end_mark = "<!-- end -->";
    for (const OptionGroup& group : option_groups()) {
        std::string table = "\n| Option | Meaning |\n|---|---|\n";
        for (const OptionRule& rule : group.rules) {
            table += fmt::format("| `{}` | {} |\n", as_table_cell(usage_of(rule)), as_table_cell(meaning_of(rule)));
        }
        const std::size_t start = end_of_line(markdown, fmt::format("<!-- options: {} -->", group.title));
        const std::size_t end = end_of_line(markdown, end_mark, start);
        markdown.replace(start, end - start, fmt::format("{}\n{}\n", table, end_mark));
    }
    return markdown;
}

std::string with_option_list(std::string man_page) {
    std::string list;
    for (const OptionGroup& group : option_groups()) {
        list += fmt::format(".SS {}\n", group.title);
        for (const OptionRule& rule : group.rules) {
            std::string meaning = meaning_of(rule);
            meaning[0] = static_cast<char>(std::toupper(meaning[0]));
            list += fmt::format(".TP\n{}\n{}.\n", as_roff('`' + usage_of(rule) + '`'), as_roff(meaning));
        }
    }
    const std::string mark = ".\\\" options";
    return man_page.replace(end_of_line(man_page, mark) - mark.size() - 1, mark.size() + 1, list);
}

} // namespace gridlens::command
