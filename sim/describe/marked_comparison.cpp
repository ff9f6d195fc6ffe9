#include "sim/describe/marked_comparison.h"

#include <algorithm>

namespace gridlens {

std::uint32_t reference_launch_for(const Trace& run, std::uint32_t launch, const Trace& reference) {
    const MarkedBuffer* best = nullptr;
    for (const MarkedBuffer& marked : run.marking ? std::span(run.marking->buffers) : std::span<const MarkedBuffer>()) {
        if (marked.launch == launch && (best == nullptr || best->differing.empty())) best = &marked;
    }
    if (best != nullptr) return best->reference_launch;
    return std::min<std::uint32_t>(launch, std::max<std::size_t>(reference.launches.size(), 1) - 1);
}

Comparison as_marked(Comparison by_name, const Trace& run, std::uint32_t launch, const Trace& reference) {
    Comparison comparison{std::move(by_name.pairs)};
    for (BufferPair& pair : comparison.pairs) pair.differing.clear();
    if (!run.marking) return comparison;
    const std::uint32_t theirs = reference_launch_for(run, launch, reference);
    for (const MarkedBuffer& marked : run.marking->buffers) {
        // The reference may have run again since.
        if (marked.launch != launch || marked.reference_launch != theirs ||
            marked.reference_buffer >= reference.launches.at(theirs).buffers.size())
            continue;
        std::erase_if(comparison.pairs, [&](const BufferPair& pair) { return pair.first == marked.buffer; });
        comparison.pairs.push_back({marked.buffer, marked.reference_buffer, marked.differing});
    }
    return comparison;
}

} // namespace gridlens
