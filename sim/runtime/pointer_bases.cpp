#include "sim/runtime/pointer_bases.h"

#include "sim/device/host_hooks.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace gridlens::runtime {
namespace {

struct PassedPointer {
    std::uint64_t value = 0, base = 0;
};

/// By place in the latest call. An array has no destructor, so exit handlers may still launch.
thread_local std::array<PassedPointer, 64> passed_pointers;

void pass_base(std::uint32_t place, std::uint64_t value, std::uint64_t base) {
    if (place < passed_pointers.size()) passed_pointers[place] = {value, base};
}

/// A note with another value is left from an earlier call.
std::uint64_t passed_base(std::uint32_t place, std::uint64_t value) {
    if (place >= passed_pointers.size() || passed_pointers[place].value != value) return value;
    return std::exchange(passed_pointers[place], {}).base;
}

} // namespace

std::span<const EntryPoint> pointer_base_entry_points() {
    static const EntryPoint entry_points[] = {{pass_base_symbol, &pass_base}, {passed_base_symbol, &passed_base}};
    return entry_points;
}

std::map<std::uint64_t, std::uint64_t> take_pointer_bases(const Bytes& arguments, std::span<const Range> parameters) {
    // A struct may take two places in a call, or none, so parameters and notes are paired by value, in order.
    std::map<std::uint64_t, std::uint64_t> bases;
    std::span<const PassedPointer> left = passed_pointers;
    for (const Range parameter : parameters) {
        std::uint64_t value = 0;
        if (parameter.end - parameter.begin != sizeof value) continue;
        std::memcpy(&value, &arguments[parameter.begin], sizeof value);
        const auto note = std::ranges::find(left, value, &PassedPointer::value);
        if (value == 0 || note == left.end()) continue;
        if (note->base != value) bases[parameter.begin] = note->base;
        left = {note + 1, left.end()};
    }
    passed_pointers = {};
    return bases;
}

} // namespace gridlens::runtime
