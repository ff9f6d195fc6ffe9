#include "sim/runtime/host_blocks.h"

#include "sim/device/host_hooks.h"

#include <cstdlib>
#include <map>
#include <mutex>

namespace gridlens::runtime {
namespace {

/// Past this many, the program is building a structure of small nodes, and noting each would only slow it.
constexpr std::size_t most_host_blocks = 4096;

std::mutex host_blocks_mutex;
std::map<std::uintptr_t, std::size_t> host_blocks;
/// A copy has two sides. A plain array has no destructor, so exit handlers may still copy.
thread_local std::pair<const void*, std::uint64_t> host_variables[2];

void* noted(void* block, std::size_t size) {
    const std::lock_guard lock(host_blocks_mutex);
    if (block != nullptr && host_blocks.size() < most_host_blocks)
        host_blocks[reinterpret_cast<std::uintptr_t>(block)] = size;
    return block;
}

void* forgotten(void* block) {
    const std::lock_guard lock(host_blocks_mutex);
    host_blocks.erase(reinterpret_cast<std::uintptr_t>(block));
    return block;
}

} // namespace

std::span<const EntryPoint> host_block_entry_points() {
    static const EntryPoint entry_points[] = {
        {"malloc", +[](std::size_t size) { return noted(std::malloc(size), size); }},
        {"calloc", +[](std::size_t count, std::size_t size) { return noted(std::calloc(count, size), count * size); }},
        {"realloc", +[](void* block, std::size_t size) { return noted(std::realloc(forgotten(block), size), size); }},
        {"free", +[](void* block) { std::free(forgotten(block)); }},
        {"_Znam", +[](std::size_t size) { return noted(::operator new[](size), size); }},
        {"_ZdaPv", +[](void* block) { ::operator delete[](forgotten(block)); }},
        // Beginners give an array back with plain delete.
        {"_ZdlPv", +[](void* block) { ::operator delete(forgotten(block)); }},
        {mark_variable_symbol,
         +[](const void* start, std::uint64_t bytes) {
             host_variables[host_variables[0].first == nullptr ? 0 : 1] = {start, bytes};
         }},
    };
    return entry_points;
}

std::optional<std::uint64_t> host_bytes_from(const void* start) {
    for (const auto& [variable, bytes] : host_variables) {
        if (variable == start) return bytes;
    }
    const auto address = reinterpret_cast<std::uintptr_t>(start);
    const std::lock_guard lock(host_blocks_mutex);
    const auto after = host_blocks.upper_bound(address);
    if (after == host_blocks.begin()) return std::nullopt;
    const auto [begin, size] = *std::prev(after);
    return address - begin < size ? std::optional(begin + size - address) : std::nullopt;
}

void forget_host_variables() {
    host_variables[0] = host_variables[1] = {};
}

} // namespace gridlens::runtime
