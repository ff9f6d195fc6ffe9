#include "sim/bare/buffer_widths.h"

#include <algorithm>

namespace gridlens::runtime {
namespace {

constexpr std::int64_t widest = 64;

/// In elements, if it is a small constant; else 0.
std::int64_t constant_step(const AddressTerm& term, std::int64_t element_size) {
    std::int64_t bytes = term.bytes;
    for (const LaunchValue& factor : term.factors) {
        const LaunchValue::Step step = factor.steps.front();
        if (factor.steps.size() > 1 || step.operation != LaunchValue::Operation::Constant || step.operand <= 0 ||
            step.operand > widest || bytes <= 0 || bytes > widest * element_size) {
            return 0;
        }
        bytes *= step.operand;
    }
    return bytes > 0 && bytes <= widest * element_size ? bytes / element_size : 0;
}

/// Between the nearest two threads; 0 if that is not known.
std::uint64_t least_step(const AddressPattern& pattern, std::int64_t element_size) {
    std::int64_t least = 0;
    for (const AddressTerm& term : pattern) {
        const bool is_thread = term.index == AddressTerm::Index::Thread || term.index == AddressTerm::Index::Computed;
        const std::int64_t step = is_thread ? constant_step(term, element_size) : 0;
        if (step != 0 && (least == 0 || step < least)) least = step;
    }
    return least;
}

std::optional<std::size_t> parameter_at(const KernelSignature& signature, std::uint64_t offset) {
    const auto found = std::ranges::find(signature.parameters, offset, &Range::begin);
    return found == signature.parameters.end() ? std::nullopt
                                               : std::optional<std::size_t>(found - signature.parameters.begin());
}

} // namespace

std::vector<BufferWidth> buffer_widths(const DevicePlan& plan, std::uint32_t kernel, const KernelSignature& signature) {
    using enum LaunchValue::Operation;
    std::vector<BufferWidth> widths(signature.parameters.size(), {0});
    std::uint64_t least = widest;
    for (const auto& [number, pattern] : plan.kernels[kernel].addresses) {
        const Origin& origin = plan.origins[number];
        const std::optional<std::size_t> parameter = parameter_at(signature, origin.offset);
        if (origin.kind != OriginKind::Parameter || !parameter) continue;
        BufferWidth& width = widths[*parameter];
        for (const AddressTerm& term : pattern) {
            if (term.factors.empty() || term.factors.front().steps.size() != 1) continue;
            const auto [operation, offset] = term.factors.front().steps.front();
            if (operation == Int32 || operation == Int64) width.row_parameter = parameter_at(signature, offset);
        }
        const std::uint64_t step = least_step(pattern, origin.type.size);
        width.elements = std::max(width.elements, step);
        if (step != 0) least = std::min(least, step);
    }
    // A step that all buffers share is several elements to a thread, unless it is a pixel's three colours.
    for (BufferWidth& width : widths)
        width.elements = std::max<std::uint64_t>(least == 3 ? width.elements : width.elements / least, 1);
    return widths;
}

} // namespace gridlens::runtime
