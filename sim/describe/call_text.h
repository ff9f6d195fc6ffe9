// Reads a call's arguments back from the source, so that messages can use the student's own words.
#pragma once

#include "sim/trace/program.h"

#include <string_view>

namespace gridlens {

/// The source from `where` to the next semicolon.
std::string_view statement_at(const Program& program, Location where);

/// The arguments of a call as written. A missing one reads as empty.
class CallText {
public:
    /// Of the call of `function` in the statement that starts at `where`, which a macro such as CHECK may wrap.
    static CallText of_call(const Program& program, Location where, std::string_view function);
    /// What stands between <<< and >>>.
    static CallText of_launch(const Program& program, Location where);

    std::string argument(std::size_t index) const { return index < arguments_.size() ? arguments_[index] : ""; }
    /// The argument without its casts and &: "dSrc" for `(void **)&dSrc`. Empty if what is left is long.
    std::string variable(std::size_t index) const;

private:
    std::vector<std::string> arguments_;
};

/// "n * sizeof(int)", with brackets round a `count` that needs them.
std::string times_size_of(const std::string& count, const std::string& type);

} // namespace gridlens
