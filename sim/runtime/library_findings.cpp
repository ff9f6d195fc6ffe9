#include "sim/runtime/library_findings.h"

#include "sim/text/words.h"

#include <algorithm>

namespace gridlens::runtime {
namespace {

/// A library reads unset bytes of its own accord: in its shared memory, which no line allocated; in its scratch memory,
/// which the call itself allocated; and in the padding of structs.
bool is_users_data(const Finding& finding, const Launch& launch) {
    const auto is_other_line = [&](const Related& other) {
        return other.where.line != 0 && !on_same_line(other.where, launch.where);
    };
    const auto holds_structs = [&](const ElementRange& range) {
        return range.buffer < launch.buffers.size() && launch.buffers[range.buffer].type.scalar() == Scalar::Opaque;
    };
    return std::ranges::any_of(finding.related, is_other_line) && std::ranges::none_of(finding.elements, holds_structs);
}

/// Empty if no call can be the cause. The finding's own advice is for the author of a kernel.
std::string explain_at_call(const Finding& finding, const Launch& launch) {
    const std::size_t end = finding.message.find(". ");
    const std::string seen = finding.message.substr(0, end == std::string::npos ? end : end + 1);
    switch (finding.kind) {
    case FindingKind::OutOfBounds:
        return tr("This call takes the library's kernel outside a buffer. {} Check the length of each range, and that "
                  "the output has room for every result.",
                  seen);
    case FindingKind::InvalidPointer:
        return tr("This call gives the library's kernel a pointer that is not live device memory: a host array, a null "
                  "pointer or freed memory. Put the data in a thrust::device_vector, or in memory from cudaMalloc.");
    case FindingKind::UninitializedRead:
        if (!is_users_data(finding, launch)) return "";
        return tr("This call gives the library's kernel memory that nothing has set. {} Fill or copy it first.", seen);
    case FindingKind::Assert:
        return tr("The library's kernel refuses this call. {}", seen);
    default:
        return "";
    }
}

} // namespace

void keep_users_findings(LaunchOutcome& outcome) {
    const Location call = outcome.launch.where;
    std::vector<Finding> kept;
    for (Finding& finding : outcome.findings) {
        if (finding.where.line == 0) {
            finding.message = explain_at_call(finding, outcome.launch);
            finding.where = call;
        }
        // The library picks the grid, and its scratch memory may differ between devices.
        const bool is_its_own = finding.kind == FindingKind::GridTooSmall ||
                                finding.kind == FindingKind::UnwrittenOutput ||
                                finding.kind == FindingKind::DevicesDisagree;
        if (!finding.message.empty() && !is_its_own) kept.push_back(std::move(finding));
    }
    outcome.findings = std::move(kept);

    OrderCheck& order = outcome.launch.order;
    if (order.verdict == Verdict::Unchecked ||
        std::ranges::count(outcome.findings, FindingKind::Race, &Finding::kind) != 0)
        return;
    if (order.verdict == Verdict::Conflict) order.verdict = Verdict::Atomics;
    order.explanation = order.verdict == Verdict::Atomics ? tr("The library keeps its own blocks in order.") : "";
    order.gpu_differs.reset();
}

} // namespace gridlens::runtime
