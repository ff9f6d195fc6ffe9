#include "sim/runtime/result_log.h"

#include "sim/runtime/host_blocks.h"
#include "sim/runtime/runtime.h"

#include <algorithm>
#include <string_view>

namespace gridlens::runtime {
namespace {

constexpr std::uint64_t most_arrays = 1024, most_replaced = 256, most_replaced_bytes = 32 << 20;
/// Memory that no kernel wrote is kept only to show what a kernel failed to write.
constexpr std::uint64_t largest_unwritten = 16 << 20;

/// Half of what the runner lets a trace take.
std::uint64_t values_budget(const Limits& limits) {
    return std::clamp<std::uint64_t>(limits.memory_bytes / 16, 128 << 20, 1 << 30);
}

void cut_values(ResultArray& array, std::uint64_t bytes) {
    array.digest = std::hash<std::string_view>()({reinterpret_cast<const char*>(array.values.data()), array.size});
    array.values.resize(bytes);
}

} // namespace

bool ResultLog::is_on() const {
    return runtime_.request.keeps_results;
}

ResultLog::State& ResultLog::state_of(const Allocation& allocation) {
    State& state = states_[allocation.id];
    state.facts.name = allocation.name;
    return state;
}

void ResultLog::note_read(State& state) {
    state.facts.is_handed_on = true;
    if (state.in_place) (*state.in_place)->array.is_handed_on = true;
}

void ResultLog::note_write(State& state) {
    state.facts.is_computed = state.is_fresh = true;
    state.facts.is_handed_on = false;
    ++state.version;
}

void ResultLog::note_launch(const LaunchRequest& request, const Launch& launch) {
    if (!is_on()) return;
    const Kernel& kernel = runtime_.program.kernels.at(request.kernel);
    const auto number = runtime_.launcher.is_in_trace(request.number) ? std::optional(request.number) : std::nullopt;
    for (const bool writes : {false, true}) {
        for (std::size_t index = 0; index < launch.buffers.size(); ++index) {
            const Buffer& buffer = launch.buffers[index];
            if (buffer.allocation == 0 || buffer.is_written != writes) continue;
            const Allocation& allocation = runtime_.allocations.by_id(buffer.allocation);
            if (allocation.freed || allocation.kind == MemoryKind::DeviceHeap) continue;
            State& state = state_of(allocation);
            // A library mostly reads a result to check it or to sum it up.
            if (buffer.is_read && kernel.library.empty()) note_read(state);
            const bool ends_reduction = state.facts.is_computed && launch.counts.worked > 2 && buffer.length > 1 &&
                                        buffer.length == allocation.size / buffer.type.size &&
                                        buffer.written == std::vector<Range>{{0, 1}};
            if (writes) note_write(state);
            if (writes) state.facts.has_leftovers = ends_reduction;
            if (!writes && state.facts.is_computed) continue;
            state.facts.type = buffer.type;
            state.facts.launch = number;
            state.facts.buffer = static_cast<std::uint16_t>(index);
            state.facts.follows_order = writes && launch.order.reverse_differs.value_or(0) > 0;
            state.buffer_start = (allocation.size / buffer.type.size - buffer.length) * buffer.type.size;
        }
    }
}

void ResultLog::note_routine(const std::vector<Footprint>& footprints) {
    if (!is_on()) return;
    for (const Footprint& footprint : footprints) {
        const Allocation& allocation = runtime_.allocations.by_id(footprint.allocation);
        if (footprint.written.empty() || allocation.freed) continue;
        State& state = state_of(allocation);
        note_write(state);
        state.facts.launch.reset();
        state.facts.has_leftovers = false;
    }
}

void ResultLog::note_overwrite(const Allocation& to, std::uint64_t bytes, const Allocation* from) {
    if (!is_on()) return;
    State& state = state_of(to);
    ++state.version;
    if (from != nullptr && state_of(*from).facts.is_computed) {
        State& source = state_of(*from);
        state.facts = source.facts;
        state.facts.name = to.name;
        state.buffer_start = source.buffer_start;
        if (bytes != to.size || bytes != from->size) {
            state.facts.buffer = no_buffer;
            state.facts.has_leftovers = false;
        }
        note_read(source);
        note_write(state);
    } else if (bytes == to.size) {
        state.facts.is_computed = state.is_fresh = false;
    }
}

/// For `bytes`, which are about to be added to the array.
void ResultLog::add_unset(ResultArray& array, const Allocation& allocation, Range bytes) const {
    const bool is_tracked = runtime_.request.device == DeviceKind::Cpu && runtime_.checks_host_code();
    if (!is_tracked || allocation.initialized.contains(bytes.begin, bytes.end - bytes.begin)) return;
    for (const Range gap : allocation.initialized.gaps()) {
        const std::uint64_t begin = std::max(gap.begin, bytes.begin), end = std::min(gap.end, bytes.end);
        if (begin < end) array.unset.push_back({array.size + begin - bytes.begin, array.size + end - bytes.begin});
    }
}

/// A result may come in pieces: row by row, in chunks from several streams, or an element at a time.
bool ResultLog::continues(const Entry& entry, const Allocation& from, const Delivery& row) {
    if (entry.host.end == 0 || entry.array.is_replaced) return false;
    const bool is_same_source = entry.allocation == from.id;
    const bool is_unchanged = is_same_source && entry.version == state_of(from).version;
    if (is_unchanged && (row.follows_row || entry.device_end == row.offset)) return true;
    if (entry.host.end != address_of(row.host)) return false;
    // Two arrays of the host's may lie side by side.
    const Allocation* pinned = runtime_.allocations.find(entry.host.begin);
    return is_same_source || (pinned != nullptr && pinned->holds(entry.host.end)) ||
           host_bytes_from(reinterpret_cast<const void*>(entry.host.begin)) > entry.host.end - entry.host.begin;
}

std::optional<ResultLog::Place> ResultLog::add(Entry entry) {
    if (entries_.size() - replaced_count_ < most_arrays) return entries_.insert(entries_.end(), std::move(entry));
    results_.others_left_out += entry.array.is_computed && entry.array.reaches_host ? 1 : 0;
    return std::nullopt;
}

void ResultLog::replace(Place earlier) {
    const ResultArray& array = earlier->array;
    const bool is_wanted = array.is_computed && !array.is_handed_on;
    if (is_wanted && replaced_count_ < most_replaced && replaced_bytes_ + array.size <= most_replaced_bytes) {
        earlier->array.is_replaced = true;
        ++replaced_count_;
        replaced_bytes_ += array.size;
        return;
    }
    results_.replaced_left_out += is_wanted ? 1 : 0;
    entries_.erase(earlier);
}

void ResultLog::note_delivery(const Allocation& from, const Delivery& row) {
    if (!is_on()) return;
    State& state = state_of(from);
    // The copy is the result, and not also the memory that it comes from.
    if (state.in_place) (*state.in_place)->array.is_handed_on = true;
    state.is_fresh = false;

    const std::uint64_t host = address_of(row.host);
    const auto last = std::find_if(entries_.rbegin(), entries_.rend(),
                                   [&](const Entry& entry) { return continues(entry, from, row); });
    std::optional<Place> place = last == entries_.rend() ? std::nullopt : std::optional(std::prev(last.base()));
    if (!place) {
        const auto earlier = std::ranges::find_if(
            entries_, [&](const Entry& entry) { return entry.host.begin == host && !entry.array.is_replaced; });
        if (earlier != entries_.end()) replace(earlier);
        Entry entry{state.facts, from.id, state.version, state.buffer_start, {host, host}};
        entry.array.reaches_host = true;
        entry.array.is_handed_on = false;
        if (row.offset % entry.array.type.size != 0) entry.array.type = {}; // It is a part of a struct.
        entry.array.copied_at = Runtime::caller();
        place = add(std::move(entry));
        if (!place) return;
    }
    Entry& entry = **place;
    ResultArray& array = entry.array;
    if (entry.allocation != from.id || entry.version != state.version || entry.device_end != row.offset) {
        array.buffer = no_buffer;
        array.has_leftovers = false;
    }
    add_unset(array, from, {row.offset, row.offset + row.bytes});
    const auto* const values = static_cast<const std::uint8_t*>(row.host);
    array.values.insert(array.values.end(), values, values + row.bytes);
    array.size += row.bytes;
    array.is_computed |= state.facts.is_computed;
    entry.allocation = from.id;
    entry.version = state.version;
    entry.device_end = row.offset + row.bytes;
    entry.host.end = host + row.bytes;
}

void ResultLog::note_kernel_output(const std::string& text) {
    if (is_on()) results_.kernel_output += text;
}

void ResultLog::keep_whole(const Allocation& allocation, State& state) {
    state.is_fresh = false;
    if (runtime_.has_device_failed()) return;
    if (state.in_place) {
        // Launches that each write a part make one result between them.
        if (!state.was_whole) (*state.in_place)->array.is_handed_on = true;
        replace(*state.in_place);
    }
    state.was_whole = allocation.kernel_written.full();
    Entry entry{state.facts, allocation.id};
    ResultArray& array = entry.array;
    add_unset(array, allocation, {0, allocation.size});
    array.size = allocation.size;
    array.values.resize(allocation.size);
    runtime_.device.read(allocation, 0, array.values.data(), allocation.size);
    array.reaches_host = runtime_.is_seen_by_host(allocation);
    if (state.buffer_start != 0) array.buffer = no_buffer;
    state.in_place = add(std::move(entry));
}

void ResultLog::note_wait() {
    for (auto& [id, state] : states_) {
        const Allocation& allocation = runtime_.allocations.by_id(id);
        if (state.is_fresh && runtime_.is_seen_by_host(allocation)) keep_whole(allocation, state);
    }
}

void ResultLog::settle(const Allocation& allocation) {
    const auto found = states_.find(allocation.id);
    if (found == states_.end()) return;
    State& state = found->second;
    const bool is_bare = !runtime_.program.has_main || !runtime_.request.bare.kernel.empty();
    const bool shows_a_gap = !state.facts.is_computed && !state.in_place && state.facts.launch &&
                             allocation.size <= largest_unwritten && (is_bare || runtime_.is_seen_by_host(allocation));
    if (state.is_fresh || shows_a_gap) keep_whole(allocation, state);
    states_.erase(found);
}

void ResultLog::finish() {
    if (!is_on()) return;
    for (Entry& entry : entries_) {
        if (entry.array.size < entry.array.type.size) entry.array.type = {};
        results_.arrays.push_back(std::move(entry.array));
    }
    std::vector<ResultArray*> by_need;
    by_need.reserve(results_.arrays.size());
    for (ResultArray& array : results_.arrays) by_need.push_back(&array);
    std::ranges::sort(by_need, {}, [](const ResultArray* array) {
        return std::tuple(!array->is_computed, !array->reaches_host, array->is_handed_on, array->size, array);
    });
    std::uint64_t room = values_budget(runtime_.request.limits);
    for (ResultArray* array : by_need) {
        if (array->size > room) cut_values(*array, room / 2);
        room -= array->values.size();
    }
    runtime_.sink.set_results(std::move(results_));
}

} // namespace gridlens::runtime
