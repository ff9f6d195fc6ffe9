#include "sim/runtime/partial_copies.h"

#include "sim/describe/call_text.h"
#include "sim/runtime/naming.h"
#include "sim/runtime/source_evidence.h"
#include "sim/text/words.h"

#include <algorithm>

namespace gridlens::runtime {
namespace {

constexpr std::size_t size_argument = 2;

} // namespace

PartialCopies::History& PartialCopies::history_of(const Allocation& allocation) {
    const auto [entry, is_new] = histories_.try_emplace(allocation.id);
    if (is_new) entry->second.copied.fill(ByteSet(allocation.size));
    return entry->second;
}

void PartialCopies::note_copy(const Allocation& allocation, const Copy& copy) {
    History& history = history_of(allocation);
    const std::uint64_t bytes = copy.bytes.end - copy.bytes.begin;
    history.copied.at(copy.to_device).add(copy.bytes.begin, bytes);
    if (copy.bytes.begin != 0 || bytes == 0 || bytes == allocation.size || allocation.size % bytes != 0) return;
    const auto is_same_call = [&](const Copy& known) { return known.where == copy.where && known.bytes == copy.bytes; };
    if (std::none_of(history.suspects.begin(), history.suspects.end(), is_same_call)) history.suspects.push_back(copy);
}

void PartialCopies::note_use(const Allocation& allocation, const ValueType& type, std::uint32_t launch,
                             std::uint16_t buffer) {
    History& history = history_of(allocation);
    if (history.type) return;
    history.type = type;
    history.launch = launch;
    history.buffer = buffer;
}

std::uint32_t PartialCopies::element_size(const Allocation& allocation) const {
    const auto found = histories_.find(allocation.id);
    if (found == histories_.end()) return 0;
    const std::optional<ValueType>& type = found->second.type;
    return type ? type->size : 0;
}

std::optional<Finding> PartialCopies::judge(const Allocation& allocation, const History& history,
                                            const Copy& copy) const {
    const ValueType& type = *history.type;
    const std::uint64_t bytes = copy.bytes.end;
    if (type.size < 2 || bytes < type.size || bytes * type.size != allocation.size) return std::nullopt;
    if (history.copied.at(copy.to_device).full()) return std::nullopt;
    const std::string size = CallText::of_call(program_, copy.where, copy.function).argument(size_argument);
    // The first of four floats is as many bytes as there are elements, and its author did think in bytes.
    if (is_computed_with(program_, size, "sizeof")) return std::nullopt;

    const std::uint64_t length = bytes;
    const std::uint64_t copied = bytes / type.size;
    Finding finding{.kind = FindingKind::PartialCopy,
                    .severity = Severity::Warning,
                    .where = copy.where,
                    .launch = history.launch,
                    .count = length - copied,
                    .related = {allocated_here(allocation.where)}};
    const char* const shortfall = copy.to_device ? tr_later("{} copies {} bytes, which is only {} of the {} elements "
                                                            "of {}: {} elements ({} to {}) never reach the device.")
                                                 : tr_later("{} copies {} bytes, which is only {} of the {} elements "
                                                            "of {}: {} elements ({} to {}) never reach the host.");
    finding.message = sentences({tr(shortfall, copy.function, grouped(bytes), grouped(copied), grouped(length),
                                    name_of(allocation), grouped(finding.count), copied, length - 1),
                                 tr("The size is in bytes, not elements: write {}.",
                                    times_size_of(size.empty() ? std::to_string(length) : size, type.name))});
    if (history.buffer != no_buffer) finding.elements.push_back({history.buffer, {copied, length}});
    return finding;
}

std::vector<Finding> PartialCopies::settle(const Allocation& allocation) {
    std::vector<Finding> findings;
    const auto entry = histories_.extract(allocation.id);
    if (!entry || !entry.mapped().type) return findings;
    for (const Copy& copy : entry.mapped().suspects) {
        if (auto finding = judge(allocation, entry.mapped(), copy)) findings.push_back(std::move(*finding));
    }
    return findings;
}

} // namespace gridlens::runtime
