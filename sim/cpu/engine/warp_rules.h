// What the lanes that meet at a warp function get, on both engines.
#pragma once

#include "sim/device/hooks.h"

namespace gridlens::cpu {

constexpr bool is_shuffle(WarpOperation operation) {
    return operation >= WarpOperation::Index && operation <= WarpOperation::Butterfly;
}

/// PTX's rule for `shfl.sync`: `clamp` holds the segment's mask in bits 8 to 12, and its last lane in bits 0 to 4.
constexpr std::uint32_t shuffle_source(WarpOperation operation, std::uint32_t own, std::uint32_t operand,
                                       std::uint32_t clamp) {
    const std::uint32_t segment = clamp >> 8 & 31, edge = (own & segment) | (clamp & 31 & ~segment);
    operand &= 31;
    if (operation == WarpOperation::Up) return own >= edge + operand ? own - operand : own;
    std::uint32_t source = (own & segment) | (operand & ~segment);
    if (operation == WarpOperation::Down) source = own + operand;
    if (operation == WarpOperation::Butterfly) source = own ^ operand;
    return source <= edge ? source : own;
}

/// For an operation that gives all its `lanes` one result. `ballot` has those whose value is not zero.
constexpr std::uint32_t vote_result(WarpOperation operation, std::uint32_t lanes, std::uint32_t ballot) {
    switch (operation) {
    case WarpOperation::Ballot:
        return ballot;
    case WarpOperation::All:
        return ballot == lanes ? 1 : 0;
    case WarpOperation::Any:
        return ballot != 0 ? 1 : 0;
    case WarpOperation::Uniform:
        return ballot == 0 || ballot == lanes ? 1 : 0;
    default:
        return lanes;
    }
}

} // namespace gridlens::cpu
