#include "sim/cpu/check/probe_log.h"

#include "sim/record/wording.h"

#include <algorithm>
#include <bit>

namespace gridlens::cpu {
namespace {

std::string how_many_do_so(std::uint64_t count) {
    return count <= 1 ? "" : trn("{} thread does so.", "{} threads do so.", count, grouped(count));
}

std::string probed_element(const ProbedArray& array, std::int64_t offset) {
    std::uint64_t element = static_cast<std::uint64_t>(offset) / array.element_size;
    std::string inner;
    for (std::size_t side = array.sides.size(); side > 1; --side) {
        inner.insert(0, fmt::format("[{}]", element % array.sides[side - 1]));
        element /= array.sides[side - 1];
    }
    return fmt::format("{}[{}]{}", array.name, element, inner);
}

} // namespace

std::size_t ProbeLog::add(const ProbeHit& hit) {
    const Probe& probe = evidence_.probes[hit.probe];
    auto entry = std::ranges::find_if(entries_, [&](const Entry& known) {
        const Probe& other = evidence_.probes[known.first.probe];
        if (other.kind != probe.kind) return false;
        // One declaration is one cause, however many lines feel it.
        if (probe.kind == ProbeKind::LocalRead)
            return evidence_.arrays[other.array].where == evidence_.arrays[probe.array].where;
        return probe.kind != ProbeKind::Column || on_same_line(other.where, probe.where);
    });
    if (entry == entries_.end()) entry = entries_.insert(entry, {hit, {}});
    const bool is_better =
        probe.kind == ProbeKind::Call ? hit.number > entry->first.number : hit.thread < entry->first.thread;
    if (is_better) entry->first = hit;
    return static_cast<std::size_t>(entry - entries_.begin());
}

Finding ProbeLog::unset_read(const Launch& launch, const Entry& entry) const {
    const Probe& probe = evidence_.probes[entry.first.probe];
    const ProbedArray& array = evidence_.arrays[probe.array];
    Finding finding =
        record::finding_about(setting_, FindingKind::UninitializedRead, Severity::Warning, probe.where, entry.threads);
    finding.message = sentences(
        // TRANSLATORS: "Block 0, thread 3"; an element, such as a[4].
        {tr("{} reads {}, which it has not set.", record::subject_thread_name(launch, entry.first.thread),
            probed_element(array, entry.first.number)),
         how_many_do_so(entry.threads.count),
         tr("A local array starts with leftovers on a GPU, though it holds zeros here. To start it at zero, end its "
            "declaration on line {} with = {{}}.",
            array.where.line)});
    finding.related = {{array.where, tr("declared here")}};
    return finding;
}

Finding ProbeLog::overlap(const Launch& launch, const Entry& entry) const {
    const Probe &read = evidence_.probes[entry.first.probe], &write = evidence_.probes[entry.first.other_probe];
    const ProbedArray &own = evidence_.arrays[read.array], &other = evidence_.arrays[write.array];
    Finding finding =
        record::finding_about(setting_, FindingKind::SharedOverlap, Severity::Error, read.where, entry.threads);
    finding.message =
        // TRANSLATORS: "Block 0, thread 3"; two elements, such as a[4] and b[4]; a line.
        sentences({tr("{} reads {}, whose value a write to {} replaced (line {}).",
                      record::subject_thread_name(launch, entry.first.thread), probed_element(own, entry.first.number),
                      probed_element(other, entry.first.number), write.where.line),
                   tr("All of a kernel's extern __shared__ arrays start at the same address. Declare one, and make the "
                      "other a pointer to the place after the first one's last element.")});
    finding.related = {{write.where, tr("the other access")}};
    return finding;
}

Finding ProbeLog::row_overrun(const Launch& launch, const Entry& entry) const {
    const Probe& probe = evidence_.probes[entry.first.probe];
    const ProbedArray& array = evidence_.arrays[probe.array];
    Finding finding =
        record::finding_about(setting_, FindingKind::OutOfBounds, Severity::Warning, probe.where, entry.threads);
    finding.message = sentences(
        // TRANSLATORS: "Block 0, thread 3 uses column 4 of tile, but a row has 4 elements."
        {tr("{} uses column {} of {}, but a row has {}.", record::subject_thread_name(launch, entry.first.thread),
            entry.first.number, array.name.empty() ? tr("an array") : array.name,
            record::elements_text(array.row_length)),
         how_many_do_so(entry.threads.count), tr("The access lands in another row, and no GPU reports that.")});
    return finding;
}

Finding ProbeLog::deep_recursion(const Launch& launch, const Entry& entry, std::uint64_t stack_bytes) const {
    constexpr std::uint64_t ample_call_bytes = 128;
    const ProbedArray& function = evidence_.arrays[evidence_.probes[entry.first.probe].array];
    const auto depth = static_cast<std::uint64_t>(entry.first.number);
    Finding finding =
        record::finding_about(setting_, FindingKind::DiffersOnGpu, Severity::Warning, function.where, entry.threads);
    finding.message = sentences(
        // TRANSLATORS: A function's name; a number; "block 0, thread 3".
        {trn("{} goes {} call deep in {}.", "{} goes {} calls deep in {}.", depth, function.name, grouped(depth),
             record::lower_thread_name(launch, entry.first.thread)),
         // TRANSLATORS: "1,024 bytes"; a number.
         tr("On a GPU a thread has {} of stack, and a call often takes 32 or more, so the kernel may fail there with "
            "error 700. Use a loop, or call cudaDeviceSetLimit(cudaLimitStackSize, {}) before the launch.",
            record::bytes_text(stack_bytes), std::bit_ceil(depth * ample_call_bytes))});
    return finding;
}

std::vector<Finding> ProbeLog::findings(const Launch& launch, std::uint64_t stack_bytes) const {
    std::vector<Finding> found;
    for (const Entry& entry : entries_) {
        const ProbeKind kind = evidence_.probes[entry.first.probe].kind;
        if (kind == ProbeKind::LocalRead) found.push_back(unset_read(launch, entry));
        if (kind == ProbeKind::SharedRead) found.push_back(overlap(launch, entry));
        if (kind == ProbeKind::Column) found.push_back(row_overrun(launch, entry));
        // A recursion that never ends has a message of its own, and no stack would do for it.
        if (kind == ProbeKind::Call && launch.finished) found.push_back(deep_recursion(launch, entry, stack_bytes));
    }
    return found;
}

} // namespace gridlens::cpu
