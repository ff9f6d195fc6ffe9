// Stacks for simulated threads, so that one can wait in the middle of its kernel.
#pragma once

#include "sim/os/mapping.h"

#include <boost/context/detail/fcontext.hpp>

#include <vector>

#ifdef GRIDLENS_ASAN
#include <sanitizer/common_interface_defs.h>
#endif

namespace gridlens::cpu {

/// Boost's `fiber` unwinds a stack that is dropped, which generated code cannot take; its raw contexts just stop.
namespace context = boost::context::detail;

struct Fiber {
    std::uint8_t* bottom = nullptr;
    std::size_t size = 0;
    context::fcontext_t resume_at = nullptr;

    void start(void (*function)(context::transfer_t)) {
        resume_at = context::make_fcontext(bottom + size, size, function);
    }
    bool holds(std::uint64_t address) const { return address - reinterpret_cast<std::uint64_t>(bottom) < size; }
};

/// Tells the address sanitizer which stack is in use, so that it can clear the frames of a thread that leaves part way.
class StackInUse {
public:
#ifdef GRIDLENS_ASAN
    explicit StackInUse(const Fiber& fiber) : bottom_(fiber.bottom), size_(fiber.size) { swap(); }
    StackInUse(const StackInUse&) = delete;
    StackInUse& operator=(const StackInUse&) = delete;
    ~StackInUse() { swap(); }

private:
    void swap() {
        void* fake_stack = nullptr;
        __sanitizer_start_switch_fiber(&fake_stack, bottom_, size_);
        __sanitizer_finish_switch_fiber(fake_stack, &bottom_, &size_);
    }

    const void* bottom_;
    std::size_t size_;
#else
    explicit StackInUse(const Fiber& /*fiber*/) {}
#endif
};

class FiberPool {
public:
    /// Room for the hooks, printf and a signal handler, beyond the kernel's own needs.
    static constexpr std::size_t reserve_bytes = 64 << 10;

    /// Takes back every stack, and makes sure that the next ones have this much room.
    void reset(std::size_t frame_bytes);
    Fiber take();
    void give_back(Fiber fiber) { free_.push_back(fiber); }

private:
    void add_stacks(const Mapping& slab);

    std::size_t stack_bytes_ = 0;
    std::vector<Mapping> slabs_;
    std::vector<Fiber> free_;
};

} // namespace gridlens::cpu
