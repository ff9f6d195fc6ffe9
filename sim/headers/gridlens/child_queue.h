// The queue in which kernels leave the work that they start, for the runtime to run once the parent has ended.
#pragma once

#include "../vector_types.h"

enum { __gridlens_child_queue_bytes = 2 << 20 };

/// The entry's arguments follow it.
struct __align__(16) __gridlens_child_entry {
    unsigned long long __kernel; ///< The hash of its symbol; 0 for a copy, whose arguments are a __gridlens_child_copy.
    unsigned long long __shared_bytes;
    uint3 __grid, __block;
    unsigned __file, __line, __column;
    unsigned __bytes;   ///< Up to the next entry.
    unsigned __is_tail; ///< It waits for all that its parent started.
};

struct __gridlens_child_copy {
    void* __to;
    const void* __from;
    unsigned long long __bytes;
};

struct __gridlens_child_queue {
    unsigned long long __used; ///< Goes on counting when the queue is full.
    __align__(16) unsigned char __entries[__gridlens_child_queue_bytes];
};
