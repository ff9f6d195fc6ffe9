#include "sim/runtime/transfer.h"

#include "sim/runtime/host_blocks.h"
#include "sim/runtime/naming.h"
#include "sim/runtime/source_evidence.h"
#include "sim/text/words.h"

#include <algorithm>
#include <cstring>

namespace gridlens::runtime {
namespace {

constexpr const char* short_pitch =
    tr_later("A pitch is less than the width. Both are in bytes, and the pitch is the distance between rows.");

struct Side {
    Rows rows;
    Allocation* allocation = nullptr; ///< Null for plain host memory.
    Range bytes;                      ///< From its first row to the end of its last, in the allocation.

    bool is_on_device() const {
        return allocation != nullptr && allocation->kind != MemoryKind::Pinned &&
               allocation->kind != MemoryKind::Registered;
    }
    bool is_seen_by_host() const { return !is_on_device() || allocation->kind == MemoryKind::Managed; }
};

std::uint64_t bytes_in(cudaExtent extent) {
    return extent.width * extent.height * extent.depth;
}

bool is_empty(cudaExtent extent) {
    return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

/// Saturates.
std::uint64_t reach_of(const Rows& rows, cudaExtent extent) {
    std::uint64_t slices = 0, lines = 0, reach = 0;
    const bool overflows = __builtin_mul_overflow(rows.slice_pitch, extent.depth - 1, &slices) ||
                           __builtin_mul_overflow(rows.pitch, extent.height - 1, &lines) ||
                           __builtin_add_overflow(slices, lines, &reach) ||
                           __builtin_add_overflow(reach, extent.width, &reach);
    return overflows ? ~std::uint64_t{0} : reach;
}

/// Whether the call being served asks for a whole number of elements where `size`, written as `asked`, counted them.
bool counted_elements(const Runtime& runtime, const std::string& asked, std::uint64_t size, std::uint64_t bytes) {
    constexpr std::size_t size_argument = 2;
    if (asked.empty() || bytes % size != 0 || is_computed_with(runtime.program, asked, "sizeof")) return false;
    const std::string wanted = runtime.call_text().argument(size_argument);
    const std::uint64_t times = bytes / size;
    return is_computed_with(runtime.program, wanted, "sizeof") ||
           ((times == 4 || times == 8) && is_computed_with(runtime.program, wanted, asked));
}

/// The argument of the one call of malloc that gives the variable its value; else empty.
std::string malloc_argument(const Program& program, const std::string& variable) {
    std::vector<std::string> values = values_given_to(program, variable);
    std::erase_if(values,
                  [](const std::string& value) { return value == "NULL" || value == "nullptr" || value == "0"; });
    constexpr std::string_view call = "malloc(";
    const std::size_t at = values.size() == 1 && values[0].ends_with(')') ? values[0].find(call) : std::string::npos;
    if (at == std::string::npos) return "";
    const std::string argument = values[0].substr(at + call.size(), values[0].size() - at - call.size() - 1);
    return std::ranges::count(argument, '(') == std::ranges::count(argument, ')') ? argument : "";
}

ApiFailure overrun(const Runtime& runtime, const Allocation& allocation, std::uint64_t offset, std::uint64_t bytes) {
    const std::string name = name_of(allocation), size = grouped(allocation.size);
    std::string reason = offset == 0 ? tr("It covers {} bytes, but {} has only {} (line {}).", grouped(bytes), name,
                                          size, allocation.where.line)
                                     : trn("It covers {} byte from byte {}, but {} has only {} (line {}).",
                                           "It covers {} bytes from byte {}, but {} has only {} (line {}).", bytes,
                                           grouped(bytes), grouped(offset), name, size, allocation.where.line);
    reason += " ";
    const std::string asked = CallText::of_call(runtime.program, allocation.where, "cudaMalloc").argument(1);
    if (offset == 0 && !allocation.name.empty() && counted_elements(runtime, asked, allocation.size, bytes)) {
        reason += tr("An allocation's size is in bytes, not elements: ask for {}.", times_size_of(asked, "*" + name));
    } else if (offset == 0) {
        reason += tr("Give the allocation and this call the same size, in bytes.");
    } else {
        reason += tr("From there, {} bytes are left.", grouped(allocation.size - offset));
    }
    return {cudaErrorInvalidValue, reason, allocated_here(allocation.where)};
}

Side locate(const Runtime& runtime, const Rows& rows, cudaExtent extent, const char* role) {
    if (rows.start == nullptr) {
        throw ApiFailure{cudaErrorInvalidValue,
                         tr("{} is a null pointer. Allocate it first, and check that the allocation succeeded.",
                            or_else(runtime.call_text().variable(rows.argument), role))};
    }
    require(extent.height == 1 || rows.pitch >= extent.width, short_pitch, cudaErrorInvalidPitchValue);
    Allocation* allocation = runtime.allocations.find(address_of(rows.start));
    if (allocation == nullptr) return {rows};
    const std::uint64_t offset = address_of(rows.start) - allocation->address;
    const std::uint64_t reach = reach_of(rows, extent);
    if (reach > allocation->size - offset) throw overrun(runtime, *allocation, offset, reach);
    return {rows, allocation, {offset, offset + reach}};
}

bool is_allocated_as(const Runtime& runtime, const std::string& name) {
    const auto& live = runtime.allocations.live();
    return std::any_of(live.begin(), live.end(), [&](const auto& entry) { return entry.second->name == name; });
}

/// `advice` is for a pointer that is simply the host's.
void require_device_memory(const Runtime& runtime, const Side& side, const char* role, const std::string& advice) {
    if (side.allocation != nullptr) return;
    const CallText call = runtime.call_text();
    const std::string name = or_else(call.variable(side.rows.argument), role);
    if (const Allocation* freed = runtime.allocations.find_freed(address_of(side.rows.start))) {
        throw ApiFailure{cudaErrorInvalidValue,
                         tr("{} was freed on line {}. Free it after its last use.", name, freed->freed_at.line),
                         freed_here(freed->freed_at)};
    }
    std::string fix = advice;
    if (runtime.variable_at(side.rows.start) != nullptr) {
        fix = tr("The host reaches a device variable through cudaMemcpyToSymbol, cudaMemcpyFromSymbol or "
                 "cudaGetSymbolAddress.");
    } else if (call.argument(side.rows.argument).starts_with('&') && is_allocated_as(runtime, name)) {
        fix = tr("&{0} is the address of the pointer itself: pass {0}.", name);
    }
    throw ApiFailure{cudaErrorInvalidValue,
                     tr("{} is not in device memory. {}", or_else(call.argument(side.rows.argument), role), fix)};
}

void check_direction(const Runtime& runtime, const Side& to, const Side& from, cudaMemcpyKind kind) {
    const auto advice = [&](const char* opposite) -> std::string {
        if (!to.is_on_device() && !from.is_on_device()) return tr("Allocate the device's side with cudaMalloc first.");
        return tr("The destination comes first, then the source. Swap them, or use {}.", opposite);
    };
    if (kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice) {
        if (to.allocation == nullptr)
            require_device_memory(runtime, to, tr_later("The destination"), advice("cudaMemcpyDeviceToHost"));
    }
    if (kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice) {
        if (from.allocation == nullptr)
            require_device_memory(runtime, from, tr_later("The source"), advice("cudaMemcpyHostToDevice"));
    }
}

/// CUDA cannot see such a mistake, and would damage the program's other data. Returns how much may be copied.
std::uint64_t bytes_within_host_array(Runtime& runtime, const Side& side, std::uint64_t bytes, bool writes) {
    const std::uint64_t room = side.allocation == nullptr ? host_bytes_from(side.rows.start).value_or(bytes) : bytes;
    if (room >= bytes) return bytes;
    const CallText call = runtime.call_text();
    const std::string name = or_else(call.variable(side.rows.argument), tr_later("the host's array"));
    std::string fix = tr("Give the array and the copy the same size, in bytes.");
    if (room == sizeof(void*) && call.argument(side.rows.argument).starts_with('&')) {
        fix = tr("If {0} is a pointer, &{0} is the pointer itself, not its data: pass {0}.", name);
    } else if (const std::string asked = malloc_argument(runtime.program, name);
               counted_elements(runtime, asked, room, bytes)) {
        fix = tr("malloc takes bytes, not elements: ask for {}.", times_size_of(asked, "*" + name));
    }
    const char* const mistake =
        writes ? tr_later("{} writes {} bytes of host memory, but {} has only {}; the rest was not copied.")
               : tr_later("{} reads {} bytes of host memory, but {} has only {}; the rest was not copied.");
    runtime.report(
        {.kind = FindingKind::OutOfBounds,
         .where = Runtime::caller(),
         .count = 1,
         .message = sentences({tr(mistake, runtime.call_name(), grouped(bytes), name, grouped(room)), fix})});
    return room;
}

void copy_row(Device& device, const Side& to, std::uint64_t to_offset, const Side& from, std::uint64_t from_offset,
              std::uint64_t bytes) {
    void* const host_to = const_cast<char*>(static_cast<const char*>(to.rows.start)) + to_offset;
    const void* const host_from = static_cast<const char*>(from.rows.start) + from_offset;
    to_offset += to.bytes.begin;
    from_offset += from.bytes.begin;
    if (to.allocation != nullptr && from.allocation != nullptr) {
        device.copy(*to.allocation, to_offset, *from.allocation, from_offset, bytes);
        if (to.allocation->kind == MemoryKind::Device) {
            to.allocation->initialized.assign(to_offset, from.allocation->initialized, from_offset, bytes);
        }
    } else if (to.allocation != nullptr) {
        device.write(*to.allocation, to_offset, host_from, bytes);
        to.allocation->initialized.add(to_offset, bytes);
    } else if (from.allocation != nullptr) {
        device.read(*from.allocation, from_offset, host_to, bytes);
    } else {
        std::memmove(host_to, host_from, bytes);
    }
}

bool is_packed(const Rows& rows, cudaExtent extent) {
    return reach_of(rows, extent) == bytes_in(extent);
}

/// Calls `visit(offset in first, offset in second, bytes)` for each row, or once where the rows leave no gaps.
template <class Visit>
void for_each_row(const Rows& first, const Rows& second, cudaExtent extent, const Visit& visit) {
    if (is_packed(first, extent) && is_packed(second, extent)) extent = {bytes_in(extent), 1, 1};
    for (std::size_t slice = 0; slice < extent.depth; ++slice) {
        for (std::size_t row = 0; row < extent.height; ++row) {
            visit(slice * first.slice_pitch + row * first.pitch, slice * second.slice_pitch + row * second.pitch,
                  extent.width);
        }
    }
}

/// The bytes of its allocation that a side covers; of a very tall one, the first rows.
std::vector<Range> ranges_of(const Side& side, cudaExtent extent) {
    constexpr std::size_t most_rows = 4096;
    std::vector<Range> ranges;
    for_each_row(side.rows, side.rows, extent, [&](std::uint64_t offset, std::uint64_t, std::uint64_t bytes) {
        const std::uint64_t begin = side.bytes.begin + offset;
        if (ranges.size() < most_rows && (ranges.empty() || begin >= ranges.back().end))
            ranges.push_back({begin, begin + bytes});
    });
    return ranges;
}

/// A graph may outlive its memory.
void require_live(const Side& side) {
    if (side.allocation == nullptr || !side.allocation->freed) return;
    throw ApiFailure{cudaErrorInvalidValue,
                     tr("{} was freed on line {}. Free it after its last use.", name_of(*side.allocation),
                        side.allocation->freed_at.line),
                     freed_here(side.allocation->freed_at)};
}

void run_copy(Runtime& runtime, const Side& to, const Side& from, cudaExtent extent, Effects& effects) {
    require_live(to);
    require_live(from);
    if (!runtime.has_device_failed()) {
        for_each_row(to.rows, from.rows, extent,
                     [&](std::uint64_t to_offset, std::uint64_t from_offset, std::uint64_t bytes) {
                         copy_row(runtime.device, to, to_offset, from, from_offset, bytes);
                         if (from.allocation == nullptr || to.is_on_device()) return;
                         runtime.result_log.note_delivery(
                             *from.allocation, {from.bytes.begin + from_offset, bytes,
                                                static_cast<const char*>(to.rows.start) + to_offset, to_offset != 0});
                     });
    }
    if (to.is_on_device()) {
        runtime.result_log.note_overwrite(*to.allocation, bytes_in(extent), from.allocation);
        runtime.copies.note_copy(*to.allocation, {Runtime::caller(), runtime.call_name(), true, to.bytes});
        runtime.layouts.note_copy(*to.allocation, to.bytes, to.rows.pitch, true);
    }
    if (from.is_on_device()) runtime.layouts.note_copy(*from.allocation, from.bytes, from.rows.pitch, false);
    if (from.is_on_device() && !to.is_on_device())
        runtime.copies.note_copy(*from.allocation, {Runtime::caller(), runtime.call_name(), false, from.bytes});
    if (from.allocation != nullptr) effects.footprints.push_back({from.allocation->id, ranges_of(from, extent), {}});
    if (to.allocation != nullptr) effects.footprints.push_back({to.allocation->id, {}, ranges_of(to, extent)});
}

void run_fill(Runtime& runtime, const Side& to, int value, cudaExtent extent, Effects& effects) {
    require_live(to);
    if (runtime.has_device_failed()) return;
    for_each_row(to.rows, to.rows, extent, [&](std::uint64_t offset, std::uint64_t, std::uint64_t bytes) {
        runtime.device.fill(*to.allocation, to.bytes.begin + offset, static_cast<std::uint8_t>(value), bytes);
        to.allocation->initialized.add(to.bytes.begin + offset, bytes);
    });
    runtime.result_log.note_overwrite(*to.allocation, bytes_in(extent), nullptr);
    runtime.layouts.note_fill(*to.allocation, to.bytes, value);
    effects.footprints.push_back({to.allocation->id, {}, ranges_of(to, extent)});
}

} // namespace

void copy_memory(Runtime& runtime, Rows to_rows, Rows from_rows, cudaExtent extent, cudaMemcpyKind kind,
                 std::optional<cudaStream_t> stream) {
    const std::uint32_t stream_number = runtime.number_of(stream.value_or(nullptr));
    require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault,
            tr_later("The direction must be a cudaMemcpyKind, such as cudaMemcpyHostToDevice."),
            cudaErrorInvalidMemcpyDirection);
    if (is_empty(extent)) return;
    const Side to = locate(runtime, to_rows, extent, tr_later("The destination"));
    const Side from = locate(runtime, from_rows, extent, tr_later("The source"));
    check_direction(runtime, to, from, kind);

