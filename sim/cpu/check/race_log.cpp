#include "sim/cpu/check/race_log.h"

#include "sim/record/causes.h"
#include "sim/record/wording.h"

#include <algorithm>

namespace gridlens::cpu {
namespace {

bool same_memory(const record::Region& one, const record::Region& other) {
    if (one.allocation != nullptr) return one.allocation == other.allocation;
    return &one == &other;
}

/// A race between blocks is the better witness: no barrier can mend it.
bool tells_more(const Race& race, const Race& known) {
    const auto rank = [](const Race& of) { return std::tuple(of.severity(), of.crosses_blocks(), of.kind); };
    return rank(race) > rank(known);
}

std::string write_clause(const std::string& writer, const Site& written, const Site& other) {
    const bool is_alike = written.kind == other.kind;
    if (written.kind == SiteKind::Atomic) {
        // TRANSLATORS: Follows an element's name: "a[4], which block 1, thread 0 also updates", with an atomic.
        return is_alike ? tr("which {} also updates", writer) : tr("which {} updates", writer);
    }
    // TRANSLATORS: Follows an element's name: "a[4], which block 1, thread 0 also writes".
    return is_alike ? tr("which {} also writes", writer) : tr("which {} writes", writer);
}

/// Where the first thread goes on to signal at a place that the second has looked at: a lock, a flag or a counter.
std::string missing_fence(const record::LaunchSetting& setting, const Race& race) {
    if (!race.second_has_polled || race.kind < RaceKind::ReadWrite) return "";
    const std::uint32_t first = (race.writer_is_first ? race.writer : race.other).site,
                        second = (race.writer_is_first ? race.other : race.writer).site;
    const std::vector<Signal>& signals = record::facts_of_kernel(setting).signals;
    for (const Signal& sent : signals) {
        const auto received = std::ranges::find_if(
            signals, [&](const Signal& one) { return one.receives && one.origin == sent.origin && one.site < second; });
        if (!sent.sends || sent.site <= first || received == signals.end()) continue;
        const std::uint32_t sent_on = setting.program.sites[sent.site].where.line,
                            received_on = setting.program.sites[received->site].where.line;
        const auto is_raced = [&](const Signal& one) {
            return one.origin == sent.origin && (one.site == first || one.site == second);
        };
        if (std::ranges::any_of(signals, is_raced)) continue;
        // TRANSLATORS: A variable's name; two lines.
        return sentences({tr("The threads signal through {}, but that does not order the accesses around it. Put "
                             "__threadfence() just before the signal on line {}, and after the check on line {}.",
                             setting.plan().origins[sent.origin].name, sent_on, received_on),
                          setting.kernel().has_fence && race.crosses_blocks()
                              ? tr("A fence elsewhere, or __threadfence_block(), is not enough.")
                              : ""});
    }
    return "";
}

bool joins_dynamic_arrays(const record::LaunchSetting& setting, const Race& race) {
    const DevicePlan& plan = setting.plan();
    const auto one = plan.origin_of_site.find(race.writer.site), other = plan.origin_of_site.find(race.other.site);
    return one != plan.origin_of_site.end() && other != plan.origin_of_site.end() && one->second != other->second &&
           plan.origins[one->second].kind == OriginKind::DynamicShared &&
           setting.program.sites[race.writer.site].function == setting.program.sites[race.other.site].function;
}

std::string missing_barrier(const record::LaunchSetting& setting, const Launch& launch, const RaceLog::Entry& entry) {
    const Site &written = setting.program.sites[entry.witness.writer.site],
               &read = setting.program.sites[entry.witness.other.site];
    const bool within_warps = !entry.crosses_warps && launch.block.count() > warp_size;
    const std::string fact = within_warps ? tr("The two are in one warp, but nothing keeps its lanes in step, so the "
                                               "read may see the old value or the new.")
                                          : tr("Nothing orders the two, so the read may see the old value or the new.");
    const char* barrier = within_warps ? "__syncwarp()" : "__syncthreads()";
    if (on_same_line(written.where, read.where) && entry.witness.other.site < entry.witness.writer.site) {
        // TRANSLATORS: __syncthreads() or __syncwarp()
        return sentences({fact, tr("Read into a variable, and put {} both before the write and after it.", barrier)});
    }
    return sentences({fact, within_warps
                                ? tr("Put __syncwarp() between them, where every lane of the warp reaches it.")
                                : tr("Put __syncthreads() between them, where every thread of the block reaches it.")});
}

} // namespace

std::size_t RaceLog::add(const Race& race) {
    if (race.crosses_blocks() && (!between_blocks_ || tells_more(race, *between_blocks_))) between_blocks_ = race;
    const std::vector<Site>& sites = setting_.program.sites;
    auto entry = std::ranges::find_if(entries_, [&](const Entry& known) {
        // The lines of warp-synchronous code are one habit, and get one warning.
        const bool one_cause = on_same_line(sites[known.witness.writer.site].where, sites[race.writer.site].where) ||
                               (race.kind == RaceKind::WarpSynchronous && known.witness.kind == race.kind);
        return one_cause && same_memory(*known.witness.region, *race.region);
    });
    if (entry == entries_.end()) entry = entries_.insert(entry, {race, {}, {}});
    if (tells_more(race, entry->witness)) {
        if (race.region != entry->witness.region) entry->elements.clear();
        entry->witness = race;
    }
    entry->same_values += race.kind == RaceKind::SameValue ? 1 : 0;
    entry->crosses_warps |=
        race.crosses_blocks() || race.writer.thread.thread / warp_size != race.other.thread.thread / warp_size;
    constexpr std::size_t most_elements = 1024;
    const std::int64_t element = race.region->element_at(race.offset);
    if (race.region == entry->witness.region && element >= 0 && entry->elements.size() < most_elements &&
        (entry->elements.empty() || entry->elements.back() != element)) {
        entry->elements.push_back(element);
    }
    return static_cast<std::size_t>(entry - entries_.begin());
}

bool RaceLog::has_error() const {
    return std::ranges::any_of(entries_,
                               [](const Entry& entry) { return entry.witness.severity() == Severity::Error; });
}

bool RaceLog::has_error_in(const record::Region& region) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) {
        return entry.witness.severity() == Severity::Error && same_memory(*entry.witness.region, region);
    });
}

