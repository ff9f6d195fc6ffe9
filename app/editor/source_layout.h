// A source file wrapped into rows, with the compiler's messages under their lines.
#pragma once

#include "app/canvas/canvas.h"
#include "app/editor/syntax.h"
#include "sim/trace/program.h"

namespace gridlens::view {

struct SourceRow {
    std::uint32_t line = 0;
    std::size_t begin = 0, end = 0;
    float indent = 0; ///< Of a row that continues a line.
    bool is_first = false;
    std::string message; ///< For a row that is no source, but a part of a diagnostic.
    Severity severity = Severity::Note;
};

class SourceLayout {
public:
    static constexpr Font font{Face::Code, 14};

    /// `diagnostics` are this file's.
    SourceLayout(const Canvas& canvas, std::string text, float width, const std::vector<Diagnostic>& diagnostics,
                 FileKind kind = FileKind::Cuda);

    const std::string& text() const { return text_; }
    const std::vector<SourceRow>& rows() const { return rows_; }
    std::size_t row_of_line(std::uint32_t line) const;
    std::size_t row_of_position(std::size_t position) const;

    float x_of(const Canvas& canvas, const SourceRow& row, std::size_t position) const;
    std::size_t position_at(const Canvas& canvas, const SourceRow& row, float x) const;
    void paint(Canvas& canvas, const SourceRow& row, Point left_middle) const;

private:
    /// The x after the character at `at`, which moves past it.
    float advance(const Canvas& canvas, std::size_t& at, float x) const;
    void add_line(const Canvas& canvas, std::uint32_t line, std::size_t begin, std::size_t end, float width);

    std::string text_;
    std::vector<Token> tokens_;
    std::vector<bool> is_narrow_; ///< For each byte: it is part of an indent that is drawn at half its width.
    std::vector<SourceRow> rows_;
};

} // namespace gridlens::view
