// The driver's modules, kernels and launches. A module's own code is never read: a kernel is found by its symbol, among
// those whose IR the runtime has been given.
#include "app/stand_in/channel.h"
#include "app/stand_in/host_memory.h"

#include <atomic>
#include <cstring>
#include <deque>
#include <map>
#include <vector>

namespace gridlens::process {
namespace {

/// A handle means nothing, but each must differ.
std::atomic<std::uint64_t> modules_loaded = 0;

struct FoundKernel {
    std::uint64_t number = 0;
    std::vector<std::uint64_t> argument_sizes;
};

struct LaunchAttribute {
    int id;
    alignas(8) std::array<int, 16> value;
};

struct LaunchConfiguration {
    std::array<unsigned, 3> grid, block;
    unsigned shared_bytes;
    std::uint64_t stream;
    const LaunchAttribute* attributes;
    unsigned attribute_count;
};

int launch(const FoundKernel& kernel, const LaunchConfiguration& shape, bool cooperative, void** arguments) {
    if (arguments == nullptr && !kernel.argument_sizes.empty()) return unsupported("cuLaunchKernel(extra)");
    std::string packed;
    std::map<std::uint64_t, HostBlock> mirrored;
    for (std::size_t index = 0; index < kernel.argument_sizes.size(); ++index) {
        std::string value(static_cast<const char*>(arguments[index]), kernel.argument_sizes[index]);
        for (std::size_t at = 0; at + sizeof(std::uint64_t) <= value.size(); at += sizeof(std::uint64_t)) {
            std::uint64_t word = 0;
            std::memcpy(&word, &value[at], sizeof word);
            const std::optional<HostBlock> found = host_block_at(word);
            if (!found) continue;
            const auto [known, is_new] = mirrored.try_emplace(found->address, *found);
            if (const int status = is_new ? send_mirror(known->second) : Success; status != Success) return status;
            word += known->second.mirror - found->address;
            std::memcpy(&value[at], &word, sizeof word);
        }
        packed += value;
    }
    const int status = ask(GuestOperation::Launch,
                           {kernel.number, shape.stream, cooperative, shape.shared_bytes, shape.grid[0], shape.grid[1],
                            shape.grid[2], shape.block[0], shape.block[1], shape.block[2]},
                           packed)
                           .status;
    for (const auto& [address, block] : mirrored) fetch_mirror(block);
    return status;
}

} // namespace

DRIVER_CALL cuModuleLoadData(std::uint64_t* module, const void*) {
    return give(module, ++modules_loaded);
}
DRIVER_CALL cuModuleLoadDataEx(std::uint64_t* module, const void*, unsigned, void*, void*) {
    return give(module, ++modules_loaded);
}
DRIVER_CALL cuModuleUnload(std::uint64_t) {
    return Success;
}
DRIVER_CALL cuLibraryLoadData(std::uint64_t* library, const void*, void*, void*, unsigned, void*, void*, unsigned) {
    return give(library, ++modules_loaded);
}
DRIVER_CALL cuLibraryGetModule(std::uint64_t* module, std::uint64_t library) {
    return give(module, library);
}
DRIVER_CALL cuLibraryUnload(std::uint64_t) {
    return Success;
}

DRIVER_CALL cuModuleGetFunction(const FoundKernel** result, std::uint64_t, const char* symbol) {
    const Answer answer = ask(GuestOperation::FindKernel, {}, symbol);
    if (answer.status != Success) return answer.status;
    FoundKernel kernel{answer.values[0], std::vector<std::uint64_t>(answer.payload.size() / sizeof(std::uint64_t))};
    answer.payload.copy(reinterpret_cast<char*>(kernel.argument_sizes.data()), answer.payload.size());
    static std::deque<FoundKernel> found;
    const std::lock_guard lock(table_mutex());
    return give(result, &found.emplace_back(std::move(kernel)));
}

DRIVER_CALL cuLibraryGetKernel(const FoundKernel** result, std::uint64_t library, const char* symbol) {
    return cuModuleGetFunction(result, library, symbol);
}
DRIVER_CALL cuKernelGetFunction(const FoundKernel** result, const FoundKernel* kernel) {
    return give(result, kernel);
}

DRIVER_CALL cuFuncGetParamInfo(const FoundKernel* kernel, std::size_t index, std::size_t* offset, std::size_t* size) {
    if (index >= kernel->argument_sizes.size()) return InvalidValue;
    constexpr std::uint64_t widest_alignment = 8;
    std::uint64_t start = 0, end = 0;
    for (std::size_t at = 0; at <= index; ++at) {
        const std::uint64_t bytes = kernel->argument_sizes[at] | widest_alignment, alignment = bytes & -bytes;
        start = (end + alignment - 1) / alignment * alignment;
        end = start + kernel->argument_sizes[at];
    }
    give(offset, start);
    give(size, end - start);
    return Success;
}

DRIVER_CALL cuFuncGetAttribute(int* value, unsigned attribute, const FoundKernel* kernel) {
    return ask_for(value, GuestOperation::KernelFact, {kernel->number, attribute});
}
DRIVER_CALL cuFuncSetAttribute(const FoundKernel* kernel, unsigned attribute, unsigned value) {
    // The others are hints, or concern clusters, which a launch refuses.
    constexpr unsigned most_dynamic_shared = 8;
    if (attribute != most_dynamic_shared) return Success;
    return ask(GuestOperation::SetKernelFact, {kernel->number, attribute, value}).status;
}
DRIVER_CALL cuKernelGetAttribute(int* value, unsigned attribute, const FoundKernel* kernel, int) {
    return cuFuncGetAttribute(value, attribute, kernel);
}
DRIVER_CALL cuKernelSetAttribute(unsigned attribute, unsigned value, const FoundKernel* kernel, int) {
    return cuFuncSetAttribute(kernel, attribute, value);
}
DRIVER_CALL cuFuncSetCacheConfig(const FoundKernel*, int) {
    return Success;
}

DRIVER_CALL cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const FoundKernel* kernel, unsigned threads,
                                                        std::size_t shared_bytes) {
    return ask_for(blocks, GuestOperation::Occupancy, {kernel->number, threads, shared_bytes});
}

DRIVER_CALL cuOccupancyMaxPotentialBlockSize(int* blocks, int* threads, const FoundKernel* kernel, void*,
                                             std::size_t shared_bytes, unsigned most_threads) {
    const Answer answer = ask(GuestOperation::BestBlock, {kernel->number, most_threads, shared_bytes});
    give(blocks, static_cast<int>(answer.values[0]));
    give(threads, static_cast<int>(answer.values[1]));
    return answer.status;
}

DRIVER_CALL cuLaunchKernel(const FoundKernel* kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                           unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                           std::uint64_t stream, void** arguments, void**) {
    return launch(*kernel, {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream, nullptr, 0},
                  false, arguments);
}

DRIVER_CALL cuLaunchKernelEx(const LaunchConfiguration* shape, const FoundKernel* kernel, void** arguments, void**) {
    constexpr int is_cooperative = 2, cluster_size = 4;
    bool cooperative = false;
    for (unsigned index = 0; index < shape->attribute_count; ++index) {
        const auto& [id, value] = shape->attributes[index];
        if (id == is_cooperative) cooperative = value[0] != 0;
        if (id == cluster_size && value[0] * value[1] * value[2] > 1) return unsupported("cuLaunchKernelEx(cluster)");
    }
    return launch(*kernel, *shape, cooperative, arguments);
}

} // namespace gridlens::process
