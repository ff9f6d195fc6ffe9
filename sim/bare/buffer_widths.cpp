#include "sim/bare/buffer_widths.h"

#include <algorithm>

namespace gridlens::runtime {
namespace {

constexpr std::int64_t widest = 64;

/// The elements between neighbours along x, if that is a small constant; else 0.
std::int64_t step_along_x(const AddressPattern& pattern, std::int64_t element_size) {
    for (const AddressTerm& term : pattern) {
        if (term.index != AddressTerm::Index::Thread || term.axes != 1 || term.bytes <= 0) continue;
        std::int64_t bytes = term.bytes;
        for (const LaunchValue& factor : term.factors) {
            const LaunchValue::Step step = factor.steps.front();
            if (factor.steps.size() > 1 || step.operation != LaunchValue::Operation::Constant || step.operand <= 0 ||
                step.operand > widest || bytes > widest * element_size) {
                return 0;
            }
            bytes *= step.operand;
        }
        return bytes <= widest * element_size ? bytes / element_size : 0;
    }
    return 0;
}

} // namespace

std::vector<std::uint64_t> buffer_widths(const DevicePlan& plan, std::uint32_t kernel,
                                         const KernelSignature& signature) {
    std::vector<std::uint64_t> widths(signature.parameters.size());
    std::uint64_t least = widest;
    for (const auto& [number, pattern] : plan.kernels[kernel].addresses) {
        const Origin& origin = plan.origins[number];
        const auto parameter = std::ranges::find(signature.parameters, origin.offset, &Range::begin);
        const auto step = static_cast<std::uint64_t>(step_along_x(pattern, origin.type.size));
        if (origin.kind != OriginKind::Parameter || parameter == signature.parameters.end() || step == 0) continue;
        std::uint64_t& width = widths[parameter - signature.parameters.begin()];
        width = std::max(width, step);
        least = std::min(least, step);
    }
    // A step that all buffers share is several elements to a thread, unless it is a pixel's three colours.
    for (std::uint64_t& width : widths) width = std::max<std::uint64_t>(least == 3 ? width : width / least, 1);
    return widths;
}

} // namespace gridlens::runtime
