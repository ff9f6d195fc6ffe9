#include "app/editor/source_layout.h"

#include <array>
#include <cmath>

namespace gridlens::view {
namespace {

/// The panel is narrow, so a text that indents by tabs or by four spaces or more has its indents drawn at half width.
std::vector<bool> narrowed_indents(std::string_view text) {
    std::vector<bool> marks(text.size());
    std::size_t wide = 0, others = 0;
    for (std::size_t begin = 0; begin < text.size(); begin = std::min(text.find('\n', begin), text.size()) + 1) {
        const std::size_t end = std::min(text.find_first_not_of(" \t", begin), text.size());
        for (std::size_t at = begin; at < end; ++at) marks[at] = true;
        wide += text[begin] == '\t' || end - begin == 4 ? 1 : 0;
        others += text[begin] == ' ' && end - begin == 2 ? 1 : 0;
    }
    return wide > 4 * others ? marks : std::vector<bool>(text.size());
}

} // namespace

SourceLayout::SourceLayout(const Canvas& canvas, std::string text, float width,
                           const std::vector<Diagnostic>& diagnostics, FileKind kind)
    : text_(std::move(text)), tokens_(classify(text_, kind)), is_narrow_(narrowed_indents(text_)) {
    std::uint32_t line = 1;
    for (std::size_t begin = 0; begin <= text_.size(); ++line) {
        const std::size_t end = std::min(text_.find('\n', begin), text_.size());
        add_line(canvas, line, begin, end, width);
        for (const Diagnostic& diagnostic : diagnostics) {
            if (diagnostic.where.line != line) continue;
            for (const std::string_view part : canvas.wrap(diagnostic.message, small_font, width)) {
                if (!part.empty()) rows_.push_back({line, end, end, 0, false, std::string(part), diagnostic.severity});
            }
        }
        begin = end + 1;
    }
}

float SourceLayout::advance(const Canvas& canvas, std::size_t& at, float x) const {
    const std::size_t start = at;
    next_character(text_, at);
    const float scale = is_narrow_[start] ? 0.5F : 1;
    if (text_[start] != '\t') return x + scale * canvas.width(std::string_view(text_).substr(start, at - start), font);
    const float stop = scale * canvas.width("    ", font);
    return (std::floor(x / stop + 0.01F) + 1) * stop;
}

void SourceLayout::add_line(const Canvas& canvas, std::uint32_t line, std::size_t begin, std::size_t end, float width) {
    SourceRow row{line, begin, end, 0, true};
    const std::size_t first_word = std::min(text_.find_first_not_of(" \t", begin), end);
    const float indent = std::min(x_of(canvas, row, first_word) + canvas.width("  ", font), width / 3);
    float x = 0;
    for (std::size_t at = begin, after_space = begin; at < end;) {
        const std::size_t start = at;
        x = advance(canvas, at, x);
        if (text_[start] == ' ' && start > first_word) after_space = at;
        if (x <= width || start == row.begin || text_[start] == ' ') continue;
        row.end = after_space > row.begin ? after_space : start;
        rows_.push_back(row);
        row = {line, row.end, end, indent};
        at = row.begin;
        x = indent;
    }
    rows_.push_back(row);
}

std::size_t SourceLayout::row_of_line(std::uint32_t line) const {
    const auto found = std::ranges::lower_bound(rows_, line, {}, &SourceRow::line);
    return std::min<std::size_t>(found - rows_.begin(), rows_.size() - 1);
}

std::size_t SourceLayout::row_of_position(std::size_t position) const {
    std::size_t row = std::ranges::upper_bound(rows_, position, {}, &SourceRow::begin) - rows_.begin() - 1;
    while (!rows_[row].message.empty()) --row;
    return row;
}

float SourceLayout::x_of(const Canvas& canvas, const SourceRow& row, std::size_t position) const {
    float x = row.indent;
    for (std::size_t at = row.begin; at < std::min(position, row.end);) x = advance(canvas, at, x);
    return x;
}

std::size_t SourceLayout::position_at(const Canvas& canvas, const SourceRow& row, float x) const {
    const bool is_continued = row.end < text_.size() && text_[row.end] != '\n';
    float left = row.indent;
    for (std::size_t at = row.begin; at < row.end;) {
        const std::size_t start = at;
        const float right = advance(canvas, at, left);
        if (x < (left + right) / 2 || (is_continued && at == row.end)) return start;
        left = right;
    }
    return row.end;
}

void SourceLayout::paint(Canvas& canvas, const SourceRow& row, Point left_middle) const {
    const Theme& theme = canvas.theme();
    if (!row.message.empty()) {
        canvas.text(left_middle, row.message, small_font,
                    row.severity == Severity::Error ? theme.fault : theme.warning);
    }
    const std::array colours{theme.text, theme.keyword, theme.built_in, theme.literal, theme.comment};
    float x = row.indent;
    for (std::size_t begin = row.begin, end = begin; begin < row.end; begin = end) {
        const float left = x;
        do x = advance(canvas, end, x);
        while (end < row.end && tokens_[end] == tokens_[begin] && text_[end - 1] != '\t' &&
               is_narrow_[end] == is_narrow_[begin]);
        canvas.text({left_middle.x + left, left_middle.y}, std::string_view(text_).substr(begin, end - begin), font,
                    colours[static_cast<std::size_t>(tokens_[begin])]);
    }
}

} // namespace gridlens::view
