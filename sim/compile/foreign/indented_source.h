// Finds expressions in source that has Python's syntax, from its tokens alone.
#pragma once

#include "sim/compile/translation.h"
#include "sim/text/tokens.h"

#include <optional>

namespace gridlens::ir {

class IndentedSource {
public:
    /// The text must outlive it.
    explicit IndentedSource(std::string_view text);

    /// Empty unless a comparison's operator is at that place.
    std::optional<SourceExpression> comparison_at(Location where) const;
    /// `i < n`, if the line is `for i in range(start, n, step)`.
    std::optional<SourceExpression> range_test_on(Location where) const;
    /// The `x` of a statement `x = ...` or `var x: T = ...` that covers the line; else empty.
    std::string variable_set_on(std::uint32_t line) const;
    /// The rest of that statement, if it sets `name`; else empty.
    std::string value_given_to(const std::string& name, std::uint32_t line) const;
    /// The functions that can be launched as they stand: at the top level, with no result and no compile-time
    /// parameters, and with one of these words in their bodies.
    std::vector<std::string> plain_functions_using(std::span<const std::string_view> words) const;
    bool defines(std::string_view function) const;

private:
    struct Word {
        std::string_view text;
        std::uint32_t line = 0, column = 0, depth = 0; ///< A bracket has the depth of what is around it.
    };
    using Statement = std::vector<Word>;

    const Statement* statement_on(std::uint32_t line) const;

    std::vector<Statement> statements_;
};

} // namespace gridlens::ir
