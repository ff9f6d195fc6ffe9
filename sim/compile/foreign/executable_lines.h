// The user's line behind a call stack of a program that another compiler built.
#pragma once

#include "sim/compile/translation.h"

#include <memory>

namespace gridlens::ir {

class ExecutableLines {
public:
    /// The bytes must outlive it.
    explicit ExecutableLines(std::string_view executable);
    ~ExecutableLines();

    /// `returns` are offsets of return addresses, the innermost first. Line 0 if none is in one of the user's files.
    Location users_line(std::span<const std::uint64_t> returns, const Translation& translation) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace gridlens::ir
