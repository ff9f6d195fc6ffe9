// The general engine's side of sim/device/hooks.h and sim/cpu/lower/thread_context.h.
#pragma once

#include "sim/cpu/general/thread.h"

#include <string_view>

namespace gridlens::cpu {

/// Null if there is no such hook.
void* find_hook(std::string_view name);

void* find_access_hook(std::string_view name);
/// The origin of any address that a thread can hold.
std::uint32_t resolve_address(Thread& thread, std::uint64_t address);
/// Checks what printf reads in global, constant or shared memory, as a read by the thread.
void check_printed_bytes(Thread& thread, std::uint32_t site, std::uint32_t origin, std::uint64_t address,
                         std::uint64_t bytes);

/// The parameter type that the generated code passes.
inline Thread& thread_of(ThreadContext* context) {
    return *static_cast<Thread*>(context);
}

template <class Function>
void* hook_address(Function* function) {
    return reinterpret_cast<void*>(function);
}

} // namespace gridlens::cpu