/// The element as the access at this site names it: two parameters may be one array.
std::string RaceLog::name_at(const Launch& launch, const Race& race, std::uint32_t site) const {
    const record::Region* region = race.region;
    if (const auto known = setting_.plan().origin_of_site.find(site); known != setting_.plan().origin_of_site.end()) {
        if (same_memory(memory_[known->second], *region)) region = &memory_[known->second];
    }
    const Buffer buffer = record::buffer_of(launch, *region);
    const auto offset = race.offset + static_cast<std::int64_t>(race.region->address - region->address);
    return place_name(buffer, *region, region->element_at(offset));
}

std::string RaceLog::witness_sentence(const Launch& launch, const Race& race) const {
    const Site& written = setting_.program.sites[race.writer.site];
    const Site& other = setting_.program.sites[race.other.site];
    const std::string name = name_at(launch, race, race.other.site), alias = name_at(launch, race, race.writer.site);
    const std::string write = write_clause(record::lower_thread_name(launch, race.writer.thread), written, other);
    const std::string access = record::access_clause(launch, race.other.thread, other, name);
    // TRANSLATORS: "Block 0, thread 3 reads a[4] (line 4), which block 1, thread 0 writes (line 5)."
    if (alias == name) return tr("{} (line {}), {} (line {}).", access, other.where.line, write, written.where.line);
    // TRANSLATORS: "Block 0, thread 3 reads a[4] (line 4), which block 1, thread 0 writes as b[4], the same memory".
    return tr("{} (line {}), {} as {}, the same memory (line {}).", access, other.where.line, write, alias,
              written.where.line);
}