    if (extent.height == 1 && extent.depth == 1) {
        extent.width = bytes_within_host_array(runtime, to, extent.width, true);
        extent.width = bytes_within_host_array(runtime, from, extent.width, false);
    }

    const bool within_device = to.is_on_device() && from.is_on_device();
    // Even an async copy waits if it ends in pageable memory, or never leaves the host.
    const bool waits = stream ? to.allocation == nullptr || (!to.is_on_device() && !from.is_on_device())
                              : to.is_seen_by_host() || from.is_seen_by_host();
    const StepKind direction = to.is_on_device() ? StepKind::CopyToDevice : StepKind::CopyToHost;
    runtime.streams.submit(stream_number,
                           {.kind = within_device ? StepKind::CopyOnDevice : direction,
                            .bytes = bytes_in(extent),
                            .blocks_host = waits,
                            .run = [=](Runtime& own, Effects& effects) { run_copy(own, to, from, extent, effects); }});
    if (!stream) runtime.wait();
    if (waits) runtime.poll();
}

void fill_memory(Runtime& runtime, Rows rows, int value, cudaExtent extent, std::optional<cudaStream_t> stream) {
    const std::uint32_t stream_number = runtime.number_of(stream.value_or(nullptr));
    if (is_empty(extent)) return;
    require(extent.height == 1 || rows.pitch >= extent.width, short_pitch);
    const Side to = locate(runtime, rows, extent, tr_later("The destination"));
    require_device_memory(runtime, to, tr_later("The destination"), tr("Use memset for host memory."));
    const bool waits = !stream && to.is_seen_by_host();
    if (waits) runtime.poll();
    runtime.streams.submit(stream_number,
                           {.kind = StepKind::Set,
                            .bytes = bytes_in(extent),
                            .blocks_host = waits,
                            .run = [=](Runtime& own, Effects& effects) { run_fill(own, to, value, extent, effects); }});
}

} // namespace gridlens::runtime
