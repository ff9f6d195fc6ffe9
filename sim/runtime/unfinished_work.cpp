#include "sim/runtime/unfinished_work.h"

#include "sim/runtime/host_watch.h"
#include "sim/runtime/naming.h"
#include "sim/runtime/runtime.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace gridlens::runtime {
namespace {

/// For one allocation. It bounds the cost of a command in a program that never waits.
constexpr std::size_t most_uses = 256;

/// The first bytes that are in both lists.
std::optional<Range> first_common(std::span<const Range> one, std::span<const Range> other) {
    while (!one.empty() && !other.empty()) {
        const Range common{std::max(one[0].begin, other[0].begin), std::min(one[0].end, other[0].end)};
        if (common.begin < common.end) return common;
        auto& behind = one[0].end < other[0].end ? one : other;
        behind = behind.subspan(1);
    }
    return std::nullopt;
}

/// Shrinks `clear`, which holds `offset`, until it meets none of the ranges. None holds `offset`.
void keep_clear_of(const std::vector<Range>& ranges, std::uint64_t offset, Range& clear) {
    const auto next = std::ranges::upper_bound(ranges, offset, {}, &Range::begin);
    if (next != ranges.end()) clear.end = std::min(clear.end, next->begin);
    if (next != ranges.begin()) clear.begin = std::max(clear.begin, std::prev(next)->end);
}

/// "rain[3]", or "byte 12 of rain" where no launch has shown its type.
std::string place_in(const Runtime& runtime, const Allocation& allocation, std::uint64_t offset) {
    const std::uint32_t size = runtime.copies.element_size(allocation);
    if (size >= allocation.size) return name_of(allocation);
    if (size == 0 || allocation.name.empty()) return tr("byte {} of {}", grouped(offset), name_of(allocation));
    return fmt::format("{}[{}]", allocation.name, offset / size);
}

bool are_branches(Streams& streams, const Deed& one, const Deed& other) {
    return one.is_in_graph && other.is_in_graph && streams[one.work.stream].shown == streams[other.work.stream].shown;
}

std::string remedy_between(Runtime& runtime, const Deed& earlier, const Deed& later) {
    Streams& streams = runtime.streams;
    const std::uint32_t first = earlier.work.stream, second = later.work.stream;
    if (are_branches(streams, earlier, later)) return tr("Make the second depend on the first.");
    const bool skips_default = (first == default_stream && !streams.order.is_blocking(second)) ||
                               (second == default_stream && !streams.order.is_blocking(first));
    return sentences({skips_default && !earlier.is_in_graph && !later.is_in_graph
                          ? tr("The default stream and one made with cudaStreamNonBlocking do not wait for each other.")
                          : tr("Nothing makes one stream wait for the other, so either may come first."),
                      tr("Call {} before line {}, or put both in one stream, or order them with cudaEventRecord and "
                         "cudaStreamWaitEvent.",
                         streams.wait_call(first), later.where.line)});
}

} // namespace

void UnfinishedWork::add(const Deed& deed, const StreamClock& before, std::vector<Footprint> footprints) {
    if (footprints.empty()) return;
    const auto pending = std::make_shared<Pending>(Pending{deed});
    // A compare-and-swap loop opens with a plain read.
    for (const Footprint& atomic : footprints) {
        if (!atomic.has_atomics) continue;
        for (Footprint& other : footprints) other.has_atomics |= other.allocation == atomic.allocation;
    }
    // Of two races on a line, the one that reads a stale value explains more.
    std::ranges::partition(footprints, [](const Footprint& footprint) { return footprint.written.empty(); });
    for (Footprint& footprint : footprints) {
        const Allocation& allocation = runtime_.allocations.by_id(footprint.allocation);
        if (allocation.freed) continue;
        Use use{pending, std::move(footprint)};
        std::vector<Use>& uses = uses_[allocation.id];
        std::erase_if(uses, [&](const Use& earlier) {
            if (earlier.by == pending) return false;
            if (before.covers(earlier.by->deed.work))
                return earlier.bytes.read == use.bytes.read && earlier.bytes.written == use.bytes.written;
            compare(earlier, use);
            return false;
        });
        if (uses.size() == most_uses) uses.erase(uses.begin());
        if (runtime_.is_seen_by_host(allocation)) {
            pending->clock = before;
            pending->clock.add(deed.work);
            watch(use);
        }
        uses.push_back(std::move(use));
    }
}

void UnfinishedWork::compare(const Use& earlier, const Use& later) {
    if (earlier.bytes.has_atomics && later.bytes.has_atomics) return;
    // TRANSLATORS: A call or kernel, an element, a stream; then the other call or kernel, its line and its stream.
    const char* pattern = tr_later("{} reads {} in {}, while {} (line {}) may still be writing it in {}.");
    std::optional<Range> common = first_common(earlier.bytes.written, later.bytes.read);
    if (!common) {
        pattern = tr_later("{} writes {} in {}, while {} (line {}) may still be reading it in {}.");
        common = first_common(earlier.bytes.read, later.bytes.written);
    }
    const bool both_write = !common;
    if (both_write) {
        pattern = tr_later("{} writes {} in {}, while {} (line {}) may still be writing it in {}.");
        common = first_common(earlier.bytes.written, later.bytes.written);
    }
    if (!common) return;
    const Deed &first = earlier.by->deed, &second = later.by->deed;
    // The same kernel or copy twice may well store the same values.
    const Severity severity = both_write && first.name == second.name ? Severity::Warning : Severity::Error;
    if (runtime_.has_reported(FindingKind::StreamRace, severity, second.where)) return;
    if (second.kind == StepKind::Free)
        pattern = tr_later("{} frees {} in {}, while {} (line {}) may still use it in {}.");
    const Allocation& allocation = runtime_.allocations.by_id(later.bytes.allocation);
    const std::string place =
        second.kind == StepKind::Free ? name_of(allocation) : place_in(runtime_, allocation, common->begin);
    const bool in_one_graph = are_branches(runtime_.streams, first, second);
    const std::string own = in_one_graph ? tr("one branch of a graph") : runtime_.streams.name_of(second.work.stream);
    const std::string other = in_one_graph ? tr("another") : runtime_.streams.name_of(first.work.stream);
    runtime_.report({.kind = FindingKind::StreamRace,
                     .severity = severity,
                     .where = second.where,
                     .launch = second.launch ? second.launch : first.launch,
                     .count = 1,
                     .message = sentences({tr(pattern, second.name, place, own, first.name, first.where.line, other),
                                           remedy_between(runtime_, first, second)}),
                     .related = {{first.where, tr("not waited for")}}});
}

