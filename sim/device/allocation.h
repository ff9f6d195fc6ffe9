// The memory that a program got from the CUDA runtime.
#pragma once

#include "sim/device/byte_set.h"

#include <deque>
#include <map>

namespace gridlens {

enum class MemoryKind : std::uint8_t { Device, Managed, Pinned, Registered, Variable, DeviceHeap };

struct Allocation {
    std::uint32_t id = 0; ///< From 1.
    MemoryKind kind = MemoryKind::Device;
    std::uint64_t address = 0; ///< As the program sees it. The host cannot dereference Device memory there.
    std::uint64_t size = 0;
    std::uint64_t pitch = 0;
    std::uint8_t* storage = nullptr; ///< Where this process can reach the bytes; null for a GPU's own memory.
    std::string name;                ///< The host's variable, where the call shows one: "dSrc".
    Location where, freed_at;
    bool freed = false;
    bool from_pool = false; ///< From cudaMallocAsync: it outlives a reset, and cudaFree does not wait for it.
    ByteSet initialized;    ///< The runtime adds copies and memsets, and a device the kernels' writes.
    ByteSet kernel_written;
    std::optional<ValueType> texel; ///< What a texture or surface takes its elements to be.

    bool holds(std::uint64_t at) const { return at - address < size; }
};

/// Entries never move or go away: a freed one stays, to explain a later use of its pointer.
class AllocationTable {
public:
    /// Gives it an id, and sizes its byte sets. Device and DeviceHeap memory starts unset, the rest set.
    Allocation& add(Allocation allocation);
    void mark_freed(Allocation& allocation, Location where);

    /// The live allocation that holds the address, or null.
    Allocation* find(std::uint64_t address) const;
    /// The live allocation that starts there, even if it has no bytes; or null.
    Allocation* starting_at(std::uint64_t address) const;
    /// The latest freed allocation that held the address, or null.
    const Allocation* find_freed(std::uint64_t address) const;

    const Allocation& by_id(std::uint32_t id) const { return all_[id - 1]; }
    const std::map<std::uint64_t, Allocation*>& live() const { return live_; }

private:
    std::deque<Allocation> all_;
    std::map<std::uint64_t, Allocation*> live_;
    /// Each entry holds up to the next: the latest freed allocation there, or null.
    std::map<std::uint64_t, const Allocation*> freed_;
};

} // namespace gridlens
