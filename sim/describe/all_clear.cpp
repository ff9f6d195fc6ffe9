#include "sim/describe/all_clear.h"

#include "sim/text/words.h"

#include <algorithm>

namespace gridlens {
namespace {

std::uint64_t total_length(const std::vector<Range>& ranges) {
    std::uint64_t total = 0;
    for (const Range range : ranges) total += range.end - range.begin;
    return total;
}

/// A buffer that is also read is updated in place, so only its elements that hold nothing count.
std::string unwritten_output(const Launch& launch) {
    for (const Buffer& buffer : launch.buffers) {
        if (!buffer.is_written || !buffer.has_marks) continue;
        const std::uint64_t count =
            buffer.is_read ? total_length(buffer.unset) : buffer.length - total_length(buffer.written);
        if (count == 0) continue;
        // TRANSLATORS: Two numbers; a buffer's name.
        return trn("This launch leaves {} of the {} elements of {} unwritten: check that this is meant.",
                   "This launch leaves {} of the {} elements of {} unwritten: check that this is meant.", count,
                   grouped(count), grouped(buffer.length), buffer.name);
    }
    return "";
}

std::string whole_output(const Launch& launch) {
    if (launch.colour_buffer >= launch.buffers.size() || launch.order.verdict != Verdict::Independent) return "";
    const Buffer& buffer = launch.buffers[launch.colour_buffer];
    const bool is_whole = buffer.has_marks && buffer.contested.empty() && total_length(buffer.written) == buffer.length;
    return is_whole ? tr("Every element of {} is written.", buffer.name) : "";
}

} // namespace

std::string all_clear(const Trace& trace, std::uint32_t launch_on_view) {
    if (trace.marking && trace.marking->grade == Grade::Solved)
        return sentences({tr("Nothing wrong was found."), trace.marking->summary});
    if (trace.ending.kind != EndKind::Finished) return tr("Nothing was found in the part that ran.");
    if (trace.launches.empty()) return tr("No kernel ran, so there was nothing to check.");
    if (trace.request.checks == Checks::None) return tr("Nothing was checked: the checks are switched off.");
    if (trace.request.checks == Checks::Bounds) return tr("No invalid access. Races and block order were not checked.");
    const Launch& launch = trace.launches[std::min<std::size_t>(launch_on_view, trace.launches.size() - 1)];
    const std::string unwritten = unwritten_output(launch);
    const auto is_unchecked = [](const Launch& one) { return one.order.verdict == Verdict::Unchecked; };
    if (const std::uint64_t count = std::ranges::count_if(trace.launches, is_unchecked); count > 0) {
        return sentences(
            {unwritten, trn("Nothing was found, but {} launch was not checked for races between blocks.",
                            "Nothing was found, but {} launches were not checked for races between blocks.", count,
                            grouped(count))});
    }
    const std::string checked = tr("No access was invalid, no threads raced, no unset memory was read and no barrier "
                                   "was missed. Whether the values are right is not checked.");
    if (!unwritten.empty()) return sentences({unwritten, checked});
    return sentences({tr("Nothing wrong was found."), whole_output(launch), checked});
}

} // namespace gridlens
