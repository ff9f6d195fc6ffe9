// The syntax of one asm statement's PTX, as LLVM holds it: `$0` stands for the statement's first operand.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens::ir {

/// Thrown for PTX that is not translated, whether it is unknown or wrong.
struct UnknownPtx {
    std::string instruction; ///< Such as "mma.sync.aligned", or the text at which parsing stopped.
};

struct PtxOperand {
    enum class Kind : std::uint8_t {
        Name, ///< "$0", "%laneid", "p", or "_" for a result that is dropped.
        Integer,
        Single,  ///< `bits` holds a float's.
        Double,  ///< `bits` holds a double's.
        Address, ///< `[a + b]`: the sum of the parts.
        Vector,  ///< `{a, b}`
        Pair,    ///< `a|b`
    };
    Kind kind = Kind::Name;
    std::string name;
    bool is_negated = false; ///< `!p`
    std::uint64_t bits = 0;
    std::vector<PtxOperand> parts;
};

/// An instruction, a `.reg` declaration, or a brace of a scope.
struct PtxStatement {
    std::string name; ///< "ld.global.u32", ".reg.pred", "{"
    std::optional<PtxOperand> guard;
    std::vector<PtxOperand> operands;
};

/// Throws UnknownPtx. The braces of what it returns are balanced.
std::vector<PtxStatement> parse_ptx(std::string_view text);

} // namespace gridlens::ir