std::string RaceLog::advice(const Launch& launch, const Entry& entry) const {
    const Race& race = entry.witness;
    if (joins_dynamic_arrays(setting_, race)) {
        return tr("These are two extern __shared__ arrays, and all of a kernel's start at the same address. Declare "
                  "one, and make the other a pointer to the place after the first one's last element.");
    }
    if (std::string fence = missing_fence(setting_, race); !fence.empty()) return fence;
    const AccessFacts write = record::facts_of_access(setting_, race.writer.site);
    if (race.writer.site == race.other.site && write.by_position && !write.by_data &&
        race.kind != RaceKind::BlockScope) {
        const std::string alike =
            record::why_threads_act_alike(setting_, launch, race.writer.thread, race.other.thread);
        if (!alike.empty())
            return sentences({race.kind == RaceKind::SameValue ? tr("Both store the same value.") : "", alike});
    }
    const std::string name = record::buffer_of(launch, *race.region).name;
    switch (race.kind) {
    case RaceKind::SameValue:
        return tr("Both store the same value, so the result is the same in any order. If each thread was meant to have "
                  "an element of its own, check the index: two threads compute the same one.");
    case RaceKind::WarpSynchronous:
        return tr("This volatile code counts on a warp's threads moving in step. The simulator runs it so, but GPUs "
                  "since Volta do not promise that: put __syncwarp() between the read and the write of each step, or "
                  "use __shfl_down_sync.");
    case RaceKind::WithAtomic:
        if (!race.crosses_blocks())
            return tr("Only one of the two is atomic, and nothing orders them. Put __syncthreads() between them.");
        return tr("Only one of the two is atomic, and blocks run in any order. Set or read {} in a separate launch, or "
                  "with cudaMemset or cudaMemcpy.",
                  name);
    case RaceKind::BlockScope:
        return tr("An atomic whose name ends in _block is atomic only among the threads of one block, so updates from "
                  "other blocks can get lost. Leave out _block, or give each block an element of its own.");
    case RaceKind::LostUpdate:
        return tr(
            "Each reads the old value and writes its own result back, so on a GPU updates get lost, even if this run's "
            "result looks right. Use an atomic such as atomicAdd, or give each thread an element of its own.");
    case RaceKind::WriteWrite:
        return tr("Whichever comes last wins, and a GPU may run them in any order. Check that the index gives each "
                  "thread an element of its own, or let just one thread write.");
    case RaceKind::ReadWrite:
        break;
    }
    if (race.crosses_blocks()) {
        return tr("Blocks run in any order, and __syncthreads() cannot order them, so the read may see the old value "
                  "or the new. Write to a second buffer, or split the work into two launches.");
    }
    return missing_barrier(setting_, launch, entry);
}

std::vector<Finding> RaceLog::findings(const Launch& launch, const std::string& order_sentence) const {
    std::vector<Finding> found;
    for (const Entry& entry : entries_) {
        const Race& race = entry.witness;
        Finding finding = record::finding_about(setting_, FindingKind::Race, race.severity(),
                                                setting_.program.sites[race.writer.site].where, entry.threads);
        const bool tells_order = race.crosses_blocks() && race.severity() == Severity::Error;
        finding.message =
            sentences({witness_sentence(launch, race), advice(launch, entry), tells_order ? order_sentence : ""});
        finding.related = {{setting_.program.sites[race.other.site].where, tr("the other access")}};
        std::erase_if(finding.threads,
                      [&](ThreadId id) { return id == race.writer.thread || id == race.other.thread; });
        finding.threads.insert(finding.threads.begin(), {race.other.thread, race.writer.thread});

        std::vector<std::int64_t> elements = entry.elements;
        std::ranges::sort(elements);
        for (const std::uint64_t element : elements) {
            if (race.region->buffer == no_buffer) break;
            if (finding.elements.empty() || finding.elements.back().elements.end < element) {
                finding.elements.push_back({race.region->buffer, {element, element}});
            }
            finding.elements.back().elements.end = element + 1;
        }
        add_finding(found, std::move(finding));
    }
    std::ranges::sort(found, {}, &Finding::where);
    return found;
}

} // namespace gridlens::cpu
