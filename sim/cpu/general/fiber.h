// Stacks for simulated threads, so that one can wait in the middle of its kernel.
#pragma once

#include "sim/cpu/mapping.h"

#include <boost/context/detail/fcontext.hpp>

#include <vector>

namespace gridlens {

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

} // namespace gridlens
