// The part of the C library that device code may call.
#pragma once

#include "../host_defines.h"

#include <stddef.h>

extern "C" {
__device__ int printf(const char*, ...);
__device__ __attribute__((noreturn)) void __assertfail(const char* __message, const char* __file, unsigned __line,
                                                       const char* __function, size_t __character_size);
}

// What the C library's assert macro calls.
__GRIDLENS_DEVICE void __assert_fail(const char* __message, const char* __file, unsigned __line,
                                     const char* __function) {
    __assertfail(__message, __file, __line, __function, 1);
}

__GRIDLENS_DEVICE void* memcpy(void* __to, const void* __from, size_t __bytes) {
    return __builtin_memcpy(__to, __from, __bytes);
}

__GRIDLENS_DEVICE void* memset(void* __to, int __value, size_t __bytes) {
    return __builtin_memset(__to, __value, __bytes);
}

namespace std {
using ::clock;
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
} // namespace std
