// The driver's allocations, copies and fills.
#include "app/stand_in/channel.h"
#include "app/stand_in/host_memory.h"

#include <cstdlib>
#include <cstring>
#include <map>

namespace gridlens::process {
namespace {

using Address = std::uint64_t;
using StreamHandle = std::uint64_t;
/// Empty for a call that is not asynchronous.
using InStream = std::optional<StreamHandle>;

std::map<Address, HostBlock> host_blocks;
std::map<Address, std::uint64_t> device_sizes;

char* bytes_at(Address address) {
    return reinterpret_cast<char*>(address);
}

int add_host_block(Address address, std::size_t size, bool is_managed) {
    const std::lock_guard lock(table_mutex());
    host_blocks[address] = {address, size, 0, is_managed};
    return Success;
}

int allocate_on_host(Address* result, std::size_t size, bool is_managed) {
    constexpr std::size_t alignment = 256;
    void* bytes = std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
    if (bytes == nullptr) return OutOfMemory;
    *result = reinterpret_cast<Address>(std::memset(bytes, 0, size));
    return add_host_block(*result, size, is_managed);
}

int remove_host_block(Address address) {
    const std::optional<HostBlock> block = host_block_at(address);
    if (!block || block->address != address) return InvalidValue;
    if (block->mirror != 0) ask(GuestOperation::Free, {block->mirror});
    const std::lock_guard lock(table_mutex());
    host_blocks.erase(address);
    return Success;
}

/// The start and size of the device allocation that holds an address.
std::optional<std::pair<Address, std::uint64_t>> device_range_at(Address address) {
    const std::lock_guard lock(table_mutex());
    const auto after = device_sizes.upper_bound(address);
    if (after == device_sizes.begin()) return {};
    const auto& range = *std::prev(after);
    if (address - range.first >= range.second) return {};
    return range;
}

int copy(Address to, bool to_device, Address from, bool from_device, std::size_t size, InStream stream) {
    to_device = to_device && !host_block_at(to);
    from_device = from_device && !host_block_at(from);
    const StreamHandle handle = stream.value_or(0);
    const bool later = stream.has_value();
    if (to_device && from_device) return ask(GuestOperation::CopyWithin, {to, handle, later, size, from}).status;
    if (to_device) return ask(GuestOperation::CopyIn, {to, handle, later}, {bytes_at(from), size}).status;
    if (!from_device) {
        std::memmove(bytes_at(to), bytes_at(from), size);
        return Success;
    }
    const Answer answer = ask(GuestOperation::CopyOut, {from, handle, later, size});
    answer.payload.copy(bytes_at(to), size);
    return answer.status;
}

int copy_any_way(Address to, Address from, std::size_t size, InStream stream) {
    return copy(to, device_range_at(to).has_value(), from, device_range_at(from).has_value(), size, stream);
}

/// `rows` of `count` values each, `pitch` bytes apart.
template <class Value>
int fill_rows(Address to, std::size_t pitch, Value value, std::size_t count, std::size_t rows, InStream stream) {
    if (!host_block_at(to)) {
        return ask(GuestOperation::Fill,
                   {to, stream.value_or(0), stream.has_value(), count, value, sizeof value, rows, pitch})
            .status;
    }
    for (std::size_t at = 0; at < rows * count; ++at)
        std::memcpy(bytes_at(to) + at / count * pitch + at % count * sizeof value, &value, sizeof value);
    return Success;
}

template <class Value>
int fill(Address to, Value value, std::size_t count, InStream stream) {
    return fill_rows(to, count * sizeof value, value, count, 1, stream);
}

} // namespace

std::optional<HostBlock> host_block_at(std::uint64_t address) {
    const std::lock_guard lock(table_mutex());
    const auto after = host_blocks.upper_bound(address);
    if (after == host_blocks.begin()) return {};
    const HostBlock& block = std::prev(after)->second;
    if (address - block.address >= block.size) return {};
    return block;
}

int send_mirror(HostBlock& block) {
    const Answer answer = ask(GuestOperation::Mirror, {block.mirror}, {bytes_at(block.address), block.size});
    const std::lock_guard lock(table_mutex());
    host_blocks[block.address].mirror = block.mirror = answer.values[0];
    return answer.status;
}

void fetch_mirror(const HostBlock& block) {
    ask(GuestOperation::ReadMirror, {block.mirror, block.size}).payload.copy(bytes_at(block.address), block.size);
}

DRIVER_CALL cuCtxGetCurrent(std::uint64_t* context);

DRIVER_CALL cuMemAlloc(Address* result, std::size_t size) {
    const int status = ask_for(result, GuestOperation::Allocate, {size});
    const std::lock_guard lock(table_mutex());
    if (status == Success) device_sizes[*result] = size;
    return status;
}

DRIVER_CALL cuMemFreeHost(Address address) {
    const int status = remove_host_block(address);
    if (status == Success) std::free(bytes_at(address));
    return status;
}

DRIVER_CALL cuMemFree(Address address) {
    if (host_block_at(address)) return cuMemFreeHost(address);
    {
        const std::lock_guard lock(table_mutex());
        device_sizes.erase(address);
    }
    return ask(GuestOperation::Free, {address}).status;
}

DRIVER_CALL cuMemAllocAsync(Address* result, std::size_t size, StreamHandle) {
    return cuMemAlloc(result, size);
}
DRIVER_CALL cuMemFreeAsync(Address address, StreamHandle) {
    return cuMemFree(address);
}
// Nothing is pooled, so the pool has nothing to set or give back.
DRIVER_CALL cuDeviceGetMemPool(std::uint64_t* pool, int) {
    return give(pool, 1);
}
DRIVER_CALL cuMemPoolSetAccess(std::uint64_t, const void*, std::size_t) {
    return Success;
}
DRIVER_CALL cuMemPoolTrimTo(std::uint64_t, std::size_t) {
    return Success;
}
DRIVER_CALL cuDeviceGetGraphMemAttribute(int, int, std::uint64_t* bytes) {
    return give(bytes, 0);
}
DRIVER_CALL cuPointerSetAttribute(const void*, int, Address) {
    return Success;
}
DRIVER_CALL cuMemAllocManaged(Address* result, std::size_t size, unsigned) {
    return allocate_on_host(result, size, true);
}
DRIVER_CALL cuMemAllocHost(Address* result, std::size_t size) {
    return allocate_on_host(result, size, false);
}
DRIVER_CALL cuMemHostAlloc(Address* result, std::size_t size, unsigned) {
    return allocate_on_host(result, size, false);
}
DRIVER_CALL cuMemHostRegister(Address address, std::size_t size, unsigned) {
    return add_host_block(address, size, false);
}
DRIVER_CALL cuMemHostUnregister(Address address) {
    return remove_host_block(address);
}
DRIVER_CALL cuMemHostGetDevicePointer(Address* result, Address address, unsigned) {
    return give(result, address);
}

DRIVER_CALL cuMemGetAddressRange(Address* start, std::size_t* size, Address address) {
    auto range = device_range_at(address);
    if (const auto block = host_block_at(address)) range = {block->address, block->size};
    if (!range) return NotFound;
    give(start, range->first);
    give(size, range->second);
    return Success;
}

DRIVER_CALL cuPointerGetAttribute(void* result, int attribute, Address address) {
    constexpr int context = 1, memory_type = 2, device_pointer = 3, host_pointer = 4, is_managed = 8, ordinal = 9;
    constexpr int on_host = 1, on_device = 2;
    const std::optional<HostBlock> block = host_block_at(address);
    if (!block && !device_range_at(address)) return InvalidValue;
    auto* number = static_cast<int*>(result);
    auto* pointer = static_cast<Address*>(result);
    if (attribute == context) return cuCtxGetCurrent(pointer);
    if (attribute == memory_type) return give(number, block && !block->is_managed ? on_host : on_device);
    if (attribute == device_pointer) return give(pointer, address);
    if (attribute == host_pointer) return block ? give(pointer, address) : InvalidValue;
    if (attribute == is_managed) return give(static_cast<bool*>(result), block && block->is_managed);
    return attribute == ordinal ? give(number, 0) : unsupported(__func__);
}

DRIVER_CALL cuPointerGetAttributes(unsigned count, const int* attributes, void** results, Address address) {
    // Unlike the call for one, this leaves the answers for an unknown pointer alone, and succeeds.
    for (unsigned at = 0; at < count; ++at) cuPointerGetAttribute(results[at], attributes[at], address);
    return Success;
}

DRIVER_CALL cuMemcpy(Address to, Address from, std::size_t size) {
    return copy_any_way(to, from, size, {});
}
DRIVER_CALL cuMemcpyHtoD(Address to, Address from, std::size_t size) {
    return copy(to, true, from, false, size, {});
}
DRIVER_CALL cuMemcpyDtoH(Address to, Address from, std::size_t size) {
    return copy(to, false, from, true, size, {});
}
DRIVER_CALL cuMemcpyDtoD(Address to, Address from, std::size_t size) {
    return copy(to, true, from, true, size, {});
}
DRIVER_CALL cuMemcpyAsync(Address to, Address from, std::size_t size, StreamHandle stream) {
    return copy_any_way(to, from, size, stream);
}
DRIVER_CALL cuMemcpyHtoDAsync(Address to, Address from, std::size_t size, StreamHandle stream) {
    return copy(to, true, from, false, size, stream);
}
DRIVER_CALL cuMemcpyDtoHAsync(Address to, Address from, std::size_t size, StreamHandle stream) {
    return copy(to, false, from, true, size, stream);
}
DRIVER_CALL cuMemcpyDtoDAsync(Address to, Address from, std::size_t size, StreamHandle stream) {
    return copy(to, true, from, true, size, stream);
}

DRIVER_CALL cuMemsetD8(Address to, std::uint8_t value, std::size_t count) {
    return fill(to, value, count, {});
}
DRIVER_CALL cuMemsetD16(Address to, std::uint16_t value, std::size_t count) {
    return fill(to, value, count, {});
}
DRIVER_CALL cuMemsetD32(Address to, std::uint32_t value, std::size_t count) {
    return fill(to, value, count, {});
}
DRIVER_CALL cuMemsetD8Async(Address to, std::uint8_t value, std::size_t count, StreamHandle stream) {
    return fill(to, value, count, stream);
}
DRIVER_CALL cuMemsetD16Async(Address to, std::uint16_t value, std::size_t count, StreamHandle stream) {
    return fill(to, value, count, stream);
}
DRIVER_CALL cuMemsetD32Async(Address to, std::uint32_t value, std::size_t count, StreamHandle stream) {
    return fill(to, value, count, stream);
}

/// This is how 64-bit values are set: one half, then the other.
DRIVER_CALL cuMemsetD2D32Async(Address to, std::size_t pitch, std::uint32_t value, std::size_t width,
                               std::size_t height, StreamHandle stream) {
    return fill_rows(to, pitch, value, width, height, stream);
}
DRIVER_CALL cuMemsetD2D32(Address to, std::size_t pitch, std::uint32_t value, std::size_t width, std::size_t height) {
    return fill_rows(to, pitch, value, width, height, {});
}

} // namespace gridlens::process
