#include "sim/runtime/buffer_layouts.h"

#include "sim/runtime/naming.h"
#include "sim/runtime/runtime.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace gridlens::runtime {
namespace {

/// Other bytes, such as 0x3f, 0x7f and 0xcd, are chosen for the pattern that they make, and so are longer values in
/// hexadecimal.
bool is_meant_as_number(int value, const std::string& written) {
    if (written.starts_with("0x") || written.starts_with("0X")) return false;
    return (value >= 1 && value <= 10) || value > 255 || value < -128;
}

bool has_argument(const Launch& launch, std::uint64_t wanted) {
    return std::ranges::any_of(launch.arguments, [&](const Argument& argument) {
        // A struct such as cudaPitchedPtr may hold it.
        for (std::size_t at = 0; at + sizeof(std::uint32_t) <= argument.value.size(); at += sizeof(std::uint32_t)) {
            std::uint32_t word = 0;
            std::memcpy(&word, &argument.value[at], sizeof word);
            if (word == wanted) return true;
        }
        return false;
    });
}

} // namespace

void BufferLayouts::note_fill(const Allocation& allocation, Range bytes, int value) {
    fills_.erase(allocation.id);
    if (!runtime_.checks_host_code() || !is_meant_as_number(value, "")) return;
    const std::size_t place = std::string_view(runtime_.call_name()).starts_with("cudaMemset2D") ? 2 : 1;
    if (is_meant_as_number(value, runtime_.call_text().argument(place)))
        fills_[allocation.id] = {Runtime::caller(), runtime_.call_name(), bytes, value};
}

void BufferLayouts::note_rows(const Allocation& allocation, std::uint64_t width) {
    if (runtime_.checks_host_code() && width != allocation.pitch && allocation.size > allocation.pitch)
        rows_[allocation.id] = {width};
}

void BufferLayouts::note_copy(const Allocation& allocation, Range bytes, std::uint64_t pitch, bool writes) {
    if (writes) fills_.erase(allocation.id);
    const auto found = rows_.find(allocation.id);
    if (found == rows_.end() || bytes.end - bytes.begin <= found->second.width) return;
    const std::uint64_t width = found->second.width;
    const bool is_packed =
        pitch == width || (pitch == 0 && bytes == Range{0, allocation.size / allocation.pitch * width});
    if (is_packed || pitch == allocation.pitch)
        note_layout(allocation, found->second, is_packed, {Runtime::caller(), runtime_.call_name()});
}

void BufferLayouts::note_launch(const LaunchRequest& request, const LaunchOutcome& outcome) {
    if (fills_.empty() && rows_.empty()) return;
    for (const Footprint& footprint : outcome.footprints) {
        if (const auto rows = rows_.find(footprint.allocation); rows != rows_.end())
            judge_rows(footprint, rows->second, request, outcome.launch);
        const auto fill = fills_.find(footprint.allocation);
        if (fill == fills_.end()) continue;
        const auto is_filled = [&](Range range) {
            return range.begin < fill->second.bytes.end && range.end > fill->second.bytes.begin;
        };
        if (std::ranges::any_of(footprint.has_atomics ? footprint.written : footprint.read, is_filled))
            judge_fill(fill->second, runtime_.allocations.by_id(footprint.allocation), request, outcome.launch);
    }
    for (const Footprint& footprint : outcome.footprints) fills_.erase(footprint.allocation);
}

void BufferLayouts::judge_fill(const Fill& fill, const Allocation& allocation, const LaunchRequest& request,
                               const Launch& launch) {
    const auto buffer = std::ranges::find(launch.buffers, allocation.id, &Buffer::allocation);
    if (buffer == launch.buffers.end() || buffer->type.size < 2 || buffer->type.scalar() == Scalar::Opaque) return;
    const auto byte = static_cast<std::uint8_t>(fill.value);
    const Bytes element(buffer->type.size, byte);
    const bool was_largest = fill.value == std::numeric_limits<int>::max();
    const Scalar scalar = buffer->type.scalar();
    // All ones is the largest unsigned number, so that wish came true.
    if (was_largest && (scalar == Scalar::U16 || scalar == Scalar::U32 || scalar == Scalar::U64)) return;
    runtime_.report(
        {.kind = FindingKind::MemsetValue,
         .severity = Severity::Warning,
         .where = fill.where,
         .launch = request.number,
         .count = (fill.bytes.end - fill.bytes.begin) / buffer->type.size,
         .message = tr("{} sets every byte to {}, not every element: each {} of {} becomes {}, not {}, and {} reads "
                       "them. Fill an array on the host and copy it, or set the elements in a kernel.",
                       fill.call, byte, buffer->type.name, name_of(allocation), format_value(buffer->type, element),
                       fill.value, runtime_.program.kernels.at(request.kernel).name),
         .related = {launched_here(request.where)}});
}

void BufferLayouts::judge_rows(const Footprint& footprint, PitchedRows& rows, const LaunchRequest& request,
                               const Launch& launch) {
    const Allocation& allocation = runtime_.allocations.by_id(footprint.allocation);
    const std::vector<Range>& ranges = footprint.written.empty() ? footprint.read : footprint.written;
    if (ranges.empty() || ranges.back().end <= rows.width) return;
    const std::uint64_t end = ranges.back().end, packed_size = allocation.size / allocation.pitch * rows.width;
    const auto buffer = std::ranges::find(launch.buffers, allocation.id, &Buffer::allocation);
    const bool knows_pitch =
        has_argument(launch, allocation.pitch) ||
        (buffer != launch.buffers.end() && has_argument(launch, allocation.pitch / buffer->type.size));
    const auto reaches_padding = [&](Range range) {
        return range.begin % allocation.pitch + (range.end - range.begin) > rows.width;
    };
    const bool is_packed =
        !knows_pitch && end <= packed_size && (end == packed_size || std::ranges::any_of(ranges, reaches_padding));
    if (is_packed || (knows_pitch && end > packed_size)) {
        note_layout(allocation, rows, is_packed,
                    {request.where, runtime_.program.kernels.at(request.kernel).name, request.number});
    }
}

void BufferLayouts::note_layout(const Allocation& allocation, PitchedRows& rows, bool is_packed, LayoutUse use) {
    std::optional<LayoutUse>& first = is_packed ? rows.packed : rows.pitched;
    if (first) return;
    first = std::move(use);
    if (!rows.packed || !rows.pitched) return;
    runtime_.report(
        {.kind = FindingKind::PitchIgnored,
         .severity = Severity::Warning,
         .where = rows.packed->where,
         .launch = rows.packed->launch,
         .count = 1,
         .message = sentences(
             {tr("{} takes the rows of {} to be {} bytes apart, but their pitch is {}, and {} (line {}) goes by that. "
                 "Only the first row matches.",
                 rows.packed->name, name_of(allocation), grouped(rows.width), grouped(allocation.pitch),
                 rows.pitched->name, rows.pitched->where.line),
              rows.packed->launch ? tr("Pass the kernel the pitch: row y starts y * pitch bytes into the buffer.")
                                  : tr("Copy with cudaMemcpy2D, and give it the pitch for the device's side.")}),
         .related = {{rows.pitched->where, tr("uses the pitch")}, allocated_here(allocation.where)}});
}

void BufferLayouts::forget(const Allocation& allocation) {
    fills_.erase(allocation.id);
    rows_.erase(allocation.id);
}

} // namespace gridlens::runtime
