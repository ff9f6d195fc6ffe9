#include "sim/compile/foreign/indented_source.h"

#include "sim/describe/expression.h"

#include <algorithm>

namespace gridlens::ir {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

bool is_comparison(std::string_view word) {
    return is_one_of(word, {"<", "<=", ">", ">=", "==", "!="});
}

bool ends_operand(std::string_view word) {
    return is_comparison(word) || is_one_of(word, {"if", "elif", "else", "while", "and", "or", "not", "return",
                                                   "assert", "=", "+=", "-=", "&=", "|=", ",", ":", ";"});
}

std::string text_between(std::string_view first, std::string_view last) {
    return on_one_line({&first.front(), &last.back() + 1});
}

} // namespace

IndentedSource::IndentedSource(std::string_view text) : statements_(1) {
    Word next{{}, 1, 1, 0};
    for (std::size_t at = 0; at < text.size(); at += next.text.size()) {
        const SourceToken token = first_python_token(text.substr(at));
        next.text = token.text;
        if (is_one_of(token.text, {")", "]", "}"}) && next.depth > 0) --next.depth;
        if (token.kind != TokenKind::Space && token.kind != TokenKind::Comment) statements_.back().push_back(next);
        if (is_one_of(token.text, {"(", "[", "{"})) ++next.depth;
        for (const char byte : token.text) {
            next.column = byte == '\n' ? 1 : next.column + 1;
            next.line += byte == '\n' ? 1 : 0;
        }
        const bool ends_line = token.kind == TokenKind::Space && token.text.find('\n') != std::string_view::npos;
        if (ends_line && next.depth == 0 && !statements_.back().empty() && statements_.back().back().text != "\\")
            statements_.emplace_back();
    }
    if (statements_.back().empty()) statements_.pop_back();
}

const IndentedSource::Statement* IndentedSource::statement_on(std::uint32_t line) const {
    const auto found = std::ranges::find_if(
        statements_, [&](const Statement& words) { return words.front().line <= line && line <= words.back().line; });
    return found == statements_.end() ? nullptr : &*found;
}

std::optional<SourceExpression> IndentedSource::comparison_at(Location where) const {
    const Statement* words = statement_on(where.line);
    if (words == nullptr) return {};
    const auto sign = std::ranges::find_if(
        *words, [&](const Word& word) { return word.line == where.line && word.column == where.column; });
    if (sign == words->end() || !is_comparison(sign->text)) return {};
    const auto is_outside = [&](const Word& word) {
        return word.depth < sign->depth || (word.depth == sign->depth && ends_operand(word.text));
    };
    const auto first = std::find_if(std::make_reverse_iterator(sign), words->rend(), is_outside).base();
    const auto last = std::find_if(sign + 1, words->end(), is_outside) - 1;
    return SourceExpression{{where.file, first->line, first->column}, text_between(first->text, last->text)};
}

std::optional<SourceExpression> IndentedSource::range_test_on(Location where) const {
    const Statement* words = statement_on(where.line);
    if (words == nullptr || words->size() < 4 || (*words)[0].text != "for" || (*words)[3].text != "range") return {};
    const auto is_comma = [](const Word& word) { return word.depth == 1 && word.text == ","; };
    const auto before = std::ranges::find_if(*words, is_comma);
    const auto after = before == words->end() ? before : std::find_if(before + 1, words->end(), is_comma);
    if (after == words->end()) return {};
    const Word& index = (*words)[1];
    return SourceExpression{{where.file, index.line, index.column},
                            std::string(index.text) + " < " + text_between(before[1].text, after[-1].text)};
}

std::string IndentedSource::variable_set_on(std::uint32_t line) const {
    const Statement* words = statement_on(line);
    if (words == nullptr) return "";
    const std::size_t name = is_one_of(words->front().text, {"var", "ref"}) ? 1 : 0;
    return name + 1 < words->size() && is_one_of((*words)[name + 1].text, {"=", ":"}) ? std::string((*words)[name].text)
                                                                                      : "";
}

std::string IndentedSource::value_given_to(const std::string& name, std::uint32_t line) const {
    if (name.empty() || variable_set_on(line) != name) return "";
    const Statement& words = *statement_on(line);
    const auto sign = std::ranges::find_if(words, [](const Word& word) { return word.depth == 0 && word.text == "="; });
    return words.end() - sign > 1 ? text_between(sign[1].text, words.back().text) : "";
}

std::vector<std::string> IndentedSource::plain_functions_using(std::span<const std::string_view> words) const {
    std::vector<std::string> names;
    std::string_view candidate;
    for (const Statement& statement : statements_) {
        if (statement.front().column == 1) {
            const bool is_plain = statement.size() > 2 && statement[0].text == "def" && statement[2].text == "(" &&
                                  std::ranges::count(statement, "->", &Word::text) == 0;
            candidate = is_plain ? statement[1].text : "";
        } else if (!candidate.empty() &&
                   std::ranges::find_first_of(statement, words, {}, &Word::text) != statement.end()) {
            names.emplace_back(std::exchange(candidate, ""));
        }
    }
    return names;
}

bool IndentedSource::defines(std::string_view function) const {
    return std::ranges::any_of(statements_, [&](const Statement& words) {
        return words.size() > 1 && words[0].column == 1 && is_one_of(words[0].text, {"def", "fn"}) &&
               words[1].text == function;
    });
}

} // namespace gridlens::ir
