#include "sim/cpu/engine/count_calls.h"

#include "sim/cpu/lower/thread_context.h"
#include "sim/record/warp_gatherer.h"

namespace gridlens::cpu {
namespace {

// A group's context starts with that of its first thread. The run that compares block orders counts nothing.

void count_strided(const ThreadContext* first, std::uint32_t point, std::uint64_t key, std::uint32_t origin,
                   std::uint64_t lanes, std::uint64_t address, std::int64_t stride) {
    if (record::WarpGatherer* costs = first->block_context->costs)
        costs->add_strided({point, origin, key}, first->flat, lanes, address, stride);
}

void count_scattered(const ThreadContext* first, std::uint32_t point, std::uint64_t key, std::uint32_t origin,
                     std::uint64_t lanes, const std::uint64_t* addresses) {
    if (record::WarpGatherer* costs = first->block_context->costs)
        costs->add_scattered({point, origin, key}, first->flat, lanes, addresses);
}

void count_thread(const ThreadContext* thread, std::uint32_t point, std::uint64_t key, std::uint32_t origin,
                  std::uint64_t address) {
    if (record::WarpGatherer* costs = thread->block_context->costs)
        costs->add_thread({point, origin, key}, thread->flat, address);
}

} // namespace

void* find_count_hook(std::string_view name) {
    if (name == count_hooks::thread) return reinterpret_cast<void*>(count_thread);
    if (name == count_hooks::strided) return reinterpret_cast<void*>(count_strided);
    return name == count_hooks::scattered ? reinterpret_cast<void*>(count_scattered) : nullptr;
}

} // namespace gridlens::cpu
