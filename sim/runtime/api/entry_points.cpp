#include "sim/runtime/api/entry_points.h"

#include "sim/device/host_hooks.h"
#include "sim/headers/cublas_v2.h"
#include "sim/headers/curand.h"
#include "sim/headers/gridlens/ranges.h"
#include "sim/headers/gridlens/texture_api.h"
#include "sim/runtime/api/kernels.h"
#include "sim/runtime/host_blocks.h"
#include "sim/runtime/host_watch.h"
#include "sim/runtime/pointer_bases.h"
#include "sim/runtime/runtime.h"

namespace gridlens::runtime {
namespace {

void mark_caller(std::uint32_t file, std::uint32_t line, std::uint32_t column) {
    Runtime::caller() = {file, line, column};
    forget_host_variables();
}

cudaError_t (*const prefetch_to_device)(const void*, size_t, int, cudaStream_t) = cudaMemPrefetchAsync;
cudaError_t (*const advise_for_device)(const void*, size_t, cudaMemoryAdvise, int) = cudaMemAdvise;

} // namespace

void* find_entry_point(std::string_view name) {
    static const EntryPoint entry_points[] = {
        {mark_caller_symbol, mark_caller},
        {"cudaMemPrefetchAsync", prefetch_to_device},
        {"cudaMemAdvise", advise_for_device},
#define ENTRY(function) EntryPoint(#function, function),
#include "cuda_entry_points.inc" // See sim/runtime/entry_points.cmake.
#undef ENTRY
    };
    for (const auto table : {std::span<const EntryPoint>(entry_points), host_process_entry_points(),
                             host_block_entry_points(), host_watch_entry_points(), pointer_base_entry_points()}) {
        for (const EntryPoint& entry : table) {
            if (entry.name == name) return entry.address;
        }
    }
    return nullptr;
}

} // namespace gridlens::runtime