void UnfinishedWork::watch(const Use& use) const {
    const std::uint64_t address = runtime_.allocations.by_id(use.bytes.allocation).address;
    const auto hull = [&](const std::vector<Range>& ranges) {
        return Range{address + ranges.front().begin, address + ranges.back().end};
    };
    if (!use.bytes.written.empty()) watch_host_accesses(hull(use.bytes.written), true);
    if (!use.bytes.read.empty()) watch_host_accesses(hull(use.bytes.read), false);
}

void UnfinishedWork::forget_finished() {
    stop_watching_host_accesses();
    for (auto entry = uses_.begin(); entry != uses_.end();) {
        std::vector<Use>& uses = entry->second;
        std::erase_if(uses, [&](const Use& use) { return runtime_.streams.order.is_finished(use.by->deed.work); });
        if (!uses.empty() && runtime_.is_seen_by_host(runtime_.allocations.by_id(entry->first))) {
            for (const Use& use : uses) {
                if (!use.by->host_was_told) watch(use);
            }
        }
        entry = uses.empty() ? uses_.erase(entry) : std::next(entry);
    }
}

Range UnfinishedWork::check_host_access(Range addresses, HostAccess access, Location where) {
    const Allocation* allocation = runtime_.allocations.find(addresses.begin);
    if (allocation == nullptr) {
        const auto& live = runtime_.allocations.live();
        const auto next = live.upper_bound(addresses.begin);
        const Allocation* previous = next != live.begin() ? std::prev(next)->second : nullptr;
        return {previous != nullptr ? previous->address + previous->size : 0,
                next != live.end() ? next->first : ~std::uint64_t{0}};
    }
    const std::array touched{Range{addresses.begin - allocation->address, addresses.end - allocation->address}};
    Range clear{0, allocation->size};
    const Use* hit = nullptr;
    std::uint64_t offset = 0;
    const auto found = uses_.find(allocation->id);
    if (found != uses_.end() && runtime_.is_seen_by_host(*allocation)) {
        for (const Use& use : found->second) {
            if (use.by->host_was_told || runtime_.streams.order.is_finished(use.by->deed.work)) continue;
            std::optional<Range> common = first_common(use.bytes.written, touched);
            if (!common && access == HostAccess::Writes) common = first_common(use.bytes.read, touched);
            if (common) std::tie(hit, offset) = std::pair(&use, common->begin);
            if (common && access == HostAccess::Polls) runtime_.streams.order.host_may_know(use.by->clock);
            keep_clear_of(use.bytes.written, touched[0].begin, clear);
            if (access == HostAccess::Writes) keep_clear_of(use.bytes.read, touched[0].begin, clear);
        }
    }
    if (hit == nullptr) return {allocation->address + clear.begin, allocation->address + clear.end};

    if (access != HostAccess::Polls) {
        report_host_access(*hit, offset, access, where);
        // One wait mends all that came before, so it gets one finding.
        const StreamClock& told = hit->by->clock;
        for (auto& [id, uses] : uses_) {
            for (const Use& use : uses) use.by->host_was_told |= told.covers(use.by->deed.work);
        }
    }
    forget_finished();
    return {};
}

void UnfinishedWork::report_host_access(const Use& use, std::uint64_t offset, HostAccess access, Location where) {
    const Deed& deed = use.by->deed;
    const char* const pattern =
        access != HostAccess::Writes ? tr_later("The host reads {} while {} (line {}) may still be writing it.")
        : use.bytes.written.empty()  ? tr_later("The host writes {} while {} (line {}) may still be reading it.")
                                     : tr_later("The host writes {} while {} (line {}) may still be writing it.");
    const Allocation& allocation = runtime_.allocations.by_id(use.bytes.allocation);
    const std::string wait = runtime_.streams.wait_call(deed.work.stream);
    runtime_.report(
        {.kind = FindingKind::MissingWait,
         .where = where,
         .launch = deed.launch,
         .count = 1,
         .message = sentences({tr(pattern, place_in(runtime_, allocation, offset), deed.name, deed.where.line),
                               deed.launch ? tr("A launch returns before its kernel has run.")
                                           : tr("The call returns before its work is done."),
                               tr("Call {} before line {}.", wait, where.line),
                               tr("gridlens finishes the work at once, so its output may look right where a GPU's "
                                  "would not.")}),
         .related = {{deed.where, tr("not waited for")}}});
}

} // namespace gridlens::runtime
