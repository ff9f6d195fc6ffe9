#include "sim/runtime/host_watch.h"

#include "sim/device/host_hooks.h"
#include "sim/runtime/runtime.h"

#include <array>
#include <atomic>

namespace gridlens::runtime {
namespace {

/// Generated code tests each address against one of these, so that a program with nothing unfinished makes no call.
struct WatchedSpan {
    std::atomic<std::uint64_t> begin, size;
};

/// What this thread has found to need no check. A loop goes through a few arrays at a time.
struct ClearRanges {
    std::uint64_t generation = 0;
    std::array<Range, 4> ranges;
    std::size_t next = 0;
};

WatchedSpan watched_spans[2];       // For reads, and for writes.
std::array<Range, 2> watched_hulls; // The same, without the watch for an element.
std::atomic<bool> wants_element = false;
std::atomic<std::uint64_t> watch_generation = 1;
thread_local std::array<ClearRanges, 2> clear_ranges;

void publish_watch() {
    for (std::size_t kind = 0; kind < watched_hulls.size(); ++kind) {
        const Range hull = kind == 0 && wants_element ? Range{0, ~std::uint64_t{0}} : watched_hulls[kind];
        watched_spans[kind].begin.store(hull.begin, std::memory_order_relaxed);
        watched_spans[kind].size.store(hull.end - hull.begin, std::memory_order_relaxed);
    }
}

/// A thread that finds the runtime busy goes unchecked: the running kernel may be waiting for it.
std::unique_lock<std::recursive_mutex> lock_if_free(Runtime* runtime) {
    if (runtime == nullptr || !runtime->checks_host_code()) return {};
    return {runtime->mutex, std::try_to_lock};
}

void host_access(std::uint64_t address, std::uint64_t bytes, std::uint32_t kind, std::uint32_t file,
                 std::uint32_t line) {
    const auto access = static_cast<HostAccess>(kind);
    const bool is_wanted = access == HostAccess::ReadsElement && wants_element.load(std::memory_order_relaxed);
    ClearRanges& clear = clear_ranges[access == HostAccess::Writes ? 1 : 0];
    if (const std::uint64_t now = watch_generation.load(std::memory_order_relaxed); clear.generation != now)
        clear = {now};
    for (const Range range : clear.ranges) {
        if (address >= range.begin && address + bytes <= range.end && !is_wanted) return;
    }
    Runtime* runtime = Runtime::current();
    const auto lock = lock_if_free(runtime);
    if (!lock || bytes == 0) return;
    const Location where{file, line, 0};
    if (is_wanted) {
        runtime->results.note_host_read(where, bytes);
        wants_element = false;
        publish_watch();
    }
    clear.ranges[clear.next++ % clear.ranges.size()] =
        runtime->unfinished.check_host_access({address, address + bytes}, access, where);
}

void clock_read() {
    Runtime* runtime = Runtime::current();
    if (const auto lock = lock_if_free(runtime)) runtime->timing.note_clock(Runtime::caller());
}

} // namespace

std::span<const EntryPoint> host_watch_entry_points() {
    static const EntryPoint entry_points[] = {
        {watched_symbol, &watched_spans}, {host_access_symbol, &host_access}, {clock_read_symbol, &clock_read}};
    return entry_points;
}

void watch_host_accesses(Range addresses, bool reads_too) {
    for (std::size_t kind = reads_too ? 0 : 1; kind < watched_hulls.size(); ++kind) {
        Range& hull = watched_hulls[kind];
        hull =
            hull.end == 0 ? addresses : Range{std::min(hull.begin, addresses.begin), std::max(hull.end, addresses.end)};
    }
    watch_generation.fetch_add(1, std::memory_order_relaxed);
    publish_watch();
}

void stop_watching_host_accesses() {
    watched_hulls = {};
    publish_watch();
}

void watch_next_element_read() {
    wants_element = true;
    publish_watch();
}

} // namespace gridlens::runtime
