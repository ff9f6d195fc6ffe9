// CUDA's atomic functions. All scopes act alike; the race check knows those for a block by their names.
#pragma once

#include "../vector_types.h"

// clang-format off
// They are templates so that a program's own version, such as the atomicAdd(double) of older books, takes precedence.
#define __GRIDLENS_SCOPES(name, T, parameters, result)                                  \
    template <int = 0> __GRIDLENS_DEVICE T name parameters { return result; }           \
    template <int = 0> __GRIDLENS_DEVICE T name##_block parameters { return result; }   \
    template <int = 0> __GRIDLENS_DEVICE T name##_system parameters { return result; }
#define __GRIDLENS_ATOMIC(name, T, result) __GRIDLENS_SCOPES(name, T, (T* __p, T __value), result)
#define __GRIDLENS_UPDATE(name, T, builtin) __GRIDLENS_ATOMIC(name, T, builtin(__p, __value, __ATOMIC_RELAXED))
#define __GRIDLENS_SWAP_IF(T) \
    __GRIDLENS_SCOPES(atomicCAS, T, (T* __p, T __old, T __value), __sync_val_compare_and_swap(__p, __old, __value))
#define __GRIDLENS_ORDER_AND_BITS(T)                                                                            \
    __GRIDLENS_UPDATE(atomicMin, T, __atomic_fetch_min) __GRIDLENS_UPDATE(atomicMax, T, __atomic_fetch_max)     \
    __GRIDLENS_UPDATE(atomicAnd, T, __atomic_fetch_and) __GRIDLENS_UPDATE(atomicOr, T, __atomic_fetch_or)       \
    __GRIDLENS_UPDATE(atomicXor, T, __atomic_fetch_xor)
#define __GRIDLENS_INTEGER(T)                                                                                   \
    __GRIDLENS_UPDATE(atomicAdd, T, __atomic_fetch_add) __GRIDLENS_UPDATE(atomicExch, T, __atomic_exchange_n)   \
    __GRIDLENS_SWAP_IF(T) __GRIDLENS_ORDER_AND_BITS(T)

__GRIDLENS_INTEGER(int)
__GRIDLENS_INTEGER(unsigned)
__GRIDLENS_INTEGER(unsigned long long)
__GRIDLENS_ORDER_AND_BITS(long long)
__GRIDLENS_SWAP_IF(unsigned short)
__GRIDLENS_UPDATE(atomicSub, int, __atomic_fetch_sub)
__GRIDLENS_UPDATE(atomicSub, unsigned, __atomic_fetch_sub)
__GRIDLENS_UPDATE(atomicAdd, float, __atomic_fetch_add)
__GRIDLENS_UPDATE(atomicAdd, double, __atomic_fetch_add)
__GRIDLENS_ATOMIC(atomicInc, unsigned, __nvvm_atom_inc_gen_ui(__p, __value))
__GRIDLENS_ATOMIC(atomicDec, unsigned, __nvvm_atom_dec_gen_ui(__p, __value))
__GRIDLENS_ATOMIC(atomicExch, float,
    __builtin_bit_cast(float, __atomic_exchange_n((int*)__p, __builtin_bit_cast(int, __value), __ATOMIC_RELAXED)))
__GRIDLENS_ATOMIC(atomicAdd, float2, (float2{atomicAdd(&__p->x, __value.x), atomicAdd(&__p->y, __value.y)}))
__GRIDLENS_ATOMIC(atomicAdd, float4, (float4{atomicAdd(&__p->x, __value.x), atomicAdd(&__p->y, __value.y),
                                             atomicAdd(&__p->z, __value.z), atomicAdd(&__p->w, __value.w)}))

#undef __GRIDLENS_SCOPES
#undef __GRIDLENS_ATOMIC
#undef __GRIDLENS_UPDATE
#undef __GRIDLENS_SWAP_IF
#undef __GRIDLENS_ORDER_AND_BITS
#undef __GRIDLENS_INTEGER
